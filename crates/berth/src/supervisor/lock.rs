//! The two locks that keep a state directory to one set of daemons. Both end with their holder.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use berth_config::{ConfigError, Paths};
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;

use super::poll;

/// Long enough for a `restart` that uses up all its deadlines.
const COMMAND_LOCK_DEADLINE: Duration = Duration::from_secs(120);

/// The lock that a command holds while it starts or stops the daemons.
pub(crate) struct CommandLock(#[expect(dead_code, reason = "closing it unlocks")] File);

impl CommandLock {
    pub(crate) async fn take(paths: &Paths) -> anyhow::Result<Self> {
        let path = paths.run_dir().join("turn.lock");
        let file = open(&path)?;
        let attempt = async || match file.try_lock() {
            Ok(()) => Some(Ok(())),
            Err(TryLockError::WouldBlock) => None,
            Err(TryLockError::Error(cause)) => Some(Err(ConfigError::state(&path, cause))),
        };
        poll(COMMAND_LOCK_DEADLINE, attempt)
            .await
            .context("Another `berth up`, `down` or `restart` is stuck. End it, then try again.")??;
        Ok(Self(file))
    }
}

/// The lock that the supervisor holds for life. It is a POSIX lock, whose holder can be asked for without taking it.
pub(super) struct SupervisorLock {
    file: File,
    path: PathBuf,
    /// systemd-tmpfiles ages out old files in `/tmp`, but spares a directory that is locked.
    _in_use: Option<File>,
}

impl SupervisorLock {
    /// Takes the lock, or returns `None` if there is a supervisor already.
    pub(super) fn take(paths: &Paths) -> Result<Option<Self>, ConfigError> {
        let path = Self::path(paths);
        let file = open(&path)?;
        match fcntl(&file, FcntlArg::F_SETLK(&whole_file())) {
            Ok(_) => {
                let _in_use = File::open(paths.run_dir()).ok().filter(|run| run.try_lock_shared().is_ok());
                Ok(Some(Self { file, path, _in_use }))
            }
            Err(Errno::EAGAIN | Errno::EACCES) => Ok(None),
            Err(cause) => Err(ConfigError::state(&path, cause)),
        }
    }

    /// The supervisor's pid, or 0 if it is in another pid namespace.
    /// The supervisor itself must not ask: closing the file again would release its lock.
    pub(super) fn holder(paths: &Paths) -> Option<u32> {
        let mut lock = whole_file();
        fcntl(File::open(Self::path(paths)).ok()?, FcntlArg::F_GETLK(&mut lock)).ok()?;
        (lock.l_type != libc::F_UNLCK as libc::c_short).then(|| lock.l_pid.try_into().unwrap_or(0))
    }

    /// Whether the lock file was deleted, after which no command can find this supervisor.
    pub(super) fn is_lost(&self) -> bool {
        match (self.file.metadata(), fs::metadata(&self.path)) {
            (Ok(held), Ok(named)) => (held.dev(), held.ino()) != (named.dev(), named.ino()),
            (_, Err(error)) => error.kind() == std::io::ErrorKind::NotFound,
            _ => false,
        }
    }

    fn path(paths: &Paths) -> PathBuf {
        paths.run_dir().join("supervisor.lock")
    }
}

fn open(path: &Path) -> Result<File, ConfigError> {
    File::options().append(true).create(true).open(path).map_err(|cause| ConfigError::state(path, cause))
}

fn whole_file() -> libc::flock {
    libc::flock { l_type: libc::F_WRLCK as libc::c_short, l_whence: 0, l_start: 0, l_len: 0, l_pid: 0 }
}
