//! Reads from a Chrome that a person uses. It attaches to none of their tabs, and writes nothing.

use berth_browser::{OWN_CONTEXT, Result, TargetInfo, within_deadline};
use berth_cdp::protocol::target;
use berth_cdp::{Connection, Session};
use berth_policy::Permit;
use berth_types::{Cookie, Exported, MAX_DATABASE_MIB, Part, StorageKey};
use serde::Deserialize;

use crate::blank::Blank;
use crate::sites::in_time;

pub struct Profile {
    root: Session,
}

impl Profile {
    pub fn new(connection: &Connection, _permit: &Permit) -> Self {
        Self { root: connection.root() }
    }

    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        super::cookies::list(&self.root, None).await
    }

    /// Lists the addresses of the profile's tabs, frames and workers.
    pub async fn open_addresses(&self) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            target_infos: Vec<TargetInfo>,
        }
        let listed: Listed = within_deadline(self.root.send(target::GetTargetsParams::default())).await?;
        Ok(listed.target_infos.into_iter().map(|target| target.url).collect())
    }

    /// Reads every part of an origin's storage that does not belong to a tab.
    pub async fn storage(&self, key: &StorageKey) -> Result<Vec<(Part, Exported)>> {
        in_time(async {
            let (blank, mut parts) =
                (Blank::hidden(&self.root, OWN_CONTEXT, key, Default::default()).await?, Vec::new());
            for part in [Part::Local].into_iter().chain(Part::IN_BUCKET) {
                parts.push((part, blank.read(key, part, MAX_DATABASE_MIB << 20, &[]).await?.0));
            }
            Ok(parts)
        })
        .await
    }
}
