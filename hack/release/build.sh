#!/usr/bin/env bash
# usage: hack/release/build.sh VERSION IMAGE
# Adds the plugin's archives, a krew manifest, the chart and checksums to $DIST,
# which already has install.yaml. `make release` runs it.
set -euo pipefail
cd "$(dirname "$0")/../.."
version=$1 image=$2
dist=${DIST:-$PWD/dist}
targets=${RELEASE_TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}
home=https://github.com/${GITHUB_REPOSITORY:-reviewbudget/reviewbudget}

die() {
  echo "error: $*" >&2
  exit 1
}
[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || die "VERSION must look like v1.2.3, not \"$version\"."
[[ $image =~ ^[^@]+:[^/@]+$ ]] || die "IMG must be a repository and a tag, not \"$image\"."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -f "$dist"/{kubectl-review_*,reviewbudget-*.tgz,review.yaml,checksums.txt}

cat >"$dist/review.yaml" <<EOF
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: review
spec:
  version: $version
  homepage: $home
  shortDescription: Submit, explain and finish reviewbudget work
  description: |
    Shows and changes the review budgets that the reviewbudget operator keeps.
  platforms:
EOF

for target in $targets; do
  os=${target%/*} arch=${target#*/}
  folder=$work/$os-$arch name=kubectl-review_${version}_${os}_$arch
  mkdir "$folder"
  cp LICENSE "$folder"
  GOOS=$os GOARCH=$arch go build -ldflags "$LDFLAGS" -o "$folder/" ./cmd/kubectl-review
  if [[ $os == windows ]]; then
    binary=kubectl-review.exe archive=$name.zip
    (cd "$folder" && zip -q "$dist/$archive" "$binary" LICENSE)
  else
    binary=kubectl-review archive=$name.tar.gz
    tar -czf "$dist/$archive" -C "$folder" "$binary" LICENSE
  fi
  cat >>"$dist/review.yaml" <<EOF
    - selector:
        matchLabels: {os: $os, arch: $arch}
      uri: $home/releases/download/$version/$archive
      sha256: "$(shasum -a 256 <"$dist/$archive" | cut -d ' ' -f 1)"
      bin: $binary
EOF
done

cp -R charts/reviewbudget "$work/chart"
sed -e '/# No image is published/d' -e "s|^  repository: .*|  repository: ${image%:*}|" -e "s|^  tag: .*|  tag: \"${image##*:}\"|" \
  charts/reviewbudget/values.yaml >"$work/chart/values.yaml"
bin/helm package "$work/chart" --version "${version#v}" --app-version "$version" --destination "$dist" >/dev/null

cd "$dist"
shasum -a 256 install.yaml review.yaml kubectl-review_* reviewbudget-*.tgz | tee checksums.txt
