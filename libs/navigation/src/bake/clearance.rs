//! How much room each place has, measured to the nearest wall on its own floor.

use std::collections::VecDeque;

use super::field::{Field, WAYS};
use crate::NONE;
use crate::plan::{CELL, Xz};

pub(super) struct Room {
    /// For each place, whether the walker fits there.
    pub open: Vec<bool>,
    /// For each place, its nearest wall, if that is near enough to matter.
    walls: Vec<u32>,
    /// How far from walls the outline is drawn, where there is that much room.
    margin: f64,
}

/// Hands each wall on from place to place for as long as it is the nearest.
pub(super) fn measure(field: &Field, radius: f64, margin: f64) -> Room {
    let horizon = (margin + 2.0 * CELL) as f32;
    let mut distances = vec![horizon; field.places.len()];
    let mut walls = vec![NONE; field.places.len()];
    let mut offers: VecDeque<_> =
        field.walls.iter().zip(0..).map(|(wall, id)| (wall.place, id)).collect();
    while let Some((id, wall)) = offers.pop_front() {
        let (id, place) = (id as usize, &field.places[id as usize]);
        let distance = place.centre().distance_to(field.walls[wall as usize].ends) as f32;
        if distance < distances[id] {
            (distances[id], walls[id]) = (distance, wall);
            let onward = place
                .links
                .into_iter()
                .filter(|&link| link != NONE && walls[link as usize] != wall);
            offers.extend(onward.map(|link| (link, wall)));
        }
    }
    let open = field
        .places
        .iter()
        .zip(distances)
        .map(|(place, distance)| place.footing && distance >= radius as f32);
    Room { open: open.collect(), walls, margin }
}

impl Room {
    /// Where the outline crosses the line from an open place to the next cell, which it cannot step to.
    /// That is strictly between the two centres, so outlines never cross or touch. Also gives
    /// how far short of the margin that leaves it.
    pub fn border(&self, field: &Field, id: u32, way: usize) -> (Xz, f64) {
        let place = &field.places[id as usize];
        let link = place.links[way];
        let walls = [id, link].map(|id| field.walls.get(*self.walls.get(id as usize)? as usize));
        let along = |steps: u32| place.centre() + WAYS[way] * f64::from(steps);
        let squeeze = |steps: u32| {
            walls
                .iter()
                .flatten()
                .map(|wall| self.margin - along(steps).distance_to(wall.ends))
                .fold(0.0, f64::max)
        };
        let (mut clear, mut blocked) =
            (1, if link == NONE { CELL as u32 / 2 } else { CELL as u32 });
        while blocked - clear > 1 {
            let middle = u32::midpoint(clear, blocked);
            if squeeze(middle) == 0.0 {
                clear = middle;
            } else {
                blocked = middle;
            }
        }
        (along(clear), squeeze(clear))
    }
}
