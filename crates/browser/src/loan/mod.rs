//! What is known of a context in the person's own browser. `borrowed` does the work.

mod privacy;
mod sent;
mod worlds;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use berth_cdp::protocol::target;
use berth_cdp::{Session, with};
use berth_policy::network::Destination;
use berth_types::Timestamp;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;

use self::privacy::Privacy;
use self::sent::Sent;
pub(crate) use self::sent::reporter;
use self::worlds::Worlds;
use crate::targets::only_targets;

/// What a borrowed context needs from its session.
pub struct LoanTerms {
    /// Says whether a page may connect to a host.
    pub allows: Arc<dyn Fn(Destination) -> BoxFuture<'static, bool> + Send + Sync>,
    /// Runs when the person begins to use a tab. It must not block.
    pub on_person: Box<dyn Fn() + Send + Sync>,
}

/// What only a borrowed context has.
pub(crate) struct Loan {
    pub(crate) terms: LoanTerms,
    /// Whether the person has used a tab, and not yet given the session back. No rule binds the tabs meanwhile.
    pub(crate) is_yielded: watch::Sender<bool>,
    /// The tabs that were the person's before, which Berth never closes.
    pub(crate) lent: Mutex<HashSet<String>>,
    pub(crate) sent: Sent,
    /// The time in milliseconds until which a call is known to run.
    pub(crate) call_until: AtomicU64,
    /// The tab that each window showed a moment ago.
    pub(crate) in_front: Mutex<Vec<String>>,
    /// The latest verdict on each host, newest first.
    pub(crate) hosts: Mutex<VecDeque<(Destination, bool)>>,
    /// When any page of the context last asked for a navigation.
    pub(crate) asked_at: Mutex<Option<Instant>>,
    _watch: Watch,
}

/// What is known of one target of a borrowed tab.
pub(crate) struct BorrowedTarget {
    pub(crate) privacy: Privacy,
    pub(crate) worlds: Worlds,
}

impl BorrowedTarget {
    pub(crate) fn new(target: &Session) -> Self {
        Self { privacy: Privacy::default(), worlds: Worlds::of(target) }
    }
}

impl Loan {
    pub(crate) fn new(terms: LoanTerms, watch: Watch) -> Self {
        let (is_yielded, lent, sent, call_until, in_front, hosts, asked_at) = Default::default();
        Self { terms, is_yielded, lent, sent, call_until, in_front, hosts, asked_at, _watch: watch }
    }

    pub(crate) fn is_in_call(&self) -> bool {
        Timestamp::now().0 < self.call_until.load(Ordering::SeqCst)
    }

    pub(crate) fn is_yielded(&self) -> bool {
        *self.is_yielded.borrow()
    }
}

/// While one exists, each new tab waits until Berth has seen who opened it. That is the only way to get before a popup's
/// first request. A tab of the person's is let go at once.
pub(crate) struct Watch {
    root: Session,
    watchers: Arc<Mutex<usize>>,
}

impl Watch {
    pub(crate) fn begin(root: &Session, watchers: &Arc<Mutex<usize>>) -> Self {
        let mut count = watchers.lock();
        if *count == 0 {
            let attach = target::SetAutoAttachParams::new(true, true);
            root.post_repeatable(with!(attach, flatten = true, filter = only_targets(&["page"])));
        }
        *count += 1;
        Self { root: root.clone(), watchers: watchers.clone() }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut count = self.watchers.lock();
        *count -= 1;
        if *count == 0 {
            self.root.post_repeatable(with!(target::SetAutoAttachParams::new(false, false), flatten = true));
        }
    }
}
