//! What met what in a step.

use std::collections::BTreeMap;

use dramaturg_geometry::Point;
use rapier3d::math::{Pose, Vector};
use rapier3d::prelude::{ColliderHandle, ContactManifold, PhysicsWorld};

use crate::millimetres;

/// Metres of gap at which two things touch, and at which they have parted.
const TOUCHING: f32 = 0.0005;
pub(crate) const NEAR: f32 = 0.005;

/// Metres a second of approach that make an impact: a fall of 3 mm.
const GENTLEST: f32 = 0.25;

/// By its place among the step's parts, or in the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    Part(usize),
    Ground(usize),
}

/// Two things that were near each other. The first is always a part.
#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    pub parties: [Party; 2],
    pub has_touched: bool,
    /// They were still near as the step ended.
    pub lasts: bool,
    /// The first, if they struck each other.
    pub impact: Option<Impact>,
}

/// As the first party feels it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    pub point: Point,
    /// Out of the first, towards the second.
    pub normal: Point,
    /// The second's, less the first's, just before.
    pub velocity: Point,
}

/// A collider as a substep begins, which is when Rapier finds contacts.
pub(crate) struct Before {
    pub party: Party,
    pub pose: Pose,
    pub middle: Vector,
    pub velocity: Vector,
    pub spin: Vector,
}

impl Before {
    fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + self.spin.cross(point - self.middle)
    }
}

#[derive(Default)]
pub(crate) struct Contacts(BTreeMap<[Party; 2], Contact>);

impl Contacts {
    /// After a substep. A collider's `user_data` is its place in `before`.
    pub fn gather(&mut self, world: &PhysicsWorld, before: &[Before]) {
        self.0.values_mut().for_each(|contact| contact.lasts = false);
        let of = |handle: ColliderHandle| &before[world.colliders[handle].user_data as usize];
        for (one, _, other, _, overlap) in world.intersection_pairs() {
            let parties = [of(one).party, of(other).party];
            if overlap && parties.iter().all(|party| matches!(party, Party::Part(_))) {
                self.entry(parties).has_touched = true;
            }
        }
        for pair in world.contact_pairs() {
            let sides = [of(pair.collider1), of(pair.collider2)];
            let points = || pair.solver_manifolds().iter().flat_map(|manifold| &manifold.points);
            if points().any(|point| point.dist <= NEAR || point.data.impulse > 0.0) {
                let contact = self.entry(sides.map(|side| side.party));
                contact.has_touched |=
                    points().any(|point| point.dist <= TOUCHING || point.data.impulse > 0.0);
                contact.impact = contact.impact.or_else(|| impact(pair.solver_manifolds(), sides));
            }
        }
    }

    fn entry(&mut self, mut parties: [Party; 2]) -> &mut Contact {
        parties.sort();
        let fresh = Contact { parties, has_touched: false, lasts: true, impact: None };
        let contact = self.0.entry(parties).or_insert(fresh);
        contact.lasts = true;
        contact
    }

    pub fn into_vec(self) -> Vec<Contact> {
        self.0.into_values().collect()
    }
}

/// Where they approached fastest, of the points that pushed back.
fn impact(manifolds: &[ContactManifold], [one, other]: [&Before; 2]) -> Option<Impact> {
    let one_is_slower = one.velocity.length_squared() <= other.velocity.length_squared();
    let pushes = manifolds.iter().flat_map(|manifold| {
        let normal = manifold.data.normal;
        manifold.points.iter().filter(|point| point.data.impulse > 0.0).map(move |point| {
            // The faster one has not quite arrived.
            let point =
                if one_is_slower { one.pose * point.local_p1 } else { other.pose * point.local_p2 };
            (normal.dot(one.velocity_at(point) - other.velocity_at(point)), point, normal)
        })
    });
    let (_, point, normal) =
        pushes.filter(|push| push.0 >= GENTLEST).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let sign = if one.party < other.party { 1.0 } else { -1.0 };
    Some(Impact {
        point: millimetres(point),
        normal: (normal * sign).to_array().map(f64::from),
        velocity: millimetres((other.velocity - one.velocity) * sign),
    })
}
