//! The rate of single rays on one core, beside Embree's in its robust mode. Rounds alternate
//! between the two, after a check that both give the same answers.
//!
//!     cargo run --release -p dramaturg-bench-rays [SCENE[@COPIES]...]

#![allow(clippy::print_stdout)]

mod embree;
mod scenes;

use std::hint::black_box;

use cpu_time::ThreadTime;
use dramaturg_geometry::{Body, Model, Point, Scene, Shape, Space};

use crate::embree::{Embree, Ray};

const RAYS: usize = 1 << 17;
const ROUNDS: usize = 9;

/// Embree rounds each ray and vertex to single precision, so a ray that grazes an outline may hit
/// for one side and miss for the other. More than this share would be a fault.
const GRAZING: f64 = 1e-4;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = ThreadTime::now();
    (black_box(work()), began.elapsed().as_secs_f64())
}

/// Panics unless both agree on the rays. Returns how many hit, and on how many the two differ.
fn compare(ours: &Space, theirs: &Embree, rays: &[[Point; 2]]) -> (usize, usize) {
    let (mut hits, mut differences) = (0, 0);
    for &ends @ [from, to] in rays {
        let first = ours.first_hit(from, to, &[]).unwrap().map(|hit| hit.time);
        let same = match (first, theirs.first_hit(Ray::new(ends))) {
            (Some(ours), Some(theirs)) => (ours - theirs).abs() < 1e-4,
            (ours, theirs) => ours == theirs,
        };
        let occluded = ours.occluded(from, to, &[]).unwrap();
        hits += usize::from(first.is_some());
        differences += usize::from(!same || occluded != theirs.occluded(Ray::new(ends)));
    }
    assert!(differences as f64 <= GRAZING * rays.len() as f64, "{differences} rays differ");
    (hits, differences)
}

/// Our rate in millions a second, and the ratio to theirs: its median, least and greatest.
fn race(ours: impl Fn() -> usize, theirs: impl Fn() -> usize) -> String {
    let round = |_| (timed(&ours).1, timed(&theirs).1);
    let mut rounds = Vec::from_iter((0..ROUNDS).map(round).map(|(a, b)| (b / a, a)));
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(least, _), (ratio, seconds), (most, _)] = [0, ROUNDS / 2, ROUNDS - 1].map(|n| rounds[n]);
    format!("{:5.1} M/s {ratio:.2} x ({least:.2} to {most:.2})", RAYS as f64 / seconds / 1e6)
}

fn measure(name: &str, model: &Model) {
    let (scene, built) = timed(|| Scene::new(model));
    let (theirs, they_built) = timed(|| Embree::new(model));
    let (ours, bounds) = (scene.alone(), scene.bounds().expect("a scene has triangles"));
    let (count, version) = (model.triangle_count(), theirs.version);
    println!(
        "{name}: {count} triangles, built in {built:.3} s (Embree {version}: {they_built:.3} s)"
    );
    for (kind, rays) in [
        ("coherent", scenes::coherent(bounds, RAYS)),
        ("incoherent", scenes::incoherent(bounds, RAYS)),
    ] {
        let (hits, differences) = compare(&ours, &theirs, &rays);
        let singles = Vec::from_iter(rays.iter().copied().map(Ray::new));
        let closest = race(
            || {
                rays.iter()
                    .filter_map(|&[a, b]| black_box(ours.first_hit(a, b, &[])).unwrap())
                    .count()
            },
            || singles.iter().filter_map(|&ray| theirs.first_hit(ray)).count(),
        );
        let occlusion = race(
            || rays.iter().filter(|&&[a, b]| ours.occluded(a, b, &[]).unwrap()).count(),
            || singles.iter().filter(|&&ray| theirs.occluded(ray)).count(),
        );
        let share = 100 * hits / RAYS;
        println!(
            "  {kind:10}  closest {closest}  occlusion {occlusion}  {share}% hit, {differences} differ"
        );
    }
}

fn main() {
    let files = Vec::from_iter(std::env::args().skip(1));
    for file in &files {
        measure(file, &scenes::load(file));
    }
    if files.is_empty() {
        measure("warehouse", &scenes::warehouse(2000));
        measure("terrain", &scenes::terrain(708));
    }
    let scene = Scene::new(&Model::default());
    let places = scenes::incoherent(scenes::warehouse(2000).bounds().unwrap(), 2000);
    let fish = |&[at, _]: &[Point; 2]| Body::new("fish", Shape::Sphere { radius: 0.2 }, at);
    let shoal = Vec::from_iter(places.iter().map(fish));
    let (_, seconds) = timed(|| (0..100).for_each(|_| drop(black_box(scene.with(&shoal)))));
    println!("2,000 bodies are placed in {:.2} ms", seconds * 10.0);
}

#[test]
fn rays_agree_with_embree() {
    for model in [scenes::warehouse(300), scenes::terrain(60)] {
        let (scene, theirs) = (Scene::new(&model), Embree::new(&model));
        for rays in [scenes::coherent, scenes::incoherent] {
            let (hits, _) =
                compare(&scene.alone(), &theirs, &rays(scene.bounds().unwrap(), 50_000));
            assert!(hits > 10_000, "{hits}");
        }
    }
}
