//! What a running show reports to Prometheus.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use dramaturg_ape::Service;
use dramaturg_engine::{CacheCounts, Outcome};
use dramaturg_live::Live;
use dramaturg_service::metrics::{
    Histogram, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, counter, counters,
    gauge, gauges, timer, timers,
};

struct Metrics {
    tick_seconds: Histogram,
    tick_lateness: Histogram,
    commit_seconds: Histogram,
    late_ticks: IntCounter,
    slipped_ticks: IntCounter,
    clients: IntGauge,
    journal_alarm: IntGauge,
    queues: IntGaugeVec,
    references: IntCounterVec,
    requests: IntCounterVec,
    request_seconds: HistogramVec,
}

static METRICS: LazyLock<Metrics> = LazyLock::new(|| Metrics {
    tick_seconds: timer("tick_seconds", "The time that a tick takes."),
    tick_lateness: timer("tick_lateness_seconds", "From when a tick is due until it begins."),
    commit_seconds: timer("commit_seconds", "The time that an append to the journal takes."),
    late_ticks: counter(
        "late_ticks_total",
        "Ticks that began a whole tick or more after they were due.",
    ),
    slipped_ticks: counter(
        "slipped_ticks_total",
        "Ticks of time that the show's clock has given up.",
    ),
    clients: gauge("clients", "Clients that are connected."),
    journal_alarm: gauge("journal_alarm", "1 while the journal is failing."),
    queues: gauges(
        "queue_length",
        "What waits: inputs for a tick, appends for the journal, requests for a reply.",
        &["queue"],
    ),
    references: counters(
        "reference_cache_total",
        "Look-ups of names that scripts fill in.",
        &["result"],
    ),
    requests: counters("requests_total", "Scripts' requests to services.", &["service", "outcome"]),
    request_seconds: timers("request_seconds", "From a request to its outcome.", &["service"]),
});

/// How many ticks this process has run, and the seconds that they took.
pub(crate) fn time_in_ticks() -> (u64, f64) {
    (METRICS.tick_seconds.get_sample_count(), METRICS.tick_seconds.get_sample_sum())
}

/// Reading a show's state for the gauges is not worth doing in every tick.
const STOCK_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct Meter {
    next_stock: Instant,
    /// The engine's own counts, which begin again with each engine.
    references: CacheCounts,
    slipped_ticks: u64,
}

impl Meter {
    pub fn new() -> Self {
        Meter { next_stock: Instant::now(), references: CacheCounts::default(), slipped_ticks: 0 }
    }

    pub fn ticked(&self, took: Duration, lateness: Duration, rate: f64) {
        METRICS.tick_seconds.observe(took.as_secs_f64());
        METRICS.tick_lateness.observe(lateness.as_secs_f64());
        METRICS.late_ticks.inc_by((lateness.as_secs_f64() * rate >= 1.0).into());
    }

    pub fn take_stock(&mut self, now: Instant, live: &Live) {
        if now < self.next_stock {
            return;
        }
        self.next_stock = now + STOCK_EVERY;
        let status = live.status();
        let before = std::mem::replace(&mut self.slipped_ticks, status.slipped_ticks);
        METRICS.slipped_ticks.inc_by(status.slipped_ticks - before);
        METRICS.clients.set(status.clients.len() as i64);
        METRICS.journal_alarm.set(status.journal_alarm.is_some().into());
        for (queue, length) in
            [("inputs", status.waiting_inputs), ("journal", status.unstored_appends)]
        {
            METRICS.queues.with_label_values(&[queue]).set(length as i64);
        }
        let counts = live.engine().cache_counts();
        let before = std::mem::replace(&mut self.references, counts);
        for (result, now, before) in
            [("hit", counts.hits, before.hits), ("miss", counts.misses, before.misses)]
        {
            METRICS
                .references
                .with_label_values(&[result])
                .inc_by(now.checked_sub(before).unwrap_or(now));
        }
    }
}

impl Drop for Meter {
    /// An engine that stands by has none of these.
    fn drop(&mut self) {
        METRICS.clients.set(0);
        METRICS.journal_alarm.set(0);
    }
}

pub(crate) fn committed(took: Duration) {
    METRICS.commit_seconds.observe(took.as_secs_f64());
}

/// Those of an engine that has a standby, or is one.
pub(crate) struct Succession {
    pub leader: IntGauge,
    pub ready: IntGauge,
    pub takeovers: IntCounter,
    pub verified: IntCounter,
    pub diverged: IntCounter,
}

pub(crate) static SUCCESSION: LazyLock<Succession> = LazyLock::new(|| Succession {
    leader: gauge("leader", "1 while this engine leads, and 0 while it stands by."),
    ready: gauge("standby_ready", "1 while this engine follows the journal, and is in step."),
    takeovers: counter("takeovers_total", "Times that this engine has taken over from another."),
    verified: counter("standby_verified_total", "Hashes of the leader's state that matched."),
    diverged: counter("standby_diverged_total", "Ticks or states that came out otherwise here."),
});

/// A request that is on its way.
pub(crate) struct Asked {
    service: &'static str,
    began: Instant,
}

impl Asked {
    pub fn begin(service: &str) -> Self {
        METRICS.queues.with_label_values(&["requests"]).inc();
        // A script can make up any number of names, and each label is kept for ever.
        Asked {
            service: Service::named(service).map_or("other", Service::name),
            began: Instant::now(),
        }
    }

    pub fn end(self, outcome: &Outcome) {
        METRICS.queues.with_label_values(&["requests"]).dec();
        METRICS.requests.with_label_values(&[self.service, outcome.status()]).inc();
        let seconds = self.began.elapsed().as_secs_f64();
        METRICS.request_seconds.with_label_values(&[self.service]).observe(seconds);
    }
}
