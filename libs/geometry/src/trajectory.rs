//! What a shot, a throw or a pointing gesture hits.

use std::collections::BTreeSet;

use crate::arc::Arc;
use crate::contact::{Contact, Sweep};
use crate::gather::{Any, Each, Owner, Wanted};
use crate::space::{Hit, QueryError, Space, amount, vector};
use crate::vector::Point;

/// Near a surface, an arc is followed by chords that sag this share of what one chord for the whole
/// flight would. That makes about 8,000 of them at most, for a flight that skims all the way.
const FINEST_SAG: f64 = 1.0 / (1 << 26) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flight {
    Straight {
        from: Point,
        to: Point,
    },
    /// For `duration` seconds, with the acceleration `gravity - drag * velocity`.
    Arc {
        from: Point,
        velocity: Point,
        gravity: Point,
        drag: f64,
        duration: f64,
    },
}

/// The flight of a point or a sphere, which nothing that it hits stops or turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trajectory {
    pub flight: Flight,
    pub radius: f64,
    /// How many of the hits are wanted.
    pub max_hits: Option<usize>,
}

impl Trajectory {
    /// A straight line, with every hit.
    pub fn ray(from: Point, to: Point) -> Self {
        Self { flight: Flight::Straight { from, to }, radius: 0.0, max_hits: None }
    }
}

impl Space<'_> {
    /// Each thing that is hit, once, nearest first. At one distance, objects come in the model's
    /// order, and then bodies in theirs.
    ///
    /// A surface that the flight only leaves from is not hit. A solid that it starts in, or a
    /// surface that its sphere already cuts, is hit at distance 0.
    pub fn trace(&self, shot: &Trajectory, ignore: &[&str]) -> Result<Vec<Hit<'_>>, QueryError> {
        let radius = amount("the radius", shot.radius)?;
        let most = shot.max_hits.unwrap_or(usize::MAX);
        match shot.flight {
            Flight::Straight { from, to } => {
                Ok(self.shoot(&self.flight(from, to, radius)?, most, ignore))
            }
            Flight::Arc { from, velocity, gravity, drag, duration } => {
                let arc = Arc {
                    from: vector("a coordinate of the start", from)?,
                    velocity: vector("the velocity", velocity)?,
                    gravity: vector("gravity", gravity)?,
                    drag: amount("the drag", drag)?,
                };
                let duration = amount("the duration", duration)?;
                let [middle, end] = [duration / 2.0, duration].map(|time| arc.place(time));
                if middle == arc.from && end == arc.from {
                    return Err(QueryError::ZeroLength);
                }
                vector("the length of the flight", (end - arc.from).0)?;
                let sag = amount("the height of the flight", arc.sag(0.0, duration))?;
                let mut throw = Throw {
                    space: self,
                    slack: self.slack(arc.from, (end - arc.from).largest() + sag),
                    finest: sag * FINEST_SAG,
                    arc,
                    radius,
                    most,
                    ignore,
                    met: BTreeSet::new(),
                    hits: Vec::new(),
                };
                throw.follow(0.0, duration);
                Ok(throw.hits)
            }
        }
    }

    fn shoot(&self, sweep: &Sweep, most: usize, ignore: &[&str]) -> Vec<Hit<'_>> {
        if most == 1 {
            return Vec::from_iter(self.nearest(sweep, sweep.closed(), ignore));
        }
        let mut each = Each::within(sweep.closed(), most);
        self.gather_but(sweep, ignore, &mut each);
        let found = each.nearest_first().into_iter();
        found.map(|(owner, contact)| self.straight_hit(sweep, owner, contact)).collect()
    }
}

/// An arc that is being followed.
struct Throw<'a, 'q> {
    space: &'a Space<'a>,
    arc: Arc,
    radius: f64,
    slack: f64,
    finest: f64,
    most: usize,
    ignore: &'q [&'q str],
    met: BTreeSet<Owner>,
    hits: Vec<Hit<'a>>,
}

impl Throw<'_, '_> {
    /// Halves the arc between two times for as long as something new is near it.
    fn follow(&mut self, start: f64, end: f64) {
        if self.hits.len() == self.most {
            return;
        }
        let (space, sag) = (self.space, self.arc.sag(start, end));
        let mut chord = space.between(self.arc.place(start), self.arc.place(end), self.radius);
        let is_new = |owner| !self.met.contains(&owner) && space.heeds(owner, self.ignore);
        if sag > self.finest {
            let tube = Sweep { radius: self.radius + sag + self.slack, slack: 0.0, ..chord };
            let mut near = Any::within(1.0);
            space.gather(&tube, Wanted::Those(&is_new), &mut near);
            if near.found() {
                self.follow(start, start.midpoint(end));
                self.follow(start.midpoint(end), end);
            }
            return;
        }
        let mut each = Each::within(chord.closed(), self.most - self.hits.len());
        // Chords overlap a little, so that no surface is lost where two of them meet.
        chord.start = if start > 0.0 { -chord.start } else { self.slack / chord.step.largest() };
        chord.slack = self.slack;
        space.gather(&chord, Wanted::Those(&is_new), &mut each);
        for (owner, contact) in each.nearest_first() {
            let (time, contact) = self.onto_arc(&chord, contact, start, end);
            let time = self.hits.last().map_or(time, |before| time.max(before.time));
            self.met.insert(owner);
            self.hits.push(space.hit(owner, contact, self.arc.length(time), time));
        }
    }

    /// Moves a contact from a chord to the arc itself, by Newton's method along the
    /// surface. Returns its time too.
    fn onto_arc(&self, chord: &Sweep, contact: Contact, start: f64, end: f64) -> (f64, Contact) {
        let Contact { fraction, point, normal } = contact;
        let rough = start + (end - start) * fraction.clamp(0.0, 1.0);
        let off = |time| self.arc.place(time) - chord.at(fraction);
        let better = |time| time - off(time).dot(normal) / self.arc.velocity_at(time).dot(normal);
        let time = better(better(rough));
        if !(start..=end).contains(&time) {
            return (rough, contact);
        }
        let along = off(time) - normal * off(time).dot(normal);
        (time, Contact { point: point + along, ..contact })
    }
}
