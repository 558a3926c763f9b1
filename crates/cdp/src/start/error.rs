//! Why there is no browser, each with its next step.

use std::io;
use std::path::PathBuf;

use berth_sys::install::{self, Wanted};

use super::MIN_CHROME_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(
        "No Chrome or Chromium was found. {}, then call again. Or set BERTH_CHROME to its path and run `berth restart`.",
        install()
    )]
    NotFound,

    #[error(
        "The browser {} (from BERTH_CHROME, or `path` under [chrome]) {problem}. Point that setting at \
         Chrome or Chromium, then run `berth restart`.",
        program.display()
    )]
    BadProgram { program: PathBuf, problem: &'static str },

    #[error(
        "{} is a snap, whose confinement keeps it from Berth's pipe and profile. {}, \
         or set BERTH_CHROME to one that is not a snap and run `berth restart`.",
        .0.display(),
        install()
    )]
    Snap(PathBuf),

    #[error(
        "The browser at {browser} is version {major}, and Berth needs Chrome or Chromium {MIN_CHROME_VERSION} \
         or newer. Upgrade it, or name a newer one. {}.",
        install()
    )]
    TooOld { browser: String, major: u32 },

    #[error(
        "Cannot prepare Chrome's profile in {}: {cause}. Free some space, or make the directory writable.",
        path.display()
    )]
    Profile { path: PathBuf, cause: io::Error },

    #[error("Cannot run {}: {cause}. {}, or set BERTH_CHROME to one that runs.", program.display(), install())]
    Spawn { program: PathBuf, cause: io::Error },

    #[error("{} {what}. {} {}", program.display(), quote(stderr), advice(stderr))]
    NoAnswer { program: PathBuf, what: String, stderr: String },

    #[error(
        "Cannot attach to the browser at {origin} (BROWSER_URL): {problem}. Start Chrome there with \
         --remote-debugging-port, or unset BROWSER_URL and run `berth restart`."
    )]
    Attach { origin: String, problem: String },

    #[error(
        "The browser at {0} (BROWSER_URL) is not on loopback. To use it anyway, set `allow_remote = true` \
         under [chrome]."
    )]
    Remote(String),

    #[error(
        "The debugging port at {0} (BROWSER_URL) also listens beyond loopback, and whoever reaches it can read \
         every session. Bind it to 127.0.0.1, or set `allow_remote = true` under [chrome]."
    )]
    Exposed(String),

    #[error(
        "The debugging port at {origin} (BROWSER_URL) belongs to another account{}, which could read every \
         session. Run that Chrome as Berth's account, or set `allow_other_account = true` under [chrome].",
        .uid.map(|it| format!(" (uid {it})")).unwrap_or_default()
    )]
    Foreign { origin: String, uid: Option<u32> },

    #[error(
        "BROWSER_URL names {0}, but Berth speaks no TLS to a browser. Use an http:// or ws:// address, \
         through a tunnel if the browser is elsewhere."
    )]
    Tls(String),
}

fn install() -> String {
    install::command(Wanted::Chrome)
        .map_or_else(|| "Install Chromium or Google Chrome".into(), |it| format!("Install one with `{it}`"))
}

fn quote(stderr: &str) -> String {
    if stderr.is_empty() { "It printed nothing.".into() } else { format!("It last printed: {stderr:?}.") }
}

fn advice(stderr: &str) -> &'static str {
    if stderr.contains("No space left") {
        "Free some disk space, then try again."
    } else if stderr.contains("error while loading shared libraries") {
        "Install the library that it names, then try again."
    } else if stderr.to_ascii_lowercase().contains("sandbox") {
        "Its sandbox needs unprivileged user namespaces or its setuid helper (on Debian: `sudo apt install \
         chromium-sandbox`)."
    } else {
        "Mend that browser, or set BERTH_CHROME to another and run `berth restart`."
    }
}
