//! How true a word is of each number.

#[derive(Clone, Debug)]
pub enum Curve {
    /// Straight lines between points, from left to right; level beyond the ends. Where several
    /// points have the same x, the highest counts.
    Table(Vec<[f64; 2]>),
    Gaussian {
        mean: f64,
        deviation: f64,
    },
    Bell {
        center: f64,
        width: f64,
        slope: f64,
    },
    Sigmoid {
        center: f64,
        slope: f64,
    },
}

impl Curve {
    /// 0 at the first and last corners, and 1 at those between: a triangle or a trapezoid.
    pub fn plateau(corners: &[f64]) -> Self {
        let is_inner = |at| at != 0 && at + 1 != corners.len();
        Curve::Table(corners.iter().enumerate().map(|(at, &x)| [x, is_inner(at).into()]).collect())
    }

    pub(super) fn at(&self, x: f64) -> f64 {
        match *self {
            Curve::Table(ref points) => {
                let (left, rest) = points.split_at(points.partition_point(|point| point[0] < x));
                let here = rest.iter().take_while(|point| point[0] == x).map(|point| point[1]);
                here.reduce(f64::max).unwrap_or_else(|| match (left.last(), rest.first()) {
                    (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * ((x - x0) / (x1 - x0)),
                    (left, right) => left.or(right).map_or(0.0, |point| point[1]),
                })
            }
            Curve::Gaussian { mean, deviation } => {
                let z = (x - mean) / deviation;
                libm::exp(-z * z / 2.0)
            }
            Curve::Bell { center, width, slope } => {
                1.0 / (1.0 + libm::pow(((x - center) / width).abs(), 2.0 * slope))
            }
            Curve::Sigmoid { center, slope } => 1.0 / (1.0 + libm::exp(slope * (center - x))),
        }
    }

    /// Where an even grid could miss what it does.
    pub(super) fn corners(&self) -> Vec<f64> {
        match *self {
            Curve::Table(ref points) => {
                let upright = points.windows(2).filter(|pair| pair[0][0] == pair[1][0]);
                let sides = upright.flat_map(|pair| [pair[0][0].next_down(), pair[0][0].next_up()]);
                points.iter().map(|point| point[0]).chain(sides).collect()
            }
            Curve::Gaussian { mean: center, deviation: width }
            | Curve::Bell { center, width, .. } => {
                (-8..=8).map(|step| center + width * f64::from(step) / 2.0).collect()
            }
            Curve::Sigmoid { center, .. } => vec![center],
        }
    }
}
