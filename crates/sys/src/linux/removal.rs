//! Hears through inotify that a directory may have gone.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

#[allow(unsafe_code, reason = "tokio cannot know that the descriptor stays the same")]
pub(crate) async fn until_removed(path: &Path, is_lost: impl Fn() -> bool) -> io::Result<()> {
    // The kernel does not report the deletion of an open directory, except to a watch on its parent.
    let parent = path.parent().unwrap_or(Path::new("/"));
    let events = File::from(inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?);
    inotify::add_watch(&events, parent, WatchFlags::DELETE | WatchFlags::MOVE | WatchFlags::MOVE_SELF)?;
    // SAFETY: the file is owned, so its descriptor stays open and the same for as long as it is registered.
    let events = unsafe { AsyncFd::register_with_interest(events, Interest::READABLE)? };
    while !is_lost() {
        events.async_io(Interest::READABLE, |mut file| file.read(&mut [0; 1024])).await?;
    }
    Ok(())
}
