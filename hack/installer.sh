#!/usr/bin/env bash
# usage: hack/installer.sh IMAGE [COMPONENT...]
# Prints config/default as one file that runs IMAGE, with any of config/components.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1:-} =~ ^[a-zA-Z0-9][a-zA-Z0-9._/:@-]*$ ]] || {
  echo "error: \"${1:-}\" is not an image. usage: $0 IMAGE [COMPONENT...]" >&2
  exit 1
}

[[ -x bin/kubectl ]] || hack/install-tool.sh control-plane

# kustomize takes only relative paths, so the overlay lives in the checkout.
overlay=$(mktemp -d bin/overlay.XXXXXX)
trap 'rm -rf "$overlay"' EXIT
{
  cat <<EOF
resources: [../../config/default]
patches:
  - target: {kind: Deployment}
    patch: '[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "$1"}]'
components:
EOF
  for component in "${@:2}"; do echo "  - ../../config/components/$component"; done
} >"$overlay/kustomization.yaml"
bin/kubectl kustomize "$overlay"
