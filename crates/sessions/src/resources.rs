//! What sessions run on.

use std::sync::Arc;

use berth_access::Gates;
use berth_config::LiveSettings;
use berth_egress_link::EgressLink;
use berth_reply::Scrubbers;
use berth_store::Store;
use tokio::sync::watch;

use crate::chrome::Chrome;
use crate::own_browser::OwnBrowser;
use crate::spare::SpareContext;

/// What a session needs to wake, to follow the rules and to be stored. Nothing outside this crate can reach into it.
pub struct Resources {
    pub(crate) store: Store,
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) gates: Arc<Gates>,
    pub(crate) scrubbers: Scrubbers,
    pub(crate) chrome: Chrome,
    pub(crate) own_browser: OwnBrowser,
    pub(crate) egress: EgressLink,
    pub(crate) projects: berth_project_link::Projects,
    pub(crate) spare: SpareContext,
    /// This is signalled whenever a session has become awake.
    pub(crate) wakes: watch::Sender<()>,
}

impl Resources {
    pub fn new(
        store: Store,
        settings: Arc<LiveSettings>,
        gates: Arc<Gates>,
        scrubbers: Scrubbers,
        chrome: Chrome,
        own_browser: OwnBrowser,
        egress: EgressLink,
    ) -> Self {
        Self {
            store,
            settings,
            gates,
            scrubbers,
            chrome,
            own_browser,
            egress,
            projects: Default::default(),
            spare: SpareContext::default(),
            wakes: watch::Sender::default(),
        }
    }
}
