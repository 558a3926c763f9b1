//! Reads and changes single items of an origin's local or session storage.

use berth_browser::{Call, Result, Tab, within_deadline};
use berth_cdp::protocol::dom_storage;
use berth_cdp::{Ignored, Session};
use berth_facts::{DataRefusal, Refusal, ToolRefusal};
use berth_types::{Part, Partition, StorageKey, web_origin};
use serde::Deserialize;

use crate::blank::Blank;
use crate::views::SiteData;

/// One origin's local storage, or its session storage in one tab.
pub struct Items {
    data: SiteData,
    session: Session,
    key: StorageKey,
    is_local: bool,
    /// The hidden page that stands in for a tab at that origin.
    _blank: Option<Blank>,
}

impl SiteData {
    /// Reaches the storage of `origin` through `tab`. Local storage is also reached if the tab is elsewhere.
    pub async fn items(&self, tab: &Tab, call: &Call, origin: &str, is_local: bool) -> Result<Items> {
        let key = StorageKey { origin: origin.into(), partition: Partition::FirstParty };
        let blank = if web_origin(&tab.url()).as_deref() == Some(origin) {
            tab.ready().map(|()| None)?
        } else if is_local {
            let opening = tokio::time::timeout_at(
                call.deadline(),
                Blank::hidden(self.root(), self.id(), &key, Default::default()),
            );
            Some(opening.await.map_err(|_| DataRefusal::NoBlankPage(()))??)
        } else {
            return Err(Refusal::new(ToolRefusal::NoPageOfOrigin(origin.into())).into());
        };
        let session = blank.as_ref().map_or(tab.session(), |it| &it.session).clone();
        Ok(Items { data: self.clone(), session, key, is_local, _blank: blank })
    }
}

impl Items {
    fn id(&self) -> dom_storage::StorageId {
        let storage_key = Some(format!("{}/", self.key.origin).into());
        dom_storage::StorageId { security_origin: None, storage_key, is_local_storage: self.is_local }
    }

    /// Lists each item's name and value.
    pub async fn list(&self) -> Result<Vec<(String, String)>> {
        #[derive(Deserialize)]
        struct Listed {
            entries: Vec<(String, String)>,
        }
        let Listed { mut entries } =
            within_deadline(self.session.send(dom_storage::GetDomStorageItemsParams::new(self.id()))).await?;
        entries.sort();
        Ok(entries)
    }

    /// Sets an item, or removes it if there is no `value`.
    pub async fn put(&self, name: &str, value: Option<&str>) -> Result<()> {
        let sent = match value {
            Some(value) => self.session.send::<Ignored>(dom_storage::SetDomStorageItemParams::new(
                self.id(),
                name,
                value,
            )),
            None => {
                self.session.send::<Ignored>(dom_storage::RemoveDomStorageItemParams::new(self.id(), name))
            }
        };
        let is_full = async {
            sent.await.map(|_| false).or_else(|it| {
                if it.to_string().to_lowercase().contains("quota") { Ok(true) } else { Err(it) }
            })
        };
        if within_deadline(is_full).await? {
            return Err(Refusal::new(ToolRefusal::ItemRefused(name.into())).into());
        }
        // No tab reports what a hidden page has changed.
        if self.is_local {
            self.data.sites().changed(&self.key, Part::Local);
        }
        Ok(())
    }
}
