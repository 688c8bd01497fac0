//! A mesh as it is at one moment, with the bodies that stand on it.

use dramaturg_geometry::Space;
use foldhash::HashSet;

use crate::cut::ON_LINE;
use crate::footprint::Footprint;
use crate::graph::Graph;
use crate::locate::Spot;
use crate::sight::{Cone, Mark, Sight};
use crate::surface::Surface;
use crate::{NavMesh, PathError};

/// Cutting this many out of one room takes about a tenth of a second.
pub const MAX_OBSTACLES: usize = 2048;

/// What a walker has to walk on. One serves for any number of paths.
pub struct Floor<'a> {
    pub(crate) mesh: &'a NavMesh,
    /// The mesh's own surface with the footprints cut out, if any of them is in the way.
    cut: Option<Surface>,
    footprints: Vec<Footprint>,
}

impl NavMesh {
    /// The floor with nothing on it.
    pub fn floor(&self) -> Floor<'_> {
        Floor { mesh: self, cut: None, footprints: Vec::new() }
    }

    /// The floor that is left round the bodies of a space, of which the walker's own should not be one.
    pub fn around(&self, space: &Space<'_>) -> Result<Floor<'_>, PathError> {
        let outlines = space.outlines();
        if outlines.len() > MAX_OBSTACLES {
            return Err(PathError::TooManyObstacles);
        }
        let outlines = outlines.filter(|outline| !outline.points.is_empty());
        let footprints: Vec<_> = outlines.map(|outline| Footprint::new(self, &outline)).collect();
        let mut cut: Option<Surface> = None;
        for footprint in &footprints {
            let mut polygons: Vec<u32> = self.index.near(footprint.bounds).collect();
            polygons.sort_unstable();
            polygons.dedup();
            for polygon in polygons {
                let surface = cut.as_ref().unwrap_or(&self.surface);
                let obstructed = |&piece: &u32| {
                    let overlap = surface.overlap(piece, footprint).unwrap_or_default();
                    overlap
                        .into_iter()
                        .any(|at| footprint.obstructs(self, self.height(polygon, at)))
                };
                for piece in surface.pieces(polygon).filter(obstructed).collect::<Vec<_>>() {
                    cut.get_or_insert_with(|| self.surface.clone()).cover(piece, footprint);
                }
            }
        }
        if let Some(surface) = &mut cut {
            surface.wall_off();
            surface.survey(&self.relief);
        }
        Ok(Floor { mesh: self, cut, footprints })
    }
}

impl Floor<'_> {
    pub(crate) fn surface(&self) -> &Surface {
        self.cut.as_ref().unwrap_or(&self.mesh.surface)
    }

    /// The baked graph knows nothing of obstacles.
    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.mesh.graph.as_ref().filter(|_| self.cut.is_none())
    }

    /// A spot of the baked mesh as a spot of this floor, unless it is under an obstacle.
    pub(crate) fn uncovered(&self, spot: Spot) -> Option<Spot> {
        let Some(surface) = &self.cut else { return Some(spot) };
        let open = surface.pieces(spot.polygon).filter(|&piece| !surface.covered(piece));
        let (gap, nearest) =
            open.map(|piece| self.toward(piece, &spot)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (gap <= ON_LINE).then_some(nearest)
    }

    /// The nearest spot that a walker under an obstacle can go straight to, through no wall and no other body.
    pub(crate) fn escape(&self, spot: Spot, sight: &mut Sight) -> Option<Spot> {
        let (mesh, surface) = (self.mesh, self.surface());
        let under = |&piece: &u32| self.toward(piece, &spot).0 <= ON_LINE;
        let mut pending: Vec<u32> = surface.pieces(spot.polygon).filter(under).collect();
        let mut seen: HashSet<u32> = pending.iter().copied().collect();
        let mut exits = Vec::new();
        while let Some(piece) = pending.pop() {
            if surface.covered(piece) {
                pending.extend(surface.neighbours(piece).filter(|&next| seen.insert(next)));
            } else {
                exits.push(self.toward(piece, &spot));
            }
        }
        exits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let eye = spot.eye(&mesh.surface);
        exits.into_iter().map(|(_, exit)| exit).find(|exit| {
            let bars = |body: &Footprint| {
                body.obstructs(mesh, spot.height) && body.is_entered(mesh, spot.at, exit.at)
            };
            let patch = surface.polygon(exit.polygon).patch;
            // A piece has the heights of the polygon that it was cut from, and no other polygon has.
            let holds_exit =
                |mark| matches!(mark, Mark::Polygon(id) if mesh.surface.polygon(id).patch == patch);
            let cone = Cone::along(exit.eye(surface).at - eye.at);
            !self.footprints.iter().any(bars)
                && sight.look(&mesh.surface, eye, Some(cone), holds_exit).is_some()
        })
    }

    /// How far a piece is from a spot, and the spot of it that is nearest.
    fn toward(&self, piece: u32, spot: &Spot) -> (f64, Spot) {
        let at = self.surface().nearest(piece, spot.at);
        let height = self.mesh.relief.height(self.surface().polygon(piece).patch, at);
        ((at - spot.at).length(), Spot { polygon: piece, at, height })
    }
}
