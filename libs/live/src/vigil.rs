//! Whether the leader has fallen silent, judged by a standby's own clock alone.

use std::time::{Duration, Instant};

use dramaturg_journal::UnixMs;

use crate::Now;

/// After the journal has been out of reach, the leader has this much longer to find it again.
const RECOVERY: Duration = Duration::from_secs(1);

/// A record that was not there so short a time ago is new enough to set a clock by.
const FRESH: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Vigil {
    /// From when the silence counts.
    quiet_from: Option<Instant>,
    was_blind: bool,
    /// When the last look that found nothing began.
    empty_at: Option<Instant>,
    /// A moment by this clock and by the leader's, which may be set quite differently.
    anchor: Option<(Instant, UnixMs)>,
}

impl Vigil {
    pub fn heard(&mut self, now: Instant) {
        (self.quiet_from, self.was_blind) = (Some(now), false);
    }

    /// A record with this time has just been read.
    pub fn dated(&mut self, now: Instant, time: UnixMs) {
        let is_fresh = self.empty_at.is_some_and(|then| now - then <= FRESH);
        if is_fresh || self.anchor.is_none_or(|(at, then)| time.since(then) > now - at) {
            self.anchor = Some((now, time));
        }
    }

    pub fn blind(&mut self) {
        (self.quiet_from, self.was_blind) = (None, true);
    }

    /// A look from `began` until `now` has found nothing. Gives the silence that is sure by that.
    pub fn silence(&mut self, began: Instant, now: Instant) -> Duration {
        self.empty_at = Some(began);
        let recovery = if self.was_blind { RECOVERY } else { Duration::ZERO };
        began.saturating_duration_since(*self.quiet_from.get_or_insert(now + recovery))
    }

    /// How long ago the leader's clock said `time`.
    pub fn since(&self, now: Now, time: UnixMs) -> Duration {
        let elapsed = |(at, then): (Instant, UnixMs)| {
            UnixMs(then.0.saturating_add((now.instant - at).as_millis() as i64))
        };
        self.anchor.map_or(now.wall, elapsed).since(time)
    }
}
