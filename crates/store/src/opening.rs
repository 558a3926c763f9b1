//! Opens a store together with its key, and clears away what a killed listener left.

use std::collections::HashSet;
use std::fs;

use berth_config::Paths;

use crate::bundle::{Manifest, Vault};
use crate::local::{Local, Shared};
use crate::{Error, Record, SessionRecord, backup, blob, key};

impl Local {
    /// Opens or creates the store, and makes the key if there is neither one nor anything sealed.
    pub(crate) async fn open_sealed(paths: &Paths) -> Result<Self, Error> {
        let (store, paths) = (Self::at(&paths.db()), paths.clone());
        store.blocking(move |db| open(db, paths)).await?;
        Ok(store)
    }

    pub(crate) fn key_warning(&self) -> Option<String> {
        self.0.vault().ok().and_then(|vault| key::warning(&vault.paths, &vault.key))
    }
}

fn open(db: &Shared, paths: Paths) -> Result<(), Error> {
    backup::finish_restore(&paths)?;
    // Opening sled writes, so the files are asked first: a wrong key then changes no byte.
    key::check_key(&paths)?;
    let needed: Vec<_> = db.load::<Manifest>()?.records.iter().map(|manifest| manifest.key).collect();
    let key = key::existing(&paths, &needed)?.map_or_else(|| key::create(&paths), Ok)?;
    sweep(db, &paths)?;
    db.vault.get_or_init(|| Vault::new(key, paths));
    Ok(())
}

/// Removes the bundles of sessions that are gone, then the files to which nothing points.
fn sweep(db: &Shared, paths: &Paths) -> Result<(), Error> {
    let orphans = db.with_db(|db| {
        let (sessions, mut orphans) = (db.open_tree(SessionRecord::KIND)?, Vec::new());
        for key in db.open_tree(Manifest::KIND)?.iter().keys() {
            let key = key?;
            // Only the bundles of a session have a key of two parts.
            if let Ok([_, id]) = serde_json::from_slice::<[String; 2]>(&key)
                && !sessions.contains_key(id)?
            {
                orphans.push(key);
            }
        }
        Ok(orphans)
    })?;
    if !orphans.is_empty() {
        db.write::<Manifest>(|tree| orphans.iter().try_for_each(|key| tree.remove(key).map(drop)))?;
    }
    let (manifests, directory) = (db.load::<Manifest>()?, paths.checkpoints_dir());
    // A damaged record may yet be repaired, and a `db/` that was moved away may come back.
    if !manifests.damaged.is_empty() || (manifests.records.is_empty() && orphans.is_empty()) {
        return Ok(());
    }
    let used: HashSet<_> = manifests.records.iter().flat_map(|it| &it.files).map(|file| file.id).collect();
    for unused in blob::files_in(&directory).filter(|id| !used.contains(id)) {
        let _ = fs::remove_file(unused.path_in(&directory));
    }
    Ok(())
}
