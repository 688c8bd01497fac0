//! Triangles over shared vertices.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::ModelError;
use crate::bounds::Bounds;
use crate::vector::{Point, Vector};

/// There is a triangle, every triangle has an area, and every vertex is used.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Bounds,
}

impl Mesh {
    /// Takes time only for the vertices that are used, since a whole OBJ file shares one list.
    pub fn new(vertices: &[Point], triangles: &[[u32; 3]]) -> Result<Option<Self>, ModelError> {
        let vertex = |index: u32| match vertices.get(index as usize) {
            Some(&point) if Vector(point).is_usable() => Ok(Vector(point)),
            Some(_) => Err(ModelError::BadCoordinate),
            None => Err(ModelError::NoSuchVertex { index, count: vertices.len() }),
        };
        let mut used = IndexSet::<u32, FixedState>::default();
        let mut kept = Vec::with_capacity(triangles.len());
        for &[a, b, c] in triangles {
            let first = vertex(a)?;
            if (vertex(b)? - first).cross(vertex(c)? - first) != Vector::ZERO {
                kept.push([a, b, c].map(|index| used.insert_full(index).0 as u32));
            }
        }
        let vertices: Vec<_> = used.iter().map(|&index| Vector(vertices[index as usize])).collect();
        let bounds = Bounds::around(vertices.iter().copied());
        Ok(bounds.map(|bounds| Self { vertices, triangles: kept, bounds }))
    }
}
