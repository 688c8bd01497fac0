//! The height of the floor under each polygon.
//!
//! Polygons follow only the outline of the floor, so a hill or a staircase adds nothing to a search. Each
//! has a k-d tree of planes, which for most is one level patch.

use std::hint::select_unpredictable;

use crate::Walker;
use crate::plan::{self, CELL, Xz};

/// A patch this small may smooth a step into a slope.
const SMALL: f64 = 8.0 * CELL;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Patch {
    Level(f64),
    /// `base` is the height over the origin, and `rise` is for each step along X and Z.
    Slope {
        base: f64,
        rise: [f32; 2],
    },
    /// The next patch is before `at` along X or Z, and patch `beyond` is the rest.
    Split {
        along_z: bool,
        at: u32,
        beyond: u32,
    },
}

pub(crate) struct Sample {
    pub at: Xz,
    pub height: f64,
}

/// Each tree's patches, in preorder.
#[derive(Default)]
pub(crate) struct Relief {
    pub patches: Vec<Patch>,
    forks: Vec<Fork>,
}

/// A patch, as a way down that has no branch. That of a plane leads to itself.
#[derive(Clone, Copy)]
struct Fork {
    at: f32,
    along_z: bool,
    ways: [u32; 2],
}

/// Places whose patches are looked for side by side, so that none waits for another's reads.
pub(crate) const ABREAST: usize = 8;

fn coordinate(at: Xz, along_z: bool) -> f64 {
    [at.x, at.z][usize::from(along_z)]
}

fn lift([x, z]: [f32; 2], at: Xz) -> f64 {
    at.dot(Xz::new(x.into(), z.into()))
}

impl Relief {
    pub fn height(&self, mut patch: u32, place: Xz) -> f64 {
        loop {
            match self.patches[patch as usize] {
                Patch::Level(height) => return height,
                Patch::Slope { base, rise } => return base + lift(rise, place),
                Patch::Split { along_z, at, beyond } => {
                    patch = select_unpredictable(
                        coordinate(place, along_z) < f64::from(at),
                        patch + 1,
                        beyond,
                    );
                }
            }
        }
    }

    /// Readies it for [`Relief::descend`], once it has all its trees.
    pub fn finish(&mut self) {
        let fork = |(id, patch): (u32, &Patch)| match *patch {
            // Single precision holds all of the lattice.
            Patch::Split { along_z, at, beyond } => {
                Fork { at: at as f32, along_z, ways: [id + 1, beyond] }
            }
            _ => Fork { at: 0.0, along_z: false, ways: [id; 2] },
        };
        self.forks = (0..).zip(&self.patches).map(fork).collect();
    }

    /// Replaces each patch by the plane of its tree that is under its place.
    pub fn descend(&self, patches: &mut [u32; ABREAST], places: &[[f64; 2]; ABREAST]) {
        loop {
            let mut moved = 0;
            for (patch, place) in patches.iter_mut().zip(places) {
                let Fork { at, along_z, ways } = &self.forks[*patch as usize];
                let next = ways[usize::from(place[usize::from(*along_z)] >= f64::from(*at))];
                moved |= std::mem::replace(patch, next) ^ next;
            }
            if moved == 0 {
                return;
            }
        }
    }

    pub fn is_plane(&self, patch: u32) -> bool {
        !matches!(self.patches[patch as usize], Patch::Split { .. })
    }

    /// Adds a tree for some samples, of which there is at least one, and gives its root.
    pub fn fit(&mut self, samples: &mut [Sample], walker: &Walker) -> u32 {
        let root = self.patches.len() as u32;
        let [min, max] = plan::bounds(samples.iter().map(|sample| sample.at));
        let along_z = max.z - min.z > max.x - min.x;
        let side = coordinate(max - min, along_z);
        // Built floors are level but for steps, and are kept so. Ground need only be roughly followed.
        let level_pairs =
            samples.windows(2).filter(|pair| pair[0].height == pair[1].height).count();
        let built = side > SMALL && 8 * level_pairs > samples.len();
        let tolerance = if built { walker.height / 100.0 } else { walker.sway() };
        self.patches.push(plane(samples, walker.height * 1e-6));
        if side <= CELL
            || samples
                .iter()
                .all(|sample| (self.height(root, sample.at) - sample.height).abs() <= tolerance)
        {
            return root;
        }
        let at = (coordinate(min + max, along_z) / 2.0 / CELL).round() * CELL;
        let mut before = 0;
        for i in 0..samples.len() {
            if coordinate(samples[i].at, along_z) < at {
                samples.swap(before, i);
                before += 1;
            }
        }
        self.fit(&mut samples[..before], walker);
        let beyond = self.fit(&mut samples[before..], walker);
        self.patches[root as usize] = Patch::Split { along_z, at: at as u32, beyond };
        root
    }
}

/// The plane of least squares.
fn plane(samples: &[Sample], level_within: f64) -> Patch {
    let first = samples[0].height;
    if samples.iter().all(|sample| (sample.height - first).abs() <= level_within) {
        return Patch::Level(first);
    }
    let count = samples.len() as f64;
    let centre = samples.iter().fold(Xz::default(), |sum, sample| sum + sample.at) * (1.0 / count);
    let mean = first + samples.iter().map(|sample| sample.height - first).sum::<f64>() / count;
    // Beginning above zero keeps the plane level across samples that are all in a line.
    let (mut xx, mut xz, mut zz, mut with_height) = (count, 0.0, count, Xz::default());
    for sample in samples {
        let at = sample.at - centre;
        (xx, xz, zz) = (xx + at.x * at.x, xz + at.x * at.z, zz + at.z * at.z);
        with_height = with_height + at * (sample.height - mean);
    }
    let rise = [Xz::new(zz, -xz), Xz::new(-xz, xx)]
        .map(|row| (row.dot(with_height) / (xx * zz - xz * xz)) as f32);
    Patch::Slope { base: mean - lift(rise, centre), rise }
}
