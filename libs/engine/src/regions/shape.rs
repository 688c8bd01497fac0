//! The shapes of regions, in mm.

/// How far a shape may reach: a million kilometres. Sums of squares then stay finite.
pub(super) const FURTHEST: f64 = 1e12;

#[derive(Debug)]
pub enum Shape {
    Box {
        min: [f64; 3],
        max: [f64; 3],
    },
    Sphere {
        center: [f64; 3],
        radius: f64,
    },
    /// A polygon on the floor, as `x z`, between two heights.
    Floor {
        points: Vec<[f64; 2]>,
        bottom: f64,
        top: f64,
    },
}

fn length<const N: usize>(v: [f64; N]) -> f64 {
    v.iter().map(|n| n * n).sum::<f64>().sqrt()
}

fn beyond(n: f64, low: f64, high: f64) -> f64 {
    (low - n).max(n - high).max(0.0)
}

impl Shape {
    pub fn bounds(&self) -> ([f64; 3], [f64; 3]) {
        match self {
            Shape::Box { min, max } => (*min, *max),
            Shape::Sphere { center, radius } => {
                (center.map(|n| n - radius), center.map(|n| n + radius))
            }
            Shape::Floor { points, bottom, top } => {
                let extreme = |axis: usize, pick: fn(f64, f64) -> f64| {
                    points.iter().map(|p| p[axis]).reduce(pick).unwrap_or(0.0)
                };
                (
                    [extreme(0, f64::min), *bottom, extreme(1, f64::min)],
                    [extreme(0, f64::max), *top, extreme(1, f64::max)],
                )
            }
        }
    }

    /// How far outside a point is. The border is inside.
    pub fn distance(&self, point: [f64; 3]) -> f64 {
        match self {
            Shape::Box { min, max } => length([0, 1, 2].map(|i| beyond(point[i], min[i], max[i]))),
            Shape::Sphere { center, radius } => {
                (length([0, 1, 2].map(|i| point[i] - center[i])) - radius).max(0.0)
            }
            Shape::Floor { points, bottom, top } => {
                length([outside(points, [point[0], point[2]]), beyond(point[1], *bottom, *top)])
            }
        }
    }
}

/// How far a point is outside a polygon, by the even-odd rule.
fn outside(polygon: &[[f64; 2]], [x, z]: [f64; 2]) -> f64 {
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossings = edges().filter(|(a, b)| {
        (a[1] > z) != (b[1] > z) && x < a[0] + (z - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    });
    if crossings.count() % 2 == 1 {
        return 0.0;
    }
    let to_edge = |(a, b): (&[f64; 2], &[f64; 2])| {
        let (along, from) = ([b[0] - a[0], b[1] - a[1]], [x - a[0], z - a[1]]);
        match (from[0] * along[0] + from[1] * along[1])
            / (along[0] * along[0] + along[1] * along[1])
        {
            t if t >= 1.0 => length([x - b[0], z - b[1]]),
            t if t > 0.0 => (from[0] * along[1] - from[1] * along[0]).abs() / length(along),
            _ => length(from),
        }
    };
    edges().map(to_edge).fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_floor_has_its_border_inside_and_its_notch_outside() {
        let points = vec![[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]];
        let ell = Shape::Floor { points, bottom: 0.0, top: 2.0 };
        for inside in
            [[0.5, 1.0, 3.0], [4.0, 0.0, 0.3], [1.0, 2.0, 1.0], [0.0, 0.0, 4.0], [0.1, 1.0, 0.0]]
        {
            assert_eq!(ell.distance(inside), 0.0, "{inside:?}");
        }
        assert_eq!(ell.distance([3.0, 1.0, 2.0]), 1.0);
        assert_eq!(ell.distance([7.0, 6.0, 0.5]), 5.0);
        assert_eq!(ell.distance([-3.0, 1.0, -4.0]), 5.0);
    }
}
