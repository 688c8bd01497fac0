//! From a place in the room to a gain for each speaker, by vector-base amplitude panning.

mod hull;

use hull::Mesh;

use crate::limits::LEAST_DEGREES_APART;
use crate::space::{Vector, dot, length, minus, scaled, unit};

/// The sine of the widest angle at which a sound reaches one speaker of a pair. The tangent law
/// would leave every sound in the middle of a pair that is on either side of the listener.
const WIDEST_PAIR: f64 = 0.866;

/// Speakers are counted from 0, in the order given.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    #[error("this speaker is where the listener is")]
    AtListener(usize),
    #[error(
        "from the listener, this speaker is less than {LEAST_DEGREES_APART} degrees from another"
    )]
    InLine { speaker: usize, earlier: usize },
}

pub struct Panner {
    listener: Vector,
    directions: Vec<Vector>,
    law: Law,
    /// Within this distance of the listener a sound spreads to all the speakers, so that one that
    /// passes through does not leap from side to side.
    inner: f64,
}

enum Law {
    One,
    Pair {
        /// Toward the first speaker's side.
        across: Vector,
        /// The sine of the angle from the middle at which only one speaker plays.
        edge: f64,
    },
    Mesh(Mesh),
}

impl Panner {
    /// There must be a speaker.
    pub fn new(listener: [f64; 3], speakers: &[[f64; 3]]) -> Result<Self, LayoutError> {
        if speakers.len() == 1 {
            return Ok(Panner { listener, directions: vec![[0.0; 3]], law: Law::One, inner: 0.0 });
        }
        let (mut directions, mut nearest) = (Vec::new(), f64::INFINITY);
        let alike = libm::cos(LEAST_DEGREES_APART.to_radians());
        for (speaker, &place) in speakers.iter().enumerate() {
            let offset = minus(place, listener);
            let direction = unit(offset).filter(|_| length(offset) >= 1.0);
            let direction = direction.ok_or(LayoutError::AtListener(speaker))?;
            if let Some(earlier) = directions.iter().position(|&d| dot(d, direction) > alike) {
                return Err(LayoutError::InLine { speaker, earlier });
            }
            directions.push(direction);
            nearest = nearest.min(length(offset));
        }
        let law = match directions[..] {
            [first, second] => {
                let chord = minus(first, second);
                let edge = (length(chord) / 2.0).min(WIDEST_PAIR);
                Law::Pair { across: scaled(chord, 1.0 / length(chord)), edge }
            }
            _ => Law::Mesh(Mesh::new(&directions)),
        };
        Ok(Panner { listener, directions, law, inner: nearest / 2.0 })
    }

    pub fn speakers(&self) -> usize {
        self.directions.len()
    }

    pub(crate) fn distance(&self, place: Vector) -> f64 {
        length(minus(place, self.listener))
    }

    /// Sets a gain for each speaker. Their squares add up to 1.
    pub fn pan(&self, place: [f64; 3], gains: &mut [f64]) {
        gains.fill(0.0);
        let Some(direction) = unit(minus(place, self.listener)) else {
            return all_round(gains);
        };
        match &self.law {
            Law::One => gains[0] = 1.0,
            Law::Pair { across, edge } => {
                // The tangent law, which is VBAP between the two, and its mirror image behind.
                let tangent = |sine: f64| sine / (1.0 - sine * sine).sqrt();
                let side = tangent(dot(direction, *across).clamp(-edge, *edge)) / tangent(*edge);
                gains.copy_from_slice(&[1.0 + side, 1.0 - side]);
            }
            Law::Mesh(mesh) => mesh.pan(direction, gains),
        }
        to_unit_power(gains);
        let focus = self.distance(place) / self.inner;
        if focus < 1.0 {
            let even = (1.0 - focus) / (gains.len() as f64).sqrt();
            gains.iter_mut().for_each(|gain| *gain = *gain * focus + even);
            to_unit_power(gains);
        }
    }

    /// The gains of the left or the right channel of a stereo sound that has no place. Left is the
    /// side, along X, of the first speaker that is on a side.
    pub(crate) fn side(&self, is_left: bool, gains: &mut [f64]) {
        let sign = if is_left { 1.0 } else { -1.0 };
        let sides =
            self.directions.iter().map(|&[x, ..]| if x.abs() < 0.05 { 0.0 } else { x.signum() });
        match (&self.law, sides.clone().find(|&side| side != 0.0)) {
            (Law::One, _) => return gains.fill(0.5),
            (Law::Pair { .. }, _) => gains.copy_from_slice(&[1.0 + sign, 1.0 - sign]),
            (Law::Mesh(_), left) => {
                let left = left.unwrap_or(0.0) * sign;
                gains.iter_mut().zip(sides).for_each(|(gain, side)| *gain = 1.0 + side * left);
            }
        }
        to_unit_power(gains);
    }
}

/// The gains of a sound that has no place.
pub(crate) fn all_round(gains: &mut [f64]) {
    gains.fill(1.0 / (gains.len() as f64).sqrt());
}

fn to_unit_power(gains: &mut [f64]) {
    match gains.iter().map(|gain| gain * gain).sum::<f64>().sqrt() {
        0.0 => all_round(gains),
        total => gains.iter_mut().for_each(|gain| *gain /= total),
    }
}
