#!/usr/bin/env bash
# Keeps one pull request's review in step with it.
#
#   review.sh COMMAND...
#
# COMMAND asks your forge how the pull request stands now, and prints one of:
#
#   OPEN REVISION   wait until the scope accepts work, then submit that revision
#   MERGED          complete the review
#   CLOSED          cancel it
#
# Going by that, and not by the event that started the job, makes a late or
# repeated run harmless: it cannot bring back an old commit or merged work.
#
# It needs REVIEW_SCOPE, REVIEW_SUBJECT (such as acme/docs#123) and REVIEW_URL.
# REVIEW_COST, REVIEW_TITLE and REVIEW_TIMEOUT are optional. The namespace is the
# kubeconfig's.
set -euo pipefail

: "${1:?usage: review.sh COMMAND...}" "${REVIEW_URL:?}"
subject=(--scope="${REVIEW_SCOPE:?}" --subject="${REVIEW_SUBJECT:?}")

state=$("$@")
if [[ $state == "OPEN "* ]]; then
  kubectl review wait --accepting "$REVIEW_SCOPE" --timeout="${REVIEW_TIMEOUT:-30m}"
  state=$("$@")
fi

case $state in
  "OPEN "*)
    kubectl review submit "${subject[@]}" --revision="${state#OPEN }" \
      --cost="${REVIEW_COST:-1}" --title="${REVIEW_TITLE:-}"
    ;;
  MERGED | "MERGED "*)
    kubectl review complete "${subject[@]}" --evidence="$REVIEW_URL" --ignore-not-found
    ;;
  CLOSED | "CLOSED "*)
    kubectl review cancel "${subject[@]}" --justification="Closed without a merge" --ignore-not-found
    ;;
  *)
    printf 'review.sh: %s printed %q, not OPEN REVISION, MERGED or CLOSED\n' "$1" "$state" >&2
    exit 2
    ;;
esac
