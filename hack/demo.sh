#!/usr/bin/env bash
# Walks through a real admission on a throwaway control plane. `make demo` builds what it needs.
set -euo pipefail
cd "$(dirname "$0")/.."

state=$(mktemp -d)
trap 'localcluster down --quiet --state "$state"; rm -rf "$state"' EXIT
export PATH=$PWD/bin:$PATH KUBECONFIG=$state/kubeconfig KUBECACHEDIR=$state/cache

say() { printf '\n# %s\n' "$*"; }

# run shows a command and its output.
run() {
  printf '$ %s\n' "$1"
  last=$(eval "$1" 2>&1) && status=0 || status=$?
  printf '%s\n' "$last"
  return "$status"
}

# printed stops the demo unless the last command's output has the text.
printed() { [[ $last == *"$1"* ]] || { echo "demo: expected the output to say: $1" >&2; exit 1; }; }

# await waits until an item has the reason.
await() { kubectl wait "reviewitem/$1" --for="jsonpath={.status.reason}=$2" --timeout=60s >/dev/null; }

say "Starting etcd, kube-apiserver and the operator on loopback."
localcluster up --quiet --state "$state"
cd config/samples

say "Reviewers have 3 units and the queue has 2 slots. Items a (2) and b (1) fill both."
run "kubectl apply -f reviewwindow.yaml -f capacitysnapshot.yaml -f reviewitems.yaml"
await c QUEUE_FULL
run "kubectl get reviewitems"

say "A longer queue adds no reviewer time, and kubectl says so."
run "kubectl patch reviewwindow w-117 --type merge -p '{\"spec\":{\"queueLimit\":50}}'"
printed "admits nothing"
await c REVIEW_BUDGET_EXHAUSTED
run "kubectl review status"
printed "REVIEW_BUDGET_EXHAUSTED: 1 item"

say "The capacity owner observes 5 units, and c is admitted."
run "kubectl apply -f - <<EOF
apiVersion: reviewbudget.io/v1alpha1
kind: CapacitySnapshot
metadata: {name: w-117-now}
spec: {scope: ai-draft-review, window: w-117, capacity: 5, owner: docs-team,
  capturedAt: \"$(date -u +%Y-%m-%dT%H:%M:%SZ)\"}
EOF"
await c RESERVED
run "kubectl get reviewitem c"

say "Applying the items again changes nothing. Changing a cost is refused."
run "kubectl apply -f reviewitems.yaml"
printed "a unchanged"
run "kubectl patch reviewitem a --type merge -p '{\"spec\":{\"cost\":1}}'" || true
printed "immutable"

say "The budget is full again, so d waits."
run "kubectl apply -f - <<EOF
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata: {name: d}
spec: {scope: ai-draft-review, revision: r1, cost: 2}
EOF"
await d REVIEW_BUDGET_EXHAUSTED

say "A reviewer completes a, and its units go to d."
run "kubectl apply -f reviewtransition.yaml"
await d RESERVED
run "kubectl get reviewitems"
run "kubectl get reviewwindows"
