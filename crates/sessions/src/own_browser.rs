//! The person's own browser: the one connection to it, and the tabs that they have offered to agents.

use std::collections::HashMap;
use std::sync::Arc;

use berth_browser::{Lender, OpenTab};
use berth_config::{OwnPort, Paths};
use berth_facts::SessionRefusal;
use berth_proto::v1::ErrorCode;
use berth_reply::Failure;
use berth_types::Principal;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

pub struct OwnBrowser {
    paths: Paths,
    attached: Mutex<Option<Arc<AttachedBrowser>>>,
    /// This lock is held while the person is being asked, so that they get one prompt at a time.
    attaching: tokio::sync::Mutex<()>,
}

pub struct AttachedBrowser {
    pub lender: Lender,
    /// The tabs that are lent, by their id, each as it was then. One stays here after a session has taken it.
    pub(crate) loans: Mutex<HashMap<String, TabLoan>>,
    port: u16,
    /// The announcement keeps pages from the debugging port.
    _announced: OwnPort,
}

#[derive(Clone)]
pub(crate) struct TabLoan {
    pub(crate) tab: OpenTab,
    pub(crate) to: Principal,
    pub(crate) is_taken: bool,
}

/// Returns the name by which people and agents know a tab.
pub(crate) fn id_of(tab: &OpenTab) -> String {
    format!("t_{:.8}", hex::encode(Sha256::digest(&tab.target_id)))
}

impl OwnBrowser {
    pub fn new(paths: Paths) -> Self {
        Self { paths, attached: Mutex::default(), attaching: Default::default() }
    }

    pub fn attached(&self) -> Option<Arc<AttachedBrowser>> {
        let mut attached = self.attached.lock();
        attached.take_if(|it| it.lender.connection.is_closed());
        attached.clone()
    }

    pub(crate) fn required(&self) -> Result<Arc<AttachedBrowser>, Failure> {
        self.attached().ok_or_else(|| SessionRefusal::OwnBrowserAway(()).into())
    }

    /// Connects to a debugging port, unless Berth has that connection already. Returns the browser's name and version.
    pub async fn attach(&self, port: u16, path: &str) -> Result<String, Failure> {
        let _attaching = self.attaching.lock().await;
        match self.attached() {
            Some(it) if it.port == port => return Ok(it.lender.product.clone()),
            Some(_) => {
                let message = "Berth is attached to another browser. Run `berth attach --stop` first.";
                return Err(Failure::stated(ErrorCode::InvalidArguments, message));
            }
            None => {}
        }
        let refused =
            |error: berth_cdp::OwnError| Failure::stated(ErrorCode::BrowserUnavailable, error.to_string());
        let berth_cdp::Attached { connection, address } =
            berth_cdp::attach_own(port, path).await.map_err(refused)?;
        let made = async {
            let announced =
                OwnPort::announce(&self.paths, "own-browser", address).map_err(Failure::unavailable)?;
            let lender = Lender::new(connection.clone()).await?;
            Ok::<_, Failure>(AttachedBrowser { lender, loans: Mutex::default(), port, _announced: announced })
        };
        let attached = Arc::new(made.await.inspect_err(|_| connection.close())?);
        Ok(self.attached.lock().insert(attached).lender.product.clone())
    }

    /// Ends the connection, which leaves every tab open. Returns the browser's name and version, if there was one.
    pub fn detach(&self) -> Option<String> {
        let attached = self.attached()?;
        attached.lender.connection.close();
        Some(attached.lender.product.clone())
    }
}

impl AttachedBrowser {
    /// Lists the tabs that are lent to a principal and that no session has taken, each with its id and as it was lent.
    pub fn offers_to(&self, principal: &Principal) -> Vec<(String, OpenTab)> {
        let loans = self.loans.lock();
        let offered = loans.iter().filter(|(_, it)| it.to == *principal && !it.is_taken);
        let mut offered: Vec<_> = offered.map(|(id, it)| (id.clone(), it.tab.clone())).collect();
        offered.sort_by(|one, other| one.0.cmp(&other.0));
        offered
    }
}
