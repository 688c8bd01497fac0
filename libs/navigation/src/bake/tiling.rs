//! Covers the open places with triangles, by marching squares.
//!
//! A square has the centres of four cells for corners, and is named by one of them and the way that leads
//! leftwards round it. Whole squares are covered a band at a time, so the number of triangles grows with
//! the outline, and not with the area.

use foldhash::HashMap;

use super::clearance::Room;
use super::field::Field;
use super::triangulation::Triangulation;
use crate::NONE;

/// In place of a way: a place's own centre.
const CENTRE: usize = 4;

pub(super) fn cover(field: &Field, room: &mut Room) -> Triangulation {
    let places = 0..field.places.len() as u32;
    // A square with all its corners but a side missing has a slit, which no triangles can cover.
    for id in places.clone() {
        let steps = Steps { field, room };
        let slit =
            |way| steps.round(id, way).is_some_and(|last| steps.step(last, way + 3) != Some(id));
        if room.open[id as usize] && (0..4).any(slit) {
            room.open[id as usize] = false;
        }
    }
    let steps = Steps { field, room };
    let mut tiler =
        Tiler { steps, vertices: HashMap::default(), triangulation: Triangulation::default() };
    for id in places.filter(|&id| room.open[id as usize]) {
        if steps.whole(id, 0) && !steps.whole(id, 1) {
            tiler.band(id);
        }
        for way in (0..4).filter(|way| steps.step(id, way + 1).is_none()) {
            tiler.part(id, way);
        }
    }
    tiler.triangulation.pair_edges();
    tiler.triangulation
}

#[derive(Clone, Copy)]
struct Steps<'a> {
    field: &'a Field,
    room: &'a Room,
}

impl Steps<'_> {
    fn step(self, id: u32, way: usize) -> Option<u32> {
        Some(self.field.places[id as usize].links[way % 4])
            .filter(|&next| next != NONE && self.room.open[next as usize])
    }

    /// The fourth corner of a square.
    fn round(self, id: u32, way: usize) -> Option<u32> {
        (way..way + 3).try_fold(id, |id, way| self.step(id, way))
    }

    fn whole(self, id: u32, way: usize) -> bool {
        self.round(id, way).is_some()
    }

    fn on_rim(self, id: u32) -> bool {
        !(0..4).all(|way| self.whole(id, way))
    }
}

struct Tiler<'a> {
    steps: Steps<'a>,
    vertices: HashMap<(u32, usize), u32>,
    triangulation: Triangulation,
}

impl Tiler<'_> {
    fn vertex(&mut self, id: u32, way: usize) -> u32 {
        let Steps { field, room } = self.steps;
        *self.vertices.entry((id, way)).or_insert_with(|| {
            let (at, squeeze) = if way == CENTRE {
                (field.places[id as usize].centre(), 0.0)
            } else {
                room.border(field, id, way)
            };
            self.triangulation.add_vertex(at, id, squeeze)
        })
    }

    /// Covers the whole squares that run along +X from `first`.
    fn band(&mut self, first: u32) {
        let links = |id: u32| self.steps.field.places[id as usize].links;
        let mut ends = [first, links(first)[1]];
        let mut last = ends.map(|id| self.vertex(id, CENTRE));
        while self.steps.whole(ends[0], 0) {
            for side in 0..2 {
                ends[side] = self.steps.field.places[ends[side] as usize].links[0];
                if self.steps.on_rim(ends[side]) {
                    let next = self.vertex(ends[side], CENTRE);
                    self.triangulation.add_triangle([last[0], next, last[1]]);
                    last[side] = next;
                }
            }
        }
    }

    /// Covers the part of a square that holds `first` and the one or two corners that it may lead to.
    fn part(&mut self, first: u32, way: usize) {
        let hub = self.vertex(first, CENTRE);
        let mut rim = Vec::with_capacity(4);
        let (mut id, mut onward) = (first, way);
        while let Some(next) = self.steps.step(id, onward) {
            rim.push(self.vertex(next, CENTRE));
            (id, onward) = (next, onward + 1);
        }
        rim.extend([self.vertex(id, onward % 4), self.vertex(first, (way + 1) % 4)]);
        for pair in rim.windows(2) {
            self.triangulation.add_triangle([hub, pair[0], pair[1]]);
        }
    }
}
