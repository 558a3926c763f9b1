//! When a checkpoint is written, on a scripted Chrome and a paused clock.

use std::sync::Arc;

use berth_cdp::Vitals;
use berth_config::Paths;
use berth_facts::{DataNote, Note};
use berth_reply::Notes;
use berth_scripted::chrome::{Scene, pause};
use berth_store::{Owner, SessionId, SessionRecord, Store};
use parking_lot::Mutex;
use serde_json::json;

use super::{Checkpoint, Checkpointer};
use crate::chrome::Running;

const ASK: &str = "Storage.getCookies";

struct Bench {
    scene: Scene,
    checkpointer: Checkpointer,
    store: Store,
    owner: Owner,
    notes: Arc<Mutex<Notes>>,
    _home: tempfile::TempDir,
}

impl Bench {
    async fn new() -> Self {
        let (scene, home) = (Scene::new().await, tempfile::tempdir().unwrap());
        let paths = Paths::new(&home.path().join("state"), &home.path().join("berth.toml")).unwrap();
        paths.create().unwrap();
        let (store, id) = (Store::open_sealed(&paths).await.unwrap(), SessionId::generate().unwrap());
        let record = json!({
            "id": id, "principal": "owner", "created_at": 1, "last_used_at": 1, "viewport": [800, 600],
            "mobile": false, "refs_below": 1, "emulation": berth_store::Emulation::default(), "control": "agent",
            "terms": berth_store::Terms::default(),
        });
        store.put(id.as_str(), &serde_json::from_value::<SessionRecord>(record).unwrap()).await.unwrap();

        scene.chrome.answers("DOMStorage.getDOMStorageItems", Some(json!({"entries": []})));
        scene.chrome.answers("Storage.getUsageAndQuota", Some(json!({"usageBreakdown": []})));
        let (browser, connection) = (scene.browser.clone(), scene.connection.clone());
        let vitals = Vitals::watch(connection.clone(), None).await;
        let (owner, notes) = (Owner::Session(id), Arc::<Mutex<Notes>>::default());
        let checkpointer = Checkpointer::start(
            (scene.context.clone(), Running { browser, connection, vitals, pid: None }),
            (store.clone(), owner.clone(), Arc::new(tokio::sync::Mutex::new(())).lock_owned().await),
            Checkpoint::default(),
            notes.clone(),
        );
        Self { scene, checkpointer, store, owner, notes, _home: home }
    }

    fn set_cookie(&self, value: &str) {
        let cookie = json!({
            "name": "id", "value": value, "domain": "shop.example", "path": "/", "httpOnly": true, "secure": true,
        });
        self.scene.chrome.answers(ASK, Some(json!({"cookies": [cookie]})));
    }

    async fn stored_cookie(&self) -> Option<String> {
        Checkpoint::read(&self.store, &self.owner).await.unwrap().cookies.pop().map(|it| it.value)
    }
}

#[tokio::test(start_paused = true)]
async fn a_cookie_is_stored_within_a_second_and_a_frozen_session_is_asked_nothing() {
    let bench = Bench::new().await;
    bench.set_cookie("ada");
    pause(900).await;
    assert_eq!(bench.stored_cookie().await, None);
    pause(200).await;
    assert_eq!(bench.stored_cookie().await.as_deref(), Some("ada"));

    bench.checkpointer.set_frozen(true);
    pause(1000).await;
    let asked = bench.scene.chrome.count(ASK);
    pause(3_600_000).await;
    assert_eq!(bench.scene.chrome.count(ASK), asked);
}

#[tokio::test(start_paused = true)]
async fn a_checkpoint_that_keeps_failing_keeps_the_last_one_warns_once_and_catches_up() {
    let bench = Bench::new().await;
    bench.set_cookie("ada");
    pause(1100).await;
    bench.scene.chrome.answers(ASK, Some(json!({"cookies": "unreadable"})));
    pause(1000).await;
    assert!(!bench.checkpointer.is_behind(), "one failure is not worth a warning");
    pause(120_000).await;
    assert!(bench.checkpointer.is_behind() && bench.scene.chrome.count(ASK) < 25);
    let notes = bench.notes.lock().take();
    assert!(matches!(&notes[..], [Note::Data(it)] if matches!(it.kind, Some(DataNote::CheckpointBehind(_)))));
    assert_eq!(bench.stored_cookie().await.as_deref(), Some("ada"));

    bench.set_cookie("grace");
    pause(11_100).await;
    assert_eq!(
        (bench.stored_cookie().await.as_deref(), bench.checkpointer.is_behind()),
        (Some("grace"), false)
    );
}

#[tokio::test(start_paused = true)]
async fn what_chrome_says_after_losing_its_network_process_is_not_stored() {
    let bench = Bench::new().await;
    let network = |id| Some(json!({"processInfo": [{"type": "network.mojom.NetworkService", "id": id}]}));
    bench.scene.chrome.answers("SystemInfo.getProcessInfo", network(1));
    bench.set_cookie("ada");
    pause(1100).await;
    bench.scene.chrome.answers("SystemInfo.getProcessInfo", network(2));
    bench.scene.chrome.answers(ASK, Some(json!({"cookies": []})));
    pause(5000).await;
    assert!(bench.scene.connection.is_closed());
    assert_eq!(bench.stored_cookie().await.as_deref(), Some("ada"));
}

#[tokio::test(start_paused = true)]
async fn a_write_to_local_storage_is_stored_with_its_action_though_chrome_has_not_told_of_it() {
    let bench = Bench::new().await;
    bench.set_cookie("ada");
    bench.scene.chrome.answers("DOMStorage.getDOMStorageItems", Some(json!({"entries": [["user", "ada"]]})));
    bench.checkpointer.save_logins().await.unwrap();
    let stored = Checkpoint::read(&bench.store, &bench.owner).await.unwrap();
    assert!(stored.digests.contains_key("local https://shop.example"));
}
