//! The index behind `%near`: a hashed grid for each group and size of radius, built in a tick only
//! if a script asks.

use std::ops::Range;
use std::sync::OnceLock;

use dramaturg_script::program::AgentId;
use multiversion::multiversion;

use crate::block::bits;
use crate::cast::{Address, Cast};

/// A grid's cells are 2 to a power below this, in mm, and no smaller than the radius if they can be.
const SIZES: usize = 32;

/// A search of more cells than this looks at every agent instead.
const MOST_CELLS: f64 = 125.0;

/// Points that are measured at once.
const STRIDE: usize = 8;

/// Among no more agents than this, marking those that are found is quicker than sorting them.
const MOST_MARKED: usize = 64 * 64;

type Grids = Box<[OnceLock<Grid>; SIZES]>;

#[derive(Debug)]
pub(crate) struct Spatial {
    /// For each group, and last for all the agents.
    grids: Vec<OnceLock<Grids>>,
    any_built: OnceLock<()>,
}

/// Cells that are neighbours along x have buckets that are neighbours, so a search reads few runs.
#[derive(Debug)]
struct Grid {
    /// Cells in a mm.
    scale: f64,
    /// Where each bucket starts in `points`. There is a power of two of them.
    starts: Vec<u32>,
    /// The points' x, y and z, each with [`STRIDE`] more at its end; and their agents' places in
    /// their group.
    points: [Vec<f64>; 3],
    members: Vec<u32>,
}

impl Spatial {
    pub fn new(groups: usize) -> Self {
        Spatial {
            grids: (0..=groups).map(|_| OnceLock::new()).collect(),
            any_built: OnceLock::new(),
        }
    }

    /// Somebody has moved, come or gone.
    pub fn invalidate(&mut self) {
        if self.any_built.take().is_some() {
            self.grids.iter_mut().for_each(|grids| _ = grids.take());
        }
    }

    /// The agents of `among` that are within `radius` of `centre`, in agent order.
    pub fn near(&self, cast: &Cast, among: Address, centre: [f64; 3], radius: f64) -> Vec<AgentId> {
        let (members, alone) = (cast.members(&among), OnceLock::new());
        let grids = match among {
            _ if radius < 0.0 => return Vec::new(),
            Address::Agent(_) => &alone,
            Address::Group(group) => &self.grids[group.index()],
            Address::All => &self.grids[self.grids.len() - 1],
        };
        let grids = grids.get_or_init(|| {
            self.any_built.get_or_init(|| ());
            Box::new(std::array::from_fn(|_| OnceLock::new()))
        });
        let size = (radius.min(f64::from(1u32 << (SIZES - 1))).ceil() as u32).next_power_of_two();
        let grid = grids[size.ilog2() as usize].get_or_init(|| {
            Grid::new(members.iter().map(|&id| cast.location(id)).collect(), size.into())
        });
        grid.within(centre, radius).into_iter().map(|at| members[at as usize]).collect()
    }
}

impl Grid {
    fn new(places: Vec<[f64; 3]>, size: f64) -> Self {
        let starts = vec![0; (2 * places.len()).next_power_of_two().max(8) + 1];
        let points = [(); 3].map(|()| vec![0.0; places.len() + STRIDE]);
        let mut grid = Grid { scale: 1.0 / size, starts, points, members: vec![0; places.len()] };
        let buckets: Vec<usize> =
            places.iter().map(|&place| grid.bucket(grid.cell(place))).collect();
        buckets.iter().for_each(|&bucket| grid.starts[bucket] += 1);
        (1..grid.starts.len()).for_each(|at| grid.starts[at] += grid.starts[at - 1]);
        for ((bucket, place), at) in buckets.into_iter().zip(places).zip(0..) {
            grid.starts[bucket] -= 1;
            let point = grid.starts[bucket] as usize;
            grid.members[point] = at;
            grid.points.iter_mut().zip(place).for_each(|(axis, mm)| axis[point] = mm);
        }
        grid
    }

    /// Far out, all places are in the last cell. The offset makes cutting off a rounding down.
    fn cell(&self, place: [f64; 3]) -> [i64; 3] {
        let cell = |mm: f64| i64::from((mm * self.scale + f64::from(1u32 << 30)) as i32);
        [cell(place[0]), cell(place[1]), cell(place[2])]
    }

    fn bucket(&self, [x, y, z]: [i64; 3]) -> usize {
        let row = (y as u64 ^ (z as u64) << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let row = (row ^ row >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        row.wrapping_add(x as u64) as usize & (self.starts.len() - 2)
    }

    /// In order.
    fn within(&self, centre: [f64; 3], radius: f64) -> Vec<u32> {
        let mut found = Vec::with_capacity(64);
        if self.members.len() <= MOST_MARKED {
            let (mut marks, mut words) = ([0u64; 64], 0u64);
            self.search(centre, radius, |at| {
                marks[at as usize / 64 % 64] |= 1 << (at % 64);
                words |= 1 << (at / 64);
            });
            for word in bits(words) {
                found.extend(bits(marks[word]).map(|bit| (64 * word + bit) as u32));
            }
        } else {
            self.search(centre, radius, |at| found.push(at));
            found.sort_unstable();
            found.dedup();
        }
        found
    }

    /// It may find one twice.
    #[inline(always)]
    fn search(&self, centre @ [x, y, z]: [f64; 3], radius: f64, mut found: impl FnMut(u32)) {
        let mut look = |first: u32, end: u32| {
            for first in (first as usize..end as usize).step_by(64) {
                let count = (end as usize - first).min(64);
                let near = measure(&self.points, first..first + count, &centre, radius * radius);
                bits(near).for_each(|at| found(self.members[first + at]));
            }
        };
        // Rounding can bring a place within the radius that is a hair outside it.
        let reach = radius * (1.0 + 1e-12) + 1e-100;
        let low = self.cell([x - reach, y - reach, z - reach]);
        let high = self.cell([x + reach, y + reach, z + reach]);
        let cells = |axis: usize| (high[axis] - low[axis] + 1) as f64;
        let (wide, buckets) = (cells(0), self.starts.len() - 1);
        let is_vast = wide * cells(1) * cells(2) > MOST_CELLS || !(radius * radius).is_finite();
        if is_vast || wide > buckets as f64 {
            return look(0, self.members.len() as u32);
        }
        for y in low[1]..high[1] + 1 {
            for z in low[2]..high[2] + 1 {
                let first = self.bucket([low[0], y, z]);
                let end = first + wide as usize;
                look(self.starts[first], self.starts[end.min(buckets)]);
                if end > buckets {
                    look(0, self.starts[end - buckets]);
                }
            }
        }
    }
}

/// Which of 1 to 64 points are near enough. It has no branch on a distance, which no processor
/// could foresee.
#[multiversion(targets("x86_64+avx2"))]
fn measure(points: &[Vec<f64>; 3], run: Range<usize>, centre: &[f64; 3], square: f64) -> u64 {
    let (count, mut near) = (run.len(), 0);
    let strides = |axis: usize| points[axis][run.start..].as_chunks::<STRIDE>().0.iter();
    let all = strides(0).zip(strides(1)).zip(strides(2));
    for (((x, y), z), first) in all.zip((0..count).step_by(STRIDE)) {
        let mut some = 0u64;
        for at in 0..STRIDE {
            let (x, y, z) = (x[at] - centre[0], y[at] - centre[1], z[at] - centre[2]);
            some |= u64::from(x * x + y * y + z * z <= square) << at;
        }
        near |= some << first;
    }
    near & u64::MAX >> (64 - count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_finds_what_looking_at_every_place_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..400 {
            let extent = [10.0, 3e3, 1e13, 1e300][round % 4];
            let mut number = || ((random.f64() - 0.5) * extent).round();
            let places: Vec<[f64; 3]> = (0..if round < 8 { 5_000 } else { round % 90 })
                .map(|_| [(); 3].map(|()| number()))
                .collect();
            let (centre, radius) = ([(); 3].map(|()| number()), number().abs());
            let is_near = |&at: &u32| {
                let gaps = [0, 1, 2].map(|axis| places[at as usize][axis] - centre[axis]);
                gaps.iter().map(|gap| gap * gap).sum::<f64>() <= radius * radius
            };
            let wanted: Vec<u32> = (0..places.len() as u32).filter(is_near).collect();
            for size in [1.0, 4.0, 1024.0, 2147483648.0] {
                assert_eq!(Grid::new(places.clone(), size).within(centre, radius), wanted);
            }
        }
    }
}
