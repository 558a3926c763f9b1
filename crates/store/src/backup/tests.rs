use std::fs;
use std::io::{Read, pipe};

use serde_json::json;

use super::*;
use crate::bundle::tests::{Home, blobs, login, read, session};
use crate::{Error, Owner, Record, Store};

async fn bytes_of(store: &Store) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    store.back_up(file.reopen().unwrap()).await.unwrap();
    fs::read(file).unwrap()
}

fn with_the_key_of(other: &Home) -> Home {
    let home = Home::new();
    home.paths.create().unwrap();
    fs::create_dir(home.paths.key_file().parent().unwrap()).unwrap();
    fs::copy(other.paths.key_file(), home.paths.key_file()).unwrap();
    home
}

#[tokio::test]
async fn a_backup_is_of_one_moment_however_slowly_it_is_read() {
    let (home, large) = (Home::new(), "x".repeat(600_000));
    let (store, before) = (home.open().await, blobs(&[("a", &large), ("b", &large)]));
    let owner = Owner::Session(session(&store).await);
    store.replace_blobs(&owner, before.clone(), json!(0)).await.unwrap();

    let (mut output, input) = pipe().unwrap();
    let (writing, mut backup) = (store.back_up(input), vec![0; 1]);
    let meanwhile = async {
        output.read_exact(&mut backup).unwrap();
        store.replace_blobs(&owner, blobs(&[("a", "later")]), json!(0)).await.unwrap();
        output.read_to_end(&mut backup).unwrap();
    };
    let (contents, ()) = tokio::join!(biased; writing, meanwhile);
    assert_eq!(contents.unwrap(), Contents { sessions: 1, ..Contents::default() });
    assert_eq!(home.blob_files().len(), 1);

    let new = with_the_key_of(&home);
    restore(&backup[..], &new.paths, Existing::Refuse).unwrap();
    assert_eq!(read(&new.open().await, &owner).await, before);
}

#[tokio::test]
async fn every_cut_and_every_changed_byte_is_refused() {
    let home = Home::new();
    let store = home.open().await;
    store.replace_blobs(&login("a"), blobs(&[("cookies", "1")]), json!(0)).await.unwrap();
    let backup = bytes_of(&store).await;
    assert_eq!(verify(&backup[..], &home.paths).unwrap().logins, 1);
    for at in 0..backup.len() {
        let mut altered = backup.clone();
        altered[at] ^= 1;
        assert!(verify(&altered[..], &home.paths).is_err(), "byte {at}");
        let cut = verify(&backup[..at], &home.paths);
        assert!(
            matches!(cut, Err(Error::Backup(BackupError::Truncated | BackupError::Foreign))),
            "{at} bytes"
        );
    }
    assert!(verify(&backup.repeat(2)[..], &home.paths).is_err());
}

#[tokio::test]
async fn a_backup_with_a_newer_record_is_refused() {
    #[derive(Serialize, Deserialize)]
    struct Future {}
    impl Record for Future {
        const KIND: &'static str = "sessions";
        const VERSION: u32 = u32::MAX;
    }
    let home = Home::new();
    let store = home.open().await;
    store.put("s_1", &Future {}).await.unwrap();
    let verified = verify(&bytes_of(&store).await[..], &home.paths);
    assert!(matches!(verified, Err(Error::Backup(BackupError::Newer))));
}

#[tokio::test]
async fn a_restore_that_was_killed_between_any_two_renames_is_finished() {
    for renames in 0..=4 {
        let current = Home::new();
        current.open().await.replace_blobs(&login("a"), blobs(&[("a", "old")]), json!(0)).await.unwrap();
        let restored = with_the_key_of(&current);
        restored.open().await.replace_blobs(&login("a"), blobs(&[("a", "new")]), json!(0)).await.unwrap();

        let (state, staging) = (current.paths.state_dir(), current.paths.restoring_dir());
        fs::create_dir(&staging).unwrap();
        fs::rename(restored.paths.state_dir(), staging.join("whole")).unwrap();
        for other in ["run", "chrome-scratch"] {
            fs::remove_dir(staging.join("whole").join(other)).unwrap();
        }
        let steps = ["db", "checkpoints"].into_iter().flat_map(|name| {
            [(state.join(name), staging.join(name)), (staging.join("whole").join(name), state.join(name))]
        });
        steps.take(renames).for_each(|(from, to)| fs::rename(from, to).unwrap());

        assert_eq!(
            read(&current.open().await, &login("a")).await,
            blobs(&[("a", "new")]),
            "{renames} renames"
        );
        let aside = fs::read_dir(&state).unwrap().flatten().map(|it| it.path().join("checkpoints"));
        assert_eq!(aside.filter_map(|it| Some(fs::read_dir(it).ok()?.count())).collect::<Vec<_>>(), [1]);
        assert!(!staging.exists());
    }
}
