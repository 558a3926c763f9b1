//! Reads from a Chrome that a person uses. It attaches to none of their tabs, and writes nothing.

use berth_cdp::{Connection, Session};
use serde::Deserialize;
use serde_json::json;

use super::blank::Blank;
use super::sites::in_time;
use super::{Cookie, Exported, MAX_DATABASE_MIB};
use crate::Result;
use crate::browser::{TargetInfo, patiently};
use crate::hidden::OWN_CONTEXT;

pub struct Profile {
    root: Session,
}

impl Profile {
    pub fn new(connection: &Connection) -> Self {
        Self { root: connection.root() }
    }

    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        super::cookies::list(&self.root, json!({})).await
    }

    /// Of its tabs, frames and workers.
    pub async fn open_addresses(&self) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            target_infos: Vec<TargetInfo>,
        }
        let listed: Listed = patiently(self.root.send("Target.getTargets", json!({}))).await?;
        Ok(listed.target_infos.into_iter().map(|target| target.url).collect())
    }

    /// An origin's localStorage, then its IndexedDB.
    pub async fn storage(&self, origin: &str) -> Result<[Exported; 2]> {
        in_time(async {
            let blank = Blank::hidden(&self.root, OWN_CONTEXT, origin).await?;
            let (local, _) = blank.read("readLocal", json!([])).await?;
            let (json, read) = blank.read("readDatabases", json!([MAX_DATABASE_MIB << 20, []])).await?;
            Ok([
                Exported { json: local, missing: Vec::new() },
                Exported { json, missing: read.left_out(origin) },
            ])
        })
        .await
    }
}
