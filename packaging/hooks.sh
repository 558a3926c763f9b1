# shellcheck shell=sh
# What the rpm and Arch packages do around an install. The functions have the names that pacman calls.

systemd_runs() { [ -d /run/systemd/system ]; }

post_upgrade() {
  systemd-sysusers berth.conf
  systemd-tmpfiles --create berth.conf
  # The package does not own this file, since `berth allow` edits it.
  [ -e /etc/berth/berth.toml ] || install -m 644 /usr/share/berth/berth.toml /etc/berth/berth.toml
  if systemd_runs; then
    systemctl daemon-reload
    # A fault in the settings must not fail the transaction.
    systemctl try-restart berth.target || true
  fi
}

# These systems leave it to the administrator to start a service.
post_install() {
  post_upgrade
  echo "To start Berth, now and at each boot:  systemctl enable --now berth.target"
  echo "To let an account's agents use Berth:  usermod -aG berth NAME"
  echo "To let a person approve and manage:    usermod -aG berth-admin NAME"
}

pre_remove() {
  systemctl --quiet disable berth.target berth-mcp.service || true
  # Stopping the target alone would return before the listener has made its last checkpoints.
  if systemd_runs; then systemctl stop berth.target 'berth-*.service' 'berth-*.timer' || true; fi
}

# The data, the settings and the key stay.
post_remove() {
  # While this exists, a Berth installed in another way would look for the system's daemons.
  rm -rf /run/berth
  if systemd_runs; then systemctl daemon-reload || true; fi
}
