//! What Linux tells of processes and directories, for whoever must notice that one hangs or has gone.

mod activity;
mod directory;
mod silence;

pub use self::activity::Activity;
pub use self::directory::Directory;
pub use self::silence::Silence;
