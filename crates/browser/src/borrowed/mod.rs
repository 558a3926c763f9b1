//! The person's own browser, in which a session has only the tabs that it opened, their popups, and those lent to it.
//!
//! A borrowed context has a [`Loan`] in place of a proxy. Its id is one that Chrome does not know, so every command for a
//! whole context fails there: nothing can read the person's cookies, move their downloads or dispose of their profile.

mod calls;
mod input;
mod lender;
mod requests;
mod tabs;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use berth_policy::network::Destination;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::watch;

pub(crate) use self::input::reporter;
pub use self::lender::{Lender, OpenTab};

/// What a borrowed context needs from its session.
pub struct LoanTerms {
    /// Says whether a page may connect to a host.
    pub allows: Arc<dyn Fn(Destination) -> BoxFuture<'static, bool> + Send + Sync>,
    /// Runs when the person begins to use a tab. It must not block.
    pub on_person: Box<dyn Fn() + Send + Sync>,
}

/// What only a borrowed context has.
pub(crate) struct Loan {
    terms: LoanTerms,
    /// Whether the person has used a tab, and not yet given the session back. No rule binds the tabs meanwhile.
    is_yielded: watch::Sender<bool>,
    /// The tabs that were the person's before, which Berth never closes.
    lent: Mutex<HashSet<String>>,
    sent: input::Sent,
    /// The time in milliseconds until which a call is known to run.
    call_until: AtomicU64,
    /// The tab that each window showed a moment ago.
    in_front: Mutex<Vec<String>>,
    requests: requests::Known,
    _watch: lender::Watch,
}

impl Loan {
    pub(crate) fn is_yielded(&self) -> bool {
        *self.is_yielded.borrow()
    }
}
