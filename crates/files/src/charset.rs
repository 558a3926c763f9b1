//! The charset that a site declared for a file, kept in the file's extended attribute `user.charset`, as
//! freedesktop.org's conventions have it. It goes wherever the file goes, and ends with it.

use std::fs::File;

use berth_sys::file::{attribute, set_attribute};
use berth_text::Charset;

use crate::{FileName, Folder};

const ATTRIBUTE: &str = "user.charset";

impl Folder {
    /// Records the charset of a file, if one is known. On a file system without extended attributes, whoever reads the file
    /// is asked to name it.
    pub fn set_charset(&self, name: &FileName, charset: Option<Charset>) {
        if let Some(Ok((file, _))) = charset.map(|_| self.open(name)) {
            set_charset_of(&file, charset);
            let _ = file.sync_all();
        }
    }
}

/// Records the charset of an open file, if one is known.
pub fn set_charset_of(file: &File, charset: Option<Charset>) {
    if let Some(charset) = charset {
        let _ = set_attribute(file, ATTRIBUTE, charset.name().as_bytes());
    }
}

/// Returns the charset that was recorded for `file`.
pub fn charset_of(file: &File) -> Option<Charset> {
    let mut label = [0; 32];
    let length = attribute(file, ATTRIBUTE, &mut label).ok()?;
    Charset::named(str::from_utf8(label.get(..length)?).ok()?)
}
