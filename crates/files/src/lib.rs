//! Plain files beside the store: a folder of artifacts and one of logs for each session, and one of uploads for each
//! principal.
//!
//! A [`Folder`] is flat, and is reached only through a [`FileName`], which cannot hold a directory or name a hidden
//! file. Links are never followed. So a name from a page or an agent cannot lead outside the folder.
//!
//! A file is written as a [`Draft`] in a hidden subdirectory, and gets its name only when it is whole and fits the
//! folder's [`Quota`]. [`Files::sweep`] removes what a killed listener left. Most methods wait for the disk, so async
//! code calls them through [`on_disk`].

mod charset;
mod error;
mod folder;
mod name;
mod pending;
mod quota;
mod size;
mod staging;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use berth_types::{Principal, SessionId};
use parking_lot::Mutex;

pub use self::charset::{charset_of, set_charset_of};
pub use self::error::FileError;
pub use self::folder::{Draft, Folder, IfTaken, Stored};
pub use self::name::FileName;
pub use self::quota::{Quota, Usage};
pub use self::size::Size;

/// The two folders that a session can reach.
#[derive(Clone)]
pub struct Folders {
    pub artifacts: Folder,
    pub uploads: Folder,
}

/// Where all folders are.
pub struct Files {
    artifacts: PathBuf,
    uploads: PathBuf,
    logs: PathBuf,
    by_principal: Mutex<HashMap<Principal, Folder>>,
}

impl Files {
    pub fn new(artifacts: PathBuf, uploads: PathBuf, logs: PathBuf) -> Self {
        Self { artifacts, uploads, logs, by_principal: Mutex::default() }
    }

    /// Returns the folders of a session that is being made or loaded, which keeps them. Nothing is written yet.
    pub fn of_session(&self, id: &SessionId, principal: &Principal) -> Folders {
        Folders { artifacts: Folder::at(self.artifacts.join(id.as_str())), uploads: self.uploads(principal) }
    }

    /// The directory of the session's console and network records.
    pub fn logs_of(&self, id: &SessionId) -> PathBuf {
        self.logs.join(id.as_str())
    }

    /// The directory that holds the stories of ended sessions.
    pub fn stories(&self) -> PathBuf {
        self.logs.join("ended")
    }

    /// Returns the name of the folder that holds a principal's uploads.
    pub fn name_of_uploads(principal: &Principal) -> String {
        let name = principal.to_string().replace('%', "%25").replace('/', "%2F");
        name.strip_prefix('.').map_or(name.clone(), |rest| format!("%2E{rest}"))
    }

    pub fn uploads(&self, principal: &Principal) -> Folder {
        let (directory, mut known) = (Self::name_of_uploads(principal), self.by_principal.lock());
        known.entry(principal.clone()).or_insert_with(|| Folder::at(self.uploads.join(directory))).clone()
    }

    /// Removes what a killed listener left: unfinished files, and the folders of sessions that are gone.
    pub fn sweep(&self, is_known: impl Fn(&str) -> bool) {
        let entries = |root| fs::read_dir(root).into_iter().flatten().flatten();
        for entry in entries(&self.artifacts).chain(entries(&self.logs)) {
            // The state directory may be one that holds other things too.
            match entry.file_name().to_str().filter(|name| SessionId::is_well_formed(name)) {
                Some(id) if is_known(id) => folder::clear_scratch(&entry.path()),
                Some(_) => drop(fs::remove_dir_all(entry.path())),
                None => {}
            }
        }
        entries(&self.uploads).for_each(|entry| folder::clear_scratch(&entry.path()));
    }
}

/// Runs work on the disk away from the threads that serve calls.
pub async fn on_disk<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, FileError> + Send + 'static,
) -> Result<T, FileError> {
    tokio::task::spawn_blocking(work).await.map_err(std::io::Error::other)?
}
