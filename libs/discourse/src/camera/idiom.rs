//! The idioms of film, each as the places that a camera may take for it, best first.

use dramaturg_script::Text;
use serde::{Deserialize, Serialize};

use crate::{Figure, Point};

/// Distances below are for a figure of this size, and grow with it.
const PERSON: f64 = 1_800.0;

/// A camera keeps so many mm between itself and whatever is behind it.
const CLEARANCE: f64 = 150.0;

/// Distances with heights above the head; and bearings in degrees from the way that it faces.
const WIDE: [(f64, f64); 4] = [(9e3, 4.5e3), (6e3, 1e3), (4e3, 900.0), (2.5e3, 700.0)];
const WIDE_BEARINGS: [f64; 8] = [35.0, -35.0, 80.0, -80.0, 135.0, -135.0, 0.0, 180.0];
const CLOSE: [(f64, f64); 3] = [(3.2e3, 700.0), (1.9e3, 500.0), (1e3, 400.0)];
const CLOSE_BEARINGS: [f64; 8] = [150.0, -150.0, 180.0, 100.0, -100.0, 40.0, -40.0, 0.0];

/// Behind the nearer figure's head, beside it, and above it.
const SHOULDERS: [Point; 3] =
    [[1_300.0, 650.0, 150.0], [800.0, 500.0, 120.0], [250.0, 450.0, 100.0]];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Idiom {
    Establishing,
    Tracking,
    OverTheShoulder,
    ShotReverseShot,
}

impl Idiom {
    pub const ALL: [Idiom; 4] =
        [Idiom::Establishing, Idiom::Tracking, Idiom::OverTheShoulder, Idiom::ShotReverseShot];

    pub fn name(self) -> &'static str {
        match self {
            Idiom::Establishing => "establishing",
            Idiom::Tracking => "tracking",
            Idiom::OverTheShoulder => "over-the-shoulder",
            Idiom::ShotReverseShot => "shot-reverse-shot",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|idiom| idiom.name() == name)
    }

    pub fn needs_two(self) -> bool {
        matches!(self, Idiom::OverTheShoulder | Idiom::ShotReverseShot)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub idiom: Idiom,
    pub subject: Text,
    /// Whose shoulder it looks over, or who else is to be in the picture.
    pub other: Option<Text>,
}

impl std::fmt::Display for Shot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.idiom.name(), self.subject)?;
        self.other.iter().try_for_each(|other| write!(f, " with {other}"))
    }
}

/// Those who are filmed, at one moment.
#[derive(Clone, Copy)]
pub(super) struct Blocking {
    /// The subject and the other, or the subject twice.
    pub figures: [Figure; 2],
    /// The subject's yaw.
    pub heading: f64,
}

/// A place for the camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Setup {
    mount: Mount,
    /// Which of the two figures it looks at.
    pub faces: usize,
    /// From 0, how far it is from what the idiom would like.
    pub rank: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mount {
    /// It stands still, and pans.
    Tripod(Point),
    /// It keeps this offset from the head.
    Dolly(Point),
    /// As in [`SHOULDERS`]. A positive second part is left of the line from subject to other.
    Shoulder(Point),
}

pub(super) fn along(from: Point, way: Point, times: f64) -> Point {
    std::array::from_fn(|axis| from[axis] + way[axis] * times)
}

pub(super) fn length([x, y, z]: Point) -> f64 {
    libm::hypot(libm::hypot(x, y), z)
}

impl Setup {
    pub fn is_still(self) -> bool {
        matches!(self.mount, Mount::Tripod(_))
    }

    /// Whether the figure that it does not face must be seen too.
    pub fn is_two_shot(self) -> bool {
        !matches!(self.mount, Mount::Dolly(_))
    }

    /// The side of the line between the two that it is on, if it cares.
    pub fn side(self) -> Option<f64> {
        if let Mount::Shoulder([_, beside, _]) = self.mount { Some(beside.signum()) } else { None }
    }

    pub fn eye(self, blocking: &Blocking) -> Point {
        let [far, near] = [self.faces, 1 - self.faces].map(|at| blocking.figures[at]);
        match self.mount {
            Mount::Tripod(point) => point,
            Mount::Dolly(offset) => along(far.head, offset, 1.0),
            Mount::Shoulder([behind, beside, above]) => {
                let [x, _, z] = along(near.head, far.head, -1.0);
                let (sin, cos) = libm::sincos(libm::atan2(x, z));
                let beside = if self.faces == 0 { beside } else { -beside };
                let offset = [sin * behind + cos * beside, above, cos * behind - sin * beside];
                along(near.head, offset, near.size / PERSON)
            }
        }
    }

    /// A little further back than the eye, so that a place which is all but in a wall is not taken.
    pub fn probe(self, blocking: &Blocking) -> Point {
        let (eye, figure) = (self.eye(blocking), blocking.figures[self.faces]);
        let back = along(eye, figure.head, -1.0);
        along(eye, back, CLEARANCE * figure.size / PERSON / length(back).max(1.0))
    }

    /// Below the head, which is then in the upper part of the picture.
    pub fn aim(self, blocking: &Blocking) -> Point {
        let figure = blocking.figures[self.faces];
        let [one, other] = blocking.figures.map(|it| it.head);
        let (head, drop) = match self.mount {
            Mount::Tripod(_) => (along(one, along(other, one, -1.0), 0.5), 0.3),
            Mount::Dolly(_) => (figure.head, 0.15),
            Mount::Shoulder(_) => (figure.head, 0.08),
        };
        along(head, [0.0, -drop, 0.0], figure.size)
    }
}

/// Each idiom ends with the close places, for when walls leave no other. A camera keeps to `side`
/// if it can, since the two would seem to change places if it crossed the line between them.
pub(super) fn setups(idiom: Idiom, blocking: &Blocking, faces: usize, side: f64) -> Vec<Setup> {
    let figure = blocking.figures[faces];
    let ring = |(distance, height): (f64, f64), bearings: [f64; 8]| {
        bearings.map(|bearing| {
            let (sin, cos) = libm::sincos((blocking.heading + bearing).to_radians());
            along([0.0; 3], [sin * distance, height, cos * distance], figure.size / PERSON)
        })
    };
    let mut tiers: Vec<Vec<Mount>> = match idiom {
        Idiom::Tracking => Vec::new(),
        Idiom::Establishing => {
            let apart = length(along(blocking.figures[1].head, figure.head, -1.0));
            let middle =
                along(figure.head, along(blocking.figures[1].head, figure.head, -1.0), 0.5);
            let tripod = |offset| Mount::Tripod(along(middle, offset, 1.0));
            let tier =
                |(far, high)| ring((far + apart / 2.0, high), WIDE_BEARINGS).map(tripod).into();
            WIDE.map(tier).into()
        }
        Idiom::OverTheShoulder | Idiom::ShotReverseShot => {
            let tier =
                |side: f64| SHOULDERS.map(|[a, b, c]| Mount::Shoulder([a, b * side, c])).into();
            vec![tier(side), tier(-side)]
        }
    };
    tiers.extend(CLOSE.map(|tier| ring(tier, CLOSE_BEARINGS).map(Mount::Dolly).into()));
    let ranked = tiers.into_iter().enumerate().flat_map(|(rank, mounts)| {
        mounts.into_iter().map(move |mount| Setup { mount, faces, rank })
    });
    ranked.collect()
}
