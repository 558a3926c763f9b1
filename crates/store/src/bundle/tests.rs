use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use berth_config::Paths;
use tempfile::TempDir;

use super::*;
use crate::{KeyError, MAX_BLOBS, MAX_BUNDLE_BYTES, SessionRecord, Store};

pub(crate) struct Home {
    pub(crate) paths: Paths,
    _directory: TempDir,
}

impl Home {
    pub(crate) fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let paths = Paths::new(&directory.path().join("state"), &directory.path().join("config/berth.toml"));
        Self { paths: paths.unwrap(), _directory: directory }
    }

    /// sled's threads may hold its lock for a moment after a store is dropped.
    pub(crate) async fn try_open(&self) -> Result<Store, Error> {
        self.paths.create().unwrap();
        loop {
            match Store::open_sealed(&self.paths).await {
                Err(Error::Locked(_)) => tokio::task::yield_now().await,
                opened => return opened,
            }
        }
    }

    pub(crate) async fn open(&self) -> Store {
        self.try_open().await.unwrap()
    }

    pub(crate) fn blob_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.paths.checkpoints_dir()).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

pub(crate) fn login(name: &str) -> Owner {
    Owner::Login { principal: "owner".into(), name: name.into() }
}

pub(crate) fn blobs(entries: &[(&str, &str)]) -> Blobs {
    entries.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect()
}

pub(crate) async fn read(store: &Store, owner: &Owner) -> Blobs {
    store.read_blobs(owner, |_| true).await.unwrap().unwrap().1
}

pub(crate) async fn session(store: &Store) -> SessionId {
    let (id, now) = (SessionId::generate().unwrap(), Timestamp::now());
    let record = json!({
        "id": id, "principal": "owner", "created_at": now, "last_used_at": now,
        "viewport": [800, 600], "mobile": false, "refs_below": 1000,
        "emulation": crate::Emulation::default(), "control": "agent", "terms": crate::Terms::default(),
    });
    store.put(id.as_str(), &serde_json::from_value::<SessionRecord>(record).unwrap()).await.unwrap();
    id
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[tokio::test]
async fn changes_merge_and_leave_only_private_files_that_are_in_use() {
    let (home, owner) = (Home::new(), login("../../x"));
    let store = home.open().await;
    store.replace_blobs(&owner, blobs(&[("a", "1"), ("b", "2"), ("/c", "")]), json!(1)).await.unwrap();
    store
        .write_blobs(&owner, vec![("a".into(), None), ("b".into(), Some("3".into()))], json!(2))
        .await
        .unwrap();
    drop(store);

    assert_eq!(home.blob_files().iter().map(|file| mode(file)).collect::<Vec<_>>(), [0o600; 2]);
    assert_eq!([mode(&home.paths.checkpoints_dir()), mode(&home.paths.key_file())], [0o700, 0o600]);
    let store = home.open().await;
    assert_eq!(read(&store, &owner).await, blobs(&[("b", "3"), ("/c", "")]));
    assert_eq!(store.bundle(&owner).await.unwrap().unwrap().summary, 2);
    assert!(matches!(store.read_blob(&owner, "a").await, Err(Error::NoBlob)));
    assert!(store.remove_bundle(&owner).await.unwrap() && !store.remove_bundle(&owner).await.unwrap());
    assert!(home.blob_files().is_empty());
}

#[tokio::test]
async fn a_principal_lists_only_its_own_logins() {
    let home = Home::new();
    let store = home.open().await;
    let others = Owner::Login { principal: "owner2".into(), name: "a".into() };
    for owner in [Owner::Session(session(&store).await), login("work"), others] {
        store.replace_blobs(&owner, blobs(&[("cookies", "1")]), json!(7)).await.unwrap();
    }
    let names = |logins: Vec<Login>| logins.into_iter().map(|it| (it.name, it.summary)).collect::<Vec<_>>();
    assert_eq!(names(store.logins(&"owner".into()).await.unwrap()), [("work".into(), json!(7))]);
    assert_eq!(store.all_logins().await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_write_over_the_bound_changes_nothing() {
    let (home, owner) = (Home::new(), login("a"));
    let store = home.open().await;
    store.replace_blobs(&owner, blobs(&[("a", "1")]), json!(0)).await.unwrap();
    let large = vec![("a".into(), None), ("b".into(), Some(vec![0; MAX_BUNDLE_BYTES as usize + 1]))];
    let many = (0..=MAX_BLOBS).map(|n| (n.to_string(), Some(Vec::new()))).collect();
    for changes in [large, many] {
        assert!(matches!(store.write_blobs(&owner, changes, json!(0)).await, Err(Error::TooLarge)));
    }
    assert_eq!((read(&store, &owner).await, home.blob_files().len()), (blobs(&[("a", "1")]), 1));
}

#[tokio::test]
async fn a_file_or_record_of_another_owner_does_not_open_and_can_be_replaced() {
    let home = Home::new();
    let store = home.open().await;
    store.replace_blobs(&login("a"), blobs(&[("cookies", "1")]), json!(0)).await.unwrap();
    let first = home.blob_files().remove(0);
    store.replace_blobs(&login("b"), blobs(&[("cookies", "2")]), json!(0)).await.unwrap();
    let second = home.blob_files().into_iter().find(|file| *file != first).unwrap();
    fs::copy(first, second).unwrap();
    let copy =
        |tree: &sled::Tree| tree.insert(login("c").key(), tree.get(login("a").key())?.unwrap()).map(drop);
    let crate::store::Backend::Local(local) = &store.0 else { unreachable!() };
    local.0.write::<Manifest>(copy).unwrap();
    local.0.write::<Manifest>(|tree| tree.insert(login("d").key(), "{").map(drop)).unwrap();

    assert_eq!(read(&store, &login("a")).await, blobs(&[("cookies", "1")]));
    assert_eq!(store.logins(&"owner".into()).await.unwrap().len(), 4);
    for owner in ["b", "c", "d"].map(login) {
        assert!(matches!(store.read_blob(&owner, "cookies").await, Err(Error::Damaged(_))), "{owner:?}");
        store.replace_blobs(&owner, blobs(&[("cookies", "3")]), json!(0)).await.unwrap();
        assert_eq!(store.read_blob(&owner, "cookies").await.unwrap(), b"3");
    }
}

#[tokio::test]
async fn what_a_kill_left_is_swept_at_the_next_start() {
    let home = Home::new();
    let store = home.open().await;
    let (kept, closed) =
        (Owner::Session(session(&store).await), Owner::Session(SessionId::generate().unwrap()));
    for owner in [&kept, &closed] {
        store.replace_blobs(owner, blobs(&[("a", "1")]), json!(0)).await.unwrap();
    }
    drop(store);
    let not_ours = home.paths.checkpoints_dir().join("notes.txt");
    fs::write(&not_ours, "mine").unwrap();
    fs::write(home.paths.checkpoints_dir().join("0".repeat(32)), "berth-bl").unwrap();

    let store = home.open().await;
    assert_eq!(read(&store, &kept).await, blobs(&[("a", "1")]));
    assert!(store.bundle(&closed).await.unwrap().is_none());
    assert!(home.blob_files().len() == 2 && not_ours.exists());
}

#[tokio::test]
async fn a_reader_sees_one_whole_write_while_others_follow() {
    let (home, owner) = (Home::new(), login("a"));
    let store = home.open().await;
    let write = async |n: u32| {
        let n = n.to_string();
        store.replace_blobs(&owner, blobs(&[("a", &n), ("b", &n), ("c", &n)]), json!(n)).await.unwrap();
    };
    write(0).await;
    let writing = async {
        for n in 1..=30 {
            write(n).await;
        }
    };
    let reading = async {
        while let seen = read(&store, &owner).await
            && seen["a"] != b"30"
        {
            assert!(seen["a"] == seen["b"] && seen["b"] == seen["c"]);
        }
    };
    tokio::join!(writing, reading);
    assert_eq!(home.blob_files().len(), 3);
}

#[tokio::test]
async fn the_key_is_needed_only_while_something_is_sealed() {
    let home = Home::new();
    drop(home.open().await);
    fs::remove_file(home.paths.key_file()).unwrap();
    // With no blob, only the record says which key is needed.
    home.open().await.replace_blobs(&login("a"), Blobs::new(), json!(0)).await.unwrap();
    fs::remove_file(home.paths.key_file()).unwrap();
    assert!(matches!(home.try_open().await, Err(Error::Key(KeyError::Missing(..)))));
    assert!(!home.paths.key_file().exists());
}
