//! Settings that follow edits to `berth.toml`.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use crate::text::Text;
use crate::{ConfigError, Environment, Paths, Settings};

/// File times advance in ticks, so a second edit this soon after the first may leave the same stamp.
const CLOCK_TICK: Duration = Duration::from_millis(50);

pub struct LiveSettings {
    file: PathBuf,
    environment: Environment,
    /// Where the listener notes that its rules came from the file.
    marker: Option<PathBuf>,
    state: Mutex<State>,
}

struct State {
    /// The stamp that the file had when it was last read.
    stamp: Option<Stamp>,
    settings: Arc<Settings>,
    /// Whether the settings came from a file that was not blank.
    is_from_file: bool,
    problem: Option<String>,
}

/// What tells one state of a file from the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Stamp {
    Missing,
    File { inode: u64, length: u64, changed: (i64, i64) },
}

impl Stamp {
    /// None when it cannot be trusted to change with the next edit.
    pub fn of(file: &Path) -> Option<Self> {
        let Ok(metadata) = fs::metadata(file) else { return Some(Self::Missing) };
        let age = SystemTime::now().duration_since(metadata.modified().ok()?);
        let just_written = age.is_ok_and(|age| age < CLOCK_TICK);
        (!just_written).then(|| Self::File {
            inode: metadata.ino(),
            length: metadata.len(),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}

impl LiveSettings {
    /// Fails for a file that is blank while a listener goes, or went until it crashed, by what it held.
    pub fn open(paths: &Paths) -> Result<Self, ConfigError> {
        let (file, environment) = (paths.config_file(), Environment::of_process());
        let (stamp, content) = (Stamp::of(&file), Text::read(&file)?.content);
        refuse_if_emptied(paths, &file, &content)?;
        let settings = Arc::new(Settings::parse(&file, &content, &environment)?);
        let state = State { stamp, settings, is_from_file: !is_blank(&content), problem: None };
        Ok(Self { file, environment, marker: None, state: Mutex::new(state) })
    }

    /// Opens the settings for the listener, which leaves word on disk while it goes by a file. Its successor after a
    /// crash then does not take an emptied file for one without rules.
    pub fn enforce(paths: &Paths) -> Result<Self, ConfigError> {
        let live = Self { marker: Some(paths.settings_marker()), ..Self::open(paths)? };
        if live.state.lock().is_from_file {
            live.mark();
        }
        Ok(live)
    }

    /// Ends [`Self::enforce`] at a clean stop, after which a blank file means the defaults again.
    pub fn release(&self) {
        if let Some(marker) = &self.marker {
            let _ = fs::remove_file(marker);
        }
    }

    fn mark(&self) {
        if let Some(marker) = &self.marker {
            // A full disk must not keep rules from taking effect.
            let _ = fs::write(marker, self.file.as_os_str().as_bytes());
        }
    }

    /// The settings in force: the same `Arc` until they change. A file with a fault changes nothing, and neither
    /// does one that has been emptied or deleted.
    pub fn current(&self) -> Arc<Settings> {
        self.refreshed().settings.clone()
    }

    /// What is wrong with the file as it is now.
    pub fn problem(&self) -> Option<String> {
        self.refreshed().problem.clone()
    }

    fn refreshed(&self) -> parking_lot::MutexGuard<'_, State> {
        let mut state = self.state.lock();
        let stamp = Stamp::of(&self.file);
        if stamp.is_none() || stamp != state.stamp {
            state.stamp = stamp;
            state.problem = self.reload(&mut state).err().map(|problem| problem.to_string());
        }
        state
    }

    fn reload(&self, state: &mut State) -> Result<(), ConfigError> {
        let content = Text::read(&self.file)?.content;
        if state.is_from_file && is_blank(&content) {
            return Err(ConfigError::Emptied(self.file.clone()));
        }
        let settings = Settings::parse(&self.file, &content, &self.environment)?;
        if !state.is_from_file && !is_blank(&content) {
            state.is_from_file = true;
            self.mark();
        }
        if settings != *state.settings {
            state.settings = Arc::new(settings);
        }
        Ok(())
    }
}

/// Fails if `file` is empty or missing while the listener's rules are those that it held.
pub fn check_not_emptied(paths: &Paths, file: &Path) -> Result<(), ConfigError> {
    refuse_if_emptied(paths, file, &Text::read(file)?.content)
}

fn refuse_if_emptied(paths: &Paths, file: &Path, content: &str) -> Result<(), ConfigError> {
    let is_enforced = || fs::read(paths.settings_marker()).is_ok_and(|it| it == file.as_os_str().as_bytes());
    if is_blank(content) && is_enforced() { Err(ConfigError::Emptied(file.to_owned())) } else { Ok(()) }
}

/// An editor's save leaves a file so for a moment, and a failed one for good. A missing file reads as blank.
fn is_blank(content: &str) -> bool {
    content.trim().is_empty()
}
