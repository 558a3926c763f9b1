//! The files of a client's project, and what keeps everything else out of reach.
//!
//! A [`Project`] is a few folders, its roots. It runs in the program that the client started, and so with the client's
//! account. A path is first resolved, links and all, and must then lie in a root, have no hidden part, and be none of
//! Berth's own. The file is opened by walking that resolved path down from the root's descriptor, following no link. So
//! whatever is swapped in between makes the walk fail, and cannot lead it elsewhere.
//!
//! A file is written as a [`Draft`], which gets its name when it is whole. It carries a hash of its content in an extended
//! attribute, by which a later write knows that Berth made it and that nobody has changed it.

mod draft;
mod error;
#[cfg(test)]
mod tests;
mod walk;

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use berth_config::{Paths, without_links};
use sha2::{Digest, Sha256};

pub use self::draft::Draft;
pub use self::error::{Error, Problem};

pub struct Project {
    roots: Vec<Root>,
    /// Berth's own files and folders, without links.
    own: Vec<PathBuf>,
}

struct Root {
    id: String,
    path: PathBuf,
    folder: File,
}

/// A place in a project that may be reached, whether or not a file is there.
pub struct Place<'a> {
    project: &'a Project,
    root: &'a Root,
    parts: Vec<OsString>,
    /// The path as it was given, for errors.
    given: String,
}

/// A Mac's disk ignores letter case, so a file of Berth's that does not exist yet could be made under another spelling.
fn as_the_disk_compares(path: &Path) -> PathBuf {
    if berth_sys::IS_PORTABLE { path.to_string_lossy().to_lowercase().into() } else { path.into() }
}

/// Lists what belongs to the Berth at `paths`.
pub fn own_files(paths: &Paths) -> Vec<PathBuf> {
    let settings = paths.config_file();
    let revocations = settings.with_file_name("crl-set");
    vec![
        paths.state_dir(),
        paths.run_dir(),
        paths.key_file(),
        paths.site_tools_dir(),
        paths.authorities_dir(),
        revocations,
        settings,
    ]
}

impl Project {
    /// Makes a project of those `folders` that can be one, which `home` and the folders above it cannot.
    pub fn new(folders: &[PathBuf], home: Option<&Path>, own: &[PathBuf]) -> Option<Self> {
        let home = home.map(without_links);
        let root = |folder: &PathBuf| {
            let path = folder.canonicalize().ok().filter(|it| it.is_dir() && it.parent().is_some())?;
            let is_project = home.as_ref().is_none_or(|home| !home.starts_with(&path));
            let id = hex::encode(&Sha256::digest(path.as_os_str().as_bytes())[..5]);
            Some(Root { id, folder: File::open(&path).ok().filter(|_| is_project)?, path })
        };
        let roots: Vec<_> = folders.iter().filter_map(root).collect();
        (!roots.is_empty()).then(|| Self { roots, own: own.iter().map(|it| without_links(it)).collect() })
    }

    /// Returns the id of each root. It is the same for the same folder in every process.
    pub fn root_ids(&self) -> Vec<String> {
        self.roots.iter().map(|it| it.id.clone()).collect()
    }

    /// Resolves a path or a `file:` address. A relative path starts at the root with the id `from`.
    pub fn place(&self, from: &str, given: &str) -> Result<Place<'_>, Error> {
        let fail = |problem| Error::new(given, problem);
        let start = self.roots.iter().find(|it| it.id == from).ok_or(fail(Problem::Outside))?;
        let path = match given.trim() {
            text if text.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("file:")) => {
                path_in_address(text).ok_or(fail(Problem::Outside))?
            }
            text if text.starts_with("~/") => return Err(fail(Problem::Outside)),
            text => text.into(),
        };
        let named = without_dots(&start.path.join(path));
        let resolved = without_links(&named);
        // The innermost root counts, since one may lie in a hidden folder of another.
        let root_of = |path: &Path| {
            self.roots
                .iter()
                .filter(|it| path.starts_with(&it.path))
                .max_by_key(|it| it.path.as_os_str().len())
        };
        let parts_of = |path: &Path, root: &Root| {
            path.iter().skip(root.path.iter().count()).map(OsString::from).collect::<Vec<_>>()
        };
        let is_hidden = |path: &Path| {
            root_of(path)
                .is_some_and(|root| parts_of(path, root).iter().any(|it| it.as_bytes().starts_with(b".")))
        };
        let root = root_of(&resolved).ok_or(fail(Problem::Outside))?;
        if is_hidden(&named) || is_hidden(&resolved) {
            return Err(fail(Problem::Hidden));
        } else if self
            .own
            .iter()
            .any(|own| as_the_disk_compares(&resolved).starts_with(as_the_disk_compares(own)))
        {
            return Err(fail(Problem::BerthsOwn));
        }
        Ok(Place { project: self, root, parts: parts_of(&resolved, root), given: given.into() })
    }
}

impl Place<'_> {
    pub fn root_id(&self) -> &str {
        &self.root.id
    }

    /// Returns the path from its root.
    pub fn path(&self) -> String {
        self.parts.iter().collect::<PathBuf>().to_string_lossy().into()
    }

    fn fail(&self, problem: impl Into<Problem>) -> Error {
        Error::new(&self.given, problem.into())
    }
}

/// Reads `file:///a/b`, and also `file:a/b` and `file:./a/b` as the relative paths that their writer meant.
fn path_in_address(address: &str) -> Option<PathBuf> {
    let rest = address.get(5..)?.trim_start_matches("//./");
    if rest.starts_with('/') {
        return url::Url::parse(address).ok()?.to_file_path().ok();
    }
    Some(percent_encoding::percent_decode_str(rest).decode_utf8().ok()?.as_ref().into())
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            part => plain.push(part),
        }
    }
    plain
}
