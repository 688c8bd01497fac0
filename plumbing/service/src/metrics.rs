//! The process's metrics, which every listener serves at `/metrics` for Prometheus.
//!
//! Each is made once, in a `LazyLock`, and its name is given without the prefix `dramaturg_`.

use std::sync::{LazyLock, Mutex};

use prometheus::core::Collector;
pub use prometheus::{Histogram, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec};
use prometheus::{HistogramOpts, Opts, TextEncoder};

/// From an empty tick to a long search.
const SECONDS: [f64; 14] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1, 0.25, 1.0, 5.0, 30.0];

fn options(name: &str, help: &str) -> Opts {
    Opts::new(name, help).namespace("dramaturg")
}

fn registered<M: Collector + Clone + 'static>(metric: prometheus::Result<M>) -> M {
    let metric = metric.expect("a metric's name is written in the code");
    prometheus::register(Box::new(metric.clone())).expect("each metric is made once");
    metric
}

pub fn counter(name: &str, help: &str) -> IntCounter {
    registered(IntCounter::with_opts(options(name, help)))
}

pub fn counters(name: &str, help: &str, labels: &[&str]) -> IntCounterVec {
    registered(IntCounterVec::new(options(name, help), labels))
}

pub fn gauge(name: &str, help: &str) -> IntGauge {
    registered(IntGauge::with_opts(options(name, help)))
}

pub fn gauges(name: &str, help: &str, labels: &[&str]) -> IntGaugeVec {
    registered(IntGaugeVec::new(options(name, help), labels))
}

pub fn timer(name: &str, help: &str) -> Histogram {
    registered(Histogram::with_opts(
        HistogramOpts::from(options(name, help)).buckets(SECONDS.into()),
    ))
}

pub fn timers(name: &str, help: &str, labels: &[&str]) -> HistogramVec {
    let options = HistogramOpts::from(options(name, help)).buckets(SECONDS.into());
    registered(HistogramVec::new(options, labels))
}

/// Brings a counter up to a total that is kept elsewhere.
pub fn raise_to(counter: &IntCounter, total: u64) {
    counter.inc_by(total.saturating_sub(counter.get()));
}

/// Prometheus's text format.
pub(crate) fn page() -> String {
    static BUS_DROPS: LazyLock<Mutex<IntCounter>> = LazyLock::new(|| {
        counter("bus_drops_total", "Messages dropped for a reader that fell behind.").into()
    });
    if let Ok(drops) = BUS_DROPS.lock() {
        raise_to(&drops, dramaturg_bus::drops());
    }
    TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}
