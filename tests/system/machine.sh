# shellcheck shell=bash
# A Debian machine in a container with its own systemd, and no network but loopback.
# Under $work, base/ is kept between runs, and changes/ takes all that one run writes.
: "${work:?}"

# What the checks use. What Berth needs must come from its package's Depends and Recommends.
TOOLS=(bash-completion curl dbus-user-session iproute2 libpam-systemd man-db nodejs procps sudo zsh)

# prepare_base DEB
prepare_base() {
  if [[ ! -e $work/base.done ]]; then
    say "Fetching Debian ${suite:?}"
    rm -rf "$work/base"
    debootstrap --variant=minbase --include=systemd,systemd-sysv,dbus "$suite" "$work/base" ${MIRROR:+"$MIRROR"} >"$work/base.log" ||
      fail "debootstrap failed; see $work/base.log"
    touch "$work/base.done"
  fi
  say "Installing what the package depends on"
  # shellcheck disable=SC2016  # for the inner shell
  DEBIAN_FRONTEND=noninteractive LC_ALL=C unshare --mount --pid --fork --root "$work/base" --mount-proc \
    sh -c 'apt-get update && apt-get satisfy -y --no-install-recommends "$@"' sh \
    "${TOOLS[@]}" "$(dpkg-deb --field "$1" Depends)" "$(dpkg-deb --field "$1" Recommends)" >>"$work/base.log" 2>&1 || fail "apt-get failed; see $work/base.log"
}

# Runs the machine until it is powered off. Its mounts end with the mount namespace that the caller gives it.
run_machine() {
  local cgroup=/sys/fs/cgroup/berth-system-test-$$ status=133
  # systemd 257 needs the unified hierarchy, which an older host has elsewhere.
  [[ $(stat --file-system --format=%T /sys/fs/cgroup) == cgroup2fs ]] || mount -t cgroup2 cgroup2 /sys/fs/cgroup
  mount -t tmpfs tmpfs /run
  mount -t overlay overlay -o "lowerdir=$work/base,upperdir=$work/changes,workdir=$work/overlay" "$work/root"

  # 133 is how systemd-nspawn tells of a reboot.
  while ((status == 133)); do
    mkdir "$cgroup"
    status=0
    (
      echo "$BASHPID" >"$cgroup/cgroup.procs"
      echo "$BASHPID" >"$work/nspawn.pid"
      # Without bpf, systemd would ignore IPAddressDeny.
      SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 exec systemd-nspawn --boot --directory "$work/root" --machine berth-test \
        --register=no --keep-unit --private-network --resolv-conf=off --link-journal=no --console=passive \
        --system-call-filter=bpf --bind-ro "$work/packages:/opt/packages" --bind-ro "$PWD/tests/system:/opt/tests/system" \
        --bind-ro "$PWD/tests/clients/node_modules:/opt/tests/node_modules"
    ) || status=$?
    find "$cgroup" -depth -type d -delete
  done
  rm "$work/nspawn.pid"
}

init_pid() { [[ -e $work/nspawn.pid ]] && pgrep --parent "$(<"$work/nspawn.pid")" --exact systemd; }

enter() { nsenter --all --target "$(init_pid)" env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 TERM="${TERM:-dumb}" "$@"; }

# wait_for WHAT COMMAND...
wait_for() {
  local deadline=$((SECONDS + 120))
  until "${@:2}" &>/dev/null; do
    ((SECONDS < deadline)) || fail "The machine did not $1 within 120 s; see $work/machine.log"
    sleep 0.2
  done
}

is_up() { [[ $(enter systemctl is-system-running) =~ ^(running|degraded)$ ]]; }
is_up_since() { [[ $(init_pid) != "$1" ]] && is_up; }
is_off() { flock --nonblock "$work/running" true; }

boot() {
  rm -rf "${work:?}"/{changes,overlay,nspawn.pid}
  mkdir -p "$work"/{changes,overlay,root}
  setsid flock "$work/running" unshare --mount --propagation private env work="$work" \
    bash -euc 'source tests/system/machine.sh; run_machine' </dev/null &>"$work/machine.log" &
  wait_for boot is_up
}

reboot_machine() {
  local before
  before=$(init_pid)
  # The shutdown may end the command that asked for it.
  enter systemctl reboot || true
  wait_for reboot is_up_since "$before"
}

power_off() {
  is_off || enter systemctl poweroff || true
  wait_for "power off" is_off
}
