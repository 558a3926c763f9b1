//! The folder of tools, which follows edits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use berth_config::Stamp;
use parking_lot::Mutex;

use crate::name::name_of;
use crate::tool::SiteTool;

const MOST_TOOLS: usize = 200;

pub struct Folder {
    path: PathBuf,
    known: Mutex<Vec<(PathBuf, Option<Stamp>, Entry)>>,
}

/// One file of the site tools' folder.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    /// The tool, or what is wrong with its file and what to do.
    pub tool: Result<Arc<SiteTool>, String>,
}

impl Entry {
    pub fn read(path: &Path) -> Self {
        Self { name: name_of(path), tool: SiteTool::read(path).map(Arc::new) }
    }
}

impl Folder {
    pub fn at(path: PathBuf) -> Self {
        Self { path, known: Mutex::default() }
    }

    /// Returns the tools as their files are now, sorted by name.
    pub fn current(&self) -> Vec<Entry> {
        let found = std::fs::read_dir(&self.path).into_iter().flatten().flatten().map(|it| it.path());
        // Editors keep their locks and drafts under names with a dot in front.
        let is_tool = |it: &PathBuf| {
            it.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) && !name_of(it).starts_with('.')
        };
        let mut files: Vec<_> = found.filter(is_tool).collect();
        files.sort_by_cached_key(|it| name_of(it));

        let mut known = self.known.lock();
        let refreshed = |file: &PathBuf| {
            let stamp = Stamp::of(file);
            let same = known.iter().find(|(path, then, _)| path == file && stamp.is_some() && *then == stamp);
            (file.clone(), stamp, same.map_or_else(|| Entry::read(file), |(.., entry)| entry.clone()))
        };
        *known = files.iter().take(MOST_TOOLS).map(refreshed).collect();

        let mut entries: Vec<_> = known.iter().map(|(.., entry)| entry.clone()).collect();
        let folder = self.path.display();
        entries.dedup_by(|later, first| {
            let is_twin = later.name == first.name;
            if is_twin {
                first.tool = Err(format!(
                    "Two files in {folder} are named {} but for letter case. Remove one.",
                    first.name
                ));
            }
            is_twin
        });
        entries.extend(files.get(MOST_TOOLS).map(|file| Entry {
            name: name_of(file),
            tool: Err(format!("Only the first {MOST_TOOLS} files in {folder} are read. Remove some.")),
        }));
        entries
    }
}
