//! What an awake or frozen session holds: a browser context, the proxy port that is its way out, and
//! the checkpointer that follows it. In the person's own browser it has only the context, and a check of addresses.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use berth_browser::unsafe_requests::UnsafeRequests;
use berth_browser::{Context, ContextOptions, Device, Fence, LoanTerms, Spare};
use berth_cdp::protocol::browser;
use berth_cdp::{Connection, Ignored};
use berth_egress_link::{AddressCheck, ProxyPort, Report, Rules};
use berth_facts::{DataNote, SessionRefusal};
use berth_files::Folders;
use berth_policy::Permit;
use berth_record::{CallMade, Explainer, Recorder};
use berth_reply::{Failure, Notes};
use berth_store::{Owner, SessionId, Store};
use berth_wording as wording;
use futures_util::future::{OptionFuture, join};
use parking_lot::Mutex;
use tokio::time::timeout;
use tracing::Instrument;

use crate::attached;
use crate::checkpoints::{Checkpoint, Checkpointer, WriteLock};
use crate::chrome::{ANSWER_TIMEOUT, Lease};
use crate::resources::Resources;
use crate::work::Work;

const PING_PATIENCE: Duration = Duration::from_secs(2);

/// What an awake or frozen session holds. Dropping it closes the context, then the port.
pub struct Awake {
    pub context: Context,
    /// Whether its pages lived on from before, in an attached Chrome.
    pub(crate) reclaimed: bool,
    /// Held so that it stays in memory.
    _work: Arc<Work>,
    home: Home,
}

/// Whose browser the context is in.
enum Home {
    Berth { port: Arc<ProxyPort>, checkpointer: Checkpointer, lease: Lease, store: Store },
    Person { check: Arc<AddressCheck>, connection: Connection },
}

/// All that it takes to wake a session.
pub(crate) struct WakePlan {
    pub(crate) id: SessionId,
    pub(crate) resources: Arc<Resources>,
    pub(crate) notes: Arc<Mutex<Notes>>,
    pub(crate) rules: Rules,
    pub(crate) device: Device,
    pub(crate) recorder: Recorder,
    pub(crate) fence: Fence,
    pub(crate) first_ref: u64,
    pub(crate) folders: Folders,
    pub(crate) work: Arc<Work>,
    pub(crate) principal: berth_types::Principal,
}

impl WakePlan {
    pub(crate) fn options(&self, unsafe_requests: UnsafeRequests) -> ContextOptions {
        let (fence, first_ref, folders) = (self.fence.clone(), self.first_ref, self.folders.clone());
        let (device, recorder) = (self.device.clone(), self.recorder.clone());
        ContextOptions {
            unsafe_requests,
            device,
            recorder,
            fence,
            first_ref,
            folders,
            word_hint: wording::hint,
        }
    }

    /// Wakes the session in the person's own browser, with no tabs.
    pub(crate) fn borrow(self) -> Result<Awake, Failure> {
        let attached = self.resources.own_browser.required()?;
        let check = Arc::new(AddressCheck::new(self.resources.egress.clone(), self.rules.clone()));
        let (asked, explained, recorder) = (check.clone(), check.clone(), self.recorder.clone());
        let terms = LoanTerms {
            allows: Arc::new(move |site| {
                let check = asked.clone();
                Box::pin(async move { check.allows(&site).await })
            }),
            on_person: Box::new(move || {
                let text = "You used one of its tabs, which paused the session.".into();
                recorder.add_call(CallMade { tool: "(paused)".into(), text, ..CallMade::default() });
                recorder.set_paused(true);
            }),
        };
        self.recorder.set_paused(false);
        self.recorder.set_explainer(Arc::new(move |urls| {
            Box::pin(ready(reasons(&explained.latest_reports(), &urls)))
        }));
        let context = attached.lender.borrow(self.options(UnsafeRequests::unannounced()), terms);
        let home = Home::Person { check, connection: attached.lender.connection.clone() };
        Ok(Awake { context, reclaimed: false, _work: self.work, home })
    }

    /// Wakes the session, and gives a note for each thing that did not come back. Until it succeeds, nothing writes
    /// to the checkpoint.
    pub(crate) async fn wake(self, write_lock: WriteLock) -> Result<(Awake, Vec<DataNote>), Failure> {
        // In a task of its own, so that a cancelled call still ends in a value whose drop cleans up.
        tokio::spawn(self.build(write_lock).in_current_span()).await.map_err(Failure::unavailable)?
    }

    async fn build(self, write_lock: WriteLock) -> Result<(Awake, Vec<DataNote>), Failure> {
        let (store, owner) = (&self.resources.store, Owner::Session(self.id.clone()));
        let mut checkpoint = Checkpoint::read(store, &owner).await?;
        let lease = self.resources.chrome.lease().await?;
        let found = attached::reclaim(&self, &lease).await?;
        let reclaimed = found.is_some();
        let (context, port, losses) = if let Some((context, port)) = found {
            checkpoint.carry_on(&context, store, &owner);
            context.set_frozen(&Permit::for_upkeep(), false).await;
            (context, port, Vec::new())
        } else {
            let (context, port) = self.new_context(&lease).await?;
            let losses = checkpoint.restore(&context, store, &owner).await?;
            (context, port, losses)
        };
        context.set_project_reader(self.resources.projects.reader_for(self.principal.clone()));
        let kit = self.work.kit();
        if kit != Default::default() {
            context.equip(&Permit::for_upkeep(), kit).await;
        }
        let port = Arc::new(port);
        self.recorder.set_explainer(explainer(&port));
        let source = (context.clone(), lease.running.clone());
        let checkpointer =
            Checkpointer::start(source, (store.clone(), owner, write_lock), checkpoint, self.notes);
        let home = Home::Berth { port, checkpointer, lease, store: store.clone() };
        Ok((Awake { context, reclaimed, _work: self.work, home }, losses))
    }

    async fn new_context(&self, lease: &Lease) -> Result<(Context, ProxyPort), Failure> {
        if Spare::suits(&self.device)
            && let Some(ready) =
                self.resources.spare.take(&self.rules, |port| self.options(port.unsafe_requests())).await
        {
            return Ok(ready);
        }
        let port = self
            .resources
            .egress
            .open_port(self.rules.clone())
            .await
            .map_err(|cause| SessionRefusal::NoProxyPort(cause.to_string()))?;
        let made = lease
            .running
            .browser
            .new_context(self.options(port.unsafe_requests()), port.proxy_url(), lease.running.is_attached())
            .await;
        let context = made.inspect_err(|_| self.resources.chrome.check_health())?;
        // So that the processes which are about to hold its data are known.
        lease.running.confirm().await?;
        if lease.running.is_attached() {
            attached::remember(self, lease, &context, &port).await?;
        }
        Ok((context, port))
    }
}

impl Awake {
    fn connection(&self) -> &Connection {
        match &self.home {
            Home::Berth { lease, .. } => &lease.running.connection,
            Home::Person { connection, .. } => connection,
        }
    }

    /// Whether its Chrome is gone.
    pub fn is_lost(&self) -> bool {
        self.connection().is_closed()
    }

    /// Whether its Chrome is somebody else's, reached through `BROWSER_URL`.
    pub fn is_attached(&self) -> bool {
        matches!(&self.home, Home::Berth { lease, .. } if lease.running.is_attached())
    }

    pub async fn lost(&self) {
        self.connection().closed().await;
    }

    /// Returns when Chrome is known to run or to be gone, or is merely slow.
    pub async fn ping(&self) {
        let vitals =
            if let Home::Berth { lease, .. } = &self.home { Some(&lease.running.vitals) } else { None };
        let ask = || self.connection().root().send::<Ignored>(browser::GetVersionParams::default());
        let answer = OptionFuture::from((!vitals.is_some_and(|it| it.is_known_to_run())).then(ask));
        let _ = timeout(PING_PATIENCE, join(answer, OptionFuture::from(vitals.map(|it| it.confirm())))).await;
    }

    pub fn active_url(&self) -> Option<String> {
        self.context.tabs().into_iter().find(|tab| tab.active).map(|tab| tab.url)
    }

    /// A session in the person's own browser has none.
    pub fn checkpointer(&self) -> Option<&Checkpointer> {
        if let Home::Berth { checkpointer, .. } = &self.home { Some(checkpointer) } else { None }
    }

    pub(crate) fn proxy_port(&self) -> Option<u16> {
        if let Home::Berth { port, .. } = &self.home { Some(port.port()) } else { None }
    }

    /// Takes the new reasons for which its pages got no connection.
    pub async fn take_reports(&self) -> Vec<Report> {
        match &self.home {
            Home::Berth { port, .. } => port.take_reports().await,
            Home::Person { check, .. } => check.take_reports(),
        }
    }

    pub(crate) async fn set_rules(&self, rules: Rules) {
        match &self.home {
            Home::Berth { port, .. } => port.set_rules(rules).await,
            Home::Person { check, .. } if check.set_rules(rules) => self.context.renew_socket_rules().await,
            Home::Person { .. } => {}
        }
    }

    pub(crate) async fn close(&self) {
        self.checkpointer().into_iter().for_each(Checkpointer::stop);
        let _ = timeout(ANSWER_TIMEOUT, self.context.close()).await;
        if let (Home::Berth { store, .. }, true) = (&self.home, self.is_attached()) {
            attached::let_go(store, self.context.id(), !self.is_lost()).await;
        }
    }
}

impl Drop for Awake {
    fn drop(&mut self) {
        let (Ok(runtime), Home::Berth { port, lease, .. }) =
            (tokio::runtime::Handle::try_current(), &self.home)
        else {
            return;
        };
        let (context, port, lease) = (self.context.clone(), port.clone(), lease.clone());
        runtime.spawn(async move {
            let _ = timeout(ANSWER_TIMEOUT, context.close()).await;
            // Only now: the next session to get this port number must not hear from these pages.
            drop((port, lease));
        });
    }
}

/// Gives the session's records the reasons for which `port` made no connection.
fn explainer(port: &Arc<ProxyPort>) -> Explainer {
    let port = Arc::downgrade(port);
    Arc::new(move |urls| {
        let port = port.upgrade();
        Box::pin(async move {
            let Some(port) = port else { return Vec::new() };
            reasons(&port.latest_reports().await, &urls)
        })
    })
}

fn reasons(reports: &[Report], urls: &[String]) -> Vec<Option<String>> {
    let reason =
        |url: &String| reports.iter().rfind(|report| report.concerns(url)).map(|it| it.message.clone());
    urls.iter().map(reason).collect()
}
