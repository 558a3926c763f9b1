//! What an awake or frozen session holds: a browser context, the proxy port that is its way out, and
//! the checkpointer that follows it.

use std::sync::Arc;
use std::time::Duration;
use tracing::Instrument;

use berth_cdp::Ignored;
use berth_files::Folders;
use berth_page::{Context, ContextOptions, Device, Fence, Spare};
use berth_record::Recorder;
use berth_store::{Owner, SessionId, Store};
use futures_util::future::{OptionFuture, join};
use parking_lot::Mutex;
use serde_json::json;
use tokio::time::timeout;

use super::lasting;
use crate::chrome::{ANSWER_TIMEOUT, Chrome, Lease, Running};
use crate::egress_link::{EgressLink, ProxyPort, Rules};
use crate::failure::Failure;
use crate::keeping::{Checkpoint, Checkpointer, Pen};
use crate::notes::Notes;
use crate::spare::Reserve;

const PING_PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it closes the context, then the port.
pub(crate) struct Awake {
    pub(crate) context: Context,
    pub(crate) port: Arc<ProxyPort>,
    pub(crate) checkpointer: Checkpointer,
    /// Whether its pages lived on from before, in an attached Chrome.
    pub(super) reclaimed: bool,
    lease: Lease,
    store: Store,
}

/// All that it takes to wake a session.
pub(super) struct Plan {
    pub(super) id: SessionId,
    pub(super) chrome: Chrome,
    pub(super) egress: EgressLink,
    pub(super) reserve: Reserve,
    pub(super) store: Store,
    pub(super) notes: Arc<Mutex<Notes>>,
    pub(super) rules: Rules,
    pub(super) device: Device,
    pub(super) recorder: Recorder,
    pub(super) fence: Fence,
    pub(super) first_ref: u64,
    pub(super) folders: Folders,
}

impl Plan {
    pub(super) fn options(&self, port: &ProxyPort, lease: &Lease) -> ContextOptions {
        let (fence, first_ref) = (self.fence.clone(), self.first_ref);
        let (device, recorder) = (self.device.clone(), self.recorder.clone());
        let (proxy, folders, lasting) = (port.proxy_url(), self.folders.clone(), lease.running.is_attached());
        let unsafe_requests = port.unsafe_requests();
        ContextOptions { proxy, unsafe_requests, device, recorder, fence, first_ref, folders, lasting }
    }

    /// Also gives what did not come back, a note each. Until it succeeds, nothing writes to the checkpoint.
    pub(super) async fn wake(self, pen: Pen) -> Result<(Awake, Vec<String>), Failure> {
        // In a task of its own, so that a cancelled call still ends in a value whose drop cleans up.
        tokio::spawn(self.build(pen).in_current_span()).await.map_err(Failure::unavailable)?
    }

    async fn build(self, pen: Pen) -> Result<(Awake, Vec<String>), Failure> {
        let (store, owner) = (&self.store, Owner::Session(self.id.clone()));
        let mut checkpoint = Checkpoint::read(store, &owner).await?;
        let lease = self.chrome.lease().await?;
        let found = lasting::reclaim(&self, &lease).await?;
        let reclaimed = found.is_some();
        let (context, port, losses) = if let Some((context, port)) = found {
            checkpoint.carry_on(&context, store, &owner);
            context.set_frozen(false).await;
            (context, port, Vec::new())
        } else {
            let (context, port) = self.new_context(&lease).await?;
            let losses = checkpoint.restore(&context, store, &owner).await?;
            (context, port, losses)
        };
        let port = Arc::new(port);
        self.recorder.set_explainer(crate::reports::explainer(&port));
        let source = (context.clone(), lease.running.clone());
        let checkpointer = Checkpointer::start(source, (store.clone(), owner, pen), checkpoint, self.notes);
        Ok((Awake { context, port, checkpointer, reclaimed, lease, store: self.store }, losses))
    }

    async fn new_context(&self, lease: &Lease) -> Result<(Context, ProxyPort), Failure> {
        if Spare::suits(&self.device)
            && let Some(ready) = self.reserve.take(&self.rules, |port| self.options(port, lease)).await
        {
            return Ok(ready);
        }
        let port = self.egress.open_port(self.rules.clone()).await.map_err(|cause| {
            Failure::unavailable(format!(
                "Cannot open a proxy port for the session: {cause}. Close sessions that you no longer \
                 need, then try again."
            ))
        })?;
        let made = lease.running.browser.new_context(self.options(&port, lease)).await;
        let context = made.inspect_err(|_| self.chrome.doubt())?;
        // So that the processes which are about to hold its data are known.
        lease.running.confirm().await?;
        if lease.running.is_attached() {
            lasting::remember(self, lease, &context, &port).await?;
        }
        Ok((context, port))
    }
}

impl Awake {
    /// Whether its Chrome is gone.
    pub(crate) fn is_lost(&self) -> bool {
        self.lease.running.connection.is_closed()
    }

    pub(crate) async fn lost(&self) {
        self.lease.running.connection.closed().await;
    }

    /// Returns when Chrome is known to run or to be gone, or is merely slow.
    pub(crate) async fn ping(&self) {
        let Running { connection, vitals, .. } = &self.lease.running;
        let ask = || connection.root().send::<Ignored>("Browser.getVersion", json!({}));
        let answer = OptionFuture::from((!vitals.is_known_to_run()).then(ask));
        let _ = timeout(PING_PATIENCE, join(answer, vitals.confirm())).await;
    }

    pub(crate) fn active_url(&self) -> Option<String> {
        self.context.tabs().into_iter().find(|tab| tab.active).map(|tab| tab.url)
    }

    pub(super) async fn close(&self) {
        self.checkpointer.stop();
        let _ = timeout(ANSWER_TIMEOUT, self.context.close()).await;
        if self.lease.running.is_attached() {
            lasting::let_go(&self.store, self.context.id(), !self.is_lost()).await;
        }
    }
}

impl Drop for Awake {
    fn drop(&mut self) {
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        let (context, port, lease) = (self.context.clone(), self.port.clone(), self.lease.clone());
        runtime.spawn(async move {
            let _ = timeout(ANSWER_TIMEOUT, context.close()).await;
            // Only now: the next session to get this port number must not hear from these pages.
            drop((port, lease));
        });
    }
}
