//! Artifacts, uploads and logs. A node works on plain files, of which the cluster keeps sealed copies.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write as _};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use berth_turns::Turns;
use berth_types::{SessionId, Timestamp};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::records::Write;
use super::{Cluster, malformed, random_id};
use crate::Error;

pub(super) const KIND: &str = "files";
const CHUNK_BYTES: u64 = 8 << 20;

/// The files that one record lists.
#[derive(Clone)]
pub enum FileSet {
    /// A session's artifacts, logs and story. Only its holder changes them.
    Session(SessionId),
    /// The uploads in the folder of this name. They are changed under the lock [`FileSet::key`].
    Uploads(String),
}

/// The copies of files, by their path from the folder that holds `artifacts/`, `uploads/` and `logs/`.
pub(super) type Listing = BTreeMap<PathBuf, Copy>;

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(super) struct Copy {
    bytes: u64,
    pub(super) modified_at: Timestamp,
    charset: Option<String>,
    /// The blobs that hold its pieces, in order.
    pub(super) chunks: Vec<String>,
}

#[derive(Default)]
pub(super) struct State {
    /// What is stored of each set that this node works on.
    stored: Mutex<HashMap<String, Listing>>,
    turns: Turns,
}

impl State {
    pub(super) fn forget(&self, key: &str) {
        self.stored.lock().remove(key);
    }
}

impl FileSet {
    pub fn key(&self) -> String {
        match self {
            Self::Session(id) => id.to_string(),
            Self::Uploads(folder) => format!("uploads/{folder}"),
        }
    }

    /// Its folders, that of artifacts or uploads first.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        match self {
            Self::Session(id) => {
                ["artifacts", "logs", "logs/ended"].map(|it| Path::new(it).join(id.as_str())).into()
            }
            Self::Uploads(_) => vec![self.key().into()],
        }
    }

    pub(super) fn session(&self) -> Option<&str> {
        if let Self::Session(id) = self { Some(id.as_str()) } else { None }
    }
}

impl Copy {
    fn is_of_same_file(&self, other: &Self) -> bool {
        (self.bytes, self.modified_at, &self.charset) == (other.bytes, other.modified_at, &other.charset)
    }
}

impl Cluster {
    /// Makes this node's files those that are stored.
    pub async fn pull_files(&self, set: &FileSet) -> Result<(), Error> {
        let (key, root) = (set.key(), self.0.paths.node_dir());
        let _turn = self.0.files.turns.wait(&key).await;
        let (stored, present) = (self.listing(&key).await?, self.scan_folders(&root, set.folders()).await?);
        for path in present.keys().filter(|path| !stored.contains_key(*path)) {
            let _ = fs::remove_file(root.join(path));
        }
        for (path, copy) in &stored {
            if !present.get(path).is_some_and(|it| it.is_of_same_file(copy)) {
                self.download(&root, path, copy).await?;
            }
        }
        self.0.files.stored.lock().insert(key, stored);
        Ok(())
    }

    /// Stores what has changed in a session's artifacts or in the uploads. It is durable on return.
    pub async fn push_files(&self, set: &FileSet) -> Result<(), Error> {
        self.push(set, set.folders().into_iter().take(1).collect()).await
    }

    /// Stores what has changed in a session's artifacts, logs and story.
    pub async fn push_files_and_logs(&self, set: &FileSet) -> Result<(), Error> {
        self.push(set, set.folders()).await
    }

    /// Removes this node's files, and none of the stored copies.
    pub async fn drop_files(&self, set: &FileSet) {
        let (root, folders) = (self.0.paths.node_dir(), set.folders());
        let removing = move |_: &Self| {
            folders.iter().for_each(|it| drop(fs::remove_dir_all(root.join(it))));
            Ok(())
        };
        let _ = self.blocking(removing).await;
    }

    /// Lists a session's stored artifacts, each with its size and time.
    pub async fn stored_artifacts(&self, id: &SessionId) -> Result<Vec<(String, u64, Timestamp)>, Error> {
        let entry = |(path, copy): (PathBuf, Copy)| {
            let name = path.strip_prefix("artifacts").ok()?.file_name()?.to_str()?.to_owned();
            Some((name, copy.bytes, copy.modified_at))
        };
        Ok(self.listing(id.as_str()).await?.into_iter().filter_map(entry).collect())
    }

    async fn push(&self, set: &FileSet, folders: Vec<PathBuf>) -> Result<(), Error> {
        let (key, root) = (set.key(), self.0.paths.node_dir());
        let _turn = self.0.files.turns.wait(&key).await;
        set.session().map(|id| self.epoch_of(id)).transpose()?;
        let known = self.0.files.stored.lock().get(&key).cloned();
        let stored = match known {
            Some(known) => known,
            None => self.listing(&key).await?,
        };
        let mut listing = stored.clone();
        listing.retain(|path, _| !folders.iter().any(|folder| path.starts_with(folder)));
        listing.extend(self.upload_changes(&root, folders, &stored).await?);
        if listing != stored {
            // After a failure, either listing may be the stored one.
            self.0.files.forget(&key);
            let (value, blobs) = (self.seal_record(&key, &listing)?, chunks_of(&listing));
            let value = Some(&*value).filter(|_| !listing.is_empty());
            self.write(Write {
                kind: KIND,
                key: &key,
                session: set.session(),
                value,
                blobs: &blobs,
                ..Write::default()
            })
            .await?;
        }
        self.0.files.stored.lock().insert(key, listing);
        Ok(())
    }

    /// Lists the files in `folders`, and uploads those that differ from what is `stored`.
    pub(super) async fn upload_changes(
        &self,
        root: &Path,
        folders: Vec<PathBuf>,
        stored: &Listing,
    ) -> Result<Listing, Error> {
        let mut listing = Listing::new();
        for (path, found) in self.scan_folders(root, folders).await? {
            let copy = match stored.get(&path).filter(|it| it.is_of_same_file(&found)) {
                Some(copy) => Some(copy.clone()),
                None => self.upload_file(root.join(&path), found).await?,
            };
            listing.extend(copy.map(|copy| (path, copy)));
        }
        Ok(listing)
    }

    /// Gives nothing if the file has gone since it was `found`.
    async fn upload_file(&self, path: PathBuf, found: Copy) -> Result<Option<Copy>, Error> {
        let mut file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.map_err(|cause| Error::from_io(&path, cause))?.take(found.bytes),
        };
        let chunks =
            (0..found.bytes.div_ceil(CHUNK_BYTES)).map(|_| random_id()).collect::<Result<Vec<_>, _>>()?;
        self.expect_blobs(&chunks).await?;
        for id in &chunks {
            let (path, name, sealed);
            (path, name) = (self.0.paths.node_dir(), id.clone());
            let sealing = self.blocking(move |cluster| {
                let mut bytes = Vec::new();
                (&mut file)
                    .take(CHUNK_BYTES)
                    .read_to_end(&mut bytes)
                    .map_err(|cause| Error::from_io(&path, cause))?;
                Ok((cluster.seal(&["chunk", &name], bytes)?, file))
            });
            (sealed, file) = sealing.await?;
            self.0.blobs.put(id, sealed).await?;
        }
        Ok(Some(Copy { chunks, ..found }))
    }

    async fn download(&self, root: &Path, path: &Path, copy: &Copy) -> Result<(), Error> {
        let (target, failed) = (root.join(path), |cause| Error::from_io(root, cause));
        let folder =
            target.parent().filter(|_| path.components().all(|it| matches!(it, Component::Normal(_))));
        let folder = folder.ok_or_else(|| malformed("A file's path"))?;
        berth_sys::file::make_private_dir(folder).map_err(failed)?;
        let mut draft = tempfile::NamedTempFile::new_in(root).map_err(failed)?;
        for id in &copy.chunks {
            // A lost file must not cost the session its login.
            let Some(bytes) = self.read_chunk(id).await? else {
                tracing::warn!("the stored copy of {} is damaged, so it is left out", path.display());
                return Ok(());
            };
            let root = root.to_owned();
            let writing = move |_: &Self| {
                draft.write_all(&bytes).map(|()| draft).map_err(|it| Error::from_io(&root, it))
            };
            draft = self.blocking(writing).await?;
        }
        berth_files::set_charset_of(
            draft.as_file(),
            copy.charset.as_deref().and_then(berth_text::Charset::named),
        );
        draft
            .as_file()
            .set_modified(SystemTime::UNIX_EPOCH + Duration::from_millis(copy.modified_at.0))
            .map_err(failed)?;
        draft.persist(target).map(drop).map_err(|it| failed(it.error))
    }

    /// Gives nothing if the blob is gone or was altered.
    pub(super) async fn read_chunk(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        let (sealed, id) = (self.0.blobs.get(id, CHUNK_BYTES).await?, id.to_owned());
        self.blocking(move |cluster| Ok(sealed.and_then(|it| cluster.unseal(&["chunk", &id], it)))).await
    }

    async fn listing(&self, key: &str) -> Result<Listing, Error> {
        self.read(KIND, key)
            .await?
            .map_or_else(|| Ok(Listing::new()), |stored| self.open_record(key, &stored))
    }

    async fn scan_folders(&self, root: &Path, folders: Vec<PathBuf>) -> Result<Listing, Error> {
        let root = root.to_owned();
        self.blocking(move |_| {
            let mut listing = Listing::new();
            folders
                .iter()
                .try_for_each(|it| scan(&root, it, &mut listing))
                .map_err(|it| Error::from_io(&root, it))?;
            Ok(listing)
        })
        .await
    }
}

pub(super) fn chunks_of(listing: &Listing) -> Vec<String> {
    listing.values().flat_map(|copy| copy.chunks.clone()).collect()
}

/// Adds the plain files under `folder`. Links, and the hidden folders of unfinished files, are left out.
fn scan(root: &Path, folder: &Path, listing: &mut Listing) -> io::Result<()> {
    let entries = match fs::read_dir(root.join(folder)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries?,
    };
    for entry in entries {
        let entry = entry?;
        let (Some(name), Ok(metadata)) =
            (entry.file_name().into_string().ok().filter(|it| !it.starts_with('.')), entry.metadata())
        else {
            continue;
        };
        if metadata.is_dir() {
            scan(root, &folder.join(name), listing)?;
        } else if metadata.is_file() {
            let modified_at = Timestamp(0)
                .after(metadata.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default());
            let charset = File::open(entry.path()).ok().and_then(|file| berth_files::charset_of(&file));
            let charset = charset.map(|it| it.name().to_owned());
            listing.insert(
                folder.join(name),
                Copy { bytes: metadata.len(), modified_at, charset, chunks: Vec::new() },
            );
        }
    }
    Ok(())
}
