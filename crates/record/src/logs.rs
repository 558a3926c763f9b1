//! One session's directory of records. Everything here waits for the disk.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use berth_sys::file::make_private_dir;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::ring::{Ring, count_lines};
use crate::{CallMade, Message, Request, Visit};

const VERSION: u32 = 1;
const VISITS: &str = "visits";
const CONSOLE: &str = "console";
const NETWORK: &str = "network";
const CALLS: &str = "calls";
const DROPPED: &str = "dropped.json";
const PROFILES: &str = "profiles";
const PICTURES: &str = "pictures";
const KEPT_PROFILES: usize = 10;

#[derive(Clone)]
pub struct Logs(PathBuf);

/// The highest numbers given out.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(crate) struct Counters {
    pub(crate) visits: u64,
    pub(crate) entries: u64,
}

/// A line has the counters of when it was written, so the last one tells where to go on, and a search
/// for one visit where to stop.
#[derive(Deserialize, Serialize)]
struct Line<T> {
    version: u32,
    upto: Counters,
    entry: T,
}

/// What came too fast to keep, or had to make room.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Dropped {
    pub messages: u64,
    pub requests: u64,
    /// How often a console was not listened to for a while. What it said meanwhile is not counted.
    pub pauses: u64,
}

/// Entries on their way to the disk.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) upto: Counters,
    pub(crate) visits: Vec<Visit>,
    pub(crate) messages: Vec<Message>,
    pub(crate) requests: Vec<Request>,
    pub(crate) calls: Vec<CallMade>,
    pub(crate) dropped: Dropped,
}

#[derive(Clone, Copy)]
pub struct Query {
    pub visit: Option<u64>,
    /// Only entries of a lower number than this are wanted.
    pub before: Option<u64>,
    pub limit: usize,
}

/// The newest entries that match, oldest first.
pub struct Found<T> {
    pub entries: Vec<T>,
    /// Whether older ones match too.
    pub more: bool,
}

impl Logs {
    pub fn at(directory: PathBuf) -> Self {
        Self(directory)
    }

    fn ring(&self, name: &'static str) -> Ring<'_> {
        Ring { directory: &self.0, name }
    }

    pub fn visits(&self, query: Query) -> io::Result<Found<Visit>> {
        self.newest(VISITS, query, |it: &Visit| (it.seq, it.seq), |_| true)
    }

    pub fn messages(&self, query: Query, wanted: impl Fn(&Message) -> bool) -> io::Result<Found<Message>> {
        self.newest(CONSOLE, query, |it: &Message| (it.n, it.visit), wanted)
    }

    pub fn requests(&self, query: Query, wanted: impl Fn(&Request) -> bool) -> io::Result<Found<Request>> {
        self.newest(NETWORK, query, |it: &Request| (it.n, it.visit), wanted)
    }

    pub fn calls(&self, query: Query) -> io::Result<Found<CallMade>> {
        self.newest(CALLS, query, |it: &CallMade| (it.n, 0), |_| true)
    }

    pub fn request(&self, n: u64) -> io::Result<Option<Request>> {
        let mut found = None;
        self.backwards(NETWORK, |Line { upto, entry, .. }: Line<Request>| {
            found = Some(entry).filter(|it| it.n == n);
            if found.is_some() || upto.entries < n {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(found)
    }

    /// `place` gives an entry's number and its visit's.
    fn newest<T: DeserializeOwned>(
        &self,
        ring: &'static str,
        Query { visit, before, limit }: Query,
        place: impl Fn(&T) -> (u64, u64),
        wanted: impl Fn(&T) -> bool,
    ) -> io::Result<Found<T>> {
        let (mut seen, mut found) = (HashSet::new(), std::collections::BTreeMap::new());
        self.backwards(ring, |Line { upto, entry, .. }| {
            // A slow request is written late, so the end is reached only where none can be newer than those found.
            let highest = if ring == VISITS { upto.visits } else { upto.entries };
            let is_full = found.len() > limit && found.keys().next().is_some_and(|oldest| highest <= *oldest);
            if is_full || visit.is_some_and(|visit| upto.visits < visit) {
                return ControlFlow::Break(());
            }
            let (n, of_visit) = place(&entry);
            let is_within = visit.is_none_or(|it| it == of_visit) && before.is_none_or(|it| n < it);
            if is_within && seen.insert(n) && wanted(&entry) {
                found.insert(n, entry);
                if found.len() > limit + 1 {
                    found.pop_first();
                }
            }
            ControlFlow::Continue(())
        })?;
        let more = found.len() > limit;
        Ok(Found { entries: found.into_values().skip(more.into()).collect(), more })
    }

    /// Skips a line that is torn, damaged or of a later version.
    fn backwards<T: DeserializeOwned>(
        &self,
        ring: &'static str,
        mut see: impl FnMut(Line<T>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        self.ring(ring).backwards(|line| match serde_json::from_slice::<Line<T>>(line) {
            Ok(line) if line.version <= VERSION => see(line),
            _ => ControlFlow::Continue(()),
        })
    }

    pub(crate) fn counters(&self) -> io::Result<Counters> {
        let mut counters = Counters::default();
        for ring in [VISITS, CONSOLE, NETWORK, CALLS] {
            self.backwards(ring, |Line { upto, .. }: Line<serde::de::IgnoredAny>| {
                counters.visits = counters.visits.max(upto.visits);
                counters.entries = counters.entries.max(upto.entries);
                ControlFlow::Break(())
            })?;
        }
        Ok(counters)
    }

    /// The rings together stay within `max_bytes`.
    pub(crate) fn append(&self, batch: &Batch, max_bytes: u64) -> io::Result<()> {
        make_private_dir(&self.0)?;
        let share = max_bytes / 16;
        self.append_to(VISITS, &batch.visits, batch.upto, share / 2)?;
        self.append_to(CALLS, &batch.calls, batch.upto, share)?;
        let messages = self.append_to(CONSOLE, &batch.messages, batch.upto, share * 9 / 2)?;
        let requests = self.append_to(NETWORK, &batch.requests, batch.upto, share * 10)?;
        self.add_dropped(batch.dropped + Dropped { messages, requests, pauses: 0 })
    }

    fn append_to<T: Serialize>(
        &self,
        ring: &'static str,
        all: &[T],
        upto: Counters,
        bytes: u64,
    ) -> io::Result<u64> {
        let lines = all.iter().map(|entry| serde_json::to_vec(&Line { version: VERSION, upto, entry }));
        let lines = lines.collect::<Result<Vec<_>, _>>()?;
        if lines.is_empty() { Ok(0) } else { self.ring(ring).append(&lines, bytes) }
    }

    pub fn dropped(&self) -> Dropped {
        let stored = fs::read(self.0.join(DROPPED)).unwrap_or_default();
        serde_json::from_slice(&stored).unwrap_or_default()
    }

    fn add_dropped(&self, more: Dropped) -> io::Result<()> {
        if more == Dropped::default() {
            return Ok(());
        }
        let mut stored = serde_json::to_value(self.dropped() + more)?;
        stored["version"] = VERSION.into();
        let draft = self.0.join(DROPPED).with_added_extension("new");
        fs::write(&draft, stored.to_string())?;
        fs::rename(draft, self.0.join(DROPPED))
    }

    /// Stores a CPU profile, named after its time, in place of the oldest.
    pub fn save_profile(&self, t: u64, json: &[u8]) -> io::Result<PathBuf> {
        let directory = self.0.join(PROFILES);
        make_private_dir(&directory)?;
        let mut earlier: Vec<_> = files_in(&directory).collect();
        earlier.sort();
        earlier.iter().rev().skip(KEPT_PROFILES - 1).try_for_each(fs::remove_file)?;
        let path = directory.join(format!("{}.cpuprofile", crate::instant(t).replace(':', "")));
        fs::write(&path, json).inspect_err(|_| drop(fs::remove_file(&path)))?;
        Ok(path)
    }

    /// Returns the directory of the film's pictures.
    pub fn film_dir(&self) -> PathBuf {
        self.0.join("film")
    }

    /// Stores the picture of a step under `number`.
    pub fn save_picture(&self, number: u64, jpeg: &[u8]) -> io::Result<()> {
        make_private_dir(&self.0.join(PICTURES))?;
        fs::write(self.picture_path(number), jpeg)
    }

    pub fn picture(&self, number: u64) -> io::Result<Vec<u8>> {
        fs::read(self.picture_path(number))
    }

    fn picture_path(&self, number: u64) -> PathBuf {
        self.0.join(PICTURES).join(format!("{number}.jpg"))
    }

    /// Moves the steps and their pictures to `other`. Returns false if there are none.
    pub fn move_story_to(&self, other: &Self) -> io::Result<bool> {
        let is_of_story = |name: &str| name.starts_with(CALLS) || name == PICTURES;
        let name_of = |path: PathBuf| Some(path.file_name()?.to_str()?.to_owned());
        let names: Vec<_> = files_in(&self.0).filter_map(name_of).filter(|it| is_of_story(it)).collect();
        for name in &names {
            make_private_dir(&other.0)?;
            fs::rename(self.0.join(name), other.0.join(name))?;
        }
        Ok(!names.is_empty())
    }

    /// Lists the files that hold entries, a profile or a picture.
    pub fn files(&self) -> Vec<PathBuf> {
        let rings = files_in(&self.0).filter(|path| path.extension().is_some_and(|it| it == "jsonl"));
        let folders = [self.0.join(PROFILES), self.0.join(PICTURES), self.film_dir()];
        rings.chain(folders.iter().flat_map(|it| files_in(it))).collect()
    }

    /// Removes one of [`Self::files`], and counts its entries as dropped.
    pub fn prune(&self, path: &Path) -> io::Result<()> {
        let is_of = |ring| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(ring));
        let lines = |ring| if is_of(ring) { count_lines(path) } else { Ok(0) };
        let dropped = Dropped { messages: lines(CONSOLE)?, requests: lines(NETWORK)?, pauses: 0 };
        fs::remove_file(path)?;
        self.add_dropped(dropped)
    }

    pub fn remove(&self) -> io::Result<()> {
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

impl std::ops::Add for Dropped {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            messages: self.messages.saturating_add(more.messages),
            requests: self.requests.saturating_add(more.requests),
            pauses: self.pauses.saturating_add(more.pauses),
        }
    }
}

fn files_in(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
}
