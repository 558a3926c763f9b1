//! Figures for Prometheus. Anyone who reaches the takeover port may read them, so no label names a
//! principal, a session or a site.

use std::time::Duration;

use berth_access::JournalEntry;
use berth_proto::tools;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

pub(crate) type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    pub(crate) calls: Family<Labels, Counter>,
    pub(crate) durations: Family<Labels, Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let from_5_ms_to_82_s = || Histogram::new(exponential_buckets(0.005, 4.0, 8));
        Self { calls: Family::default(), durations: Family::new_with_constructor(from_5_ms_to_82_s) }
    }
}

/// A guard that counts a call when it is dropped, so that a cancelled call counts too.
pub(crate) struct CallTimer<'a> {
    metrics: &'a Metrics,
    entry: &'a JournalEntry<'a>,
}

impl Drop for CallTimer<'_> {
    fn drop(&mut self) {
        let (tool, outcome, took) = self.entry.progress();
        self.metrics.count_call(&tool, &outcome, took);
    }
}

impl Metrics {
    pub(crate) fn time<'a>(&'a self, entry: &'a JournalEntry<'a>) -> CallTimer<'a> {
        CallTimer { metrics: self, entry }
    }

    fn count_call(&self, tool: &str, outcome: &str, took: Duration) {
        // Any other name is the caller's own word.
        let tool = if tools::operation_named(tool).is_some() { tool } else { "site_tool" };
        let tool = ("tool", tool.to_owned());
        self.calls.get_or_create(&vec![tool.clone(), ("outcome", outcome.into())]).inc();
        self.durations.get_or_create(&vec![tool]).observe(took.as_secs_f64());
    }
}
