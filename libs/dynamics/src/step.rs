//! One tick of motion.

use dramaturg_geometry::Point;
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{
    ActiveCollisionTypes, CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle,
};

use crate::contact::{Before, Contact, Contacts, NEAR, Party};
use crate::turn::{orientation, rotation};
use crate::{Ground, Hull, MM, metres, millimetres};

/// How many mm from the origin, on any axis, a part may be. Single precision is good to 0.1 mm there.
pub const REACH: f64 = 1_000_000.0;

/// Seconds in a substep, whatever the tick's rate; and in the shortest, for what is small and fast.
const LONGEST_SUBSTEP: f64 = 1.0 / 120.0;
const SHORTEST_SUBSTEP: f64 = 1.0 / 480.0;

/// Seconds of one step that are simulated, which bounds its work.
const LONGEST_STEP: f64 = 1.0;

/// In mm a second, degrees a second or mm/s²: far beyond anything in a room.
const FASTEST: f64 = 400_000.0;

/// The share of its spin that something loses in a second while it rolls.
const ROLLING_DRAG: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    pub location: Point,
    pub orientation: Point,
}

/// What moves a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// Gravity and contacts. The velocity is its middle's, and the spin is about the world's axes.
    Free { mass: f64, gravity: f64, velocity: Point, spin: Point, is_rolling: bool },
    /// Something else, and nothing stops it. A sensor pushes nothing aside.
    Led { to: Stance, is_sensor: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// Its place among the hulls.
    pub hull: usize,
    /// Within [`REACH`].
    pub from: Stance,
    pub drive: Drive,
    /// The greater of two parts' counts. The ground's is 0.
    pub bounce: f64,
    /// The lesser of two parts' counts. The ground's is never the lesser.
    pub friction: f64,
}

pub struct Step {
    /// For each free part: where it ends, its velocity and its spin.
    pub ends: Vec<Option<(Stance, Point, Point)>>,
    /// In the order of their parties.
    pub contacts: Vec<Contact>,
}

pub(crate) fn pose(stance: Stance) -> Pose {
    Pose::from_parts(metres(stance.location), rotation(stance.orientation))
}

fn bounded(vector: Point) -> Point {
    vector.map(|n| n.clamp(-FASTEST, FASTEST))
}

pub fn step(ground: &Ground, hulls: &[Hull], parts: &[Part], seconds: f64) -> Step {
    let seconds = seconds.min(LONGEST_STEP);
    let mut world = PhysicsWorld::new();
    let placed = parts.iter().enumerate().map(|(at, part)| place(&mut world, part, hulls, at));
    let handles: Vec<RigidBodyHandle> = placed.collect();
    let mut parties: Vec<Party> = (0..parts.len()).map(Party::Part).collect();
    let (bounds, substeps) = foresee(&mut world, &handles, seconds);
    for (at, (_, shape)) in ground.0.iter().enumerate() {
        if shape.compute_local_aabb().intersects(&bounds) {
            let collider = ColliderBuilder::new(shape.clone()).friction(f32::MAX);
            world.insert_collider(collider.user_data(parties.len() as u128), None);
            parties.push(Party::Ground(at));
        }
    }

    world.gravity = metres([0.0, -1.0, 0.0]);
    let parameters = &mut world.integration_parameters;
    parameters.dt = (seconds / f64::from(substeps)) as f32;
    parameters.normalized_allowed_linear_error = 0.0005;
    parameters.normalized_prediction_distance = 4.0 * NEAR;
    parameters.contact_recycling = false;
    // No impulse is carried over from the last tick, so a stack needs more rounds to be borne.
    parameters.num_solver_iterations = 8;
    let mut contacts = Contacts::default();
    for substep in 1..=substeps {
        lead(&mut world, parts, &handles, substep as f32 / substeps as f32);
        let before = before(&world, &parties);
        world.step();
        contacts.gather(&world, &before);
    }

    let ends = parts.iter().zip(handles).map(|(part, handle)| {
        let body = Some(&world.bodies[handle]).filter(|body| body.is_dynamic())?;
        let stance = Stance {
            location: millimetres(body.position().translation),
            orientation: orientation(body.position().rotation, part.from.orientation),
        };
        let spin = body.angvel().to_array().map(|n| f64::from(n).to_degrees());
        Some((stance, millimetres(body.linvel()), spin))
    });
    Step { ends: ends.collect(), contacts: contacts.into_vec() }
}

fn place(world: &mut PhysicsWorld, part: &Part, hulls: &[Hull], at: usize) -> RigidBodyHandle {
    let hull = &hulls[part.hull];
    let (body, collider) = match part.drive {
        Drive::Free { mass, gravity, velocity, spin, is_rolling } => (
            RigidBodyBuilder::dynamic()
                .linvel(metres(bounded(velocity)))
                .angvel(Vector::from_array(bounded(spin).map(|n| n.to_radians() as f32)))
                .gravity_scale(gravity.clamp(-FASTEST, FASTEST) as f32)
                .angular_damping(if is_rolling { ROLLING_DRAG } else { 0.0 })
                .can_sleep(false),
            ColliderBuilder::new(hull.convex.clone()).mass(mass.clamp(1e-6, 1e9) as f32),
        ),
        Drive::Led { is_sensor: true, .. } => (
            RigidBodyBuilder::kinematic_position_based(),
            ColliderBuilder::new(hull.convex.clone())
                .sensor(true)
                .active_collision_types(ActiveCollisionTypes::all()),
        ),
        Drive::Led { .. } => (
            RigidBodyBuilder::kinematic_position_based(),
            ColliderBuilder::new(hull.exact.as_ref().unwrap_or(&hull.convex).clone()).density(0.0),
        ),
    };
    let collider = collider
        .translation(hull.offset)
        .restitution(part.bounce as f32)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .friction(part.friction as f32)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .user_data(at as u128);
    world.insert(body.pose(pose(part.from)), collider).0
}

/// A box that the free parts will not leave, and how many substeps they need. Those that could
/// pass through something even so are swept.
fn foresee(world: &mut PhysicsWorld, handles: &[RigidBodyHandle], seconds: f64) -> (Aabb, u32) {
    let (mut bounds, mut substep, mut fastest) = (Aabb::new_invalid(), LONGEST_SUBSTEP, 0.0f64);
    for &handle in handles {
        let body = &mut world.bodies[handle];
        if body.is_dynamic() {
            let collider = &world.colliders[body.colliders()[0]];
            let gain = f64::from(body.gravity_scale().abs()) / MM * seconds;
            let speed = f64::from(body.linvel().length()) + gain;
            let crossing = f64::from(collider.shape().ccd_thickness()) / speed;
            body.enable_ccd(crossing < 2.0 * LONGEST_SUBSTEP);
            bounds.merge(&collider.compute_aabb());
            (substep, fastest) = (substep.min(crossing), fastest.max(speed));
        }
    }
    // What is struck can go twice as fast as what struck it, and a turning corner reaches further.
    let margin = (2.0 * fastest * seconds) as f32 + 0.5;
    let substeps = (seconds / substep.max(SHORTEST_SUBSTEP) - 1e-9).ceil().max(1.0);
    (bounds.loosened(margin), substeps as u32)
}

/// Has the parts that are led go to a share of their way in the next substep.
fn lead(world: &mut PhysicsWorld, parts: &[Part], handles: &[RigidBodyHandle], share: f32) {
    for (part, &handle) in parts.iter().zip(handles) {
        if let Drive::Led { to, .. } = part.drive
            && to != part.from
        {
            let (from, to) = (pose(part.from), pose(to));
            world.bodies[handle].set_next_kinematic_position(Pose::from_parts(
                from.translation.lerp(to.translation, share),
                from.rotation.lerp(to.rotation, share),
            ));
        }
    }
}

/// Colliders are listed in the order in which they were put in.
fn before(world: &PhysicsWorld, parties: &[Party]) -> Vec<Before> {
    let one = |((_, collider), &party): ((_, &rapier3d::prelude::Collider), &Party)| {
        let (pose, zero) = (*collider.position(), Vector::ZERO);
        let (middle, velocity, spin) = match collider.parent().map(|it| &world.bodies[it]) {
            Some(body) if body.is_dynamic() => {
                (body.center_of_mass(), body.linvel(), body.angvel())
            }
            Some(body) => {
                let (now, next) = (body.position(), body.next_position());
                let turn = (next.rotation * now.rotation.inverse()).to_scaled_axis();
                let dt = world.integration_parameters.dt;
                (now.translation, (next.translation - now.translation) / dt, turn / dt)
            }
            None => (zero, zero, zero),
        };
        Before { party, pose, middle, velocity, spin }
    };
    world.colliders.iter().zip(parties).map(one).collect()
}
