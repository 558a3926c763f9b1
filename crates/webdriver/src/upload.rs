//! Unpacks the file that a client sends for a file input.

use std::io::{Cursor, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use webdriver::error::WebDriverResult;
use zip::ZipArchive;

use crate::invalid;

/// In base64, a larger one would not fit into a message to the listener.
const MAX_FILE_MB: u64 = 24;
/// The most that a request with such a file may have.
pub const MAX_UPLOAD_KIB: usize = 33 << 10;

/// Gives the name and the base64 of the one file in a zip archive, which is in base64 too.
pub(crate) fn only_file(archive: &str) -> WebDriverResult<(String, String)> {
    let unreadable =
        |problem: &dyn std::fmt::Display| invalid(format!("`file` is no zip archive in base64: {problem}."));
    let bytes = BASE64_STANDARD.decode(archive.replace(['\r', '\n'], "")).map_err(|it| unreadable(&it))?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|it| unreadable(&it))?;
    if archive.len() != 1 {
        return Err(invalid(format!("The archive has {} files. Send one at a time.", archive.len())));
    }
    let (file, mut content) = (archive.by_index(0).map_err(|it| unreadable(&it))?, Vec::new());
    let name =
        file.name().map_err(|it| unreadable(&it))?.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    file.take(MAX_FILE_MB * 1_000_000 + 1).read_to_end(&mut content).map_err(|it| unreadable(&it))?;
    if content.len() as u64 > MAX_FILE_MB * 1_000_000 {
        return Err(invalid(format!("A file may have {MAX_FILE_MB} MB. Send a smaller one.")));
    }
    Ok((name, BASE64_STANDARD.encode(content)))
}
