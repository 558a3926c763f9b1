//! Reads the files in which other programs save logins. The content tells which format it is.
//!
//! A bad cookie or entry costs only itself, and a warning names its line.

mod cookie;
mod databases;
mod json;
mod netscape;
mod node;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::SystemTime;

use berth_text::NotText;
use berth_types::PartitionKey;

use self::cookie::Fields;
use crate::Imported;

/// The rest are counted.
const MAX_WARNINGS: usize = 20;

/// Why a login cannot be imported, in words that follow "Cannot import FILE: ".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("it is empty. Export the cookies again.")]
    Empty,
    #[error("it is a browser's own database. Export the cookies with an extension, or use --from-chrome.")]
    Database,
    #[error("{0}. Save it as UTF-8, or if it is an archive, unpack it.")]
    NotText(#[from] NotText),
    #[error("its JSON ends too early, at line {0}. Export it again, or copy all of it.")]
    CutShort(usize),
    #[error("it is not valid JSON at line {line}, column {column}. Correct that, or export it again.")]
    Syntax { line: usize, column: usize },
    #[error("it is an encrypted export. Export it again without a password.")]
    Encrypted,
    #[error("it is a Cookie header, which names no site. Export it as JSON or in Netscape format.")]
    Header,
    #[error(
        "it is none of the formats that Berth reads: Playwright's storageState, a browser-session-mcp \
         state, Netscape's cookies.txt and a cookie editor's JSON."
    )]
    Unknown,
    #[error("it holds no cookies and no storage. Sign in, then export it again.")]
    Nothing,
    #[error("nothing in it is usable. {0} Correct that, or sign in and export it again.")]
    Unusable(String),
}

/// A cookie that has expired by `now` is skipped.
pub fn read(bytes: &[u8], now: SystemTime) -> Result<Imported, Error> {
    let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    let mut found = Found { now, ..Found::default() };
    if bytes.starts_with(b"SQLite format") {
        return Err(Error::Database);
    }
    let text = berth_text::decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    let text = unfenced(&text);
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    match json_start(&text) {
        Some(start) => json::read(&text, start, &mut found)?,
        None => netscape::read(&text, &mut found)?,
    }

    let Found { mut imported, unsaid, .. } = found;
    if imported.login.is_empty() {
        imported.warnings.truncate(3);
        let why = imported.warnings.join(" ");
        return Err(if why.is_empty() { Error::Nothing } else { Error::Unusable(why) });
    }
    imported.warnings.extend((unsaid > 0).then(|| format!("{unsaid} more were skipped.")));
    Ok(imported)
}

/// Blanks the lines that fence a text which was copied from a chat or a wiki.
fn unfenced(text: &str) -> String {
    let lines = text.split('\n').map(|line| if line.trim_start().starts_with("```") { "" } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

/// Where the JSON begins, after any comments. A cookies.txt can begin with `[::1]`.
fn json_start(text: &str) -> Option<usize> {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_blank);
        if !rest.starts_with('#') && !rest.starts_with("//") {
            break;
        }
        rest = rest.split_once('\n')?.1;
    }
    let is_list =
        rest.strip_prefix('[').is_some_and(|it| !it.starts_with(|c: char| c == ':' || c.is_ascii_hexdigit()));
    (is_list || rest.starts_with('{')).then_some(text.len() - rest.len())
}

/// Files that were joined have byte order marks in the middle.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// What has been read so far.
#[derive(Default)]
struct Found {
    imported: Imported,
    /// The present moment, in seconds since 1970.
    now: f64,
    /// The position of each cookie in the list, by domain, path, name and partition.
    places: HashMap<(String, String, String, Option<PartitionKey>), usize>,
    unsaid: usize,
}

impl Found {
    /// A later cookie replaces an earlier one, as in a browser.
    fn cookie(&mut self, fields: Result<Fields, &'static str>, place: impl FnOnce() -> String) {
        let cookies = &mut self.imported.login.cookies;
        match fields.and_then(|fields| fields.into_cookie(self.now)) {
            Ok(it) => {
                let key = (it.domain.clone(), it.path.clone(), it.name.clone(), it.partition_key.clone());
                let at = *self.places.entry(key).or_insert(cookies.len());
                match cookies.get_mut(at) {
                    Some(earlier) => *earlier = it,
                    None => cookies.push(it),
                }
            }
            Err(reason) => {
                self.imported.skipped_cookies += 1;
                self.skip(place, reason);
            }
        }
    }

    fn skip(&mut self, place: impl FnOnce() -> String, reason: &'static str) {
        if self.imported.warnings.len() < MAX_WARNINGS {
            self.imported.warnings.push(format!("Skipped {}: {reason}.", place()));
        } else {
            self.unsaid += 1;
        }
    }
}
