//! The little vector arithmetic that panning needs.

pub(crate) type Vector = [f64; 3];

pub(crate) fn plus(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|i| a[i] + b[i])
}

pub(crate) fn minus(a: Vector, b: Vector) -> Vector {
    plus(a, scaled(b, -1.0))
}

pub(crate) fn scaled(a: Vector, by: f64) -> Vector {
    a.map(|part| part * by)
}

pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

pub(crate) fn length(a: Vector) -> f64 {
    dot(a, a).sqrt()
}

/// None for a vector that is too short, or too long, to have a direction.
pub(crate) fn unit(a: Vector) -> Option<Vector> {
    let length = length(a);
    (length > 1e-9 && length.is_finite()).then(|| scaled(a, 1.0 / length))
}

pub(crate) fn mean(points: impl ExactSizeIterator<Item = Vector>) -> Vector {
    let count = points.len();
    scaled(points.fold([0.0; 3], plus), 1.0 / count as f64)
}
