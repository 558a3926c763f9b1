import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { run } from "./lib.mjs";

/** Checks what a system's own tool has installed under `root`. */
export async function assertInstalled(root) {
  assert.match(await run([`${root}/usr/bin/berth`, "--version"]), /^berth \d/);
  for (const path of [
    ...["do", "egress", "listener", "mcp", "reaper", "takeover"].map((name) => `bin/berth-${name}`),
    "lib/systemd/system/berth.target",
    "lib/systemd/system/berth-listener.service.d/confinement.conf",
    "lib/sysusers.d/berth.conf",
    "lib/tmpfiles.d/berth.conf",
    "share/berth/berth.toml",
    "share/licenses/berth/LICENSE",
    "share/man/man1/berth.1.gz",
    "share/zsh/site-functions/_berth",
  ]) {
    assert.ok(existsSync(`${root}/usr/${path}`), path);
  }
}
