//! What a session of a cluster stores beyond a single machine's, so that it can go on at another node.

use std::time::Duration;

use berth_browser::{Call, Tab};
use berth_facts::{DataNote, SessionRefusal, wire};
use berth_policy::Permit;
use berth_proto::v1::SessionStatus;
use berth_reply::Failure;
use berth_see::Likeness;
use berth_sitedata::KeptTab;
use berth_store::cluster::FileSet;
use prost::Message;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::timeout;

use super::{Overview, Phase, RestReason, Session};
use crate::awake::Awake;
use crate::chrome::ANSWER_TIMEOUT;

/// This is longer than the store takes to give up, so that its reason is known.
const STORING_DEADLINE: Duration = Duration::from_secs(25);
const LOOKING_DEADLINE: Duration = Duration::from_secs(3);

/// What other crates know of a session that must move with it.
#[derive(Default)]
pub(super) struct Carried {
    value: Value,
    stored: Value,
    /// It lasts until that page is next loaded, or the session rests again.
    pub(super) page: Option<PageLeft>,
}

/// The active tab's page as it was when a drain moved its session.
#[derive(Clone, Deserialize, Serialize)]
pub struct PageLeft {
    tab: usize,
    likeness: Likeness,
}

impl PageLeft {
    async fn of(awake: &Awake) -> Option<Self> {
        let tab = awake.context.active_tab().ok().filter(|it| KeptTab::of(it).is_known_and_unfilled())?;
        let likeness = Likeness::of(&tab, &Call::new(Permit::for_upkeep(), LOOKING_DEADLINE)).await?;
        Some(Self { tab: awake.context.active_index(), likeness })
    }

    /// Lets the agent go on where it was, if the tab's page has come back the same.
    pub async fn recognise(&self, tab: &Tab, call: &Call) {
        let kept = KeptTab::of(tab);
        if kept.is_loaded_anew() && self.likeness.recognise(tab, &call.stage(LOOKING_DEADLINE)).await {
            kept.mark_alike();
            tab.note(DataNote::PageIsAlike(()));
        }
    }
}

impl Session {
    /// Whether another node may come to hold it.
    pub fn may_move(&self) -> bool {
        self.resources.store.cluster().is_some()
    }

    pub fn carried(&self) -> Value {
        self.state.lock().carried.value.clone()
    }

    /// Sets what moves with the session. It is durable after [`Self::store_changes`].
    pub fn carry(&self, value: Value) {
        self.state.lock().carried.value = value;
    }

    /// Stores what a call has changed, so that its answer holds even if this node dies. A call that `acts` may have signed in.
    pub async fn store_changes(&self, awake: &Awake, acts: bool) -> Result<(), Failure> {
        let Some(cluster) = self.resources.store.cluster() else { return Ok(()) };
        let logins = async {
            let Some(checkpointer) = awake.checkpointer().filter(|_| acts) else { return Ok(()) };
            let saved = timeout(STORING_DEADLINE, checkpointer.save_logins()).await;
            // What fails on the page's side, or for its size, is noted by the checkpointer and fails no call.
            checkpointer.outage().filter(|_| !matches!(saved, Ok(Ok(())))).map_or(Ok(()), Err)
        };
        let files = async {
            cluster.push_files(&FileSet::Session(self.id.clone())).await.map_err(|it| it.to_string())
        };
        let carried = async { self.store_carried().await.map_err(|it| it.to_string()) };
        let (logins, files, carried) = tokio::join!(logins, files, carried);
        logins.and(files).and(carried).map_err(|problem| SessionRefusal::EffectNotStored(problem).into())
    }

    async fn store_carried(&self) -> Result<(), berth_store::Error> {
        let changed = Some(self.carried()).filter(|it| *it != self.state.lock().carried.stored);
        let (Some(cluster), Some(value)) = (self.resources.store.cluster(), changed) else { return Ok(()) };
        cluster.put_sealed(self.id.as_str(), Some(self.id.as_str()), &value).await?;
        self.state.lock().carried.stored = value;
        Ok(())
    }

    pub fn take_page_left(&self, tab: usize) -> Option<PageLeft> {
        self.state.lock().carried.page.take_if(|it| it.tab == tab)
    }

    /// Hibernates it as [`Self::rest`] does, and notes what its page showed.
    pub(crate) async fn rest_to_move(&self, reason: RestReason) -> Result<(), Failure> {
        let Some(awake) = self.awake() else { return Ok(()) };
        let page = PageLeft::of(&awake).await;
        self.rest(SessionStatus::Hibernated, reason, self.record().last_used_at).await?;
        if self.awake().is_none() {
            self.state.lock().carried.page = page;
        }
        Ok(())
    }

    /// Stores all that is still only in memory of a hibernated session, and sums it up for its next holder.
    pub(crate) async fn pack(&self) -> Result<Overview, Failure> {
        let _last_write = timeout(ANSWER_TIMEOUT, self.write_lock()).await.map_err(Failure::unavailable)?;
        self.flush_records().await;
        self.store_carried().await?;
        if let Some(used) = self.unsaved_use() {
            let change = move |record: &mut berth_store::SessionRecord| record.last_used_at = used;
            self.resources.store.update(vec![self.id.to_string()], change).await?;
        }
        let encoded = |note| hex::encode(wire::Note { kind: Some(note) }.encode_to_vec());
        let notes = self.notes.lock().peek().into_iter().map(encoded).collect();
        let tabs = if let Phase::Hibernated { tabs, .. } = &self.state.lock().phase {
            Some(tabs.clone())
        } else {
            None
        };
        Ok(Overview { tabs, page: self.state.lock().carried.page.clone(), notes, story: None })
    }

    /// Takes in what its last holder left.
    pub(crate) fn unpack(&self, carried: Option<Value>, page: Option<PageLeft>, notes: &[String]) {
        let value = carried.unwrap_or_default();
        self.state.lock().carried = Carried { stored: value.clone(), value, page };
        let decoded = |text: &String| wire::Note::decode(&*hex::decode(text).ok()?).ok()?.kind;
        notes.iter().filter_map(decoded).for_each(|note| self.notes.lock().add(note));
    }
}
