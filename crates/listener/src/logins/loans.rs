//! Logins and credentials that the owner lends to another principal.
//!
//! A session that gets one has the loan in its record before it gets any of the data. From then on it cannot be saved
//! as a login, and it works only while the loan stands.

use berth_policy::Principal;
use berth_proto::v1::ErrorCode;

use super::Shelf;
use crate::failure::Failure;
use crate::listener::Listener;
use crate::sessions::Session;

impl Shelf<'_> {
    /// Records that `session` is about to get the owner's login or credential `name`.
    pub(crate) async fn record_loan(self, session: &Session, name: &str) -> Result<(), Failure> {
        if session.stored_terms().borrowed.contains(name) {
            return Ok(());
        }
        let name = name.to_owned();
        session.change_terms(&self.listener.store, move |terms| _ = terms.borrowed.insert(name.clone())).await
    }
}

/// Refuses to save a session that has anything lent, since the copy would outlast the loan.
pub(crate) fn check_none_borrowed(session: &Session) -> Result<(), Failure> {
    let Some(name) = session.stored_terms().borrowed.pop_first() else { return Ok(()) };
    let message = format!(
        "This session has the login {name}, which is only lent, so it cannot be saved. Nothing was saved. Use {name} \
         again when you need it, or save a session that has not had it."
    );
    Err(Failure::new(ErrorCode::Forbidden, message))
}

/// Closes the sessions that borrowed `name`, if it is the owner who removes that login or credential.
pub(crate) async fn end_loans(listener: &Listener, remover: &Principal, name: &str) {
    if *remover != Principal::Owner {
        return;
    }
    for session in listener.sessions.all() {
        if session.stored_terms().borrowed.contains(name) {
            let _ = listener.sessions.close(session).await;
        }
    }
}
