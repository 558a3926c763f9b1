//! What every call shares.

use std::sync::Arc;

use berth_config::{LiveSettings, Paths};
use berth_store::Store;
use tokio_util::sync::CancellationToken;

use crate::access::Access;
use crate::approvals::Approvals;
use crate::audit::Audit;
use crate::chrome::Chrome;
use crate::credentials::Credentials;
use crate::dialogs::Dialogs;
use crate::egress_link::EgressLink;
use crate::gates::Gates;
use crate::metrics::Metrics;
use crate::people::{Door, Tickets};
use crate::repeats::Repeats;
use crate::sessions::Sessions;
use crate::spare::Reserve;

pub(crate) struct Listener {
    pub(crate) paths: Paths,
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) store: Store,
    pub(crate) sessions: Sessions,
    pub(crate) chrome: Chrome,
    pub(crate) egress: EgressLink,
    pub(crate) reserve: Reserve,
    pub(crate) tickets: Tickets,
    pub(crate) gates: Gates,
    pub(crate) access: Access,
    pub(crate) site_tools: berth_sitetool::Folder,
    pub(crate) approvals: Approvals,
    pub(crate) credentials: Credentials,
    pub(crate) audit: Audit,
    pub(crate) metrics: Metrics,
    pub(crate) door: Door,
    pub(crate) repeats: Repeats,
    pub(crate) dialogs: Dialogs,
    /// Told whenever a session has become awake.
    pub(crate) wakes: tokio::sync::watch::Sender<()>,
    /// Held from counting a principal's logins until one more is stored.
    pub(crate) saving_login: tokio::sync::Mutex<()>,
    pub(crate) stopping: CancellationToken,
}
