//! Reads TOML that a person wrote, with errors that name the line.

use std::fmt::Display;
use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::ConfigError;
use crate::text::Text;

/// A string that knows where it stood, so that an error can name its line.
pub(crate) type Entry = Spanned<String>;

/// Any other file of the operator's, read as `berth.toml` is. Also gives its text.
/// `repeated` are the sections of which it may have several.
pub fn read_toml<T: DeserializeOwned>(path: &Path, repeated: &[&str]) -> Result<(T, String), String> {
    let unreadable = |problem| format!("Cannot read {}: {problem}. Mend the file.", path.display());
    let content = match Text::read(path) {
        _ if !path.is_file() => return Err(format!("{} is not a file. Check its name.", path.display())),
        Ok(text) => text.content,
        Err(ConfigError::Unreadable { problem, .. }) => return Err(unreadable(problem)),
        Err(error) => return Err(error.to_string()),
    };
    let value = Source { path, content: &content }.parse(repeated).map_err(|error| error.to_string())?;
    Ok((value, content))
}

pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    pub(crate) content: &'a str,
}

impl Source<'_> {
    pub(crate) fn parse<T: DeserializeOwned>(&self, repeated: &[&str]) -> Result<T, ConfigError> {
        toml::from_str(self.content).map_err(|error| {
            let (span, message) = (error.span().unwrap_or_default(), error.message());
            let is_duplicate = message == "duplicate key";
            let may_be_a_list = is_duplicate || message.ends_with("expected a sequence");
            if let Some((offset, name)) = self.single_heading(repeated).filter(|_| may_be_a_list) {
                return self.error(offset, &format!("[{name}] needs double brackets, as in [[{name}]]"));
            }
            let problem = match self.content.get(span.clone()).filter(|_| is_duplicate) {
                Some(key) => format!("duplicate key `{key:.80}`, which an earlier line has too"),
                None => plain(message),
            };
            self.error(span.start, &problem)
        })
    }

    /// The first `[name]` of one of `names`, and where it is.
    fn single_heading<'n>(&self, names: &[&'n str]) -> Option<(usize, &'n str)> {
        let mut end = 0;
        self.content.split_inclusive('\n').find_map(|line| {
            end += line.len();
            let (written, _) = line.trim_start().strip_prefix('[')?.split_once(']')?;
            Some((end - line.len(), *names.iter().find(|name| **name == written.trim())?))
        })
    }

    pub(crate) fn one<T, E: Display>(
        &self,
        entry: &Entry,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<T, ConfigError> {
        parse(entry.get_ref().trim()).map_err(|problem| self.error(entry.span().start, &problem.to_string()))
    }

    pub(crate) fn optional<T>(
        &self,
        entry: &Option<Entry>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, ConfigError> {
        entry.as_ref().map(|entry| self.one(entry, parse)).transpose()
    }

    pub(crate) fn list<T, E: Display>(
        &self,
        entries: &[Entry],
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, ConfigError> {
        entries.iter().map(|entry| self.one(entry, &parse)).collect()
    }

    /// Makes an error that names the line at `offset`. It never quotes the line, which may hold a password.
    pub(crate) fn error(&self, offset: usize, problem: &str) -> ConfigError {
        let line = 1 + self.content.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        let mut problem = without_password(problem.trim_end_matches('.'));
        let text = self.content.lines().nth(line - 1).unwrap_or_default();
        if text.contains(['“', '”', '‘', '’']) {
            problem.push_str(" (the line has curly quotes; TOML needs straight ones)");
        } else if text.contains(['\u{a0}', '\u{200b}', '\u{feff}']) {
            problem.push_str(" (the line has an invisible or no-break space; type it again)");
        }
        ConfigError::Line { path: self.path.to_owned(), line, problem }
    }
}

/// Puts serde's words into those of someone who edits the file.
fn plain(message: &str) -> String {
    message
        .replace("unknown field", "unknown key")
        .replace("missing field", "missing key")
        .replace("expected a sequence", "expected a list such as [\"a\", \"b\"]")
        .replace("expected a string", "expected text in quotes")
        .replace("expected a boolean", "expected true or false")
        .replace("expected a nonzero u32", "expected a whole number from 1 up")
        .replace("expected u32", "expected a whole number from 0 up")
}

/// A message may quote a proxy's address that was put under the wrong key.
fn without_password(message: &str) -> String {
    let Some((before, after)) = message.rsplit_once('@') else { return message.to_owned() };
    let kept = before.split_once(['"', '`', '\'']).map_or("", |(kept, _)| kept);
    let quote = before.chars().find(|c| matches!(c, '"' | '`' | '\'')).map(String::from).unwrap_or_default();
    format!("{kept}{quote}…@{after}")
}
