//! A grid that lists the polygons over each of its squares. With an R-tree, finding those
//! under the two ends took an eighth of a query.

use std::ops::Range;

use crate::plan::{self, Xz};
use crate::surface::Polygon;

/// The squares are as small as they can be without listing a polygon more often than this, on average.
const LISTINGS: usize = 12;

pub(crate) struct Index {
    layout: Layout,
    /// Where each square's polygons begin, row by row.
    starts: Vec<u32>,
    polygons: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Layout {
    origin: Xz,
    /// Squares to a step of the lattice.
    scale: f64,
    /// The last column and row.
    last: [usize; 2],
}

impl Layout {
    /// A point beyond the grid is in the nearest square.
    fn square(self, at: Xz) -> [usize; 2] {
        let Xz { x, z } = (at - self.origin) * self.scale;
        [(x as usize).min(self.last[0]), (z as usize).min(self.last[1])]
    }

    /// The numbers of the squares that a rectangle meets, a row at a time.
    fn rows(self, [min, max]: [Xz; 2]) -> impl Iterator<Item = Range<usize>> {
        let ([left, first], [right, last]) = (self.square(min), self.square(max));
        (first..last + 1)
            .map(move |row| row * (self.last[0] + 1))
            .map(move |row| row + left..row + right + 1)
    }
}

impl Index {
    pub fn new(polygons: &[Polygon]) -> Self {
        let [origin, far] = plan::bounds(polygons.iter().flat_map(|polygon| polygon.bounds));
        let size = far - origin;
        let finest =
            (size.x * size.z / (8 * polygons.len()) as f64).sqrt().max(size.size() / 2048.0);
        let layouts = std::iter::successors(Some(finest), |side| Some(side * 1.5));
        let listings = |layout: &Layout| {
            polygons
                .iter()
                .flat_map(|polygon| layout.rows(polygon.bounds))
                .map(|row| row.len())
                .sum::<usize>()
        };
        let layout = layouts
            .map(|side| Layout {
                origin,
                scale: 1.0 / side,
                last: [(size.x / side) as usize, (size.z / side) as usize],
            })
            .find(|layout| listings(layout) <= LISTINGS * polygons.len())
            .expect("a single square lists each polygon once");

        let mut squares = vec![Vec::new(); (layout.last[0] + 1) * (layout.last[1] + 1)];
        for (id, polygon) in (0..).zip(polygons) {
            layout.rows(polygon.bounds).flatten().for_each(|square| squares[square].push(id));
        }
        let mut index = Self { layout, starts: vec![0], polygons: Vec::new() };
        for mut square in squares {
            index.polygons.append(&mut square);
            index.starts.push(index.polygons.len() as u32);
        }
        index
    }

    /// The side of a square.
    pub fn side(&self) -> f64 {
        1.0 / self.layout.scale
    }

    /// All the polygons that meet a rectangle, and some that are near it; any of them more than once.
    pub fn near(&self, rectangle: [Xz; 2]) -> impl Iterator<Item = u32> {
        self.layout.rows(rectangle).flat_map(|row| self.listed(row)).copied()
    }

    /// All the polygons over a point, and some that are near it.
    pub fn at(&self, at: Xz) -> &[u32] {
        self.layout.rows([at, at]).next().map_or(&[], |square| self.listed(square))
    }

    fn listed(&self, squares: Range<usize>) -> &[u32] {
        &self.polygons[self.starts[squares.start] as usize..self.starts[squares.end] as usize]
    }
}
