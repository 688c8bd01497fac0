//! When ticks are due.

use std::time::{Duration, Instant};

use dramaturg_journal::UnixMs;

/// How far behind the ticks may run and still catch up. Beyond it, the clock slips.
const MAX_LAG: Duration = Duration::from_secs(1);

/// One reading of both clocks. The wall clock dates things, and never paces them.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    pub instant: Instant,
    pub wall: UnixMs,
}

/// Each tick's time is worked out from the origin, so that rounding never adds up.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    origin: Instant,
    ticks: u64,
    rate: f64,
}

impl Clock {
    pub fn starting(origin: Instant, rate: f64) -> Self {
        Clock { origin, ticks: 0, rate }
    }

    pub fn due(&self) -> Instant {
        self.origin + Duration::from_secs_f64(self.ticks as f64 / self.rate)
    }

    /// Counts the tick that was due, after which the show has `rate`. Returns how many ticks of
    /// time have been given up.
    pub fn ticked(&mut self, now: Instant, rate: f64) -> u64 {
        let lag = now.saturating_duration_since(self.due());
        if lag > MAX_LAG {
            *self = Clock { origin: now, ticks: 1, rate };
            return (lag.as_secs_f64() * rate) as u64;
        }
        if rate != self.rate {
            *self = Clock::starting(self.due(), rate);
        }
        self.ticks += 1;
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_ticks_do_not_add_up_to_drift() {
        let origin = Instant::now();
        let mut clock = Clock::starting(origin, 60.0);
        for _ in 0..60 * 3600 {
            assert_eq!(clock.ticked(clock.due() + MAX_LAG, 60.0), 0);
        }
        assert_eq!(clock.due(), origin + Duration::from_secs(3600));
    }

    #[test]
    fn after_a_long_stall_the_clock_slips_and_says_how_far() {
        let origin = Instant::now();
        let mut clock = Clock::starting(origin, 10.0);
        assert_eq!(clock.ticked(origin + 3 * MAX_LAG, 10.0), 30);
        assert_eq!(clock.due(), origin + Duration::from_millis(3100));
    }
}
