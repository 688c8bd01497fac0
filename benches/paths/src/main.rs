//! The length of paths and the rate of queries, beside Detour's. Each side bakes its own mesh from the same
//! triangles for the same walker, and rounds alternate between the two.
//!
//!     cargo run --release -p dramaturg-bench-paths [SCENE]...
//!
//! With no scene files it uses generated ones. Files are baked for the walker of Recast's demo.
//! `RECAST_CELLS` sets how many of Recast's cells make the walker's radius.

#![allow(clippy::print_stdout)]

mod detour;
mod lengths;
mod scenes;

use std::hint::black_box;
use std::path::Path;

use cpu_time::ThreadTime;
use dramaturg_geometry::{Body, Model, Scene, Shape};
use dramaturg_navigation::{NavMesh, Pathfinder, Walker};
use dramaturg_source::Bundle;

use crate::detour::{Program, Query};
use crate::scenes::Course;

/// As in Recast's demo.
const CELLS: f64 = 2.0;
const DEMO: Walker = Walker { radius: 0.6, height: 2.0, climb: 0.9, slope: 45.0 };
const QUERIES: usize = 2000;
const BODIES: usize = 20;
const ROUNDS: usize = 7;

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = ThreadTime::now();
    let result = work();
    (began.elapsed().as_secs_f64(), result)
}

fn read(file: &str) -> Course {
    let name = Path::new(file).file_name().expect("a file").to_string_lossy().into_owned();
    let bytes = std::fs::read(file).unwrap_or_else(|error| panic!("{file}: {error}"));
    let files = Bundle { main: name.clone(), files: [(name.clone(), bytes)].into() };
    Course {
        model: Model::read(&files, &name).unwrap_or_else(|error| panic!("{error}")),
        name,
        walker: DEMO,
    }
}

fn run(program: &Program, course: &Course, cells: f64) {
    let (baking, mesh) =
        timed(|| NavMesh::bake(course.model.triangles(), &course.walker).expect("a floor"));
    let bytes = mesh.to_bytes();
    let (loading, mesh) = timed(|| NavMesh::from_bytes(&bytes).expect("a mesh"));
    let mut detour = program.bake(course, cells, QUERIES);
    let lengths = lengths::compare(&mesh, &detour.queries);

    let (floor, mut finder) = (mesh.floor(), Pathfinder::default());
    let mut rounds = [(); ROUNDS].map(|()| {
        let queries = lengths.shared.iter().map(|&number| &detour.queries[number]);
        let (ours, ()) = timed(|| {
            queries.for_each(|query| _ = black_box(finder.walk(&floor, query.from, query.to)))
        });
        (detour.seconds(&lengths.shared) / ours, ours * 1e6 / lengths.shared.len() as f64)
    });
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(least, _), (rate, micros), (most, _)] =
        [0, ROUNDS / 2, ROUNDS - 1].map(|round| rounds[round]);

    println!("{}: {mesh:?}; Recast has {} polygons", course.name, detour.polygons);
    println!(
        "  baked in {baking:.2} s (Recast {:.2} s); {} bytes, loaded in {loading:.3} s",
        detour.baking,
        bytes.len()
    );
    println!(
        "  complete: {} on both, {} only on ours, {} only on Detour's",
        lengths.shared.len(),
        lengths.only_ours,
        lengths.only_theirs
    );
    println!(
        "  length: {:.4} of Detour's on average, {:.4} at the 99th percentile",
        lengths.mean, lengths.percentile_99
    );
    println!(
        "  rate: {rate:.2} times Detour's ({least:.2} to {most:.2}), at {micros:.1} µs a query"
    );
    among_bodies(course, &mesh, &detour.queries);
}

/// Detour has no twin of this: it would bake the tiles under the bodies again.
fn among_bodies(course: &Course, mesh: &NavMesh, queries: &[Query]) {
    let Walker { radius, height, .. } = course.walker;
    let (standing, asking) = queries.split_at(BODIES);
    let body = |query: &Query| Body {
        offset: [0.0, height / 2.0, 0.0],
        ..Body::new("visitor", Shape::Capsule { radius, height }, query.from)
    };
    let scene = Scene::new(&course.model);
    let space = scene.with(&standing.iter().map(body).collect::<Vec<_>>()).expect("bodies");
    let (cutting, floor) = timed(|| mesh.around(&space).expect("a floor"));
    let mut finder = Pathfinder::default();
    let (walking, ()) = timed(|| {
        asking.iter().for_each(|query| _ = black_box(finder.walk(&floor, query.from, query.to)))
    });
    println!(
        "  among {BODIES} bodies: {:.0} µs to cut them out, and {:.1} µs a query",
        cutting * 1e6,
        walking * 1e6 / asking.len() as f64
    );
}

fn main() {
    let mut courses: Vec<Course> = std::env::args().skip(1).map(|file| read(&file)).collect();
    if courses.is_empty() {
        courses.extend([
            scenes::building(2, 3),
            scenes::building(2, 3).turned(27.0),
            scenes::building(5, 10),
        ]);
        courses.extend([
            scenes::maze(10),
            scenes::maze(60).turned(27.0),
            scenes::hall(30),
            scenes::hall(1000),
        ]);
    }
    let cells = std::env::var("RECAST_CELLS")
        .map_or(CELLS, |cells| cells.parse().expect("a number of cells"));
    let program = Program::build();
    for course in &courses {
        run(&program, course, cells);
    }
}
