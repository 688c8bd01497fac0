//! Random floors with boxes on them, and their shortest paths by brute force.

use dramaturg_geometry::{Body, Model, Point, Scene, Shape};
use fastrand::Rng;

use crate::scenes::{boxes, distance, slab};

pub const SIDE: f64 = 12.0;
/// Points round each corner of a box.
const ARC: u32 = 5;

pub struct Crate {
    centre: [f64; 2],
    half: [f64; 2],
    yaw: f64,
    /// Its sine and cosine.
    turn: (f64, f64),
}

impl Crate {
    /// Half of the seeds give boxes on a grid, whose walls and corners line up exactly.
    pub fn scatter(seed: u64, count: usize) -> Vec<Self> {
        let mut random = Rng::with_seed(seed);
        let square = seed.is_multiple_of(2);
        let mut pick = |from: f64, to: f64| {
            let value = from + random.f64() * (to - from);
            if square { (value * 2.0).ceil() / 2.0 } else { value }
        };
        let one = |_| {
            let yaw = if square { 0.0 } else { pick(0.0, 360.0) };
            Self {
                centre: [pick(0.0, SIDE), pick(0.0, SIDE)],
                half: [pick(0.05, 0.5), pick(0.1, 2.0)],
                yaw,
                turn: libm::sincos(yaw.to_radians()),
            }
        };
        (0..count).map(one).collect()
    }

    pub fn body(&self) -> Body {
        let shape = Shape::Box { size: [2.0 * self.half[0], 3.0, 2.0 * self.half[1]] };
        Body {
            orientation: [self.yaw, 0.0, 0.0],
            ..Body::new("crate", shape, [self.centre[0], 1.5, self.centre[1]])
        }
    }

    fn local(&self, [x, _, z]: Point) -> [f64; 2] {
        let ([x, z], (sin, cos)) = ([x - self.centre[0], z - self.centre[1]], self.turn);
        [x * cos - z * sin, x * sin + z * cos]
    }

    fn world(&self, [x, z]: [f64; 2]) -> Point {
        let (sin, cos) = self.turn;
        [self.centre[0] + x * cos + z * sin, 0.0, self.centre[1] - x * sin + z * cos]
    }

    pub fn gap(&self, point: Point) -> f64 {
        let local = self.local(point);
        let [x, z] = [0, 1].map(|i| (local[i].abs() - self.half[i]).max(0.0));
        (x * x + z * z).sqrt()
    }
}

/// A floor with some crates built in.
pub fn model(crates: &[Crate]) -> Model {
    let mut model = boxes(&[slab(SIDE, SIDE)]);
    for Crate { centre, half: [x, z], yaw, .. } in crates {
        let mut part = boxes(&[[[-x, 0.0, -z], [*x, 3.0, *z]]]);
        part.place(1.0, [*yaw, 0.0, 0.0], [centre[0], 0.0, centre[1]]).unwrap();
        model.merge(part).unwrap();
    }
    model
}

fn to_ledge([x, _, z]: Point) -> f64 {
    x.min(z).min(SIDE - x).min(SIDE - z)
}

/// To the nearest crate or ledge.
pub fn clearance(crates: &[Crate], point: Point) -> f64 {
    crates.iter().map(|it| it.gap(point)).fold(to_ledge(point), f64::min)
}

pub fn free_point(crates: &[Crate], random: &mut Rng, radius: f64) -> Point {
    let points = std::iter::repeat_with(|| [random.f64() * SIDE, 0.0, random.f64() * SIDE]);
    points.into_iter().find(|&point| clearance(crates, point) > radius).unwrap()
}

/// The visibility graph of points round every corner, with the shortest ways between all of them.
pub struct Oracle {
    scene: Scene,
    radius: f64,
    points: Vec<Point>,
    lengths: Vec<Vec<f64>>,
}

impl Oracle {
    pub fn new(crates: &[Crate], radius: f64) -> Self {
        let sector = std::f64::consts::FRAC_PI_2 / f64::from(ARC);
        let reach = radius * 1.0001 / libm::cos(sector / 2.0);
        let round = crates.iter().flat_map(|it| {
            (0..4 * ARC).map(move |n| {
                let (z, x) = libm::sincos((f64::from(n) + 0.5) * sector);
                it.world([it.half[0].copysign(x) + reach * x, it.half[1].copysign(z) + reach * z])
            })
        });
        let points = round.filter(|&point| clearance(crates, point) >= radius).collect();
        let mut oracle =
            Self { scene: Scene::new(&model(crates)), radius, points, lengths: Vec::new() };
        let mut lengths: Vec<_> = oracle.points.iter().map(|&point| oracle.legs(point)).collect();
        for via in 0..lengths.len() {
            let onward = lengths[via].clone();
            for row in &mut lengths {
                let so_far = row[via];
                row.iter_mut()
                    .zip(&onward)
                    .for_each(|(length, rest)| *length = length.min(so_far + rest));
            }
        }
        oracle.lengths = lengths;
        oracle
    }

    fn leg(&self, from: Point, to: Point) -> f64 {
        let [a, b] = [from, to].map(|[x, _, z]| [x, 1.5, z]);
        if self.scene.alone().passable(a, b, self.radius, &[]).unwrap() {
            distance(a, b)
        } else {
            f64::INFINITY
        }
    }

    fn legs(&self, from: Point) -> Vec<f64> {
        self.points.iter().map(|&to| self.leg(from, to)).collect()
    }

    /// Infinite if there is no way.
    pub fn shortest(&self, from: Point, to: Point) -> f64 {
        let (first, last) = (self.legs(from), self.legs(to));
        let ways = first.iter().zip(&self.lengths).flat_map(|(first, row)| {
            row.iter().zip(&last).map(move |(middle, last)| first + middle + last)
        });
        ways.fold(self.leg(from, to), f64::min)
    }
}
