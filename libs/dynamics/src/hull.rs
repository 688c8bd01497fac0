//! Shapes, made ready once.

use dramaturg_geometry::{Model, Point, Shape};
use rapier3d::math::Vector;
use rapier3d::prelude::{SharedShape, TriMeshFlags};

use crate::{MM, REACH, metres};

/// The least half of a side, in mm. Single precision has no room for less.
const THINNEST: f64 = 0.05;

/// A body's shape.
pub struct Hull {
    /// While something else moves it. None for a model with no triangles.
    pub(crate) exact: Option<SharedShape>,
    /// While it falls: a mesh has no inside, so it gets its convex hull.
    pub(crate) convex: SharedShape,
    pub(crate) offset: Vector,
}

impl Hull {
    /// A mesh is one of the model's spares.
    pub fn new(shape: &Shape, offset: Point, model: &Model) -> Self {
        let half = |length: f64| ((length / 2.0).clamp(THINNEST, REACH) / MM) as f32;
        let offset = metres(offset.map(|n| n.clamp(-REACH, REACH)));
        let convex = match *shape {
            Shape::Sphere { radius } => SharedShape::ball(half(2.0 * radius)),
            Shape::Box { size: [x, y, z] } => SharedShape::cuboid(half(x), half(y), half(z)),
            Shape::Capsule { radius, height } => {
                SharedShape::capsule_y(half(height - 2.0 * radius), half(2.0 * radius))
            }
            Shape::Mesh(ref name) => {
                let corners = corners(model.spare_triangles(name));
                return Hull { convex: wrapped(&corners), exact: mesh(corners), offset };
            }
        };
        Hull { exact: Some(convex.clone()), convex, offset }
    }
}

/// The objects of a scene, which never move.
pub struct Ground(pub(crate) Vec<(String, SharedShape)>);

impl Ground {
    pub fn new(model: &Model) -> Self {
        let objects = model.names().zip(model.objects());
        let solid = |(name, triangles): (&str, _)| Some((name.into(), mesh(corners(triangles))?));
        Ground(objects.filter_map(solid).collect())
    }

    pub fn name(&self, object: usize) -> &str {
        &self.0[object].0
    }
}

/// Of the triangles that single precision can hold.
fn corners(triangles: impl Iterator<Item = [Point; 3]>) -> Vec<Vector> {
    let is_held = |corners: &[Point; 3]| corners.iter().flatten().all(|n| n.abs() <= 100.0 * REACH);
    triangles.filter(is_held).flatten().map(metres).collect()
}

fn mesh(corners: Vec<Vector>) -> Option<SharedShape> {
    let triangles = (0..corners.len() as u32 / 3).map(|at| [0, 1, 2].map(|nth| 3 * at + nth));
    // Else what slides over a flat floor trips on the edges between its triangles.
    let flags =
        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
    SharedShape::trimesh_with_flags(corners, triangles.collect(), flags).ok()
}

/// A flat model is given a little thickness, without which it would have no inertia.
fn wrapped(corners: &[Vector]) -> SharedShape {
    let skin = (10.0 * THINNEST / MM) as f32;
    let has_volume = |hull: &SharedShape| hull.mass_properties(1.0).mass() > skin * skin * skin;
    let hull = |points: &[Vector]| {
        (points.len() > 3).then(|| SharedShape::convex_hull(points)).flatten().filter(has_volume)
    };
    let thickened = || {
        let around = |&corner: &Vector| Vector::AXES.map(|axis| corner + axis * skin);
        hull(&corners.iter().flat_map(around).collect::<Vec<_>>())
    };
    hull(corners).or_else(thickened).unwrap_or_else(|| SharedShape::ball(skin))
}
