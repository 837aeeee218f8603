#!/usr/bin/env bash
# usage: hack/node/run.sh COMMAND...
#
# Runs COMMAND beside a real single-node cluster, without a container engine.
# The Dockerfile's image is loaded as $E2E_IMAGE, and $KUBECONFIG is set.
#
# The node has its own cgroups and its own network, mount and PID namespaces,
# and no route out. It ends with COMMAND. It needs root on Debian, cgroup v1,
# and micromamba's Kubernetes in $KUBEBUILDER_ASSETS. Logs stay in .local/node.
set -euo pipefail
cd -P "$(dirname "$0")/../.."

die() {
  echo "error: $*" >&2
  exit 1
}

check_host() {
  [[ $EUID == 0 ]] || die "a node without a container engine needs root. Start Docker, and kind is used instead."
  command -v apt-get >/dev/null || die "a node without a container engine needs Debian. Start Docker, and kind is used instead."
  [[ -d /sys/fs/cgroup/memory ]] || die "a node without a container engine needs cgroup v1. Start Docker, and kind is used instead."
  [[ -x $KUBEBUILDER_ASSETS/kubelet ]] ||
    die "$KUBEBUILDER_ASSETS has no kubelet. Install micromamba, remove bin/ and run make again."
}

# Gives the node a child of this process's cgroup in every hierarchy.
make_cgroups() {
  local controllers path parent
  while IFS=: read -r _ controllers path; do
    [[ -n $controllers ]] || continue
    parent=/sys/fs/cgroup/${controllers#name=}${path%/}
    mkdir "$parent/reviewbudget-$$"
    cgroups+=("$parent/reviewbudget-$$")
    if [[ $controllers == cpuset ]]; then
      cp "$parent/cpuset.cpus" "$parent/cpuset.mems" "$parent/reviewbudget-$$"
    fi
  done </proc/self/cgroup
}

# shellcheck disable=SC2317,SC2329 # The trap calls it.
clean_up() {
  local cgroup
  if [[ -n $node ]]; then
    # unshare passes its end on to the namespace's PID 1, and the kernel ends the rest.
    kill -KILL "$node" 2>/dev/null || true
    wait "$node" 2>/dev/null || true
  fi
  for cgroup in "${cgroups[@]}"; do
    for _ in {1..100}; do
      find "$cgroup" -depth -type d -exec rmdir {} + 2>/dev/null && break
      sleep 0.1
    done
  done
  rm -rf --one-file-system "${NODE_STATE:?}/lib"
}

(($# > 0)) || die "usage: $0 COMMAND..."
export KUBEBUILDER_ASSETS=${KUBEBUILDER_ASSETS:-$PWD/bin/k8s}
export NODE_STATE=$PWD/.local/node NODE_PREFIX=$PWD/bin/tools/node
export E2E_IMAGE=localhost/reviewbudget:e2e
check_host
hack/unpack-debs.sh "$NODE_PREFIX" containerd runc containernetworking-plugins nftables iproute2 buildah busybox-static

mkdir -p "$NODE_STATE"
exec 9>"$NODE_STATE/lock"
flock --nonblock 9 || die "another node is running from this checkout."
rm -rf --one-file-system "${NODE_STATE:?}"/{lib,log}
mkdir "$NODE_STATE"/{lib,log}

cgroups=() node=
trap clean_up EXIT
make_cgroups
(
  for cgroup in "${cgroups[@]}"; do echo "$BASHPID" >"$cgroup/cgroup.procs"; done
  exec unshare --net --mount --propagation private --pid --fork --kill-child --mount-proc --cgroup --uts --ipc \
    hack/node/inside.sh "$@" 9>&-
) <&0 &
node=$!
status=0
wait "$node" || status=$?
node=
exit "$status"
