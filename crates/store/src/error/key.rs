//! What can be wrong with the key's file.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("The key file {} is missing, and {}", .0.display(), .1.advice())]
    Missing(PathBuf, Sealed),

    #[error("{} holds the wrong key: {}", .0.display(), .1.advice())]
    Wrong(PathBuf, Sealed),

    #[error(
        "{} does not hold a key, which is 64 hexadecimal digits. Nothing was changed. Put the whole key \
         there, or set BERTH_KEY_FILE to another file; if nothing is sealed yet, delete it and Berth makes one.",
        .0.display()
    )]
    Malformed(PathBuf),

    #[error(
        "Cannot read the key file {}: {}. Nothing was changed. Let this account read it, or set \
         BERTH_KEY_FILE to a copy.",
        .0.display(), .1
    )]
    Unreadable(PathBuf, io::Error),

    #[error(
        "Cannot make the key file {}: {}. Set BERTH_KEY_FILE to a path that this account can write, \
         outside the state directory.",
        .0.display(), .1
    )]
    Unwritable(PathBuf, io::Error),

    #[error(
        "The key file {} is among the data that it seals. Move it out of the state directory, and set \
         BERTH_KEY_FILE to its new path.",
        .0.display()
    )]
    Misplaced(PathBuf),
}

/// What needs a key.
#[derive(Debug)]
pub enum Sealed {
    State(PathBuf),
    Backup,
    Cluster,
}

impl Sealed {
    fn advice(&self) -> String {
        match self {
            Self::State(state) => format!(
                "the sessions and logins in {} open only with the key that sealed them. Nothing was changed. \
                 Put that key there, or set BERTH_KEY_FILE to where it is. If it is lost, move that \
                 directory away to start afresh.",
                state.display()
            ),
            Self::Cluster => "all nodes of a cluster need the same key. Nothing was changed. Copy another node's key \
                              there, or set BERTH_KEY_FILE. For a new cluster, `openssl rand -hex 32` makes one."
                .into(),
            Self::Backup => {
                "the backup opens only with the key that sealed it. Nothing was changed. Copy the \
                             key file from the machine that made the backup, or set BERTH_KEY_FILE to a copy."
                    .into()
            }
        }
    }
}
