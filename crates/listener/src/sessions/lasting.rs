//! In an attached Chrome, contexts outlive the listener. The store says which of them are Berth's, so
//! that the next listener takes those back and touches no other.

use std::collections::BTreeSet;
use std::sync::Arc;

use berth_cdp::Helper;
use berth_page::Context;
use berth_store::{Record, SessionId, Store};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use super::awake::Plan;
use crate::chrome::Lease;
use crate::egress_link::ProxyPort;
use crate::failure::Failure;
use crate::listener::Listener;

#[derive(Deserialize, Serialize)]
struct ContextRecord {
    /// Chrome's id for it, and the record's key.
    id: String,
    /// `None` once the session has gone on without it.
    session: Option<SessionId>,
    /// Chrome cannot change a context's proxy.
    port: u16,
    /// The processes that hold its data. It is worth nothing without any one of them.
    services: BTreeSet<Helper>,
}

impl Record for ContextRecord {
    const KIND: &'static str = "contexts";
    const VERSION: u32 = 1;
}

pub(super) async fn remember(
    plan: &Plan,
    lease: &Lease,
    context: &Context,
    port: &ProxyPort,
) -> Result<(), berth_store::Error> {
    let record = ContextRecord {
        id: context.id().into(),
        session: Some(plan.id.clone()),
        port: port.port(),
        services: lease.running.vitals.services(),
    };
    plan.store.put(context.id(), &record).await
}

/// Chrome's ids of the contexts that a session may yet take back.
pub(crate) async fn recorded_contexts(store: &Store) -> Result<Vec<String>, berth_store::Error> {
    let records = store.load::<ContextRecord>().await?.records;
    Ok(records.into_iter().filter(|record| record.session.is_some()).map(|record| record.id).collect())
}

/// One that is not `disposed` of is left for the next time that Chrome is reached.
pub(super) async fn let_go(store: &Store, id: &str, disposed: bool) {
    let keys = vec![id.to_owned()];
    let stored = if disposed {
        store.remove::<ContextRecord>(keys).await
    } else {
        store.update(keys, |record: &mut ContextRecord| record.session = None).await
    };
    if let Err(error) = stored {
        tracing::warn!("a context stays on record: {error}");
    }
}

async fn dispose(store: &Store, lease: &Lease, id: &str) {
    let disposed = lease.running.is_attached() && lease.running.browser.dispose(id).await.is_ok();
    let_go(store, id, disposed).await;
}

/// The session's context, if Chrome still has it with its data, and its port can be had again.
pub(super) async fn reclaim(plan: &Plan, lease: &Lease) -> Result<Option<(Context, ProxyPort)>, Failure> {
    let records = plan.store.load::<ContextRecord>().await?.records;
    for record in records.iter().filter(|record| record.session.as_ref() == Some(&plan.id)) {
        let browser = &lease.running.browser;
        lease.running.confirm().await?;
        if lease.running.is_attached()
            && record.services.is_subset(&lease.running.vitals.services())
            && let Ok(port) = plan.egress.reopen_port(record.port, plan.rules.clone()).await
            && let Some(context) = browser.reclaim(&record.id, plan.options(&port, lease)).await?
        {
            return Ok(Some((context, port)));
        }
        dispose(&plan.store, lease, &record.id).await;
    }
    Ok(None)
}

/// Runs for ever: at the start and whenever Chrome is attached to anew, it wakes the sessions whose
/// pages are still running, and disposes of contexts whose sessions are gone.
pub(crate) async fn take_back(listener: Arc<Listener>) {
    loop {
        if listener.settings.current().chrome.browser_url.is_some()
            && let Err(failure) = sweep(&listener).await
        {
            tracing::warn!("no context was taken back: {}", failure.message);
        }
        listener.chrome.connected().await;
    }
}

async fn sweep(listener: &Listener) -> Result<(), Failure> {
    let records = listener.store.load::<ContextRecord>().await?.records;
    if records.is_empty() {
        return Ok(());
    }
    let lease = listener.chrome.lease().await?;
    let present = lease.running.browser.context_ids().await?;
    let settle = async |record: &ContextRecord| {
        let session = record.session.as_ref().and_then(|id| listener.sessions.get(id.as_str()));
        let Some(session) = session.filter(|_| present.contains(&record.id)) else {
            return dispose(&listener.store, &lease, &record.id).await;
        };
        // A session that is in a call has been taken back by that call.
        if !session.is_new()
            && session.awake().is_none()
            && let Some(turn) = session.queue.try_turn("waking")
            && let Some(Err(failure)) =
                session.ended.run_until_cancelled(session.wake(&turn, listener, session.openings())).await
        {
            tracing::warn!("a context was not taken back: {}", failure.message);
        }
    };
    join_all(records.iter().map(settle)).await;
    Ok(())
}
