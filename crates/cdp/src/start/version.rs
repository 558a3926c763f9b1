//! Asks a browser for its version, and refuses one that is too old.
//!
//! A program is asked before it is launched too, since a flag must name its version.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use tokio::io::AsyncReadExt;
use tokio::process::Command;
use tokio::time::timeout;

use super::StartError;

/// The oldest major version whose protocol has all that Berth uses. An older Chrome starts and seems to
/// work, but it loses partitioned cookies and shows hidden pages as tabs.
pub const MIN_CHROME_VERSION: u32 = 140;

const TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Version {
    pub(super) major: u32,
    pub(super) is_google_chrome: bool,
    /// Other browsers that are built on Chromium may print a number of their own.
    pub(super) is_chromes_number: bool,
}

/// The answer to `Browser.getVersion`.
#[derive(Deserialize)]
pub(super) struct Reported {
    /// The browser's name and version, such as `Chrome/156.0.8078.159`.
    #[serde(default)]
    product: String,
}

impl Reported {
    pub(super) fn major(&self) -> Option<u32> {
        self.product.split_once('/')?.1.split('.').next()?.parse().ok()
    }
}

/// Fails if the major version is known and too low. `browser` is its path or its address.
pub(super) fn check(browser: impl ToString, major: Option<u32>) -> Result<(), StartError> {
    match major {
        Some(major @ ..MIN_CHROME_VERSION) => Err(StartError::TooOld { browser: browser.to_string(), major }),
        _ => Ok(()),
    }
}

/// Asks a program for its version, and returns `None` if it does not answer as Chrome does.
pub(super) async fn of(program: &Path) -> Option<Version> {
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn().ok()?;
    let mut said = String::new();
    timeout(TIMEOUT, child.stdout.take()?.take(4096).read_to_string(&mut said)).await.ok()?.ok()?;
    let number = said.split_whitespace().find(|word| word.split('.').count() == 4)?;
    Some(Version {
        major: number.split('.').next()?.parse().ok()?,
        is_google_chrome: said.contains("Google Chrome"),
        is_chromes_number: said.contains("Chrom"),
    })
}
