//! Appends to the journal, and drops its oldest files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use berth_sys::file::make_lasting_dir;

use super::{Entry, Event, HEAD, Head, VERSION, segments, whole_lines};
use crate::{Timestamp, disk};

const SEGMENTS: u64 = 8;
/// The newest is read whole at each start.
const LARGEST_SEGMENT: u64 = 2_000_000;

pub struct Journal {
    directory: PathBuf,
    head: Head,
    /// The newest segment and its length.
    file: Option<(File, u64)>,
}

impl Journal {
    /// After a cut it goes on from where the journal is known to have been, so that the gap stays to be seen.
    pub fn open(directory: &Path) -> io::Result<Self> {
        make_lasting_dir(directory)?;
        let head = Head::read(directory).unwrap_or(Head { version: VERSION, first: 1, ..Head::default() });
        let mut journal = Self { directory: directory.to_owned(), head, file: None };
        for (_, path) in segments(directory)?.iter().rev() {
            let bytes = fs::read(path)?;
            if journal.file.is_none() {
                let length = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at as u64 + 1);
                let file = appending(path)?;
                file.set_len(length)?;
                journal.file = Some((file, length));
            }
            if let Some(last) = whole_lines(&bytes).rev().find_map(Entry::read) {
                if last.seq > journal.head.last {
                    (journal.head.last, journal.head.hash) = (last.seq, last.hash);
                }
                break;
            }
        }
        Ok(journal)
    }

    /// The entry outlives this process at once, and the machine after [`Self::syncing`].
    pub fn append(&mut self, event: Event, most_bytes: u64) -> io::Result<Entry> {
        let (seq, prev) = (self.head.last + 1, self.head.hash.clone());
        let mut entry =
            Entry { version: VERSION, seq, t: Timestamp::now(), event, prev, hash: String::new() };
        let line = entry.write()?;
        let segment_bytes = (most_bytes / SEGMENTS).min(LARGEST_SEGMENT);
        let (file, length) = match &mut self.file {
            Some(open) if open.1 < segment_bytes => open,
            _ => self.rotate(most_bytes - segment_bytes)?,
        };
        file.write_all(line.as_bytes()).inspect_err(|_| drop(file.set_len(*length)))?;
        *length += line.len() as u64;
        (self.head.last, self.head.hash) = (seq, entry.hash.clone());
        Ok(entry)
    }

    /// Gives the slow work of making what is written durable, to be done while entries are added.
    pub fn syncing(&self) -> impl FnOnce() -> io::Result<()> + Send + use<> {
        let file = self.file.as_ref().map(|(file, _)| file.try_clone());
        let (directory, mut head) = (self.directory.clone(), self.head.clone());
        move || {
            file.transpose()?.iter().try_for_each(File::sync_data)?;
            let lock = File::open(&directory)?;
            lock.lock()?;
            // A later one may have overtaken this.
            if let Some(stored) = Head::read(&directory) {
                head.first = head.first.max(stored.first);
                if stored.last > head.last {
                    (head.last, head.hash) = (stored.last, stored.hash);
                }
            }
            let draft = directory.join("head.new");
            let mut file =
                OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
            file.write_all(&serde_json::to_vec(&head)?)?;
            lock.sync_all().and_then(|()| file.sync_data())?;
            fs::rename(draft, directory.join(HEAD))
        }
    }

    fn rotate(&mut self, mut room: u64) -> io::Result<&mut (File, u64)> {
        let mut old = segments(&self.directory)?;
        let mut first = self.head.last + 1;
        while let Some((start, path)) = old.last() {
            let Some(left) = room.checked_sub(fs::metadata(path)?.len()) else { break };
            (room, first) = (left, *start);
            old.pop();
        }
        if !old.is_empty() {
            self.head.first = first;
        }
        // Before the files go, or a crash would look like a cut.
        self.syncing()()?;
        disk::sync_dir(&self.directory)?;
        old.iter().try_for_each(|(_, path)| fs::remove_file(path))?;
        let path = self.directory.join(format!("{:012}.jsonl", self.head.last + 1));
        Ok(self.file.insert((appending(&path)?, 0)))
    }
}

fn appending(path: &Path) -> io::Result<File> {
    OpenOptions::new().append(true).create(true).mode(0o600).open(path)
}
