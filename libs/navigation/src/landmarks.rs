//! The walking distances from a few corners to all the rest. By the triangle inequality they tell a search
//! how much is left at the least, and indoors far better than a straight line does.

use std::array::from_fn;

use crate::NONE;
use crate::graph::View;
use crate::plan::{greater, lesser};
use crate::queue::Queue;
use crate::sight::{Eye, Sight};
use crate::surface::Surface;

/// For each island. A corner's distances then fill one line of the cache.
const COUNT: usize = 16;

type Distances = [f32; COUNT];

pub(crate) struct Landmarks(Vec<Distances>);

/// A goal's distances from the landmarks.
pub(crate) struct Bearings<'a> {
    landmarks: &'a Landmarks,
    goal: Distances,
}

impl Bearings<'_> {
    /// No way from a corner to the goal is shorter.
    pub fn at_least(&self, corner: u32) -> f32 {
        let mut lanes = [0.0; 4];
        for (i, distance) in self.landmarks.0[corner as usize].iter().enumerate() {
            lanes[i % 4] = greater(lanes[i % 4], (self.goal[i] - distance).abs());
        }
        lanes.into_iter().fold(0.0, greater)
    }
}

impl Landmarks {
    /// Puts each landmark of an island as far as it can be from those before.
    pub fn place(surface: &Surface, views: &[View]) -> Self {
        let furthest = |distances: &[f32]| {
            let mut chosen = vec![NONE; surface.level.len()];
            for (id, corner) in surface.corners.iter().enumerate() {
                let best =
                    &mut chosen[surface.polygon(surface.edge(corner.edge).polygon).island as usize];
                if distances.get(*best as usize).is_none_or(|&most| distances[id] > most) {
                    *best = id as u32;
                }
            }
            chosen
        };
        let mut table = vec![[0.0; COUNT]; views.len()];
        let mut nearest = spread(surface, views, &furthest(&vec![0.0; views.len()]));
        for landmark in 0..COUNT {
            let distances = spread(surface, views, &furthest(&nearest));
            for ((row, nearest), distance) in table.iter_mut().zip(&mut nearest).zip(distances) {
                row[landmark] = distance;
                *nearest = if landmark == 0 { distance } else { nearest.min(distance) };
            }
        }
        Self(table)
    }

    /// Of a goal, from all the corners that a path to it could last turn at, and how far each is.
    pub fn bearings(&self, last_legs: impl Iterator<Item = (u32, f32)>) -> Bearings<'_> {
        let goal = last_legs.fold([f32::INFINITY; COUNT], |goal, (corner, length)| {
            let distances = &self.0[corner as usize];
            from_fn(|i| lesser(goal[i], distances[i] + length))
        });
        Bearings { landmarks: self, goal }
    }
}

/// Dijkstra's distances, from a source on each island that has a corner.
fn spread(surface: &Surface, views: &[View], sources: &[u32]) -> Vec<f32> {
    let mut distances = vec![f32::INFINITY; views.len()];
    let (mut queue, mut sight, mut seen) = (Queue::default(), Sight::default(), Vec::new());
    for &source in sources.iter().filter(|&&source| source != NONE) {
        // A way may leave its start in any direction.
        let eye = Eye::corner(surface, source);
        sight.corners(surface, eye, None, &mut seen);
        for &corner in seen.iter().chain([&source]) {
            distances[corner as usize] = (surface.corner(corner).at - eye.at).length() as f32;
            queue.push(distances[corner as usize], corner);
        }
    }
    while let Some((so_far, corner)) = queue.pop() {
        if so_far == distances[corner as usize] {
            for &(to, length) in &views[corner as usize] {
                if so_far + length < distances[to as usize] {
                    distances[to as usize] = so_far + length;
                    queue.push(so_far + length, to);
                }
            }
        }
    }
    distances
}
