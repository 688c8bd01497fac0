//! The size and abilities of whatever walks.

use crate::BakeError;

/// An upright cylinder that walks. Lengths are in the scene's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// How far it keeps from walls and ledges: 0 or more.
    pub radius: f64,
    /// The headroom that it needs: more than 0.
    pub height: f64,
    /// The highest step that it takes, up or down: 0 or more, and less than its height.
    pub climb: f64,
    /// The steepest floor that it stands on, in degrees: 0 or more, and less than 90.
    pub slope: f64,
}

impl Walker {
    /// Says which setting is out of its range, if any is.
    pub fn check(&self) -> Result<(), BakeError> {
        let ranges = [
            ("radius", "0 or more", (0.0..f64::INFINITY).contains(&self.radius)),
            ("height", "more than 0", self.height.is_normal() && self.height > 0.0),
            (
                "climb",
                "0 or more, and less than its height",
                (0.0..self.height).contains(&self.climb),
            ),
            ("slope", "0 or more, and less than 90 degrees", (0.0..90.0).contains(&self.slope)),
        ];
        match ranges.into_iter().find(|&(.., within)| !within) {
            Some((setting, range, _)) => Err(BakeError::Walker { setting, range }),
            None => Ok(()),
        }
    }

    /// How far a path may pass above or below the floor: enough to take stairs as a ramp.
    pub(crate) fn sway(&self) -> f64 {
        (self.climb / 2.0).clamp(self.height / 50.0, self.height / 12.0)
    }
}
