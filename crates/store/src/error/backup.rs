//! Why a backup cannot be made or restored.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("It is not a Berth backup. Nothing was changed. Name a file that `berth backup` wrote.")]
    Foreign,

    #[error("The backup is cut short. Nothing was changed. Copy it again, or use another.")]
    Truncated,

    #[error("The backup is damaged. Nothing was changed. Copy it again, or use another.")]
    Damaged,

    #[error("The backup was made by a newer Berth. Nothing was changed. Upgrade Berth, then try again.")]
    Newer,

    #[error("The backup cannot be read: {0}. Nothing was changed. Copy it again, or use another.")]
    Unreadable(io::Error),

    #[error("The backup cannot be written: {0}. Check its disk, or name another file.")]
    Unwritable(io::Error),

    #[error(
        "{} already holds sessions, logins or files. Nothing was changed. Add --replace to move them aside, \
         or set STATE_DIR to another directory.",
        .0.display()
    )]
    Occupied(PathBuf),

    #[error("`berth restore` is at work in {}. Try again when it has finished.", .0.display())]
    UnderWay(PathBuf),

    #[error(
        "{} is a link or a mount point, which a restore cannot replace. Nothing was changed. Set STATE_DIR to \
         a new directory, restore there, and move its contents.",
        .0.display()
    )]
    Elsewhere(PathBuf),
}
