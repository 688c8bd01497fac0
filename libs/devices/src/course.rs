//! What an outlet is, over time.

use dramaturg_script::Value;
use serde::{Deserialize, Serialize};

/// Seconds that count as none, so that rounding never leaves a fade just short of its end.
const MOMENT: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Course {
    pub to: Value,
    pub fade: Option<Fade>,
}

/// Its times are seconds on the clock of whoever holds it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fade {
    pub from: f64,
    pub start: f64,
    pub end: f64,
}

impl Course {
    pub fn still(to: Value) -> Self {
        Course { to, fade: None }
    }

    /// Only a number takes any time to change.
    pub fn between(from: &Value, to: Value, start: f64, seconds: f64) -> Self {
        let fade = match *from {
            Value::Number(from) if seconds > 0.0 => {
                Some(Fade { from, start, end: start + seconds })
            }
            _ => None,
        };
        Course { to, fade }
    }

    /// The seconds of fade that are still to come, if any are.
    #[inline]
    pub fn left(&self, now: f64) -> Option<f64> {
        self.fade.map(|fade| fade.end - now).filter(|&left| left > MOMENT)
    }

    /// Where a level has got to.
    #[inline]
    pub fn level(&self, now: f64) -> Option<f64> {
        let Value::Number(to) = self.to else { return None };
        Some(match self.fade {
            Some(Fade { from, start, end }) if end - now > MOMENT => {
                from + (to - from) * ((now - start) / (end - start)).max(0.0)
            }
            _ => to,
        })
    }

    pub fn at(&self, now: f64) -> Value {
        self.level(now).map_or_else(|| self.to.clone(), Value::Number)
    }
}
