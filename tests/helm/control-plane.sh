# shellcheck shell=bash disable=SC2154  # tests/helm/run sets the variables
# etcd, the API server and the controller manager, on loopback.

SERVICE_RANGE=10.96.0.0/24

# serve NAME COMMAND...: runs a server until the script ends, with its output in NAME.log.
serve() {
  "${@:2}" </dev/null &>"$work/$1.log" &
  servers+=($!)
}

# await WHAT COMMAND...: waits up to two minutes for the command to succeed.
await() {
  local deadline=$((SECONDS + 120))
  until "${@:2}" &>/dev/null; do
    ((SECONDS < deadline)) || fail "$1 did not start."
    sleep 0.5
  done
}

free_port() {
  node --eval 'const it = require("net").createServer().listen(0, "127.0.0.1", () => it.close(console.log(String(it.address().port))))'
}

# certify NAME SUBJECT [ALTERNATIVE_NAMES]: makes NAME.key and NAME.crt, signed by ca.crt.
certify() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj "$2" \
    -CA "$work/ca.crt" -CAkey "$work/ca.key" -addext basicConstraints=CA:FALSE ${3:+-addext "subjectAltName=$3"} \
    -keyout "$work/$1.key" -out "$work/$1.crt" 2>/dev/null
}

start_control_plane() {
  local etcd api
  say "Starting the control plane"
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj /CN=test-ca \
    -keyout "$work/ca.key" -out "$work/ca.crt" 2>/dev/null
  certify server /CN=server IP:127.0.0.1
  certify admin /O=system:masters/CN=admin

  etcd=http://127.0.0.1:$(free_port)
  serve etcd etcd --data-dir "$work/etcd" --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "http://127.0.0.1:$(free_port)"

  api=$(free_port)
  serve apiserver kube-apiserver --etcd-servers "$etcd" --bind-address 127.0.0.1 --secure-port "$api" \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --service-cluster-ip-range "$SERVICE_RANGE" \
    --authorization-mode RBAC --client-ca-file "$work/ca.crt" \
    --tls-cert-file "$work/server.crt" --tls-private-key-file "$work/server.key" \
    --kubelet-client-certificate "$work/admin.crt" --kubelet-client-key "$work/admin.key" \
    --kubelet-preferred-address-types InternalIP --service-account-issuer https://cluster.invalid \
    --service-account-key-file "$work/server.crt" --service-account-signing-key-file "$work/server.key"
  {
    kubectl config set-cluster test --server "https://127.0.0.1:$api" --certificate-authority "$work/ca.crt"
    kubectl config set-credentials admin --client-certificate "$work/admin.crt" --client-key "$work/admin.key"
    kubectl config set-context test --cluster test --user admin --namespace agents
    kubectl config use-context test
  } >/dev/null
  await "The API server" kubectl get --raw /readyz

  serve controllers kube-controller-manager --kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false \
    --root-ca-file "$work/ca.crt" --flex-volume-plugin-dir "$work/volume-plugins" --horizontal-pod-autoscaler-sync-period 2s
  kubectl create namespace agents >/dev/null
  kubectl label namespace agents pod-security.kubernetes.io/enforce=restricted >/dev/null
  await "The controller manager" kubectl get serviceaccount default
}
