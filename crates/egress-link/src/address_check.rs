//! Holds a session's rules against the hosts that its pages ask for, in a browser that has no proxy.

use std::collections::HashMap;
use std::time::Duration;

use berth_policy::network::Destination;
use berth_proto::v1;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::port::{KEPT_REPORTS, NO_DAEMON};
use super::{EgressLink, Report, Rules};

/// A page's many requests to one host share one question for this long.
const VERDICT_LIFE: Duration = Duration::from_secs(5);

/// Resolves to the reason, if the host may not be reached.
type Verdict = Shared<BoxFuture<'static, Option<Report>>>;

pub struct AddressCheck {
    link: EgressLink,
    state: Mutex<State>,
}

struct State {
    rules: Rules,
    verdicts: HashMap<Destination, (Instant, Verdict)>,
    /// The latest, oldest first, each with whether it has been taken.
    reports: Vec<(Report, bool)>,
}

impl AddressCheck {
    pub fn new(link: EgressLink, rules: Rules) -> Self {
        Self { link, state: Mutex::new(State { rules, verdicts: HashMap::new(), reports: Vec::new() }) }
    }

    /// Returns whether the rules have changed.
    pub fn set_rules(&self, rules: Rules) -> bool {
        let mut state = self.state.lock();
        let has_changed = std::mem::replace(&mut state.rules, rules) != state.rules;
        state.verdicts.retain(|_, _| !has_changed);
        has_changed
    }

    /// Says whether a page may connect there, and keeps a report if not. Without the daemon it may not.
    pub async fn allows(&self, destination: &Destination) -> bool {
        let refusal = self.verdict(destination).await;
        let (reports, host) = (&mut self.state.lock().reports, destination.host.to_string());
        reports.retain(|(known, _)| (&known.host, known.port) != (&host, destination.port));
        let Some(report) = refusal else { return true };
        reports.drain(..(reports.len() + 1).saturating_sub(KEPT_REPORTS));
        reports.push((report, false));
        false
    }

    fn verdict(&self, destination: &Destination) -> Verdict {
        let State { rules, verdicts, .. } = &mut *self.state.lock();
        verdicts.retain(|_, (asked_at, _)| asked_at.elapsed() < VERDICT_LIFE);
        let ask =
            || (Instant::now(), ask(self.link.clone(), rules.clone(), destination.clone()).boxed().shared());
        verdicts.entry(destination.clone()).or_insert_with(ask).1.clone()
    }

    /// Takes the new reports, oldest first and one for each destination.
    pub fn take_reports(&self) -> Vec<Report> {
        let take = |(report, is_taken): &mut (Report, bool)| {
            (!std::mem::replace(is_taken, true)).then(|| report.clone())
        };
        self.state.lock().reports.iter_mut().filter_map(take).collect()
    }

    /// Returns the latest reports, including those that were taken.
    pub fn latest_reports(&self) -> Vec<Report> {
        self.state.lock().reports.iter().map(|(report, _)| report.clone()).collect()
    }
}

async fn ask(link: EgressLink, rules: Rules, Destination { host, port }: Destination) -> Option<Report> {
    let (daemon, host) = (link.daemon.borrow().clone(), host.to_string());
    if let Some(daemon) = daemon
        && let Ok(reply) = daemon.judge(rules, v1::HostPort { host: host.clone(), port: port.into() }).await
    {
        return reply.refusal.map(Report::from);
    }
    Some(Report { host, port, refused: false, is_private: false, message: NO_DAEMON.into() })
}
