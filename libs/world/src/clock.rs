//! Time, counted in ticks so that rounding never makes anything late.

use dramaturg_script::limits::MAX_SECONDS;
use serde::{Deserialize, Serialize};

use crate::LocalTime;

/// All that scripts can know of time and chance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// The tick that is running, or that will run next.
    pub tick: u64,
    /// `TICK`: ticks since the last start.
    pub elapsed: u64,
    pub rate: f64,
    pub now: LocalTime,
    pub seed: u64,
    pub restarts: u64,
}

impl Clock {
    /// The seed of extensions' random numbers.
    pub fn dice(&self) -> u64 {
        [self.seed, self.restarts].into_iter().fold(0, crate::vm::random::mix)
    }

    /// The tick in which something that begins now and lasts `seconds` is over.
    pub fn after(&self, seconds: f64) -> u64 {
        self.tick + ticks_in(seconds, self.rate).max(1)
    }
}

/// The fewest whole ticks that cover a time.
pub fn ticks_in(seconds: f64, rate: f64) -> u64 {
    Ticks::of(seconds, rate).ceil()
}

const FRACTION_BITS: u32 = 48;

/// A time in ticks and fractions of one. Sums are exact, so a repeating trigger cannot drift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(i64, u64)", into = "(i64, u64)")]
pub(crate) struct Ticks(pub i128);

impl Ticks {
    pub fn whole(ticks: u64) -> Self {
        Ticks(i128::from(ticks) << FRACTION_BITS)
    }

    /// Never more than the time that the author meant, whichever way its decimals were rounded.
    pub fn of(seconds: f64, rate: f64) -> Self {
        let ticks = seconds.clamp(0.0, MAX_SECONDS) * rate;
        let nearest = ticks.round();
        if (ticks - nearest).abs() <= 1e-9 + ticks * 1e-14 {
            return Ticks::whole(nearest as u64);
        }
        Ticks((ticks * (1.0 - 1e-14) * (1u64 << FRACTION_BITS) as f64) as i128)
    }

    pub fn ceil(self) -> u64 {
        ((self.0 + (1 << FRACTION_BITS) - 1) >> FRACTION_BITS).max(0) as u64
    }
}

impl From<(i64, u64)> for Ticks {
    fn from((whole, fraction): (i64, u64)) -> Self {
        Ticks((i128::from(whole) << FRACTION_BITS) + i128::from(fraction))
    }
}

impl From<Ticks> for (i64, u64) {
    fn from(Ticks(n): Ticks) -> Self {
        ((n >> FRACTION_BITS) as i64, (n & ((1 << FRACTION_BITS) - 1)) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whole-number arithmetic says when each of a million periods is due.
    #[test]
    fn periods_in_decimal_seconds_are_never_early_or_late() {
        for rate in [1u64, 7, 10, 24, 30, 60, 1000] {
            for millis in [1u64, 100, 150, 300, 333, 700, 1100, 86_400_100] {
                let period = Ticks::of(millis as f64 / 1000.0, rate as f64);
                for n in [1, 2, 3, 10, 999, 1000, 1_000_000]
                    .into_iter()
                    .filter(|n| n * millis < 4e10 as u64)
                {
                    let due = Ticks(period.0 * i128::from(n)).ceil();
                    assert_eq!(
                        due,
                        (n * millis * rate).div_ceil(1000),
                        "{n} × {millis} ms at {rate}"
                    );
                }
            }
        }
    }
}
