//! A baked navigation mesh.

use crate::Walker;
use crate::graph::Graph;
use crate::index::Index;
use crate::plan::{Frame, Xz};
use crate::relief::Relief;
use crate::surface::Surface;

/// Everywhere that one kind of walker can be in a scene, as convex polygons.
pub struct NavMesh {
    pub(crate) walker: Walker,
    pub(crate) frame: Frame,
    pub(crate) surface: Surface,
    pub(crate) relief: Relief,
    pub(crate) graph: Option<Graph>,
    pub(crate) index: Index,
}

impl NavMesh {
    pub(crate) fn new(
        walker: Walker,
        frame: Frame,
        mut surface: Surface,
        mut relief: Relief,
    ) -> Self {
        relief.finish();
        surface.survey(&relief);
        let index = Index::new(&surface.polygons);
        Self { walker, frame, graph: Graph::new(&surface), surface, relief, index }
    }

    /// The walker that it was baked for.
    pub fn walker(&self) -> Walker {
        self.walker
    }

    /// The walker's radius, in steps of the lattice.
    pub(crate) fn radius(&self) -> f64 {
        self.walker.radius / self.frame.step
    }

    /// The height of a baked polygon.
    pub(crate) fn height(&self, polygon: u32, at: Xz) -> f64 {
        self.relief.height(self.surface.polygon(polygon).patch, at)
    }
}

impl std::fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NavMesh")
            .field("polygons", &self.surface.polygons.len())
            .field("corners", &self.surface.corners.len())
            .field("islands", &self.surface.level.len())
            .finish_non_exhaustive()
    }
}
