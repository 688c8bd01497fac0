//! The part of the world that stays still.

use std::collections::BTreeMap;

use crate::body::{Bodies, Body, BodyError};
use crate::bounds::Bounds;
use crate::gather::Owner;
use crate::model::Model;
use crate::space::Space;
use crate::surface::Surface;

/// A model, made ready for queries.
pub struct Scene {
    pub(crate) names: Vec<String>,
    pub(crate) surface: Option<Surface>,
    pub(crate) spares: BTreeMap<String, Surface>,
    /// The longest side of the bounds.
    pub(crate) size: f64,
}

impl Scene {
    pub fn new(model: &Model) -> Self {
        let objects = model.objects().zip(0..);
        let surface = Surface::new(
            objects.flat_map(|(triangles, index)| triangles.map(move |at| (Owner(index), at))),
        );
        let spare = |name: &str| {
            let triangles = model.spare_triangles(name)?.map(|at| (Owner(0), at));
            Some((name.into(), Surface::new(triangles)?))
        };
        Self {
            names: model.names().map(String::from).collect(),
            size: surface.as_ref().map_or(0.0, |surface| surface.bounds.size().largest()),
            surface,
            spares: model.spare_names().filter_map(spare).collect(),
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
