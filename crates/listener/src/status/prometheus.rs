//! The page of metrics that Prometheus reads.

use std::sync::atomic::AtomicU64;

use berth_proto::VERSION;
use berth_proto::v1::SessionStatus;
use berth_sessions::status_word;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::{Registry, Unit};

use super::Reporter;
use crate::metrics::{Labels, Metrics};

impl Reporter {
    /// Renders the metrics. This reads /proc, so it blocks.
    pub(crate) fn metrics_text(&self) -> String {
        let mut registry = Registry::with_prefix("berth");
        let Metrics { calls, durations } = &*self.metrics;
        registry.register("build", "The listener's version", Info::new(vec![("version", VERSION)]));
        registry.register("calls", "Tool calls, by `ok` or their error code", calls.clone());
        registry.register_with_unit("call_duration", "Time of tool calls", Unit::Seconds, durations.clone());

        let chrome = self.chrome.running();
        for (name, help, value) in [
            ("approvals_waiting", "Actions that wait for a person", self.approvals.pending().len()),
            ("chrome_running", "1 while Chrome runs", chrome.is_some().into()),
            ("egress_connected", "1 while pages have a network", self.egress.connected().into()),
            ("warnings", "Warnings that `berth status` prints", self.all_warnings().len()),
        ] {
            registry.register(name, help, ConstGauge::new(value as u64));
        }

        let all: Vec<_> = self.sessions.all().iter().map(|it| it.summary().status()).collect();
        let sessions = [SessionStatus::Awake, SessionStatus::Frozen, SessionStatus::Hibernated]
            .map(|status| (status_word(status), all.iter().filter(|it| **it == status).count() as u64));
        registry.register("sessions", "Sessions", gauges("status", sessions));
        let of_chrome = chrome.and_then(|it| it.pid).map_or(0, berth_sys::memory::megabytes_of_group);
        let memory = [("listener", berth_sys::memory::own_megabytes()), ("chrome", of_chrome)];
        let memory =
            gauges("process", memory.map(|(name, megabytes)| (name, u64::from(megabytes) * 1_000_000)));
        registry.register_with_unit("memory", "Proportional set size", Unit::Bytes, memory);

        let mut text = String::new();
        let _ = encode(&mut text, &registry);
        text
    }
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
