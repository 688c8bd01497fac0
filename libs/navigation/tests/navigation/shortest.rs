//! Seeded properties of paths on random floors. `SEEDS=1000` tries more of them.

use dramaturg_geometry::{Body, Scene, Shape};
use dramaturg_navigation::{Floor, Outcome, Pathfinder};
use fastrand::Rng;

use crate::plans::{self, Crate, Oracle};
use crate::scenes::{PERSON, along, bake, distance, end};

pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(8, |count| count.parse().unwrap())
}

/// A path is no shorter than the best for a walker a little thinner, and no longer than for one a little wider.
fn check(floor: &Floor, crates: &[Crate], seed: u64) {
    let [thin, wide] = [0.9, 1.3].map(|share| PERSON.radius * share);
    let oracles = [thin, wide].map(|radius| Oracle::new(crates, radius));
    let (mut random, mut finder) = (Rng::with_seed(seed), Pathfinder::default());
    for _ in 0..30 {
        let [from, to] = [(); 2].map(|()| plans::free_point(crates, &mut random, wide));
        let path = finder.walk(floor, from, to).unwrap();
        let [least, most] = oracles.each_ref().map(|oracle| oracle.shortest(from, to));
        let case = format!("seed {seed}, {from:?} to {to:?}, between {least} and {most}: {path:?}");
        assert_eq!(path.points[0], from, "{case}");
        for point in along(&path) {
            let clearance = plans::clearance(crates, point);
            assert!(point[1] == 0.0 && clearance >= thin, "{point:?} has {clearance}: {case}");
        }
        if path.complete() {
            assert_eq!(end(&path), to, "{case}");
            assert!(least - 0.01 <= path.length && path.length <= most + 0.01, "{case}");
            let back = finder.walk(floor, to, from).unwrap();
            assert!((back.length - path.length).abs() < 1e-4, "{case}; back {back:?}");
        } else {
            assert!(path.outcome == Outcome::Partial && most.is_infinite(), "{case}");
            let others = (0..40).map(|_| plans::free_point(crates, &mut random, wide));
            let mut nearer = others.filter(|&other| distance(other, to) < distance(end(&path), to));
            assert!(nearer.all(|other| oracles[1].shortest(from, other).is_infinite()), "{case}");
        }
    }
}

#[test]
fn paths_round_walls_are_clear_and_the_shortest() {
    for seed in seeds() {
        let crates = Crate::scatter(seed, 14);
        check(&bake(&plans::model(&crates)).floor(), &crates, seed);
    }
}

#[test]
fn paths_round_bodies_are_clear_and_the_shortest() {
    for seed in seeds() {
        let crates = Crate::scatter(seed + 1000, 14);
        let (built, loose) = crates.split_at(seed as usize % 7);
        let model = plans::model(built);
        let bodies: Vec<_> = loose.iter().map(Crate::body).collect();
        check(
            &bake(&model).around(&Scene::new(&model).with(&bodies).unwrap()).unwrap(),
            &crates,
            seed,
        );
    }
}

/// Any body in the way has a search look about it, in place of reading the baked graph.
#[test]
fn both_searches_find_the_same_lengths() {
    for seed in seeds() {
        let crates = Crate::scatter(seed + 2000, 20);
        let mut model = plans::model(&crates);
        model.add_box("island", [20.0, -0.2, 0.0], [23.0, 0.0, 3.0]).unwrap();
        let (mesh, scene) = (bake(&model), Scene::new(&model));
        let aside = Body::new("ball", Shape::Sphere { radius: 0.5 }, [21.5, 0.5, 1.5]);
        let floors = [mesh.floor(), mesh.around(&scene.with(&[aside]).unwrap()).unwrap()];
        let (mut random, mut finder) = (Rng::with_seed(seed), Pathfinder::default());
        for _ in 0..300 {
            // Many of these are put on the mesh's very edge, or on a corner.
            let [from, to] = [(); 2].map(|()| plans::free_point(&crates, &mut random, 0.0));
            let [baked, looked] =
                floors.each_ref().map(|floor| finder.walk(floor, from, to).unwrap());
            assert_ne!(baked.outcome, Outcome::OutOfBudget, "seed {seed}, {from:?} to {to:?}");
            assert!(
                (baked.length - looked.length).abs() < 1e-4,
                "seed {seed}: {baked:?}, {looked:?}"
            );
        }
    }
}
