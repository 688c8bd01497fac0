//! A* over the centres of an octree's cells, which are split only near surfaces, and only when reached.

use dramaturg_geometry::Point;

use super::air::{Air, between};
use crate::NONE;
use crate::path::distance;
use crate::queue::Queue;

/// Leaning towards the goal opens far fewer cells, and the way is pulled tight afterwards.
const HASTE: f64 = 1.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Arrived,
    Exhausted,
    GaveUp,
}

/// A box in units of the smallest cell: its least corner, and one past its greatest.
type Block = [[i32; 3]; 2];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unknown,
    Blocked,
    /// The flier fits at its centre.
    Tight,
    /// The flier fits anywhere in it.
    Free,
    /// Into the eight cells that begin with this one.
    Split(u32),
}

#[derive(Clone, Copy)]
struct Cell {
    corner: [i32; 3],
    size: i32,
    kind: Kind,
    /// Of the part that is within the bounds.
    centre: Point,
    /// From the start, by the best way so far; and the cell that its last leg is from, unless that is the start.
    length: f64,
    before: u32,
    settled: bool,
}

impl Cell {
    fn new(corner: [i32; 3], size: i32) -> Self {
        Self {
            corner,
            size,
            kind: Kind::Unknown,
            centre: [0.0; 3],
            length: f64::INFINITY,
            before: NONE,
            settled: false,
        }
    }

    fn block(&self) -> Block {
        [self.corner, self.corner.map(|n| n + self.size)]
    }

    fn meets(&self, [min, max]: Block) -> bool {
        (0..3).all(|i| self.corner[i] < max[i] && self.corner[i] + self.size > min[i])
    }
}

struct Octree<'a, 'b> {
    air: &'a mut Air<'b>,
    /// The side of the smallest cell.
    unit: f64,
    cells: Vec<Cell>,
    queue: Queue,
    start: Point,
    goal: Point,
}

/// The way from one point to another, or to as near as it came before the count of sweeps reached `limit`.
pub(super) fn search(
    air: &mut Air,
    depth: u32,
    [start, goal]: [Point; 2],
    limit: u64,
) -> (Vec<Point>, Ending) {
    let unit = air.side() / f64::from(1 << depth);
    let mut tree = Octree {
        air,
        unit,
        cells: vec![Cell::new([0; 3], 1 << depth)],
        queue: Queue::default(),
        start,
        goal,
    };
    let (ending, mut last) = tree.run(limit);
    let mut points = Vec::from_iter((ending == Ending::Arrived).then_some(goal));
    while let Some(cell) = tree.cells.get(last as usize) {
        points.push(cell.centre);
        last = cell.before;
    }
    points.push(start);
    points.reverse();
    (points, ending)
}

impl Octree<'_, '_> {
    fn run(&mut self, limit: u64) -> (Ending, u32) {
        let mut near = Vec::new();
        self.gather(0, self.round(self.start), &mut near);
        self.offer(NONE, &mut near);
        let round_goal = self.round(self.goal);
        let mut nearest = (distance(self.start, self.goal), NONE);
        while let Some((_, id)) = self.queue.pop() {
            if self.air.sweeps >= limit {
                return (Ending::GaveUp, nearest.1);
            }
            if std::mem::replace(&mut self.cells[id as usize].settled, true) {
                continue;
            }
            self.cut_corner(id);
            let cell = self.cells[id as usize];
            if cell.meets(round_goal) && self.air.clear(cell.centre, self.goal) {
                return (Ending::Arrived, id);
            }
            if distance(cell.centre, self.goal) < nearest.0 {
                nearest = (distance(cell.centre, self.goal), id);
            }
            for axis in 0..3 {
                for beside in [cell.corner[axis] - 1, cell.corner[axis] + cell.size] {
                    let mut face = cell.block();
                    (face[0][axis], face[1][axis]) = (beside, beside + 1);
                    self.gather(0, face, &mut near);
                }
            }
            self.offer(id, &mut near);
        }
        (Ending::Exhausted, nearest.1)
    }

    /// Where a cell, or the start, is; and how far from the start.
    fn reached(&self, id: u32) -> (Point, f64) {
        self.cells.get(id as usize).map_or((self.start, 0.0), |cell| (cell.centre, cell.length))
    }

    /// Offers each of `near` a leg from a cell.
    fn offer(&mut self, from: u32, near: &mut Vec<u32>) {
        let (here, so_far) = self.reached(from);
        let free_size = self
            .cells
            .get(from as usize)
            .filter(|cell| cell.kind == Kind::Free)
            .map(|cell| cell.size);
        for id in near.drain(..) {
            let cell = &mut self.cells[id as usize];
            let length = so_far + distance(here, cell.centre);
            let both_free = cell.kind == Kind::Free && free_size == Some(cell.size);
            if !cell.settled
                && length < cell.length
                && (both_free || self.air.clear(here, cell.centre))
            {
                (cell.length, cell.before) = (length, from);
                self.queue.push(
                    ((length + HASTE * distance(cell.centre, self.goal)) / self.unit) as f32,
                    id,
                );
            }
        }
    }

    /// As in Theta*, comes straight from the cell before last, so that lengths are not those of a grid.
    fn cut_corner(&mut self, id: u32) {
        let Some(&Cell { before, .. }) = self.cells.get(self.cells[id as usize].before as usize)
        else {
            return;
        };
        let (from, so_far) = self.reached(before);
        let cell = &mut self.cells[id as usize];
        if self.air.clear(from, cell.centre) {
            (cell.length, cell.before) = (so_far + distance(from, cell.centre), before);
        }
    }

    /// The smallest cells round a point, two deep.
    fn round(&self, point: Point) -> Block {
        let cell = [0, 1, 2].map(|i| ((point[i] - self.air.bounds.min[i]) / self.unit) as i32);
        [cell.map(|n| n - 2), cell.map(|n| n + 3)]
    }

    /// Adds the cells under `id` that meet a block and have room for the flier.
    fn gather(&mut self, id: u32, block: Block, found: &mut Vec<u32>) {
        if !self.cells[id as usize].meets(block) {
            return;
        }
        if self.cells[id as usize].kind == Kind::Unknown {
            self.cells[id as usize].kind = self.examine(id);
        }
        match self.cells[id as usize].kind {
            Kind::Tight | Kind::Free => found.push(id),
            Kind::Split(first) => {
                (first..first + 8).for_each(|child| self.gather(child, block, found))
            }
            Kind::Unknown | Kind::Blocked => {}
        }
    }

    fn examine(&mut self, id: u32) -> Kind {
        let (cell, bounds) = (self.cells[id as usize], self.air.bounds);
        let [min, max] = cell
            .block()
            .map(|corner| [0, 1, 2].map(|i| bounds.min[i] + f64::from(corner[i]) * self.unit));
        if (0..3).any(|i| cell.corner[i] > 0 && min[i] >= bounds.max[i]) {
            return Kind::Blocked;
        }
        let centre = between(min, self.air.confine(max), 0.5);
        self.cells[id as usize].centre = centre;
        let (radius, reach) = (self.air.girth(), distance(min, centre));
        if self.air.holds(centre, radius + reach) {
            Kind::Free
        } else if cell.size == 1 {
            if self.air.holds(centre, radius) { Kind::Tight } else { Kind::Blocked }
        } else if radius > reach && !self.air.holds(centre, radius - reach) {
            Kind::Blocked
        } else {
            let half = cell.size / 2;
            let child =
                |n: i32| Cell::new([0, 1, 2].map(|i| cell.corner[i] + (n >> i & 1) * half), half);
            self.cells.extend((0..8).map(child));
            Kind::Split(self.cells.len() as u32 - 8)
        }
    }
}
