//! The handles through which saved logins and credentials are reached.

use std::sync::Arc;

use berth_config::LiveSettings;
use berth_policy::Principal;
use berth_sessions::Sessions;
use berth_store::Store;

use crate::credentials::Credentials;

/// Every principal's saved logins and credentials.
pub struct Keyrings {
    pub(crate) store: Store,
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) credentials: Arc<Credentials>,
    /// This lock is held from counting a principal's logins until one more is stored.
    pub(crate) saving_login: tokio::sync::Mutex<()>,
}

/// The saved logins and credentials that one principal can use: its own, and those that the owner lends it.
#[derive(Clone, Copy)]
pub struct Keyring<'a> {
    pub(crate) all: &'a Keyrings,
    pub(crate) principal: &'a Principal,
}

impl Keyrings {
    pub fn new(
        store: Store,
        settings: Arc<LiveSettings>,
        sessions: Arc<Sessions>,
        credentials: Arc<Credentials>,
    ) -> Self {
        Self { store, settings, sessions, credentials, saving_login: Default::default() }
    }

    pub fn credentials(&self) -> Arc<Credentials> {
        self.credentials.clone()
    }

    pub fn of<'a>(&'a self, principal: &'a Principal) -> Keyring<'a> {
        Keyring { all: self, principal }
    }
}
