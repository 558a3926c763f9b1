//! Why a path cannot be used.

use std::io;

use berth_types::text::quoted;

#[derive(Debug, thiserror::Error)]
#[error("{path} {problem}")]
pub struct Error {
    path: String,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("is outside the project, or leads out of it through a link. Give a path within the project.")]
    Outside,
    #[error(
        "is hidden, or is in a hidden folder: no name that starts with a dot can be reached. Give another path."
    )]
    Hidden,
    #[error("belongs to Berth itself, and cannot be reached. Give another path.")]
    BerthsOwn,
    #[error(
        "is not a plain file with one name, but a link, a device or the like. Give another path, or a copy."
    )]
    NotPlain,
    #[error("is a folder, or has a file in a folder's place. Give a file's path.")]
    NotAFile,
    #[error("is not in the project. Check the path: a relative one starts at the project's root.")]
    Missing,
    #[error(
        "exists, and is not as Berth wrote it, so it was left alone. Give another path, or overwrite: true."
    )]
    Taken,
    #[error("cannot be used: {0}. Give another path, or ask the user to mend that.")]
    Unusable(io::Error),
}

impl Error {
    pub fn new(path: &str, problem: Problem) -> Self {
        Self { path: quoted(path, 300), problem }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        use rustix::io::Errno;
        match Errno::from_io_error(&error) {
            Some(Errno::NOENT) => Self::Missing,
            Some(Errno::LOOP | Errno::NXIO) => Self::NotPlain,
            Some(Errno::NOTDIR | Errno::ISDIR) => Self::NotAFile,
            Some(Errno::EXIST) => Self::Taken,
            Some(Errno::INVAL | Errno::NAMETOOLONG) => Self::Missing,
            _ => Self::Unusable(error),
        }
    }
}

impl From<rustix::io::Errno> for Problem {
    fn from(error: rustix::io::Errno) -> Self {
        io::Error::from(error).into()
    }
}
