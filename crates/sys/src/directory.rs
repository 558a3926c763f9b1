//! Notices that a directory was deleted or moved, even if another has taken its name since.

use std::fs::{self, File};
use std::future::pending;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::os::until_removed;

pub struct Directory {
    path: PathBuf,
    /// While it is open, no other directory can get its inode number.
    held: File,
}

impl Directory {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self { held: File::open(&path)?, path })
    }

    /// Says whether its path no longer leads to it.
    pub fn is_lost(&self) -> bool {
        match (self.held.metadata(), fs::metadata(&self.path)) {
            (Ok(held), Ok(named)) => (held.dev(), held.ino()) != (named.dev(), named.ino()),
            (_, Err(error)) => error.kind() == io::ErrorKind::NotFound,
            _ => false,
        }
    }

    /// Resolves as soon as it or its parent is deleted or moved. If the kernel will not watch it, this never resolves.
    pub async fn lost(&self) {
        if until_removed(&self.path, || self.is_lost()).await.is_err() && !self.is_lost() {
            pending().await
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::time::Duration;

    use super::*;

    #[tokio::test]
    async fn a_directory_is_lost_although_another_takes_its_name() {
        let removals: [fn(&Path) -> io::Result<()>; 2] =
            [|state| fs::remove_dir_all(state), |state| fs::rename(state, state.with_extension("old"))];
        for remove in removals {
            let root = tempfile::tempdir().unwrap();
            let (state, inner) = (root.path().join("state"), root.path().join("state/db"));
            fs::create_dir_all(&inner).unwrap();
            let directory = Directory::open(inner.clone()).unwrap();
            assert!(!directory.is_lost());
            let replace = async { remove(&state).and_then(|()| fs::create_dir_all(&inner)).unwrap() };
            let both = async { tokio::join!(biased; directory.lost(), replace) };
            tokio::time::timeout(Duration::from_secs(60), both).await.unwrap();
        }
    }
}
