//! The sphere of directions round the listener, cut into triangles whose corners are speakers.
//!
//! The triangles are the faces of the speakers' convex hull, with two kinds of corner added. Where
//! there are no speakers at all, as below a dome or above a ring, an imaginary one closes the hole.
//! A flat face with more than three speakers gets a corner in its middle, since either diagonal
//! would make a symmetric layout sound lopsided. An added corner's share of a sound goes equally to
//! the real speakers round it.

use crate::space::{Vector, cross, dot, mean, minus, scaled, unit};

/// Directions this near to a plane are in it.
const FLAT: f64 = 1e-4;

/// A face that passes nearer than this to the listener spans over 160 degrees, and is a hole.
const HOLE: f64 = 0.15;

pub(super) struct Mesh {
    /// The real speakers that each corner stands for.
    corners: Vec<Vec<usize>>,
    triangles: Vec<Triangle>,
}

struct Triangle {
    corners: [usize; 3],
    /// The rows that turn a direction into its corners' gains.
    inverse: [Vector; 3],
}

struct Face {
    /// In order round it.
    corners: Vec<usize>,
    outward: Vector,
    /// From the listener to its plane; negative if the listener is outside.
    distance: f64,
}

impl Mesh {
    /// Takes three or more unit vectors, no two of them alike.
    pub fn new(speakers: &[Vector]) -> Self {
        let mut points = speakers.to_vec();
        // An imaginary speaker is over 80 degrees from all the others, so only a few can be added.
        let faces = loop {
            let faces = faces(&points);
            match faces.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) {
                Some(face) if face.distance < HOLE => points.push(face.outward),
                _ => break faces,
            }
        };

        let real_beside = |corner: usize| -> Vec<usize> {
            let shares_face = |speaker: &usize| {
                faces.iter().any(|f| f.corners.contains(&corner) && f.corners.contains(speaker))
            };
            let beside: Vec<usize> = (0..speakers.len()).filter(shares_face).collect();
            if beside.is_empty() { (0..speakers.len()).collect() } else { beside }
        };
        let mut corners: Vec<Vec<usize>> = (0..speakers.len()).map(|real| vec![real]).collect();
        corners.extend((speakers.len()..points.len()).map(real_beside));

        let mut triangles = Vec::new();
        for face in &faces {
            if let [a, b, c] = face.corners[..] {
                triangles.push(Triangle::new([a, b, c], &points));
                continue;
            }
            let middle = points.len();
            points.push(mean(face.corners.iter().map(|&corner| points[corner])));
            corners.push(face.corners.iter().flat_map(|&corner| corners[corner].clone()).collect());
            let edges = face.corners.iter().zip(face.corners.iter().cycle().skip(1));
            triangles.extend(edges.map(|(&a, &b)| Triangle::new([a, b, middle], &points)));
        }
        Mesh { corners, triangles }
    }

    /// Adds each speaker's gain for a direction. They are not scaled to any power.
    pub fn pan(&self, direction: Vector, gains: &mut [f64]) {
        // Only the triangle that holds the direction has no negative gain, but for rounding.
        let candidates = self.triangles.iter().map(|triangle| {
            let shares = triangle.inverse.map(|row| dot(row, direction));
            (shares[0].min(shares[1]).min(shares[2]), shares, triangle.corners)
        });
        let Some((_, shares, corners)) = candidates.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return;
        };
        for (share, corner) in shares.into_iter().zip(corners) {
            let speakers = &self.corners[corner];
            speakers.iter().for_each(|&at| gains[at] += share.max(0.0) / speakers.len() as f64);
        }
    }
}

impl Triangle {
    fn new(corners: [usize; 3], points: &[Vector]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let volume = dot(a, cross(b, c));
        let inverse = [cross(b, c), cross(c, a), cross(a, b)].map(|row| scaled(row, 1.0 / volume));
        Triangle { corners, inverse }
    }
}

/// Tries the plane through every three points, which is quick enough for 64 of them, and has no
/// trouble with the many that are in one plane. Points that all are have two faces, back to back.
fn faces(points: &[Vector]) -> Vec<Face> {
    let count = points.len();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let mut faces: Vec<Face> = Vec::new();
    for triple in triples {
        let [a, b, c] = triple.map(|corner| points[corner]);
        let Some(normal) = unit(cross(minus(b, a), minus(c, a))) else { continue };
        for outward in [normal, scaled(normal, -1.0)] {
            let distance = dot(outward, a);
            let height = |corner: usize| dot(outward, points[corner]) - distance;
            let is_known = |face: &Face| {
                dot(face.outward, outward) > 0.0 && triple.iter().all(|c| face.corners.contains(c))
            };
            if (0..count).any(|corner| height(corner) > FLAT) || faces.iter().any(is_known) {
                continue;
            }
            let mut corners: Vec<usize> = (0..count).filter(|&at| height(at) >= -FLAT).collect();
            let centre = scaled(outward, distance);
            let across = minus(a, centre);
            let angle = |corner: &usize| {
                let spoke = minus(points[*corner], centre);
                libm::atan2(dot(spoke, cross(outward, across)), dot(spoke, across))
            };
            corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            faces.push(Face { corners, outward, distance });
        }
    }
    faces
}
