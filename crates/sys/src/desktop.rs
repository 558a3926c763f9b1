//! The person's own desktop.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::IS_MAC;

/// Whether this process is told of an X or Wayland display.
pub fn has_display() -> bool {
    ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().filter_map(std::env::var_os).any(|it| !it.is_empty())
}

/// Has the person's browser show `url`, and does not wait for that.
pub fn open_in_browser(url: &str) -> io::Result<()> {
    let usual = || if IS_MAC { Some("open".into()) } else { has_display().then(|| "xdg-open".into()) };
    let chosen = std::env::var_os("BROWSER").filter(|it| !it.is_empty());
    let program = chosen.or_else(usual).ok_or_else(|| io::Error::other("there is no display"))?;
    Command::new(program)
        .arg(url)
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}
