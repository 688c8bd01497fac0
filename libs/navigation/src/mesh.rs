//! A baked navigation mesh.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::Walker;
use crate::graph::Graph;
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
    /// The polygons, by their bounds. The tree's shape depends on the platform's logarithms, so nothing
    /// may depend on the order in which it gives them.
    pub(crate) index: RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>,
}

impl NavMesh {
    pub(crate) fn new(walker: Walker, frame: Frame, mut surface: Surface, relief: Relief) -> Self {
        surface.survey(&relief);
        let entries = surface.polygons.iter().zip(0..).map(|(polygon, id)| {
            let [min, max] = polygon.bounds;
            GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), id)
        });
        let index = RTree::bulk_load(entries.collect());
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
