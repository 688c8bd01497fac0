//! From a scene's triangles to convex polygons that a walker's centre may be anywhere on.
//!
//! 1. `grid` chooses the size of a cell, and `raster` clips the triangles to the cells, a row at a time.
//! 2. `field` finds the places to stand in each cell, links those a step apart, and notes the very edges
//!    of the triangles that stop a walker elsewhere.
//! 3. `clearance` measures from those edges, so a wall is placed far more finely than a cell.
//! 4. `tiling` covers the places that have room with small triangles.
//! 5. `simplify` takes out of that `triangulation` every vertex that the `outline` does not need.
//! 6. `polygons` joins what is left, and gives each polygon its heights.
//!
//! No stage lays the floors out in layers: each follows links, so storeys may overlap in any way.

mod clearance;
mod field;
mod grid;
mod outline;
mod polygons;
mod raster;
mod simplify;
mod tiling;
mod triangulation;

use dramaturg_geometry::Point;

use self::field::Field;
use self::grid::Grid;
use crate::plan::CELL;
use crate::{NavMesh, Walker};

/// Why a scene has no navigation mesh.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error("the walker's {setting} must be {range}")]
    Walker { setting: &'static str, range: &'static str },
    #[error("a corner of a triangle is not a finite number")]
    NotFinite,
    #[error(
        "the scene is too large for so small a walker: {what} {cells:.0} cells of {cell}, and the limit is \
         {limit}. Are the scene and the walker in the same unit?"
    )]
    TooLarge { what: &'static str, cells: f64, cell: f64, limit: u32 },
    #[error(
        "the scene has no floor that is level, wide and high enough for the walker. Is +Y up, and are the \
         scene and the walker in the same unit?"
    )]
    NoFloor,
}

/// How far the outline may be straightened, as a share of the radius. Two vertices then round a square
/// corner, and any more would slow every query. It is first drawn that much wider, or nearly.
const STRAIGHTEN: f64 = 1.0 / 6.0;

impl NavMesh {
    /// Finds where `walker` can go among `triangles`, which may be wound either way.
    pub fn bake(
        triangles: impl IntoIterator<Item = [Point; 3]>,
        walker: &Walker,
    ) -> Result<Self, BakeError> {
        walker.check()?;
        let triangles: Vec<_> = triangles.into_iter().collect();
        let grid = Grid::choose(&triangles, walker)?;
        let field = Field::survey(&triangles, &grid, walker);
        drop(triangles);

        // Cells cannot tell the sides of a wall apart for anything thinner than one of them.
        let radius = (walker.radius / grid.frame.step).max(CELL / 2.0);
        let tolerance = radius.max(2.0 * CELL) * STRAIGHTEN;
        let mut room = clearance::measure(&field, radius, radius + 0.75 * tolerance);
        let mut triangulation = tiling::cover(&field, &mut room);
        simplify::simplify(&mut triangulation, tolerance);
        let (surface, relief) = polygons::join(&triangulation, &field, &room, walker);
        if surface.polygons.is_empty() {
            return Err(BakeError::NoFloor);
        }
        Ok(Self::new(*walker, grid.frame, surface, relief))
    }
}
