//! The places to stand in each cell, the steps between them, and the walls that stop other steps.

use std::ops::Range;

use dramaturg_geometry::Point;

use super::grid::Grid;
use super::raster::{self, Piece};
use crate::plan::{CELL, Xz};
use crate::{NONE, Walker};

/// The ways out of a cell. Each is a left turn from the one before.
pub(super) const WAYS: [Xz; 4] =
    [Xz::new(1.0, 0.0), Xz::new(0.0, 1.0), Xz::new(-1.0, 0.0), Xz::new(0.0, -1.0)];

/// The top of something solid in one cell, with headroom above it.
pub(super) struct Place {
    pub height: f64,
    /// The place that a step each way leads to. Links go both ways.
    pub links: [u32; 4],
    pub cell: [u16; 2],
    /// It is not too steep to be on.
    pub footing: bool,
}

impl Place {
    pub fn centre(&self) -> Xz {
        Xz::new(f64::from(self.cell[0]) + 0.5, f64::from(self.cell[1]) + 0.5) * CELL
    }
}

/// A short length of wall or ledge, next to a place.
pub(super) struct Wall {
    pub ends: [Xz; 2],
    pub place: u32,
    way: u8,
}

#[derive(Default)]
pub(super) struct Field {
    pub places: Vec<Place>,
    pub walls: Vec<Wall>,
}

/// What is known of a place only while its row is at hand.
struct Standing {
    place: u32,
    /// The least and greatest height of what is underfoot.
    sole: f64,
    top: f64,
    ceiling: f64,
}

struct Column {
    x: u16,
    pieces: Range<usize>,
    standings: Range<usize>,
}

#[derive(Default)]
struct Row {
    z: u16,
    pieces: Vec<Piece>,
    standings: Vec<Standing>,
    columns: Vec<Column>,
}

#[derive(Clone, Copy, Default)]
struct Cell<'a> {
    z: u16,
    pieces: &'a [Piece],
    standings: &'a [Standing],
}

impl Row {
    fn cell(&self, column: &Column) -> Cell<'_> {
        Cell {
            z: self.z,
            pieces: &self.pieces[column.pieces.clone()],
            standings: &self.standings[column.standings.clone()],
        }
    }
}

/// The walker's height and climb, eased so that what was drawn at just that size passes.
struct Reach {
    height: f64,
    climb: f64,
    slack: f64,
}

impl Field {
    pub fn survey(triangles: &[[Point; 3]], grid: &Grid, walker: &Walker) -> Self {
        let slack = walker.height * 1e-4;
        let reach = Reach { height: walker.height - slack, climb: walker.climb + slack, slack };
        let mut field = Self::default();
        let mut before = Row::default();
        for (z, pieces) in (0..).zip(raster::rows(triangles, grid, walker)) {
            let row = field.stand(z, pieces, &reach);
            field.join_along(&row, &reach);
            field.join_across(&before, &row, &reach);
            before = row;
        }
        field.join_across(&before, &Row::default(), &reach);
        let stride = (2.0 * walker.radius / grid.frame.step / CELL).ceil().max(2.0);
        field.step_over_steeps(stride as usize, &reach);
        field.drop_steeps();
        field
    }

    /// Finds the places of a row.
    fn stand(&mut self, z: u16, pieces: Vec<Piece>, reach: &Reach) -> Row {
        let (mut standings, mut columns, mut done) = (Vec::new(), Vec::new(), 0);
        for column in pieces.chunk_by(|a, b| a.column == b.column) {
            let (x, first) = (column[0].column, standings.len());
            let (mut bottom, mut top) = (0, f64::NEG_INFINITY);
            for (i, piece) in column.iter().enumerate() {
                top = top.max(piece.high);
                let ceiling = column.get(i + 1).map_or(f64::INFINITY, |above| above.low);
                if ceiling - top >= reach.height {
                    let sole = sole(&column[bottom..=i], top, reach);
                    let (footing, sole) = (sole.is_some(), sole.unwrap_or(top));
                    standings.push(Standing {
                        place: self.places.len() as u32,
                        sole,
                        top,
                        ceiling,
                    });
                    self.places.push(Place {
                        height: sole.midpoint(top),
                        links: [NONE; 4],
                        cell: [x, z],
                        footing,
                    });
                    bottom = i + 1;
                }
            }
            columns.push(Column {
                x,
                pieces: done..done + column.len(),
                standings: first..standings.len(),
            });
            done += column.len();
        }
        Row { z, pieces, standings, columns }
    }

    fn join_along(&mut self, row: &Row, reach: &Reach) {
        for run in row.columns.chunk_by(|a, b| a.x + 1 == b.x) {
            let mut before = Cell::default();
            for cell in run.iter().map(|column| row.cell(column)).chain([Cell::default()]) {
                self.join(before, cell, 0, reach);
                before = cell;
            }
        }
    }

    fn join_across(&mut self, before: &Row, row: &Row, reach: &Reach) {
        let mut columns = [before, row].map(|row| row.columns.iter().peekable());
        while let Some(x) = columns.iter_mut().filter_map(|next| Some(next.peek()?.x)).min() {
            let [near, far] = columns.each_mut().map(|next| next.next_if(|column| column.x == x));
            let near = near.map(|column| before.cell(column)).unwrap_or_default();
            self.join(near, far.map(|column| row.cell(column)).unwrap_or_default(), 1, reach);
        }
    }

    /// Links the places of two cells, of which `far` is a step `way` from `near`, and walls off the rest.
    fn join(&mut self, near: Cell, far: Cell, way: usize, reach: &Reach) {
        let (mut i, mut j) = (0, 0);
        while let (Some(a), Some(b)) = (near.standings.get(i), far.standings.get(j)) {
            let step = (a.sole - b.top).max(b.sole - a.top);
            let linked =
                step <= reach.climb && a.ceiling.min(b.ceiling) - a.top.max(b.top) >= reach.height;
            if linked {
                self.places[a.place as usize].links[way] = b.place;
                self.places[b.place as usize].links[way + 2] = a.place;
            }
            let lower = a.ceiling < b.ceiling;
            i += usize::from(linked || lower);
            j += usize::from(linked || !lower);
        }
        for (own, other, way) in [(near, far, way), (far, near, way + 2)] {
            for standing in own.standings {
                let place = &self.places[standing.place as usize];
                let beyond = self.places.get(place.links[way] as usize);
                if place.footing && !beyond.is_some_and(|beyond| beyond.footing) {
                    let ends = obstruction(place, standing, other, reach)
                        .unwrap_or_else(|| [brink(standing, own, way); 2]);
                    self.walls.push(Wall { ends, place: standing.place, way: way as u8 });
                }
            }
        }
    }

    /// Gives footing to steep places that one stride passes over, such as the bevel of a kerb.
    fn step_over_steeps(&mut self, stride: usize, reach: &Reach) {
        let (mut passed, mut strip) = (Vec::new(), Vec::new());
        for wall in self.walls.iter().filter(|wall| wall.way < 2) {
            let from = &self.places[wall.place as usize];
            let mut next = from.links[usize::from(wall.way)];
            strip.clear();
            while let Some(place) = self.places.get(next as usize)
                && (place.height - from.height).abs() <= reach.climb
                && strip.len() <= stride
            {
                if place.footing {
                    passed.append(&mut strip);
                    break;
                }
                strip.push(next);
                next = place.links[usize::from(wall.way)];
            }
        }
        for id in passed {
            let place = &mut self.places[id as usize];
            place.footing = true;
            // As with any wall, those across which there is a link are taken out again.
            let sides = (0..).zip(WAYS).map(|(way, out)| Wall {
                ends: [place.centre() + out * (CELL / 2.0); 2],
                place: id,
                way,
            });
            self.walls.extend(sides);
        }
    }

    fn drop_steeps(&mut self) {
        for id in 0..self.places.len() {
            if !self.places[id].footing {
                for (way, link) in
                    std::mem::replace(&mut self.places[id].links, [NONE; 4]).into_iter().enumerate()
                {
                    if let Some(neighbour) = self.places.get_mut(link as usize) {
                        neighbour.links[(way + 2) % 4] = NONE;
                    }
                }
            }
        }
        self.walls
            .retain(|wall| self.places[wall.place as usize].links[usize::from(wall.way)] == NONE);
    }
}

/// The least height of the uppermost floor in something solid, if that is within a step of its top.
fn sole(solid: &[Piece], top: f64, reach: &Reach) -> Option<f64> {
    let floors = || solid.iter().rev().filter(|piece| piece.floor);
    let highest = floors()
        .map(|piece| piece.high)
        .reduce(f64::max)
        .filter(|high| top - high <= reach.climb)?;
    Some(floors().fold(highest, |sole, piece| {
        if piece.high >= sole - reach.slack { sole.min(piece.low) } else { sole }
    }))
}

/// The nearest side of whatever in the next cell is too high to step on and too low to pass under.
fn obstruction(place: &Place, standing: &Standing, next: Cell, reach: &Reach) -> Option<[Xz; 2]> {
    let in_the_way = |piece: &&Piece| {
        piece.high > standing.top + reach.climb && piece.low < standing.top + reach.height
    };
    let sides = next.pieces.iter().filter(in_the_way).flat_map(|piece| piece.sides(next.z));
    // Upright triangles have sides of no length here. Of two that are as near, the longer says more.
    let rank = |&[a, b]: &[Xz; 2]| place.centre().distance_to([a, b]) - (b - a).size() / 16.0;
    sides.min_by(|a, b| rank(a).total_cmp(&rank(b)))
}

/// The furthest that what is underfoot goes one way.
fn brink(standing: &Standing, own: Cell, way: usize) -> Xz {
    let underfoot =
        own.pieces.iter().filter(|piece| (standing.sole..=standing.top).contains(&piece.high));
    let corners = underfoot.flat_map(|piece| piece.sides(own.z)).map(|[corner, _]| corner);
    corners
        .max_by(|a, b| a.dot(WAYS[way]).total_cmp(&b.dot(WAYS[way])))
        .expect("some piece is the top")
}
