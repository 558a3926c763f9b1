# shellcheck shell=bash
# Installs the servers that a cluster needs, and puts them on PATH. Source scripts/common.sh first.

need_cluster_servers() {
  local newest
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || have initdb || install_packages postgresql
  newest=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  PATH=$newest:$PATH
  need_from_conda seaweedfs seaweedfs
  need curl curl
  need setpriv util-linux
}
