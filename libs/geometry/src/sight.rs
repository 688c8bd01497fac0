//! Who can see what.

use crate::space::{Hit, QueryError, Space, amount, ends, vector};
use crate::vector::{Point, Vector};

/// A look from an eye to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub from: Point,
    pub to: Point,
    pub view: Option<View>,
    /// How far the eye can see.
    pub range: Option<f64>,
}

impl Look {
    /// The look of an eye that sees all round, however far.
    pub fn between(from: Point, to: Point) -> Self {
        Self { from, to, view: None, range: None }
    }
}

/// A field of view: a cone, which includes its edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub facing: Point,
    /// From one side of the cone to the other, between 0 and 360.
    pub angle: f64,
}

impl View {
    fn holds(self, direction: Vector) -> Result<bool, QueryError> {
        let (what, allowed) = ("the field of view", "between 0 and 360 degrees");
        if !(0.0..=360.0).contains(&self.angle) {
            return Err(QueryError::OutOfRange { what, allowed });
        }
        let (what, allowed) = ("the facing", "a direction, which 0,0,0 is not");
        let facing = vector(what, self.facing)?.unit();
        let facing = facing.ok_or(QueryError::OutOfRange { what, allowed })?;
        let off = libm::atan2(facing.cross(direction).length(), facing.dot(direction) + 0.0);
        Ok(off.to_degrees() <= self.angle / 2.0 + 1e-9)
    }
}

/// Where several reasons hold, range comes first, and then the field of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight<'a> {
    Visible,
    /// By the nearest thing in the way.
    Blocked(Hit<'a>),
    OutOfView,
    OutOfRange,
}

impl Space<'_> {
    /// A surface at either end is not in the way, and an eye sees the point where it is.
    pub fn sight(&self, look: &Look, ignore: &[&str]) -> Result<Sight<'_>, QueryError> {
        let (from, to) = ends(look.from, look.to)?;
        let range = look.range.map(|range| amount("the range", range)).transpose()?;
        let in_view = look.view.map_or(Ok(true), |view| view.holds(to - from))?;
        Ok(if range.is_some_and(|range| (to - from).length() > range) {
            Sight::OutOfRange
        } else if !in_view {
            Sight::OutOfView
        } else if from == to {
            Sight::Visible
        } else {
            let sweep = self.between(from, to, 0.0);
            self.nearest(&sweep, sweep.open(), ignore).map_or(Sight::Visible, Sight::Blocked)
        })
    }
}
