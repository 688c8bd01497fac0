//! Scenes, and rays to cast in them.

use std::{fs, io};

use dramaturg_geometry::{Bounds, Model, Point};
use dramaturg_source::Files;
use fastrand::Rng;

struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(path)
    }
}

/// A file, or with `@N` after its name, N copies of it side by side and each turned its own way.
pub fn load(argument: &str) -> Model {
    let (path, copies) = argument.rsplit_once('@').unwrap_or((argument, "1"));
    let one = Model::read(&Disk, path).unwrap_or_else(|error| panic!("{error}"));
    let copies: u32 = copies.parse().expect("a number of copies comes after the @");
    let Bounds { min, max } = one.bounds().expect("a file has triangles");
    let (mut all, apart) = (Model::default(), (max[0] - min[0]).max(max[2] - min[2]));
    for copy in 0..copies {
        let [row, column] = [copy / copies.isqrt(), copy % copies.isqrt()].map(f64::from);
        let mut turned = one.clone();
        let yaw = f64::from(copy) * 37.0;
        turned.place(1.0, [yaw, 0.0, 0.0], [row * apart, 0.0, column * apart]).unwrap();
        all.merge(turned).unwrap();
    }
    all
}

/// A hall with a floor, and crates of many sizes at all angles.
pub fn warehouse(crates: u32) -> Model {
    let (mut model, mut random) = (Model::default(), Rng::with_seed(1));
    let side = 2.0 * f64::from(crates).sqrt();
    model.add_box("hall", [0.0; 3], [side, 8.0, side]).unwrap();
    for index in 0..crates {
        let mut one = Model::default();
        one.add_box(&index.to_string(), [0.0; 3], [(); 3].map(|()| 0.1 + random.f64())).unwrap();
        let at = [side, 6.0, side].map(|most| most * random.f64());
        one.place(1.0, [(); 3].map(|()| 360.0 * random.f64()), at).unwrap();
        model.merge(one).unwrap();
    }
    model
}

/// Rough ground of `side` squared cells, as from a scan.
pub fn terrain(side: u32) -> Model {
    let mut random = Rng::with_seed(2);
    let wave =
        |cells: f64| dramaturg_geometry::facing([cells * 1e3 / f64::from(side), 0.0, 0.0])[0];
    let cells = |side| (0..side).flat_map(move |x| (0..side).map(move |z| (x, z)));
    let vertices = Vec::from_iter(cells(side + 1).map(|(x, z)| {
        let (x, z) = (f64::from(x), f64::from(z));
        [x, wave(x) * wave(z) * f64::from(side) / 12.0 + random.f64(), z]
    }));
    let triangles = Vec::from_iter(cells(side).flat_map(|(x, z)| {
        let (near, far) = (x * (side + 1) + z, (x + 1) * (side + 1) + z);
        [[near, near + 1, far], [far, near + 1, far + 1]]
    }));
    let mut model = Model::default();
    model.add("ground", &vertices, &triangles).unwrap();
    model
}

fn within(bounds: Bounds, random: &mut Rng) -> Point {
    [0, 1, 2].map(|axis| bounds.min[axis] + (bounds.max[axis] - bounds.min[axis]) * random.f64())
}

/// From anywhere in the scene to anywhere else, as between agents.
pub fn incoherent(bounds: Bounds, count: usize) -> Vec<[Point; 2]> {
    let mut random = Rng::with_seed(3);
    (0..count).map(|_| [(); 2].map(|()| within(bounds, &mut random))).collect()
}

/// Row by row through the pixels of cameras that stand in the scene and look across its middle.
pub fn coherent(bounds: Bounds, count: usize) -> Vec<[Point; 2]> {
    const SIDE: usize = 128;
    let mut random = Rng::with_seed(4);
    let eyes = std::iter::repeat_with(|| within(bounds, &mut random));
    let views = eyes.flat_map(|eye| {
        let [x, y, z] = [0, 1, 2].map(|n| 2.0 * (bounds.min[n] + bounds.max[n] - 2.0 * eye[n]));
        (0..SIDE * SIDE).map(move |pixel| {
            let [right, up] = [pixel % SIDE, pixel / SIDE].map(|n| n as f64 / SIDE as f64 - 0.5);
            let step = [x + z * right, y + (x * x + z * z).sqrt() * up, z - x * right];
            [eye, [0, 1, 2].map(|axis| eye[axis] + step[axis])]
        })
    });
    views.take(count).collect()
}
