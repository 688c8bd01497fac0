//! The part of the world that stays still.

use std::collections::BTreeMap;

use crate::body::{Bodies, Body, BodyError};
use crate::bounds::Bounds;
use crate::gather::Owner;
use crate::model::Model;
use crate::space::Space;
use crate::surface::Surface;
use crate::vector::Vector;

/// A model, made ready for queries.
pub struct Scene {
    pub(crate) names: Vec<String>,
    pub(crate) surface: Option<Surface>,
    pub(crate) spares: BTreeMap<String, Spare>,
    /// The longest side of the bounds.
    pub(crate) size: f64,
}

/// A mesh for bodies to take as their shape.
pub(crate) struct Spare {
    pub surface: Surface,
    pub vertices: Vec<Vector>,
}

impl Scene {
    pub fn new(model: &Model) -> Self {
        let objects = model.objects().zip(0..);
        let surface = Surface::new(
            objects.flat_map(|(triangles, index)| triangles.map(move |at| (Owner(index), at))),
        );
        let spares = model.spares().filter_map(|(name, triangles, vertices)| {
            let surface = Surface::new(triangles.map(|at| (Owner(0), at)))?;
            Some((name.into(), Spare { surface, vertices }))
        });
        Self {
            names: model.names().map(String::from).collect(),
            size: surface.as_ref().map_or(0.0, |surface| surface.bounds.size().largest()),
            surface,
            spares: spares.collect(),
        }
    }

    /// The smallest box that holds the objects, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.surface.as_ref().map(|surface| surface.bounds)
    }

    /// The scene with some bodies in it. The cost depends on the bodies alone.
    pub fn with(&self, bodies: &[Body]) -> Result<Space<'_>, BodyError> {
        Ok(Space { scene: self, bodies: Bodies::new(self, bodies)? })
    }

    /// The scene with no bodies in it.
    pub fn alone(&self) -> Space<'_> {
        Space { scene: self, bodies: Bodies::default() }
    }
}
