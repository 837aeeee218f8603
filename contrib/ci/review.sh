#!/usr/bin/env bash
# Keeps one pull request's review in step with it. Every step is safe to repeat.
#
#   review.sh push    wait until the scope accepts work, then submit this revision
#   review.sh merge   complete the review
#   review.sh close   cancel it
#
# REVIEW_SCOPE and REVIEW_SUBJECT (such as acme/docs#123) are always needed.
# push takes REVIEW_REVISION, and optionally REVIEW_COST, REVIEW_TITLE and
# REVIEW_TIMEOUT. merge takes REVIEW_URL. The namespace is the kubeconfig's.
set -euo pipefail

subject=(--scope="${REVIEW_SCOPE:?}" --subject="${REVIEW_SUBJECT:?}")

case "${1:-}" in
  push)
    kubectl review wait --accepting "$REVIEW_SCOPE" --timeout="${REVIEW_TIMEOUT:-30m}"
    kubectl review submit "${subject[@]}" --revision="${REVIEW_REVISION:?}" \
      --cost="${REVIEW_COST:-1}" --title="${REVIEW_TITLE:-}"
    ;;
  merge)
    kubectl review complete "${subject[@]}" --evidence="${REVIEW_URL:?}" --ignore-not-found
    ;;
  close)
    kubectl review cancel "${subject[@]}" --justification="Closed without a merge" --ignore-not-found
    ;;
  *)
    echo "usage: $0 push|merge|close" >&2
    exit 2
    ;;
esac
