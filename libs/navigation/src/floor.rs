//! A mesh as it is at one moment, with the bodies that stand on it.

use dramaturg_geometry::Space;
use foldhash::HashSet;

use crate::cut::ON_LINE;
use crate::footprint::Footprint;
use crate::graph::Graph;
use crate::locate::Spot;
use crate::sight::Sight;
use crate::surface::Surface;
use crate::{NONE, NavMesh, PathError};

/// The time to cut bodies out of one polygon grows with the square of their number.
pub const MAX_OBSTACLES: usize = 2048;

/// What a walker has to walk on. One serves for any number of paths.
pub struct Floor<'a> {
    pub(crate) mesh: &'a NavMesh,
    /// The mesh's own surface with the footprints cut out, if any of them is in the way.
    cut: Option<Surface>,
    /// For each corner of that, the same corner of the mesh, if it is one.
    baked_corners: Vec<u32>,
    footprints: Vec<Footprint>,
}

impl NavMesh {
    /// The floor with nothing on it.
    pub fn floor(&self) -> Floor<'_> {
        Floor { mesh: self, cut: None, baked_corners: Vec::new(), footprints: Vec::new() }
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
        let Some(mut surface) = cut else { return Ok(self.floor()) };
        surface.wall_off();
        surface.survey(&self.relief);
        // An edge that was baked still begins where it did.
        let baked = |edge: u32| Some(self.surface.edges.get(edge as usize)?.corner);
        let baked_corners = surface
            .corners
            .iter()
            .map(|corner| surface.fan(corner.edge).find_map(baked).unwrap_or(NONE))
            .collect();
        Ok(Floor { mesh: self, cut: Some(surface), baked_corners, footprints })
    }
}

impl Floor<'_> {
    pub(crate) fn surface(&self) -> &Surface {
        self.cut.as_ref().unwrap_or(&self.mesh.surface)
    }

    /// The baked graph knows nothing of obstacles. Without it, a search looks about it at each corner.
    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.mesh.graph.as_ref().filter(|_| self.cut.is_none())
    }

    pub(crate) fn baked_corner(&self, corner: u32) -> Option<u32> {
        if self.cut.is_none() {
            Some(corner)
        } else {
            Some(self.baked_corners[corner as usize]).filter(|&baked| baked != NONE)
        }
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
            let beyond = exit.eye(surface).uncut(surface);
            !self.footprints.iter().any(bars) && sight.aim(&mesh.surface, eye, beyond).is_some()
        })
    }

    /// How far a piece is from a spot, and the spot of it that is nearest.
    fn toward(&self, piece: u32, spot: &Spot) -> (f64, Spot) {
        let at = self.surface().nearest(piece, spot.at);
        let height = self.mesh.relief.height(self.surface().polygon(piece).patch, at);
        ((at - spot.at).length(), Spot { polygon: piece, at, height })
    }
}
