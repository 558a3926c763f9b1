//! What an awake session holds: a browser context and the proxy port that is its way out.

use std::sync::Arc;

use berth_page::{Context, ContextOptions};
use berth_store::files::Folders;
use tokio::time::timeout;

use crate::chrome::{ANSWER_TIMEOUT, Chrome, Lease};
use crate::egress_link::{EgressLink, ProxyPort, Rules};
use crate::failure::Failure;

/// Dropping it closes the context, then the port.
pub(crate) struct Awake {
    pub(crate) context: Context,
    pub(crate) port: Arc<ProxyPort>,
    lease: Lease,
}

pub(super) struct Shape {
    pub(super) viewport: (u32, u32),
    pub(super) mobile: bool,
    pub(super) max_tabs: usize,
    pub(super) first_ref: u64,
    pub(super) folders: Folders,
}

impl Awake {
    pub(super) async fn build(
        chrome: Chrome,
        egress: EgressLink,
        rules: Rules,
        shape: Shape,
    ) -> Result<Self, Failure> {
        let building = async move {
            let lease = chrome.lease().await?;
            let port = egress.open_port(rules).await.map_err(|cause| {
                Failure::unavailable(format!(
                    "Cannot open a proxy port for the session: {cause}. Close sessions that you no longer \
                     need, then try again."
                ))
            })?;
            let Shape { viewport, mobile, max_tabs, first_ref, folders } = shape;
            let options = ContextOptions {
                proxy: port.proxy_url(),
                viewport,
                mobile,
                max_tabs,
                first_ref,
                folders,
                lasting: false,
            };
            let context = lease.running.browser.new_context(options).await.inspect_err(|_| chrome.doubt())?;
            Ok(Self { context, port: Arc::new(port), lease })
        };
        // In a task of its own, so that a cancelled call still ends in a value whose drop cleans up.
        tokio::spawn(building).await.map_err(Failure::unavailable)?
    }

    /// Whether its Chrome is gone.
    pub(crate) fn is_lost(&self) -> bool {
        self.lease.running.connection.is_closed()
    }

    pub(crate) async fn lost(&self) {
        self.lease.running.connection.closed().await;
    }

    pub(crate) fn active_url(&self) -> Option<String> {
        self.context.tabs().into_iter().find(|tab| tab.active).map(|tab| tab.url)
    }

    pub(super) async fn close(&self) {
        let _ = timeout(ANSWER_TIMEOUT, self.context.close()).await;
    }
}

impl Drop for Awake {
    fn drop(&mut self) {
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        let (context, port, lease) = (self.context.clone(), self.port.clone(), self.lease.clone());
        runtime.spawn(async move {
            let _ = timeout(ANSWER_TIMEOUT, context.close()).await;
            // Only now: the next session to get this port number must not hear from these pages.
            drop((port, lease));
        });
    }
}
