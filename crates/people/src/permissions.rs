//! The answers that hold beyond one action: a site for a session or for good, and scripts for a session.

use berth_access::{Audit, Gates, SiteGrant};
use berth_proto::v1::overview_reply::Permission;
use berth_reply::Failure;
use berth_sessions::Sessions;

pub async fn list(gates: &Gates, sessions: &Sessions) -> Result<Vec<Permission>, Failure> {
    let for_good = |SiteGrant { principal, origin, .. }| Permission {
        principal: principal.into(),
        session_id: String::new(),
        origin,
    };
    let mut all: Vec<_> = gates.grants().into_iter().map(for_good).collect();
    for session in sessions.with_permissions().await? {
        let terms = session.stored_terms();
        all.extend(terms.scripts.then(String::new).into_iter().chain(terms.granted).map(|origin| {
            Permission { principal: session.principal().into(), session_id: session.id.to_string(), origin }
        }));
    }
    Ok(all)
}

/// Takes a permission back, from open pages too. One that is gone already is no error.
pub async fn revoke(
    Permission { principal, session_id, origin }: Permission,
    gates: &Gates,
    sessions: &Sessions,
    audit: &Audit,
) -> Result<(), Failure> {
    let (action, site) = (if origin.is_empty() { "forbid scripts" } else { "forget site" }, origin.clone());
    if session_id.is_empty() {
        gates.forget_grants(|it| it.origin == site && it.principal.to_string() == principal).await?;
    } else if let Some(session) = sessions.get(&session_id) {
        let change = move |terms: &mut berth_store::Terms| {
            terms.scripts &= !site.is_empty();
            terms.granted.retain(|it| *it != site);
        };
        session.change_terms(change).await?;
        let what = if origin.is_empty() { "scripts and requests" } else { &origin };
        session.tell("decision", format!("You took back the permission for {what}."));
    }
    sessions.renew_rules().await;
    audit.add_action("operator", action, &session_id, origin);
    Ok(())
}
