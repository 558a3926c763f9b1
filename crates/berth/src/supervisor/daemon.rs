//! The four daemons, and where their programs are.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Daemon {
    Egress,
    Listener,
    Reaper,
    Takeover,
}

impl Daemon {
    /// The four daemons, in the order in which they start.
    pub(crate) const ALL: [Self; 4] = [Self::Egress, Self::Listener, Self::Reaper, Self::Takeover];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Egress => "egress",
            Self::Listener => "listener",
            Self::Reaper => "reaper",
            Self::Takeover => "takeover",
        }
    }

    /// Whether agents cannot browse without it.
    pub(crate) fn is_essential(self) -> bool {
        matches!(self, Self::Egress | Self::Listener)
    }
}

impl fmt::Display for Daemon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "berth-{}", self.name())
    }
}

/// One of the seven programs, from the directory of this one so that all are of one version.
pub(crate) fn sibling(program: &str) -> anyhow::Result<PathBuf> {
    let path =
        std::env::current_exe().context("Cannot tell where Berth is installed")?.with_file_name(program);
    ensure!(
        path.is_file(),
        "{} is missing. Berth's seven programs must be in one directory: install them again.",
        path.display()
    );
    Ok(path)
}
