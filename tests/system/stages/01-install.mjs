// One package install on a machine that has never had Berth.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { ADMIN, MEMBER, OTHER_MEMBER, STRANGER, json, run } from "../lib/commands.mjs";
import { SHOP_ADDRESS } from "../lib/shop.mjs";
import { assertDoctorPasses, healthy, install, isActive, property } from "../lib/units.mjs";

test("the machine is Debian without Berth, beside a test site", () => {
  assert.match(run("cat /etc/debian_version"), /^1[23]\./);
  assert.ok(!existsSync("/etc/berth") && !existsSync("/usr/bin/berth"));
  run(`echo '${SHOP_ADDRESS} shop.test' >>/etc/hosts`);
  run("cp /opt/tests/system/site/shop.service /etc/systemd/system && systemctl enable --now shop");
  assert.equal(run("ip route show default"), "");
});

test("installing the package starts the daemons, but not the HTTP port", async () => {
  install("old.deb");
  for (const unit of ["berth.target", "berth-listener", "berth-egress", "berth-takeover", "berth-reaper.timer"]) {
    assert.ok(isActive(unit), unit);
  }
  assert.equal(property("berth.target", "UnitFileState"), "enabled");
  assert.equal(run("ss --no-header --listening --tcp --numeric | awk '{ print $4 }'"), "127.0.0.1:9223");
  await healthy();
});

test("systemd finds no fault in the units", () => {
  // Before version 254, systemd passes over the settings for a growing pause between restarts.
  const isOld = Number(run("systemctl --version").split(" ")[1]) < 254;
  const said = run("systemd-analyze verify /usr/lib/systemd/system/berth*.{service,timer,target} 2>&1").split("\n");
  assert.equal(said.filter((line) => !(isOld && /Unknown key.*Restart(Steps|MaxDelaySec)/.test(line))).join("\n"), "");
});

test("people get their rights by groups", () => {
  for (const account of [MEMBER, OTHER_MEMBER, ADMIN, STRANGER]) run(`useradd --create-home --shell /bin/bash ${account}`);
  run(`usermod -aG berth ${MEMBER} && usermod -aG berth ${OTHER_MEMBER} && usermod -aG berth-admin ${ADMIN}`);
  assert.ok(json("berth status", ADMIN).find((row) => row.name === "listener").egressConnected);
});

test("berth doctor passes", assertDoctorPasses);

test("each program has a man page", () => {
  for (const page of [...run("cd /usr/bin && ls berth*").split("\n"), "berth-backup"]) {
    assert.match(run(`man ${page}`, STRANGER), /SYNOPSIS/, page);
  }
});

test("bash and zsh find their completions, and fish has a file", () => {
  const bash = `source /usr/share/bash-completion/bash_completion; _completion_loader berth
    COMP_WORDS=(berth doc) COMP_CWORD=1; $(complete -p berth | grep -oP '(?<=-F )\\S+') berth doc berth; echo "$COMPREPLY"`;
  assert.equal(run(bash, STRANGER), "doctor");
  assert.equal(run("zsh -fc 'autoload compinit; compinit -D; print $_comps[berth]'", STRANGER), "_berth");
  assert.match(run("cat /usr/share/fish/vendor_completions.d/berth.fish"), /complete -c berth .*doctor/);
});

test("the settings file is valid with every commented line in force", async () => {
  run("sed -E 's/^#([a-z[])/\\1/' /etc/berth/berth.toml >/tmp/all.toml && grep -q ^approvals /tmp/all.toml");
  const personal = "STATE_DIR=~/all BERTH_CONFIG=/tmp/all.toml TAKEOVER_BIND=127.0.0.1:0 berth";
  run(`${personal} up --detach && ${personal} down`, STRANGER);
});
