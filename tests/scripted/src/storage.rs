//! What a checkpoint has to write.

use berth_browser::Error;
use berth_policy::Permit;
use berth_sitedata::{Part, SiteData};
use serde_json::{Value, json};

use crate::chrome::{SHOP, Scene};

fn item(is_local: bool) -> Value {
    json!({"storageId": {"storageKey": SHOP, "isLocalStorage": is_local}, "key": "token", "newValue": "ada"})
}

#[tokio::test(start_paused = true)]
async fn storage_stays_changed_until_it_has_been_stored() {
    let Scene { chrome, context, .. } = &Scene::new().await;
    let data = SiteData::of(context, &Permit::for_upkeep());
    assert!(data.changed_pieces(&[Part::Local]).await.is_empty());
    chrome.answers("DOMStorage.getDOMStorageItems", Some(json!({"entries": [["token", "ada"]]})));
    chrome.emit("DOMStorage.domStorageItemAdded", item(true)).await;
    let piece = &data.changed_pieces(&[Part::Local]).await.pop().unwrap();

    let refused = data.export(piece, 1000, async |_| Err(Error::stale())).await;
    assert!(refused.is_err() && data.has_changed(piece));

    // A write that comes while the export is being stored is not in it.
    let storing = async |_| {
        chrome.emit("DOMStorage.domStorageItemUpdated", item(true)).await;
        Ok::<_, Error>(())
    };
    data.export(piece, 1000, storing).await.unwrap();
    assert!(data.has_changed(piece));

    let stored = async |it: berth_sitedata::Exported| {
        assert_eq!(it.json, r#"[["token","ada"]]"#);
        Ok::<_, Error>(())
    };
    data.export(piece, 1000, stored).await.unwrap();
    assert!(!data.has_changed(piece));
}

#[tokio::test(start_paused = true)]
async fn saved_tabs_come_back_with_their_session_storage_and_load_nothing() {
    let (first, second) = (Scene::new().await, Scene::new().await);
    first.chrome.emit("DOMStorage.domStorageItemAdded", item(false)).await;
    let mut saved = json!(SiteData::of(&first.context, &Permit::for_upkeep()).saved_tabs());
    saved["open"][0]["target_id"] = "of another Chrome".into();

    let data = SiteData::of(&second.context, &Permit::for_upkeep());
    data.resume(serde_json::from_value(saved).unwrap());
    assert_eq!(data.export_session_storage().pop().unwrap().1, r#"[["token","ada"]]"#);
    assert_eq!((second.context.tabs().len(), second.chrome.count("Page.navigate")), (2, 0));
}
