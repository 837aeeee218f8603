#!/usr/bin/env bash
# Runs test/e2e on a throwaway cluster with real nodes. Arguments go to the suite.
set -euo pipefail
cd "$(dirname "$0")/.."

go test -c -o bin/e2e.test ./test/e2e
suite=(bin/e2e.test -test.v -test.timeout 20m -ginkgo.v "$@")

if ! docker info >/dev/null 2>&1; then
  exec hack/node/run.sh "${suite[@]}"
fi

hack/install-tool.sh kind
cluster=reviewbudget-e2e-$$
mkdir -p .local
export E2E_IMAGE=localhost/reviewbudget:e2e KUBECONFIG=$PWD/.local/$cluster.kubeconfig
trap 'bin/kind delete cluster --name "$cluster"; rm -f "$KUBECONFIG"' EXIT
make image IMG="$E2E_IMAGE"
bin/kind create cluster --name "$cluster" --wait 5m
bin/kind load docker-image --name "$cluster" "$E2E_IMAGE"
"${suite[@]}"
