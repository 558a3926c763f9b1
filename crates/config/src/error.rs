//! What can be wrong with the settings or the directories, each with its next step.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(
        "A cluster needs `{key}` under [cluster] in berth.toml, or the variable {variable}. docs/cluster.md has an example."
    )]
    ClusterLacks { key: &'static str, variable: &'static str },

    #[error(
        "A node of a cluster runs its own Chrome. Remove BROWSER_URL and `browser_url`, or the [cluster] section."
    )]
    AttachedInCluster,

    #[error("{name} is not usable: {problem}. Correct or unset it.")]
    Variable { name: &'static str, problem: String },

    #[error("There is no home directory for Berth's files. Set HOME, or STATE_DIR and BERTH_CONFIG.")]
    NoHome,

    #[error("BERTH_TOKEN is not set. Set it to a token from `berth token add` on Berth's machine.")]
    NoToken,

    #[error("{}, line {line}: {problem}. Correct that line.", path.display())]
    Line { path: PathBuf, line: usize, problem: String },

    #[error(
        "{} is empty or missing, though Berth had its rules from it. Put it back; or, for the defaults, write a \
         comment line into it.",
        .0.display()
    )]
    Emptied(PathBuf),

    #[error("Cannot read {}: {problem}. Mend the file, or set BERTH_CONFIG to another.", path.display())]
    Unreadable { path: PathBuf, problem: String },

    #[error(
        "This machine has a system install of Berth, and this account is not in the group {0}. Run `sudo \
         usermod -aG {0} {account}` and log in again{more}.",
        account = own_account(),
        more = if *.0 == "berth" {
            ", or set STATE_DIR to run a Berth of your own"
        } else {
            ", or use sudo; but not if agents run on this account"
        }
    )]
    NotInGroup(&'static str),

    #[error("Cannot write {}: {cause}. {}", path.display(), next_step(cause, "BERTH_CONFIG"))]
    Unwritable { path: PathBuf, cause: io::Error },

    #[error(
        "The browser at {origin} is on another machine, and whoever can reach its port can read every \
         session. To use it anyway, set `allow_remote = true` under [chrome] in {}.",
        file.display()
    )]
    RemoteBrowser { origin: String, file: PathBuf },

    #[error("Berth's state is in the vault {}, which is closed. Run `berth vault open`.", .0.display())]
    VaultClosed(PathBuf),

    #[error("Cannot keep Berth's state in {}: {cause}. {}", path.display(), next_step(cause, "STATE_DIR"))]
    State { path: PathBuf, cause: io::Error },

    #[error(
        "{} is not private: {problem}. Remove it or make it yours alone (chmod 700), or set STATE_DIR to \
         a short path that only Berth uses.",
        path.display()
    )]
    NotPrivate { path: PathBuf, problem: &'static str },
}

impl ConfigError {
    /// Describes a failure to make or write `path`, in the state or run directory.
    pub fn state(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::State { path: path.to_owned(), cause: cause.into() }
    }
}

/// Returns this account's name, for a suggested command that may be run on another account.
fn own_account() -> String {
    let user = nix::unistd::User::from_uid(nix::unistd::geteuid()).ok().flatten();
    user.map_or_else(|| "$USER".into(), |user| user.name)
}

fn next_step(cause: &io::Error, variable: &str) -> String {
    use io::ErrorKind::*;
    match cause.kind() {
        StorageFull | QuotaExceeded => {
            format!("The disk is full: free some space, or set {variable} to a path on another disk.")
        }
        InvalidFilename => format!("The path is too long: set {variable} to a shorter one."),
        NotADirectory | AlreadyExists => {
            format!("A file is in the way: move it, or set {variable} to another path.")
        }
        _ => format!("Make it writable by this account, or set {variable} to a path that is."),
    }
}
