//! Asks a browser for its version before it is launched, since a flag must name it.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::Command;
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Version {
    pub(super) major: u32,
    pub(super) is_google_chrome: bool,
}

/// None for a program that does not answer as Chrome does.
pub(super) async fn of(program: &Path) -> Option<Version> {
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn().ok()?;
    let mut said = String::new();
    timeout(PATIENCE, child.stdout.take()?.take(4096).read_to_string(&mut said)).await.ok()?.ok()?;
    let number = said.split_whitespace().find(|word| word.split('.').count() == 4)?;
    Some(Version {
        major: number.split('.').next()?.parse().ok()?,
        is_google_chrome: said.contains("Google Chrome"),
    })
}
