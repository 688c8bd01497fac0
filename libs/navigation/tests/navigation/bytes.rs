//! A mesh on its way across the network.

use dramaturg_geometry::{Body, Scene, Shape};
use dramaturg_navigation::{DecodeError, NavMesh, Pathfinder};
use fastrand::Rng;

use crate::scenes::{PERSON, bake, house, walk};

#[test]
fn a_mesh_comes_back_the_same() {
    let mesh = bake(&house(3));
    let bytes = mesh.to_bytes();
    let copy = NavMesh::from_bytes(&bytes).unwrap();
    assert_eq!((copy.to_bytes(), copy.walker()), (bytes, PERSON));
    assert_eq!(walk(&copy, [1.0; 3], [7.0; 3]), walk(&mesh, [1.0; 3], [7.0; 3]));
}

/// Replicas on different machines must agree. A change that moves these is a change to every replica.
#[test]
fn a_scene_gives_the_same_bits_everywhere() {
    let mesh = bake(&house(2));
    let hash = mesh
        .to_bytes()
        .into_iter()
        .fold(0_u64, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()));
    assert_eq!(
        (hash, walk(&mesh, [1.0; 3], [4.0; 3]).length),
        (13706776632970851269, 24.169527440480007)
    );
}

#[test]
fn other_bytes_are_refused() {
    let mut bytes = bake(&house(2)).to_bytes();
    assert_eq!(NavMesh::from_bytes(b"glTF").unwrap_err(), DecodeError::NotAMesh);
    assert!((0..bytes.len()).all(|length| NavMesh::from_bytes(&bytes[..length]).is_err()));
    bytes.push(0);
    assert_eq!(
        NavMesh::from_bytes(&bytes).unwrap_err(),
        DecodeError::Damaged("it goes on after its end")
    );
    bytes[4] = 9;
    assert_eq!(NavMesh::from_bytes(&bytes).unwrap_err(), DecodeError::Version(9));
}

#[test]
fn damaged_bytes_are_refused_or_safe_to_use() {
    let model = house(2);
    let (bytes, scene) = (bake(&model).to_bytes(), Scene::new(&model));
    let space =
        scene.with(&[Body::new("ball", Shape::Sphere { radius: 1.0 }, [3.0, 1.0, 5.0])]).unwrap();
    let (mut random, mut finder, mut refused) = (Rng::with_seed(1), Pathfinder::default(), 0);
    for _ in 0..4000 {
        let mut damaged = bytes.clone();
        (0..random.usize(1..3)).for_each(|_| damaged[random.usize(..bytes.len())] = random.u8(..));
        let Ok(mesh) = NavMesh::from_bytes(&damaged) else {
            refused += 1;
            continue;
        };
        for floor in [mesh.floor(), mesh.around(&space).unwrap()] {
            assert!(
                finder.walk(&floor, [1.0; 3], [4.0; 3]).iter().all(|path| path.length.is_finite())
            );
        }
    }
    assert!((500..3500).contains(&refused), "{refused}");
}
