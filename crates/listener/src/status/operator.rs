//! What `berth status` and `berth doctor` ask.

use std::time::Duration;

use berth_page::Examined;
use berth_proto::VERSION;
use berth_proto::v1::{ExamineReply, StatusReply, examine_reply, status_reply};

use super::shown;
use super::warnings::{all_warnings, data_warnings, idle_rules};
use crate::failure::Failure;
use crate::listener::Listener;

const COUNT_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) async fn of_daemon(listener: &Listener) -> StatusReply {
    let mut warnings = all_warnings(listener);
    let mut browser = None;
    if let Some(running) = listener.chrome.running() {
        let counted = tokio::time::timeout(COUNT_TIMEOUT, running.browser.context_count()).await;
        let contexts = counted.ok().and_then(Result::ok).unwrap_or_else(|| {
            listener.chrome.doubt();
            warnings.push("Chrome does not answer. If that lasts, Berth replaces it.".into());
            0
        });
        let product = running.browser.product().to_string();
        let (contexts, spare) = (contexts as u32, listener.reserve.is_filled());
        browser = Some(status_reply::Browser { product, pid: running.pid, contexts, spare });
    }
    StatusReply {
        version: VERSION.into(),
        pid: std::process::id(),
        browser,
        sessions: listener.sessions.count(),
        egress_connected: listener.egress.connected(),
        tasks: tokio::runtime::Handle::current().metrics().num_alive_tasks() as u32,
        warnings,
    }
}

pub(crate) async fn examine(listener: &Listener) -> ExamineReply {
    let chrome = async {
        let lease = listener.chrome.lease().await?;
        let browser = &lease.running.browser;
        let Examined { sandboxed, missing_fonts } = browser.examine().await?;
        Ok::<_, Failure>(examine_reply::Chrome {
            product: browser.product().into(),
            sandboxed,
            missing_fonts,
        })
    };
    let (chrome, settings) = (chrome.await, listener.settings.current());
    ExamineReply {
        chrome_problem: chrome.as_ref().err().map(|it| it.message.clone()).unwrap_or_default(),
        chrome: chrome.ok(),
        egress_version: listener.egress.version().await.unwrap_or_default(),
        network_namespace: berth_sys::network::namespace(),
        allow_private: shown(&settings.egress.allow_private),
        settings_problem: listener.settings.problem().unwrap_or_default(),
        key_problem: listener.store.key_warning().unwrap_or_default(),
        settings: settings.variables().into_iter().collect(),
        lacks_password: matches!(listener.door.has_passwords().await, Ok((false, false))),
        data_warnings: [data_warnings(listener), idle_rules(listener)].concat(),
        version: VERSION.into(),
    }
}
