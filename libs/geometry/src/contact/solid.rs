//! Spheres, capsules and boxes, centred on the origin. What starts inside one touches it at once.

use super::round::{Core, Segment, earliest};
use super::{Contact, Sweep};
use crate::bounds::Bounds;
use crate::vector::Vector;

#[derive(Clone, Copy)]
pub(crate) enum Solid {
    /// Everything within `radius` of the Y axis between `-stem` and `stem`.
    Round {
        radius: f64,
        stem: f64,
    },
    Box {
        half: Vector,
    },
}

impl Solid {
    pub fn bounds(self) -> Bounds {
        Bounds::centred(match self {
            Self::Round { radius, stem } => Vector([radius, radius + stem, radius]),
            Self::Box { half } => half,
        })
    }

    pub fn contact(self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        match self {
            Self::Round { radius, stem } => {
                let top = Vector::AXES[1] * stem;
                Segment(-top, top).touch(radius, sweep, reach)
            }
            Self::Box { half } if sweep.radius > 0.0 => Block(half).touch(0.0, sweep, reach),
            Self::Box { half } => Block(half).pierce(sweep, reach),
        }
    }
}

/// A box, by half its size.
struct Block(Vector);

impl Block {
    fn pierce(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        let (enters, leaves) = Bounds::centred(self.0).crossing(sweep.from, sweep.step)?;
        if leaves <= sweep.start || enters > reach {
            return None;
        }
        if enters < 0.0 {
            return Some(Contact { fraction: 0.0, point: sweep.from, normal: sweep.backwards() });
        }
        let facing = |axis: usize| -sweep.step[axis].signum();
        let at = |axis: usize| (facing(axis) * self.0[axis] - sweep.from[axis]) / sweep.step[axis];
        let axis = (0..3).find(|&axis| at(axis) == enters)?;
        let (point, normal) = (self.nearest(sweep.at(enters)), Vector::AXES[axis] * facing(axis));
        Some(Contact { fraction: enters, point, normal })
    }
}

impl Core for Block {
    fn nearest(&self, point: Vector) -> Vector {
        point.zip(self.0, |coordinate, half| coordinate.clamp(-half, half))
    }

    /// The thicker box is three boxes, each longer on one axis, and a capsule along each edge.
    fn entry(&self, sweep: &Sweep, radius: f64) -> Option<f64> {
        let entry = |half: Vector| {
            let (enters, leaves) = Bounds::centred(half).crossing(sweep.from, sweep.step)?;
            (leaves > 0.0).then_some(enters.max(0.0))
        };
        entry(self.0.map(|half| half + radius))?;
        let corners = Bounds::centred(self.0).corners();
        let edges = [1, 2, 4].into_iter().flat_map(|bit| {
            let starts = (0..8).filter(move |corner| corner & bit == 0);
            starts.map(move |corner| Segment(corners[corner], corners[corner | bit]))
        });
        let faces = Vector::AXES.map(|axis| entry(self.0 + axis * radius));
        earliest(edges.map(|edge| edge.entry(sweep, radius)).chain(faces))
    }
}
