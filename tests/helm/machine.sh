# shellcheck shell=bash disable=SC2154  # tests/helm/run sets the variables
# One machine for real pods: containerd, a kubelet, a scheduler and kube-proxy, beside PostgreSQL and SeaweedFS.
# It runs in namespaces of its own and makes no control group, so the pods' resource limits are not enforced.

# The machine's address on the pods' network.
MACHINE=10.88.0.1

need_for_machine() {
  need containerd containerd
  need crun crun
  need buildah buildah
  need ip iproute2
  need iptables iptables
  [[ -x /usr/lib/cni/bridge ]] || install_packages containernetworking-plugins
  compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || install_packages postgresql
  [[ $(ldd /bin/busybox 2>&1) == *'not a dynamic'* ]] || install_packages busybox-static
  need_from_conda seaweedfs seaweedfs=4.18
  need_node_modules tests/clients
}

isolate_machine() {
  local path
  # A kubelet changes settings of the whole kernel. This one is given plain files to write them to.
  for path in /proc/sys/{vm,kernel}; do mount --bind --read-only "$path" "$path"; done
  for path in /proc/sys/{vm/{overcommit_memory,panic_on_oom},kernel/{panic,panic_on_oops,keys/root_max{keys,bytes}}}; do
    cat "$path" >"$work/${path##*/}"
    mount --bind "$work/${path##*/}" "$path"
  done
  # crun refuses a machine with both versions of control groups.
  if mountpoint --quiet /sys/fs/cgroup/unified; then umount /sys/fs/cgroup/unified; fi
  findmnt --submounts --list --noheadings --output TARGET /sys | while read -r path; do
    mount --options remount,bind,ro "$path"
  done
  for path in /run /var/lib /var/log; do mount --types tmpfs tmpfs "$path"; done
  mount --make-rshared /

  ip link set lo up
  ip link add pods type bridge
  # Otherwise the bridge's own address would change as pods come and go.
  ip link set pods address 02:00:00:00:00:01 up
  ip address add "$MACHINE/24" dev pods
  ip route add "$SERVICE_RANGE" dev pods
}

# start_machine ARCHIVE
start_machine() {
  local buildah=(buildah --root "$work/buildah" --storage-driver vfs) pause archive
  say "Starting the kubelet"
  mkdir -p "$work/cni" /var/lib/kubelet/seccomp/berth
  cp packaging/image/seccomp.json /var/lib/kubelet/seccomp/berth/

  printf '#!/bin/sh\nexec crun --cgroup-manager=disabled "$@"\n' >"$work/runtime"
  chmod +x "$work/runtime"
  cat >"$work/cni/pods.conflist" <<END
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "pods", "isDefaultGateway": true,
  "ipam": {"type": "host-local", "subnet": "${MACHINE%.1}.0/24"}}]}
END
  cat >"$work/containerd.toml" <<END
version = 2
root = "$work/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:1"
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
cni = {bin_dir = "/usr/lib/cni", conf_dir = "$work/cni"}
containerd.runtimes.runc = {runtime_type = "io.containerd.runc.v2", options = {BinaryName = "$work/runtime"}}
END
  serve containerd containerd --config "$work/containerd.toml"
  await containerd ctr version

  # The container that holds a pod's namespaces, which a cluster would pull.
  pause=$("${buildah[@]}" from scratch)
  "${buildah[@]}" copy --quiet "$pause" /bin/busybox /busybox
  "${buildah[@]}" config --entrypoint '["/busybox", "sleep", "1000000"]' "$pause"
  "${buildah[@]}" commit --quiet --rm "$pause" "docker-archive:$work/pause.tar:localhost/pause:1" >/dev/null
  for archive in "$work/pause.tar" "$1"; do ctr --namespace k8s.io images import "$archive" >/dev/null; done
  IMAGE=$(ctr --namespace k8s.io images list --quiet | grep '^localhost/berth:')
  export IMAGE MACHINE

  cat >"$work/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {x509: {clientCAFile: $work/ca.crt}}
# With this gate, the kubelet goes on when it may not raise its own limits.
featureGates: {KubeletInUserNamespace: true}
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
evictionHard: {memory.available: 100Mi}
imageGCHighThresholdPercent: 100
volumePluginDir: $work/volume-plugins
resolvConf: ""
syncFrequency: 5s
END
  serve kubelet kubelet --config "$work/kubelet.yaml" --kubeconfig "$KUBECONFIG" --hostname-override machine --node-ip "$MACHINE"
  serve scheduler kube-scheduler --kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false
  serve proxy kube-proxy --kubeconfig "$KUBECONFIG" --hostname-override machine --oom-score-adj "$(</proc/self/oom_score_adj)" \
    --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0
  await "The kubelet" kubectl wait --for condition=Ready node/machine --timeout 1s
}

# Starts PostgreSQL, which takes only TLS and a password, and S3, and makes the Secrets that lead to them.
start_stores() {
  local programs=(/usr/lib/postgresql/*/bin) data=/var/lib/postgresql password s3_key
  local as_postgres=(setpriv --reuid postgres --regid postgres --clear-groups env --chdir /)
  say "Starting PostgreSQL and S3"
  password=$(openssl rand -hex 16) s3_key=$(openssl rand -hex 16)

  certify database /CN=database "IP:$MACHINE"
  install --directory --owner postgres "$data"
  install --owner postgres --mode 600 "$work"/database.{crt,key} "$data"
  echo "$password" >"$data/password"
  "${as_postgres[@]}" "${programs[-1]}/initdb" --no-sync --encoding UTF8 --locale C --username berth --pwfile "$data/password" \
    --auth scram-sha-256 "$data/db" >/dev/null
  echo "hostssl all berth samenet scram-sha-256" >"$data/db/pg_hba.conf"
  serve postgres "${as_postgres[@]}" "${programs[-1]}/postgres" -D "$data/db" -h "$MACHINE" -k '' \
    -c ssl=on -c "ssl_cert_file=$data/database.crt" -c "ssl_key_file=$data/database.key"
  await PostgreSQL env "PGPASSWORD=$password" "${programs[-1]}/createdb" --host "$MACHINE" --username berth berth

  mkdir "$work/s3"
  cat >"$work/s3.json" <<END
{"identities": [{"name": "berth", "credentials": [{"accessKey": "berth", "secretKey": "$s3_key"}], "actions": ["Admin"]}]}
END
  serve s3 weed server -dir "$work/s3" -ip "$MACHINE" -master.volumeSizeLimitMB 64 -volume.max 20 -s3 -s3.config "$work/s3.json"
  await S3 make_bucket

  {
    kubectl create secret generic berth-key --from-literal "key=$(openssl rand -hex 32)"
    kubectl create secret generic berth-database --from-literal "password=$password"
    kubectl create secret generic berth-s3 --from-literal AWS_ACCESS_KEY_ID=berth --from-literal "AWS_SECRET_ACCESS_KEY=$s3_key"
    kubectl create configmap database-ca --from-file "$work/ca.crt"
  } >/dev/null
}

make_bucket() {
  (: <"/dev/tcp/$MACHINE/8333") &&
    [[ $(printf 's3.bucket.create -name berth\ns3.bucket.list\n' | timeout 20 weed shell -master "$MACHINE:9333") == *berth*size* ]]
}
