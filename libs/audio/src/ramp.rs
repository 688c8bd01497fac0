//! Levels that change with time.

/// A count of frames since a player was made.
pub(crate) type Frame = u64;

/// A straight line from one level to another, which then stays there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    from: f64,
    to: f64,
    start: Frame,
    pub end: Frame,
}

impl Ramp {
    pub const fn steady(level: f64) -> Self {
        Ramp { from: level, to: level, start: 0, end: 0 }
    }

    pub fn at(&self, now: Frame) -> f64 {
        if now >= self.end {
            return self.to;
        }
        let done = (now - self.start) as f64 / (self.end - self.start) as f64;
        self.from + (self.to - self.from) * done
    }

    /// Sets off from wherever it is now.
    pub fn go(&mut self, to: f64, now: Frame, frames: u64) {
        *self = Ramp { from: self.at(now), to, start: now, end: now + frames };
    }
}
