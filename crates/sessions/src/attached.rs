//! In an attached Chrome, contexts outlive the listener. The store says which of them are Berth's, so
//! that the next listener takes those back and touches no other.

use std::collections::BTreeSet;

use berth_browser::Context;
use berth_cdp::Helper;
use berth_egress_link::ProxyPort;
use berth_reply::Failure;
use berth_store::{Record, SessionId, Store};
use serde::{Deserialize, Serialize};

use crate::awake::WakePlan;
use crate::chrome::Lease;

#[derive(Deserialize, Serialize)]
pub(crate) struct ContextRecord {
    /// Chrome's id for the context, which is also the record's key.
    pub(crate) id: String,
    /// The session is `None` once it has gone on without this context.
    pub(crate) session: Option<SessionId>,
    /// The context's proxy port, which Chrome cannot change.
    port: u16,
    /// The processes that hold its data. It is worth nothing without any one of them.
    services: BTreeSet<Helper>,
}

impl Record for ContextRecord {
    const KIND: &'static str = "contexts";
    const VERSION: u32 = 1;
}

pub(crate) async fn remember(
    plan: &WakePlan,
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
    plan.resources.store.put(context.id(), &record).await
}

/// Returns Chrome's ids of the contexts that a session may yet take back.
pub(crate) async fn recorded_contexts(store: &Store) -> Result<Vec<String>, berth_store::Error> {
    let records = store.load::<ContextRecord>().await?.records;
    Ok(records.into_iter().filter(|record| record.session.is_some()).map(|record| record.id).collect())
}

/// Takes a context off its session. One that is not `disposed` of is left for the next time that Chrome is reached.
pub(crate) async fn let_go(store: &Store, id: &str, disposed: bool) {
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

pub(crate) async fn dispose(store: &Store, lease: &Lease, id: &str) {
    let disposed = lease.running.is_attached() && lease.running.browser.dispose(id).await.is_ok();
    let_go(store, id, disposed).await;
}

/// Returns the session's context, if Chrome still has it with its data and its port can be had again.
pub(crate) async fn reclaim(plan: &WakePlan, lease: &Lease) -> Result<Option<(Context, ProxyPort)>, Failure> {
    let records = plan.resources.store.load::<ContextRecord>().await?.records;
    for record in records.iter().filter(|record| record.session.as_ref() == Some(&plan.id)) {
        let browser = &lease.running.browser;
        lease.running.confirm().await?;
        if lease.running.is_attached()
            && record.services.is_subset(&lease.running.vitals.services())
            && let Ok(port) = plan.resources.egress.reopen_port(record.port, plan.rules.clone()).await
            && let Some(context) = browser.reclaim(&record.id, plan.options(port.unsafe_requests())).await?
        {
            return Ok(Some((context, port)));
        }
        dispose(&plan.resources.store, lease, &record.id).await;
    }
    Ok(None)
}
