//! Figures for Prometheus. Anyone who reaches the takeover port may read them, so no label names a
//! principal, a session or a site.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use berth_proto::v1::SessionStatus;
use berth_proto::{VERSION, tools};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::{Registry, Unit};

use crate::lifecycle::status_word;
use crate::listener::Listener;
use crate::status;

type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    calls: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let from_5_ms_to_82_s = || Histogram::new(exponential_buckets(0.005, 4.0, 8));
        Self { calls: Family::default(), durations: Family::new_with_constructor(from_5_ms_to_82_s) }
    }
}

impl Metrics {
    pub(crate) fn count_call(&self, tool: &str, outcome: &str, took: Duration) {
        // Any other name is the caller's own word.
        let tool = if tools::all().iter().any(|it| it.name == tool) { tool } else { "site_tool" };
        let tool = ("tool", tool.to_owned());
        self.calls.get_or_create(&vec![tool.clone(), ("outcome", outcome.into())]).inc();
        self.durations.get_or_create(&vec![tool]).observe(took.as_secs_f64());
    }
}

/// It reads /proc, so it blocks.
pub(crate) fn text(listener: &Listener) -> String {
    let mut registry = Registry::with_prefix("berth");
    let Metrics { calls, durations } = &listener.metrics;
    registry.register("build", "The listener's version", Info::new(vec![("version", VERSION)]));
    registry.register("calls", "Tool calls, by `ok` or their error code", calls.clone());
    registry.register_with_unit("call_duration", "Time of tool calls", Unit::Seconds, durations.clone());

    let chrome = listener.chrome.running();
    for (name, help, value) in [
        ("approvals_waiting", "Actions that wait for a person", listener.approvals.pending().len()),
        ("chrome_running", "1 while Chrome runs", chrome.is_some().into()),
        ("egress_connected", "1 while pages have a network", listener.egress.connected().into()),
        ("warnings", "Warnings that `berth status` prints", status::all_warnings(listener).len()),
    ] {
        registry.register(name, help, ConstGauge::new(value as u64));
    }

    let all: Vec<_> = listener.sessions.all().iter().map(|it| it.summary().status()).collect();
    let sessions = [SessionStatus::Awake, SessionStatus::Frozen, SessionStatus::Hibernated]
        .map(|status| (status_word(status), all.iter().filter(|it| **it == status).count() as u64));
    registry.register("sessions", "Sessions", gauges("status", sessions));
    let of_chrome = chrome.and_then(|it| it.pid).map_or(0, berth_sys::memory::megabytes_of_group);
    let memory = [("listener", berth_sys::memory::own_megabytes()), ("chrome", of_chrome)];
    let memory = gauges("process", memory.map(|(name, megabytes)| (name, u64::from(megabytes) * 1_000_000)));
    registry.register_with_unit("memory", "Proportional set size", Unit::Bytes, memory);

    let mut text = String::new();
    let _ = encode(&mut text, &registry);
    text
}

fn gauges<const N: usize>(
    label: &'static str,
    values: [(&str, u64); N],
) -> Family<Labels, Gauge<u64, AtomicU64>> {
    let family = Family::<Labels, Gauge<u64, AtomicU64>>::default();
    for (name, value) in values {
        family.get_or_create(&vec![(label, name.into())]).set(value);
    }
    family
}
