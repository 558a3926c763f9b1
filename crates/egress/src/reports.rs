//! What one port turned down: kept for the agent, and logged for the operator.

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

use berth_policy::network::{Destination, RefusalReason};
use berth_proto::v1::HostPort;
use berth_proto::v1::take_reports_reply::Report;
use parking_lot::Mutex;

use crate::failure::Failure;

const MAX_REPORTS: usize = 64;
/// A page that is refused in a loop must not fill the disk.
const LINES_PER_WINDOW: u32 = 100;
const WINDOW: Duration = Duration::from_secs(60);

pub(crate) struct Reports {
    port: u16,
    kept: Mutex<VecDeque<Report>>,
    /// When the window began, and the lines due in it.
    lines: Mutex<(Instant, u32)>,
}

impl Reports {
    pub(crate) fn new(port: u16) -> Self {
        Self { port, kept: Mutex::default(), lines: Mutex::new((Instant::now(), 0)) }
    }

    /// Keeps the newest report of each destination.
    pub(crate) fn add(&self, destination: Option<&Destination>, failure: &Failure) {
        match (failure, destination) {
            (Failure::Refused(refusal), _) => self.log("refused", failure.name(), &refusal.destination),
            (_, None) => self.log("refused", failure.name(), "a connection"),
            (_, Some(_)) => tracing::debug!(port = self.port, reason = failure.name(), "{failure}"),
        }
        let report = report_of(destination, failure);
        let mut kept = self.kept.lock();
        kept.retain(|earlier| earlier.destination != report.destination);
        if kept.len() == MAX_REPORTS {
            kept.pop_front();
        }
        kept.push_back(report);
    }

    /// Once a destination is reached, an older report would be blamed for whatever fails next there.
    pub(crate) fn forget(&self, destination: &Destination) {
        let reached = Some(on_the_wire(destination));
        self.kept.lock().retain(|report| report.destination != reached);
    }

    pub(crate) fn take(&self) -> Vec<Report> {
        std::mem::take(&mut *self.kept.lock()).into()
    }

    pub(crate) fn log(&self, verb: &str, reason: &str, subject: impl fmt::Display) {
        let mut lines = self.lines.lock();
        if lines.0.elapsed() >= WINDOW {
            *lines = (Instant::now(), 0);
        }
        lines.1 = lines.1.saturating_add(1);
        if lines.1 <= LINES_PER_WINDOW {
            tracing::info!(port = self.port, reason, "{verb} {subject}");
        } else if lines.1 == LINES_PER_WINDOW + 1 {
            tracing::info!(port = self.port, "this port's refusals go unlogged for the rest of the minute");
        }
    }
}

pub(crate) fn report_of(destination: Option<&Destination>, failure: &Failure) -> Report {
    Report {
        destination: destination.map(on_the_wire),
        refused: matches!(failure, Failure::Refused(_)),
        message: failure.to_string(),
        is_private: matches!(failure, Failure::Refused(it) if matches!(it.reason, RefusalReason::NotPublic(..))),
    }
}

fn on_the_wire(destination: &Destination) -> HostPort {
    HostPort { host: destination.host.to_string(), port: destination.port.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_report_of_the_newest_destinations_is_kept() {
        let reports = Reports::new(1);
        let at = |port| Destination { host: "a.example".parse().unwrap(), port };
        for port in (0..1000).chain([990, 990]) {
            reports.add(Some(&at(port)), &Failure::InvalidHost);
        }
        reports.forget(&at(999));
        let ports: Vec<u32> =
            reports.take().into_iter().map(|report| report.destination.unwrap().port).collect();
        assert_eq!(ports, (936..990).chain(991..999).chain([990]).collect::<Vec<_>>());
        assert_eq!(reports.take(), []);
    }
}
