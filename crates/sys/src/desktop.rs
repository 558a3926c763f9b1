//! The person's own desktop.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// Has the person's browser show `url`, and does not wait for that.
pub fn open_in_browser(url: &str) -> io::Result<()> {
    let variable = |name: &str| std::env::var_os(name).filter(|it| !it.is_empty());
    let usual = || variable("DISPLAY").or_else(|| variable("WAYLAND_DISPLAY")).map(|_| "xdg-open".into());
    let program =
        variable("BROWSER").or_else(usual).ok_or_else(|| io::Error::other("there is no display"))?;
    Command::new(program)
        .arg(url)
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}
