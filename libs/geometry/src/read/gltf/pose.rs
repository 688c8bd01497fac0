//! Where a mesh's vertices are at rest, once its morph targets and its skin have moved them.

use super::accessor::Accessors;
use super::document::{Primitive, Skin, from_matrix};
use crate::transform::Transform;
use crate::vector::{Point, Vector};

pub(super) struct Pose<'a> {
    /// One for each morph target.
    pub weights: &'a [f64],
    /// Each joint's transform, from the mesh as it was bound to the scene.
    pub joints: Option<Vec<Transform>>,
    /// The node's own. Under a skin it moves only the vertices that no joint does.
    pub node: Transform,
}

/// `worlds` has the transform of each node that is in the scene.
pub(super) fn joints(
    skin: &Skin,
    worlds: &[Option<Transform>],
    accessors: &mut Accessors,
) -> Result<Vec<Transform>, String> {
    accessors.count(skin.joints.len())?;
    let matrices = skin.inverse_bind_matrices.map(|at| accessors.read(at)).transpose()?;
    let joint = |(at, &node): (usize, &usize)| {
        let world = worlds.get(node).copied().flatten();
        let world =
            world.ok_or_else(|| format!("node {node} is a joint, and is not in the scene"))?;
        let Some(matrices) = &matrices else { return Ok(world) };
        let matrix = matrices.get(at).ok_or("a skin has fewer matrices than joints")?;
        Ok(world.after(&from_matrix(*matrix)))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

impl Pose<'_> {
    pub fn moves_vertices(&self) -> bool {
        self.joints.is_some() || self.weights.iter().any(|&weight| weight != 0.0)
    }

    /// Where the vertices go, once they have been moved.
    pub fn placement(&self) -> Transform {
        if self.joints.is_some() { Transform::IDENTITY } else { self.node }
    }

    pub fn moved(
        &self,
        vertices: &[Point],
        primitive: &Primitive,
        accessors: &mut Accessors,
    ) -> Result<Vec<Point>, String> {
        let count = vertices.len();
        accessors.count(count + primitive.targets.len())?;
        let mut vertices: Vec<Vector> = vertices.iter().copied().map(Vector).collect();
        for (target, &weight) in primitive.targets.iter().zip(self.weights) {
            let Some(moves) = target.position.filter(|_| weight != 0.0) else { continue };
            for (vertex, by) in vertices.iter_mut().zip(each(accessors, Some(moves), count)?) {
                *vertex = *vertex + Vector(by) * weight;
            }
        }
        if let Some(joints) = &self.joints {
            let numbers = each::<4>(accessors, primitive.attributes.joints_0, count)?;
            let shares = each::<4>(accessors, primitive.attributes.weights_0, count)?;
            for (vertex, (numbers, shares)) in
                vertices.iter_mut().zip(numbers.into_iter().zip(shares))
            {
                let (mut sum, mut whole) = (Vector::ZERO, 0.0);
                for (number, share) in numbers.into_iter().zip(shares).filter(|it| it.1 > 0.0) {
                    let joint = joints
                        .get(number as usize)
                        .ok_or("a vertex uses a joint that its skin lacks")?;
                    (sum, whole) = (sum + joint.point(*vertex) * share, whole + share);
                }
                // The first four joints stand for all, as they do on the stage.
                *vertex = if whole > 0.0 { sum / whole } else { self.node.point(*vertex) };
            }
        }
        Ok(vertices.into_iter().map(|vertex| vertex.0).collect())
    }
}

/// An element for each of `count` vertices. With no accessor, they are zeros.
fn each<const N: usize>(
    accessors: &mut Accessors,
    index: Option<usize>,
    count: usize,
) -> Result<Vec<[f64; N]>, String> {
    let Some(index) = index else { return Ok(vec![[0.0; N]; count]) };
    let values = Some(accessors.read(index)?).filter(|values| values.len() >= count);
    values.ok_or_else(|| format!("accessor {index} has too few values for its mesh"))
}
