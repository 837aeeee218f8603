#!/usr/bin/env bash
# Makes a release for this platform, then uses it as someone without the
# checkout would: from the archive, and through `go install` from a git URL.
set -euo pipefail
cd -P "$(dirname "$0")/../.."
root=$PWD module=$(go list -m)
version=v0.0.1-verify image=example.org/reviewbudget:verify
platform=$(go env GOOS)/$(go env GOARCH)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect WHAT TEXT COMMAND...
expect() {
  local output
  output=$("${@:3}")
  [[ $output == *"$2"* ]] || {
    printf 'error: %s: no "%s" in the output of %s:\n%s\n' "$1" "$2" "${*:3}" "$output" >&2
    exit 1
  }
  echo "ok: $1"
}

make --silent release VERSION=$version IMG=$image RELEASE_TARGETS="$platform" DIST="$work/dist" >/dev/null
cd "$work/dist"
archive=kubectl-review_${version}_${platform/\//_}.tar.gz
expect "the checksums match" "$archive: OK" shasum -a 256 --check checksums.txt
expect "the krew manifest has the archive's digest" "$(grep "$archive" checksums.txt | cut -d ' ' -f 1)" cat review.yaml
expect "the installer runs the image" "image: $image" cat install.yaml
expect "the packaged chart runs the image" "image: $image" "$root/bin/helm" template --kube-version 1.32.0 "reviewbudget-${version#v}.tgz"
mkdir "$work/unpacked"
tar -xzf "$archive" -C "$work/unpacked"
expect "kubectl runs the plugin from the archive" "$version" env PATH="$work/unpacked" "$root/bin/kubectl" review --version

# `go install` fetches the last commit, with git sent to this checkout for it.
commit=$(git -C "$root" rev-parse HEAD)
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$root.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  GOPRIVATE=$module GOBIN=$work/installed go install "$module/cmd/kubectl-review@$commit"
expect "go install gives a working plugin" "${commit:0:12}" "$work/installed/kubectl-review" --version
