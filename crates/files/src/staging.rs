//! The copies that Chrome uploads.
//!
//! Chrome opens a file by its path when the form is sent, which may be much later. By then the
//! original could be deleted, replaced, or a link to somewhere else.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::folder::STAGED;
use crate::{FileError, FileName, Folder, Quota, Size, Stored, Usage};

impl Folder {
    /// Copies opened files under their own names. The oldest copies go when the quota is used up.
    pub fn stage(&self, files: Vec<(File, Stored)>) -> Result<Vec<PathBuf>, FileError> {
        self.stage_all(files.into_iter().map(|(file, stored)| (stored.name, stored.size, file)).collect())
    }

    /// Stages files that a person has sent, as [`Self::stage`] does stored ones. No list shows them.
    pub fn stage_bytes(&self, files: Vec<(FileName, Vec<u8>)>) -> Result<Vec<PathBuf>, FileError> {
        self.stage_all(
            files.iter().map(|(name, bytes)| (name.clone(), Size(bytes.len() as u64), &bytes[..])).collect(),
        )
    }

    fn stage_all<R: Read>(&self, files: Vec<(FileName, Size, R)>) -> Result<Vec<PathBuf>, FileError> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);

        let (quota, mut coming) = (self.quota(), Usage::default());
        for (_, size, _) in &files {
            quota.admit(*size, coming)?;
            coming = coming.and(Usage::of([*size]));
        }
        evict(&self.make(STAGED)?, quota, coming)?;
        let copy = |(name, size, file): (FileName, Size, R)| {
            let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
            let path = self.make(&format!("{STAGED}/{serial:020}"))?.join(name.as_str());
            let mut copy = File::options().write(true).create_new(true).mode(0o600).open(&path)?;
            io::copy(&mut file.take(size.0), &mut copy)?;
            Ok(path)
        };
        files.into_iter().map(copy).collect()
    }
}

fn evict(staged: &Path, quota: Quota, mut used: Usage) -> io::Result<()> {
    let mut copies: Vec<_> = fs::read_dir(staged)?.flatten().map(|entry| entry.path()).collect();
    copies.sort();
    for copy in copies.iter().rev() {
        let bytes = fs::read_dir(copy)?.flatten().filter_map(|it| Some(it.metadata().ok()?.len())).sum();
        if quota.admit(Size(bytes), used).is_err() {
            fs::remove_dir_all(copy)?;
        }
        used = used.and(Usage { files: 1, bytes });
    }
    Ok(())
}
