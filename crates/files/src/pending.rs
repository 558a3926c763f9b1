//! Marks each download on disk from its start until its end is known to the agent, so that one which a
//! crash or a restart cut off can be reported.

use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;

use crate::{FileError, FileName, Folder};

/// Holds a file for each download, named by its id, with the download's name in it.
pub(crate) const PENDING: &str = ".pending";

impl Folder {
    /// `id` must be fit for a file's name.
    pub fn mark_pending(&self, id: &str, name: &FileName) -> Result<(), FileError> {
        let path = self.make(PENDING)?.join(id);
        let mut mark = fs::File::options().write(true).create_new(true).mode(0o600).open(path)?;
        Ok(mark.write_all(name.as_str().as_bytes())?)
    }

    pub fn unmark_pending(&self, id: &str) -> Result<(), FileError> {
        match fs::remove_file(self.incoming().with_file_name(PENDING).join(id)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Returns the names of the downloads that an earlier browser context did not finish, once.
    pub(crate) fn take_pending(&self) -> Vec<FileName> {
        let marks = fs::read_dir(self.incoming().with_file_name(PENDING)).into_iter().flatten().flatten();
        let take = |mark: fs::DirEntry| {
            let name = fs::read_to_string(mark.path()).unwrap_or_default();
            fs::remove_file(mark.path()).ok().map(|()| FileName::like(&name))
        };
        let mut names: Vec<_> =
            marks.filter(|it| it.file_type().is_ok_and(|it| it.is_file())).filter_map(take).collect();
        names.sort();
        names
    }
}
