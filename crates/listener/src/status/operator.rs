//! What `berth status` and `berth doctor` ask.

use std::time::Duration;

use berth_browser::Examined;
use berth_proto::VERSION;
use berth_proto::v1::{ExamineReply, StatusReply, examine_reply, status_reply};
use berth_reply::Failure;

use super::{Reporter, shown};

const COUNT_TIMEOUT: Duration = Duration::from_secs(3);

impl Reporter {
    pub(crate) async fn of_daemon(&self) -> StatusReply {
        let mut warnings = self.all_warnings();
        let (mut browser, mut sessions) = (None, self.sessions.count());
        if let Some(node) = self.router.0.as_ref().filter(|it| it.cluster.check_lease().is_ok()) {
            let (more, count) = tokio::join!(Box::pin(node.warnings()), self.sessions.count_everywhere(None));
            warnings.extend(more);
            sessions = count.map_or(sessions, |it| it as u32);
        }
        if let Some(running) = self.chrome.running() {
            let counted = tokio::time::timeout(COUNT_TIMEOUT, running.browser.context_count()).await;
            let contexts = counted.ok().and_then(Result::ok).unwrap_or_else(|| {
                self.chrome.check_health();
                warnings.push("Chrome does not answer. If that lasts, Berth replaces it.".into());
                0
            });
            let product = running.browser.product().to_string();
            let (contexts, spare) = (contexts as u32, self.sessions.has_spare());
            browser = Some(status_reply::Browser { product, pid: running.pid, contexts, spare });
        }
        StatusReply {
            version: VERSION.into(),
            pid: std::process::id(),
            browser,
            sessions,
            egress_connected: self.egress.connected(),
            tasks: tokio::runtime::Handle::current().metrics().num_alive_tasks() as u32,
            warnings,
            lacks_lease: self.router.lacks_lease(),
        }
    }

    pub(crate) async fn examine(&self) -> ExamineReply {
        let chrome = async {
            let lease = self.chrome.lease().await?;
            let browser = &lease.running.browser;
            let Examined { sandboxed, missing_fonts } = browser.examine().await?;
            Ok::<_, Failure>(examine_reply::Chrome {
                product: browser.product().into(),
                sandboxed,
                missing_fonts,
            })
        };
        let (chrome, settings) = (chrome.await, self.settings.current());
        ExamineReply {
            chrome_problem: chrome.as_ref().err().map(|it| it.message()).unwrap_or_default(),
            chrome: chrome.ok(),
            egress_version: self.egress.version().await.unwrap_or_default(),
            network_namespace: berth_sys::network::namespace(),
            allow_private: shown(&settings.egress.allow_private),
            settings_problem: self.settings.problem().unwrap_or_default(),
            key_problem: self.store.key_warning().unwrap_or_default(),
            settings: settings.variables().into_iter().collect(),
            lacks_password: matches!(self.passwords.has_passwords().await, Ok((false, false))),
            data_warnings: [self.data_warnings(), self.idle_rules()].concat(),
            version: VERSION.into(),
        }
    }
}
