#!/usr/bin/env bash
# usage: images.sh DIR
# Builds the Dockerfile and a sandbox image into archives in DIR, with no
# registry. The builder image is a shell, with the host's Go toolchain and
# caches mounted at their own paths, so that little is compiled twice.
set -euo pipefail
out=$1
work=/var/lib/buildah
mkdir -p "$out" "$work"/{tmp,base}
export TMPDIR=$work/tmp CONTAINERS_CONF=$work/containers.conf
printf '[network]\nnetwork_config_dir = "%s"\n' "$work/networks" >"$CONTAINERS_CONF"
echo '{"default": [{"type": "insecureAcceptAnything"}]}' >"$work/policy.json"

buildah() { command buildah --root "$work/storage" --runroot /run/buildah --storage-driver vfs "$@"; }
build() { buildah build --quiet --pull-never --network host --signature-policy "$work/policy.json" "$@" >/dev/null; }
export_image() { buildah push --quiet --signature-policy "$work/policy.json" "$1" "docker-archive:$out/$2.tar:$1"; }

goroot=$(go env GOROOT) modules=$(go env GOMODCACHE) cache=$(go env GOCACHE)
cp "$NODE_PREFIX/bin/busybox" /etc/ssl/certs/ca-certificates.crt "$work/base"
cat >"$work/base/Dockerfile" <<EOF
FROM scratch
COPY busybox /bin/sh
COPY busybox /bin/sleep
COPY ca-certificates.crt /etc/ssl/certs/
ENV PATH=/bin:$goroot/bin GOMODCACHE=$modules GOCACHE=/host-cache GOTMPDIR=/host-tmp GOPROXY=off
ENTRYPOINT ["/bin/sleep", "inf"]
EOF
build --tag localhost/base "$work/base"
export_image localhost/base:latest sandbox

build --tag "$E2E_IMAGE" --build-arg BUILDER_IMAGE=localhost/base \
  --build-arg "TARGETARCH=$(go env GOARCH)" --build-arg "VERSION=${VERSION:-v0.0.0-dev}" \
  --volume "$goroot:$goroot:ro" --volume "$modules:$modules:ro" --volume "$cache:/host-cache" --volume "$TMPDIR:/host-tmp" .
export_image "$E2E_IMAGE" reviewbudget
size=$(stat --format %s "$out/reviewbudget.tar")
echo "Built $E2E_IMAGE in ${SECONDS}s: $size bytes, uncompressed"
if ((size >= 60000000)); then
  echo "error: the image must stay under 60 MB. \`go list -deps ./cmd/manager\` shows what is linked in." >&2
  exit 1
fi
