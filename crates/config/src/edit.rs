//! Changes `berth.toml` for the operator, keeping their comments and layout.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use berth_policy::Opening;
use berth_sys::file::make_lasting_dir;
use toml_edit::{Array, DocumentMut, Item, Table, Value};

use crate::text::Text;
use crate::{ConfigError, EgressSettings, Environment, file};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Added,
    AlreadyThere,
}

/// Adds `opening` to `allow_private` under `[egress]`. A file with a fault in it is left alone.
pub fn allow_private(path: &Path, opening: &Opening) -> Result<Edit, ConfigError> {
    add(path, ("allow_private", |it| &it.allow_private), opening)
}

/// Adds `host` to `trust` under `[egress]`, as [`allow_private`] does.
pub fn trust(path: &Path, host: &Opening) -> Result<Edit, ConfigError> {
    add(path, ("trust", |it| &it.trust), host)
}

/// A list under `[egress]`: its key, and its entries among the settings.
type List = (&'static str, fn(&EgressSettings) -> &Vec<Opening>);

fn add(path: &Path, (key, entries): List, opening: &Opening) -> Result<Edit, ConfigError> {
    // A file that is a link into someone's dotfiles stays a link.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let unwritable = |cause| ConfigError::Unwritable { path: path.clone(), cause };
    let unreadable = |problem: &str| ConfigError::Unreadable { path: path.clone(), problem: problem.into() };

    let directory = path.parent().unwrap_or(path);
    make_lasting_dir(directory).map_err(unwritable)?;
    // The directory takes the lock, since the file is replaced.
    let lock = File::open(directory).map_err(unwritable)?;
    lock.lock().map_err(unwritable)?;

    let mut text = Text::read(path)?;
    let settings = file::parse(path, &text.content, &Environment::of_process())?;
    if entries(&settings.egress).contains(opening) {
        return Ok(Edit::AlreadyThere);
    }
    let mut document: DocumentMut =
        text.content.parse().map_err(|error: toml_edit::TomlError| unreadable(error.message()))?;
    let list = openings(&mut document, key).ok_or_else(|| unreadable("[egress] is not a section"))?;
    append(list, &opening.to_string());
    text.content = document.to_string();

    replace(path, directory, &text.encode()).and_then(|()| lock.sync_all()).map_err(unwritable)?;
    Ok(Edit::Added)
}

fn openings<'a>(document: &'a mut DocumentMut, key: &str) -> Option<&'a mut Array> {
    if !document.contains_key("egress") {
        // Comments at the end of the file stay above the new section.
        let comments = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
        let mut section = Table::new();
        if !comments.is_empty() {
            section.decor_mut().set_prefix(format!("{comments}\n\n"));
            document.set_trailing("");
        }
        document.insert("egress", Item::Table(section));
    }
    let egress = document.get_mut("egress")?.as_table_like_mut()?;
    egress.entry(key).or_insert(toml_edit::value(Array::new())).as_array_mut()
}

/// Adds an entry to a list. In a list with an entry a line, the new one gets a line too, below any comment on the
/// last.
fn append(list: &mut Array, entry: &str) {
    let last = list.len().checked_sub(1).and_then(|index| list.get(index)).map(Value::decor);
    let raw =
        |text: Option<&toml_edit::RawString>| text.and_then(|raw| raw.as_str()).unwrap_or("").to_owned();
    let before = raw(last.and_then(|decor| decor.prefix()));
    let after = raw(last.and_then(|decor| decor.suffix())) + &raw(Some(list.trailing()));

    let Some((comments, closing_indent)) = after.rsplit_once('\n') else { return list.push(entry) };
    let indent = before.rsplit_once('\n').map_or("    ", |(_, indent)| indent);
    if let Some(last) = list.iter_mut().last() {
        last.decor_mut().set_suffix("");
    }
    list.push_formatted(Value::from(entry).decorated(format!("{comments}\n{indent}"), ""));
    list.set_trailing(format!("\n{closing_indent}"));
    list.set_trailing_comma(true);
}

/// A reader sees the old file or the new one, never a part.
fn replace(path: &Path, directory: &Path, bytes: &[u8]) -> io::Result<()> {
    // Asked first, as the draft's own error would name a file that the operator has never seen.
    nix::unistd::access(directory, nix::unistd::AccessFlags::W_OK)?;
    let mut draft = tempfile::NamedTempFile::new_in(directory)?;
    if let Ok(old) = fs::metadata(path) {
        nix::unistd::access(path, nix::unistd::AccessFlags::W_OK)?;
        // Only root can give a file away, and only root needs to.
        let _ = std::os::unix::fs::fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
