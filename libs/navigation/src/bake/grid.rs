//! The choice of a cell's size, and the refusal of scenes that would take too many.

use dramaturg_geometry::Point;

use super::BakeError;
use crate::Walker;
use crate::plan::{self, CELL, Frame, Xz};

/// Cells along X or Z. It keeps the lattice below 2²⁴.
const MAX_SIDE: u32 = 65_000;
/// Cells that the triangles cover, seen from above and counting each layer. Each takes up to 50 bytes.
const MAX_AREA: u32 = 24_000_000;
/// Cells are made larger than the finest to keep the area down to this, which bakes in a few seconds.
const EASY_AREA: f64 = 6e6;
/// Cells that the triangles' sides cross, in which walls count too.
const MAX_OUTLINE: u32 = 400_000_000;

pub(super) struct Grid {
    pub frame: Frame,
    pub rows: usize,
}

impl Grid {
    pub fn choose(triangles: &[[Point; 3]], walker: &Walker) -> Result<Self, BakeError> {
        if !triangles.as_flattened().as_flattened().iter().all(|n| n.is_finite()) {
            return Err(BakeError::NotFinite);
        }
        let plans = || triangles.iter().map(|corners| corners.map(|[x, _, z]| Xz::new(x, z)));
        let area: f64 = plans().map(|[a, b, c]| (b - a).cross(c - a).abs() / 2.0).sum();
        if area == 0.0 {
            return Err(BakeError::NoFloor);
        }
        let outline: f64 = plans().map(plan::bounds).map(|[min, max]| (max - min).size()).sum();
        let [min, max] = plan::bounds(plans().flatten());
        let side = (max.x - min.x).max(max.z - min.z);

        // A doorway needs a cell's centre with room on both sides, so it must be a cell wider than the
        // walker. The height stands in for a radius that is next to nothing.
        let finest = (walker.radius / 4.0).max(walker.height / 64.0);
        let coarsest = walker.radius.max(walker.height / 8.0);
        let cell =
            (area / EASY_AREA).sqrt().max(side / f64::from(MAX_SIDE - 1)).max(finest).min(coarsest);
        for (what, cells, limit) in [
            ("its longer side is", side / cell, MAX_SIDE),
            ("its surfaces cover", area / cell / cell, MAX_AREA),
            ("the sides of its triangles cross", outline / cell, MAX_OUTLINE),
        ] {
            if !(..=f64::from(limit)).contains(&cells) {
                return Err(BakeError::TooLarge { what, cells, cell, limit });
            }
        }
        // A cell's margin keeps the outline's coordinates positive.
        let frame = Frame { origin: min - Xz::new(cell, cell), step: cell / CELL };
        Ok(Self { frame, rows: ((max.z - min.z) / cell) as usize + 3 })
    }
}
