//! Triangles clipped to the cells of the grid. Only a row is held at a time, so empty ground is free.

use dramaturg_geometry::Point;

use super::grid::Grid;
use crate::Walker;
use crate::plan::{self, CELL, Xz};

/// The four sides of a cell add a corner each to a triangle.
const CORNERS: usize = 7;
const X: usize = 0;
const Z: usize = 2;

/// What lies in one cell of one triangle.
pub(super) struct Piece {
    pub column: u16,
    pub low: f64,
    pub high: f64,
    /// It is level enough to stand on.
    pub floor: bool,
    corners: u8,
    /// In 255ths of the cell.
    outline: [[u8; 2]; CORNERS],
}

impl Piece {
    pub fn sides(&self, row: u16) -> impl Iterator<Item = [Xz; 2]> {
        let cell = Xz::new(self.column.into(), row.into()) * CELL;
        let place = move |[x, z]: [u8; 2]| cell + Xz::new(x.into(), z.into()) * (CELL / 255.0);
        plan::sides(&self.outline[..self.corners.into()]).map(move |side| side.map(place))
    }
}

/// A convex polygon, with X and Z in cells.
#[derive(Clone, Copy, Default)]
struct Shard {
    corners: [Point; CORNERS],
    count: usize,
}

impl Shard {
    fn corners(&self) -> &[Point] {
        &self.corners[..self.count]
    }

    fn push(&mut self, corner: Point) {
        // Rounding can dent a shard with no area, which then has more corners, none of any use.
        if self.count < CORNERS {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    fn range(&self, axis: usize) -> [f64; 2] {
        let values = self.corners().iter().map(|corner| corner[axis]);
        values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], n| [low.min(n), high.max(n)])
    }

    /// The first and last cells along an axis. To end on a cell's border is not to enter it.
    fn cells(&self, axis: usize) -> [u16; 2] {
        let [low, high] = self.range(axis);
        [low as u16, (low as u16).max((high.ceil() - 1.0) as u16)]
    }

    /// Takes off and returns what is in `cell` or before it.
    fn take(&mut self, axis: usize, cell: u16) -> Self {
        let border = f64::from(cell) + 1.0;
        let (mut taken, mut rest) = (Self::default(), Self::default());
        let Some(&(mut a)) = self.corners().last() else { return taken };
        for &b in self.corners() {
            let (before, after) = (a[axis] - border, b[axis] - border);
            if before * after < 0.0 {
                let share = before / (before - after);
                let mut crossing = [0, 1, 2].map(|i| a[i] + (b[i] - a[i]) * share);
                crossing[axis] = border;
                taken.push(crossing);
                rest.push(crossing);
            }
            if after <= 0.0 {
                taken.push(b);
            }
            if after >= 0.0 {
                rest.push(b);
            }
            a = b;
        }
        *self = rest;
        taken
    }

    fn piece(&self, column: u16, row: u16, floor: bool) -> Piece {
        let [low, high] = self.range(1);
        let within = |n: f64, cell: u16| ((n - f64::from(cell)) * 255.0 + 0.5) as u8;
        let outline = self.corners.map(|[x, _, z]| [within(x, column), within(z, row)]);
        Piece { column, low, high, floor, corners: self.count as u8, outline }
    }
}

/// What the rows so far have left of a triangle.
struct Remnant {
    shard: Shard,
    last_row: u16,
    floor: bool,
}

/// The pieces of each row in turn, by column and then from the bottom up.
pub(super) fn rows(
    triangles: &[[Point; 3]],
    grid: &Grid,
    walker: &Walker,
) -> impl Iterator<Item = Vec<Piece>> {
    let shard = |triangle: &[Point; 3]| {
        let mut shard = Shard::default();
        for &corner in triangle {
            let at = grid.frame.plan(corner) * (1.0 / CELL);
            shard.push([at.x, corner[1], at.z]);
        }
        shard
    };
    let mut beginning = vec![Vec::new(); grid.rows];
    for triangle in triangles {
        beginning[usize::from(shard(triangle).cells(Z)[0])].push(triangle);
    }
    // A ramp that was drawn at just the slope passes, though its file rounded the corners.
    let least_rise = libm::cos(walker.slope.to_radians() + 1e-4);
    let mut remnants: Vec<Remnant> = Vec::new();
    (0..).zip(beginning).map(move |(row, triangles)| {
        remnants.extend(triangles.into_iter().map(|triangle| {
            let shard = shard(triangle);
            Remnant { shard, last_row: shard.cells(Z)[1], floor: rise(triangle) >= least_rise }
        }));
        let mut pieces = Vec::new();
        remnants.retain_mut(|remnant| {
            let mut strip = remnant.shard.take(Z, row);
            let [first, last] = strip.cells(X);
            for column in first..=last {
                let shard = strip.take(X, column);
                if shard.count > 0 {
                    pieces.push(shard.piece(column, row, remnant.floor));
                }
            }
            row < remnant.last_row
        });
        pieces.sort_by(|a, b| a.column.cmp(&b.column).then(a.low.total_cmp(&b.low)));
        pieces
    })
}

/// The cosine of a triangle's slope, whichever way it is wound. It is NaN if there is no area.
fn rise([a, b, c]: &[Point; 3]) -> f64 {
    let [u, v] = [b, c].map(|corner| [0, 1, 2].map(|i| corner[i] - a[i]));
    let [x, y, z] = [[1, 2], [2, 0], [0, 1]].map(|[i, j]| u[i] * v[j] - u[j] * v[i]);
    y.abs() / (x * x + y * y + z * z).sqrt()
}
