//! The show from above. Lengths are in mm, and a point is its x and z.

use dramaturg_engine::{Engine, RegionShape, Show, Text};
use dramaturg_geometry::Model;
use serde::Serialize;
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::Xxh3;

const MAX_WALLS: usize = 50_000;

/// Architects cut their plans at about this height.
const USUAL_CUT: f64 = 1000.0;

#[derive(Serialize)]
pub struct Floor {
    /// Names the cast.
    version: String,
    /// Left out for a page that has this version.
    cast: Option<Cast>,
    /// The x, z and yaw of each agent, one after the other.
    places: Vec<i64>,
}

#[derive(Serialize)]
struct Cast {
    names: Vec<Text>,
    /// For each agent, its template's place among `templates`.
    kinds: Vec<u32>,
    templates: Vec<Text>,
    regions: Json,
}

pub fn floor(engine: &Engine, known: &str) -> Floor {
    let view = engine.view();
    let regions: Json = engine.show().regions().map(|(name, shape)| region(name, shape)).collect();
    let mut hash = Xxh3::new();
    hash.update(regions.to_string().as_bytes());
    let mut places = Vec::with_capacity(3 * view.living().len());
    for &agent in view.living() {
        hash.update(view.name(agent).as_bytes());
        hash.update(&view.template(agent).0.to_le_bytes());
        let ([x, _, z], [yaw, ..]) = (view.location(agent), view.orientation(agent));
        places.extend([x, z, yaw.rem_euclid(360.0)].map(|n| n.round() as i64));
    }
    let version = format!("{:016x}", hash.digest());
    let cast = (version != known).then(|| Cast {
        names: view.living().iter().map(|&agent| view.name(agent).clone()).collect(),
        kinds: view.living().iter().map(|&agent| view.template(agent).0).collect(),
        templates: view.program.templates.iter().map(|it| it.name.clone()).collect(),
        regions,
    });
    Floor { version, cast, places }
}

fn region(name: &Text, shape: &RegionShape) -> Json {
    match shape {
        RegionShape::Box { min: [left, _, top], max: [right, _, bottom] } => {
            let points = [[left, top], [right, top], [right, bottom], [left, bottom]];
            json!({ "name": name, "points": points })
        }
        RegionShape::Sphere { center: [x, _, z], radius } => {
            json!({ "name": name, "center": [x, z], "radius": radius })
        }
        RegionShape::Floor { points, .. } => json!({ "name": name, "points": points }),
    }
}

/// Where a level cut at `height` meets the show's scenes: the two ends of each line.
pub fn walls(show: &Show, height: Option<f64>) -> Json {
    let model = Model::from_bytes(show.scenery().bytes()).unwrap_or_default();
    let Some(bounds) = model.bounds() else { return json!({ "lines": [] }) };
    let (low, high) = (bounds.min[1], bounds.max[1]);
    let usual = if low < USUAL_CUT && USUAL_CUT < high { USUAL_CUT } else { low.midpoint(high) };
    let height = height.unwrap_or(usual);
    let cut = |[a, b, c]: [[f64; 3]; 3]| {
        let edges = [(a, b), (b, c), (c, a)].into_iter();
        let mut crossings =
            edges.filter(|(p, q)| (p[1] < height) != (q[1] < height)).map(|(p, q)| {
                let along = (height - p[1]) / (q[1] - p[1]);
                [0, 2].map(|axis| (p[axis] + along * (q[axis] - p[axis])).round() as i64)
            });
        Some([crossings.next()?, crossings.next()?]).filter(|[from, to]| from != to)
    };
    let lines: Vec<_> = model.triangles().filter_map(cut).take(MAX_WALLS).collect();
    json!({ "height": height.round(), "lines": lines.as_flattened().as_flattened() })
}
