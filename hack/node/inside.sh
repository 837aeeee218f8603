#!/usr/bin/env bash
# PID 1 of the namespaces that run.sh makes: starts the node, then runs the command.
set -euo pipefail
[[ $$ == 1 ]] || {
  echo "error: this changes mounts and routes, so only hack/node/run.sh may start it." >&2
  exit 1
}

address=10.244.0.1 pods=10.244.0.0/24 services=10.96.0.0/24
here=$PWD/hack/node
etc=/var/lib/kubernetes
export PATH=$PATH:$KUBEBUILDER_ASSETS
PATH=$NODE_PREFIX/usr/bin:$NODE_PREFIX/usr/sbin:$NODE_PREFIX/sbin:$PATH
export LD_LIBRARY_PATH=$NODE_PREFIX/usr/lib/$HOSTTYPE-linux-gnu:$NODE_PREFIX/lib/$HOSTTYPE-linux-gnu
export KUBECONFIG=$etc/super-admin.conf KUBECACHEDIR=/var/lib/kubectl

# daemon PROGRAM ARG...
daemon() { "$@" </dev/null >"/var/log/$1.log" 2>&1 & }

# await WHAT COMMAND...
await() {
  local deadline=$((SECONDS + 180))
  until "${@:2}" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      echo "error: gave up waiting for $1. Logs are in $NODE_STATE/log." >&2
      exit 1
    fi
    sleep 0.5
  done
}

isolate_mounts() {
  local controllers setting
  mount -n -t tmpfs tmpfs /run
  mount -n --bind "$NODE_STATE/lib" /var/lib
  mount -n --bind "$NODE_STATE/log" /var/log
  mount -n -t sysfs -o ro sysfs /sys
  mount -n -t tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    [[ -n $controllers ]] || continue
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -n -t cgroup -o "$controllers" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done </proc/self/cgroup

  # Only the network's settings belong to the namespace. The rest are the host's.
  mount -n --bind /proc/sys/net /proc/sys/net
  mount -n --rbind /proc/sys /proc/sys
  mount -n -o remount,bind,ro /proc/sys
  # The kubelet insists on these values, so it reads them from plain files.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    [[ -e /proc/sys/${setting%=*} ]] || continue
    echo "${setting#*=}" >"/run/${setting//[\/=]/-}"
    mount -n --bind "/run/${setting//[\/=]/-}" "/proc/sys/${setting%=*}"
  done
  mount -n --make-rshared /
}

# One bridge is the address of both the node and the API server.
make_network() {
  hostname node
  ip link set lo up
  ip link add cni0 type bridge
  ip link set cni0 address 02:00:00:00:00:01 up
  ip address add "$address/24" dev cni0
  ip route add "$services" dev cni0
  echo 1 >/proc/sys/net/ipv4/ip_forward
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
}

start_control_plane() {
  local pki=$etc/pki
  {
    kubeadm init phase certs all --cert-dir "$pki" --kubernetes-version "$(kubeadm version -o short)" \
      --apiserver-advertise-address "$address" --service-cidr "$services"
    kubeadm init phase kubeconfig all --cert-dir "$pki" --kubernetes-version "$(kubeadm version -o short)" \
      --apiserver-advertise-address "$address" --kubeconfig-dir "$etc" --node-name node
  } >/var/log/kubeadm.log 2>&1
  daemon etcd --data-dir /var/lib/etcd
  daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$address" \
    --service-cluster-ip-range "$services" --authorization-mode Node,RBAC --client-ca-file "$pki/ca.crt" \
    --enable-admission-plugins NodeRestriction,OwnerReferencesPermissionEnforcement \
    --tls-cert-file "$pki/apiserver.crt" --tls-private-key-file "$pki/apiserver.key" \
    --service-account-issuer https://kubernetes.default.svc \
    --service-account-key-file "$pki/sa.pub" --service-account-signing-key-file "$pki/sa.key" \
    --kubelet-preferred-address-types InternalIP \
    --kubelet-client-certificate "$pki/apiserver-kubelet-client.crt" --kubelet-client-key "$pki/apiserver-kubelet-client.key"
  await "the API server" kubectl get --raw /readyz
  kubectl create clusterrolebinding kubelet-api --clusterrole system:kubelet-api-admin --user kube-apiserver-kubelet-client >/dev/null
  daemon kube-controller-manager --kubeconfig "$etc/controller-manager.conf" --leader-elect=false --secure-port 0 \
    --root-ca-file "$pki/ca.crt" --service-account-private-key-file "$pki/sa.key" --use-service-account-credentials \
    --flex-volume-plugin-dir /var/lib/volume-plugins --kube-api-qps 200 --kube-api-burst 400
  daemon kube-scheduler --kubeconfig "$etc/scheduler.conf" --leader-elect=false --secure-port 0
}

start_node() {
  mkdir -p /var/lib/cni/conf
  ln -s "$NODE_PREFIX/usr/lib/cni" /var/lib/cni/bin
  cat >/var/lib/cni/conf/pods.conflist <<EOF
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "cni0", "ipMasq": false, "hairpinMode": true,
  "ipam": {"type": "host-local", "subnet": "$pods", "gateway": "$address", "routes": [{"dst": "$services", "gw": "$address"}]}
}]}
EOF
  daemon containerd --config "$here/containerd.toml"
  await containerd ctr version
  for archive in /var/lib/images/*.tar; do
    ctr --namespace k8s.io images import "$archive" >/dev/null
  done
  daemon kubelet --config "$here/kubelet.yaml" --kubeconfig "$etc/kubelet.conf" --node-ip "$address"
  daemon kube-proxy --kubeconfig "$KUBECONFIG" --proxy-mode nftables --cluster-cidr "$pods" \
    --conntrack-max-per-core 0 --oom-score-adj 0
  await "the node" kubectl wait --for condition=Ready node/node --timeout 1s
  await "the controller manager" kubectl get serviceaccount default
}

isolate_mounts
make_network
"$here/images.sh" /var/lib/images
start_control_plane
start_node
echo "The node is ready after ${SECONDS}s: $(kubelet --version)"
# Not exec: this shell has to stay, to reap the processes that containerd orphans.
"$@"
exit
