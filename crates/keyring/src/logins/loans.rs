//! Logins and credentials that the owner lends to another principal.
//!
//! A session that gets one has the loan in its record before it gets any of the data. From then on it cannot be saved
//! as a login, and it works only while the loan stands.

use berth_facts::DataRefusal;
use berth_policy::Principal;
use berth_reply::Failure;
use berth_sessions::Session;

use crate::keyring::{Keyring, Keyrings};

impl Keyring<'_> {
    /// Whether the principal may use what `holder` keeps under `name`. `lent` has the names that its rules lend it.
    pub(crate) fn may_use(self, holder: &Principal, name: &String, lent: &[String]) -> bool {
        // A site tool's file is the operator's word on what it may use.
        let is_lent = *self.principal == Principal::SiteTools || lent.contains(name);
        holder == self.principal || (*holder == Principal::Owner && is_lent)
    }

    /// Records that `session` is about to get the owner's login or credential `name`.
    pub(crate) async fn record_loan(self, session: &Session, name: &str) -> Result<(), Failure> {
        if session.stored_terms().borrowed.contains(name) {
            return Ok(());
        }
        let name = name.to_owned();
        session.change_terms(move |terms| _ = terms.borrowed.insert(name.clone())).await
    }
}

/// Refuses to save a session that has anything lent, since the copy would outlast the loan.
pub fn check_none_borrowed(session: &Session) -> Result<(), Failure> {
    let Some(name) = session.stored_terms().borrowed.pop_first() else { return Ok(()) };
    Err(DataRefusal::LoginOnlyLent(name).into())
}

impl Keyrings {
    /// Closes the sessions that borrowed `name`, if it is the owner who removes that login or credential.
    pub async fn end_loans(&self, remover: &Principal, name: &str) -> Result<(), Failure> {
        if *remover != Principal::Owner {
            return Ok(());
        }
        for session in self.sessions.all() {
            if session.stored_terms().borrowed.contains(name) {
                let _ = self.sessions.close(session).await;
            }
        }
        let Some(cluster) = self.store.cluster() else { return Ok(()) };
        Ok(Box::pin(cluster.close_borrowers(name)).await?)
    }

    /// Closes the site tools' sessions that were made from `login`, but for the one named `kept`.
    pub async fn close_site_tool_sessions(&self, login: &str, kept: Option<&str>) -> Result<(), Failure> {
        for session in self.sessions.of(&Principal::SiteTools) {
            if session.record().name.is_some_and(|name| {
                name.starts_with(&site_tool_session_prefix(login)) && Some(&*name) != kept
            }) {
                let _ = self.sessions.close(session).await;
            }
        }
        let Some(cluster) = self.store.cluster() else { return Ok(()) };
        Ok(Box::pin(cluster.close_named(&Principal::SiteTools, &site_tool_session_prefix(login), kept))
            .await?)
    }
}

/// Returns how the name of a site tool's session begins, if it was made from `login`.
pub fn site_tool_session_prefix(login: &str) -> String {
    format!("login {login} of ")
}
