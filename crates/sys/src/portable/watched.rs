//! Looks now and then whether a process that is not a child of this one has died.

use std::io;

use crate::process::Process;

pub struct Watched(Process);

impl Watched {
    /// Whether [`Self::is_alive`] is false before any of the process's peers can know of its death.
    pub const IS_PROMPT: bool = false;

    pub fn open(pid: u32) -> io::Result<Self> {
        Process::of(pid).map(Self).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    pub async fn exited(&self) {
        super::until(|| !self.is_alive()).await;
    }

    pub fn is_alive(&self) -> bool {
        self.0.is_alive()
    }
}
