//! A scene with its bodies, and the straight queries on which the others are built.

use crate::body::{Bodies, Outline};
use crate::bounds::Bounds;
use crate::contact::{Contact, Sweep};
use crate::gather::{Any, Gather, Nearest, Owner, Wanted};
use crate::scene::Scene;
use crate::vector::{MAX_COORDINATE, Point, Vector, greater, is_usable, lesser};

/// A scene at one moment. Every query takes the names of objects and bodies to ignore.
pub struct Space<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) bodies: Bodies<'a>,
}

/// Where something was first touched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<'a> {
    /// The name of the object or the body.
    pub object: &'a str,
    /// Which of the bodies it is, if it is one.
    pub body: Option<usize>,
    /// On the surface, even for a sphere.
    pub point: Point,
    /// Of length 1, on the side that was hit.
    pub normal: Point,
    /// Along the flight.
    pub distance: f64,
    /// In seconds on an arc, and otherwise the fraction of the flight.
    pub time: f64,
}

/// Why a query has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    #[error("the ray has no length: it ends where it starts")]
    ZeroLength,
    #[error("{0} is not a finite number")]
    NotFinite(&'static str),
    #[error("{0} is over the limit of {MAX_COORDINATE:e}")]
    TooLarge(&'static str),
    #[error("{what} must be {allowed}")]
    OutOfRange { what: &'static str, allowed: &'static str },
}

impl QueryError {
    #[cold]
    fn unusable(what: &'static str, numbers: &[f64]) -> Self {
        let finite = numbers.iter().all(|number| number.is_finite());
        if finite { Self::TooLarge(what) } else { Self::NotFinite(what) }
    }
}

#[inline(always)]
pub(crate) fn vector(what: &'static str, point: Point) -> Result<Vector, QueryError> {
    Some(Vector(point))
        .filter(|it| it.is_usable())
        .ok_or_else(|| QueryError::unusable(what, &point))
}

/// A number that cannot be negative.
pub(crate) fn amount(what: &'static str, number: f64) -> Result<f64, QueryError> {
    match number {
        _ if !is_usable(number) => Err(QueryError::unusable(what, &[number])),
        ..0.0 => Err(QueryError::OutOfRange { what, allowed: "0 or more" }),
        _ => Ok(number),
    }
}

#[inline(always)]
pub(crate) fn ends(from: Point, to: Point) -> Result<(Vector, Vector), QueryError> {
    Ok((vector("a coordinate of the start", from)?, vector("a coordinate of the end", to)?))
}

impl Sweep {
    /// The reach that takes in a surface at the very end.
    #[inline(always)]
    pub(crate) fn closed(&self) -> f64 {
        1.0 + self.start.abs()
    }

    /// The reach that leaves it out.
    #[inline(always)]
    pub(crate) fn open(&self) -> f64 {
        1.0 - self.start.abs()
    }
}

impl Space<'_> {
    /// The first thing that a ray hits. A surface at `to` counts, and one at `from` does not.
    pub fn first_hit(
        &self,
        from: Point,
        to: Point,
        ignore: &[&str],
    ) -> Result<Option<Hit<'_>>, QueryError> {
        let sweep = self.flight(from, to, 0.0)?;
        Ok(self.nearest(&sweep, sweep.closed(), ignore))
    }

    /// Whether anything lies between two points. A surface at either of them does not.
    pub fn occluded(&self, from: Point, to: Point, ignore: &[&str]) -> Result<bool, QueryError> {
        let (from, to) = ends(from, to)?;
        let sweep = self.between(from, to, 0.0);
        Ok(from != to && self.blocked(&sweep, ignore))
    }

    /// Whether a sphere can move from one point to another, or rest at one, and at most graze.
    pub fn passable(
        &self,
        from: Point,
        to: Point,
        radius: f64,
        ignore: &[&str],
    ) -> Result<bool, QueryError> {
        let (from, to) = ends(from, to)?;
        let sweep = self.between(from, to, amount("the radius", radius)?);
        Ok(!self.blocked(&sweep, ignore))
    }

    /// Where each body is, for walking round it.
    pub fn outlines(&self) -> impl ExactSizeIterator<Item = Outline> {
        self.bodies.posed.iter().map(|body| body.outline())
    }

    /// Those of the scene, without the bodies.
    pub fn bounds(&self) -> Option<Bounds> {
        self.scene.bounds()
    }

    /// How near a surface must be to the end of a flight of this length to count as being at it.
    ///
    /// Files hold single precision, so a point that is meant to be on a wall is off by that much
    /// of the scene's size. A short flight keeps its precision in a large scene.
    #[inline(always)]
    pub(crate) fn slack(&self, from: Vector, length: f64) -> f64 {
        let of_scene = self.scene.size * f64::from(f32::EPSILON);
        lesser(length * 1e-6, of_scene) + greater(from.largest(), length) * (8.0 * f64::EPSILON)
    }

    #[inline(always)]
    pub(crate) fn between(&self, from: Vector, to: Vector, radius: f64) -> Sweep {
        let step = to - from;
        let slack = self.slack(from, step.largest());
        let start = lesser(slack / step.largest(), 0.25);
        Sweep { from, step, radius, slack, start }
    }

    /// A straight flight, which must go somewhere.
    #[inline(always)]
    pub(crate) fn flight(&self, from: Point, to: Point, radius: f64) -> Result<Sweep, QueryError> {
        let (from, to) = ends(from, to)?;
        if from == to { Err(QueryError::ZeroLength) } else { Ok(self.between(from, to, radius)) }
    }

    #[inline(always)]
    pub(crate) fn gather(&self, sweep: &Sweep, wanted: Wanted, gather: &mut impl Gather) {
        if let Some(surface) = &self.scene.surface {
            surface.sweep(sweep, wanted, gather);
        }
        self.bodies.sweep(sweep, wanted, gather);
    }

    #[inline(always)]
    pub(crate) fn gather_but(&self, sweep: &Sweep, ignore: &[&str], gather: &mut impl Gather) {
        let heeded = |owner| self.heeds(owner, ignore);
        let wanted = if ignore.is_empty() { Wanted::All } else { Wanted::Those(&heeded) };
        self.gather(sweep, wanted, gather);
    }

    #[inline(always)]
    fn blocked(&self, sweep: &Sweep, ignore: &[&str]) -> bool {
        let mut any = Any::within(sweep.open());
        self.gather_but(sweep, ignore, &mut any);
        any.found()
    }

    #[inline(always)]
    pub(crate) fn nearest(&self, sweep: &Sweep, reach: f64, ignore: &[&str]) -> Option<Hit<'_>> {
        let mut nearest = Nearest::within(reach);
        self.gather_but(sweep, ignore, &mut nearest);
        nearest.found.map(|(owner, contact)| self.straight_hit(sweep, owner, contact))
    }

    pub(crate) fn heeds(&self, owner: Owner, ignore: &[&str]) -> bool {
        !ignore.contains(&self.identify(owner).0)
    }

    #[inline(always)]
    pub(crate) fn straight_hit(&self, sweep: &Sweep, owner: Owner, contact: Contact) -> Hit<'_> {
        let fraction = lesser(contact.fraction, 1.0);
        self.hit(owner, contact, (sweep.step * fraction).length(), fraction)
    }

    #[inline(always)]
    pub(crate) fn hit(&self, owner: Owner, contact: Contact, distance: f64, time: f64) -> Hit<'_> {
        let (object, body) = self.identify(owner);
        // Adding 0 turns -0 into 0, which prints better.
        let (point, normal) = (contact.point + Vector::ZERO, contact.normal + Vector::ZERO);
        Hit { object, body, point: point.0, normal: normal.0, distance, time: time + 0.0 }
    }

    #[inline(always)]
    fn identify(&self, Owner(index): Owner) -> (&str, Option<usize>) {
        match (index as usize).checked_sub(self.scene.names.len()) {
            Some(body) => (&self.bodies.posed[body].name, Some(body)),
            None => (&self.scene.names[index as usize], None),
        }
    }
}
