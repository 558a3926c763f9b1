//! Keeps a replaced file until those who are reading it have finished.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use parking_lot::Mutex;

use crate::blob::FileId;

pub(super) struct Pins {
    directory: PathBuf,
    pinned: Mutex<HashMap<FileId, Pinned>>,
}

#[derive(Default)]
struct Pinned {
    readers: usize,
    is_replaced: bool,
}

pub(crate) struct Pin<'a> {
    pins: &'a Pins,
    pub(crate) files: Vec<FileId>,
}

impl Pins {
    pub(super) fn new(directory: PathBuf) -> Self {
        Self { directory, pinned: Mutex::default() }
    }

    pub(super) fn pin(&self, files: Vec<FileId>) -> Pin<'_> {
        let mut pinned = self.pinned.lock();
        files.iter().for_each(|file| pinned.entry(*file).or_default().readers += 1);
        Pin { pins: self, files }
    }

    /// Removes files to which no record points. One that stays is swept at the next start.
    pub(super) fn discard(&self, files: impl IntoIterator<Item = FileId>) {
        for file in files {
            if self.pinned.lock().get_mut(&file).map(|it| it.is_replaced = true).is_none() {
                let _ = fs::remove_file(file.path_in(&self.directory));
            }
        }
    }
}

impl Drop for Pin<'_> {
    fn drop(&mut self) {
        let mut pinned = self.pins.pinned.lock();
        self.files.retain(|file| {
            let Some(entry) = pinned.get_mut(file) else { return false };
            entry.readers -= 1;
            entry.readers == 0 && pinned.remove(file).is_some_and(|it| it.is_replaced)
        });
        drop(pinned);
        self.pins.discard(self.files.drain(..));
    }
}
