//! Making models, moving them, and sending them.

use dramaturg_geometry::{Body, Bounds, MAX_TRIANGLES, Model, ModelError, Scene, Shape};
use fastrand::Rng;

use crate::reference::*;

/// By the divergence theorem: positive only if the triangles face outwards.
pub fn volume(model: &Model) -> f64 {
    model.triangles().map(|[a, b, c]| dot(a, cross(b, c)) / 6.0).sum()
}

fn furnished() -> Model {
    let mut model = soup(&mut Rng::with_seed(6), 2, 3).0;
    model.merge(boxes(&[("door", [0.0; 3], [1.0, 2.0, 0.5]), ("0", [0.0; 3], [1.0; 3])])).unwrap();
    model.add("0", &[[0.0; 3]], &[[0, 0, 0]]).unwrap();
    model.detach("door", [1.0, 0.0, 0.0]).unwrap();
    model.add_spare("crate", boxes(&[("lid", [0.0; 3], [1.0; 3])])).unwrap();
    model.place(1000.0, [10.0, 20.0, 30.0], [1.0, 2.0, 3.0]).unwrap();
    model
}

#[test]
fn a_model_is_scaled_then_turned_then_moved() {
    let mut model = boxes(&[("box", [0.0; 3], [1.0, 2.0, 3.0]), ("door", [0.0; 3], [1.0; 3])]);
    model.detach("door", [0.0; 3]).unwrap();
    model.place(10.0, [90.0, 0.0, 0.0], [100.0, 0.0, 0.0]).unwrap();
    assert_eq!(model.bounds(), Some(Bounds { min: [100.0, 0.0, -10.0], max: [130.0, 20.0, 0.0] }));
    assert_eq!(Scene::new(&model).bounds(), model.bounds());
    assert_near([volume(&model)], [6000.0], 1e-6);
    let door = Body::new("door", Shape::Mesh("door".into()), [0.0; 3]);
    let outline = Scene::new(&model).with(&[door]).unwrap().outlines().next().unwrap();
    assert!(outline.points.contains(&[10.0, 10.0, -10.0]));
}

#[test]
fn one_name_is_one_object_and_spares_are_not_among_them() {
    let model = furnished();
    assert_eq!(Vec::from_iter(model.names()), ["0", "1"]);
    assert_eq!(Vec::from_iter(model.spare_names()), ["door", "crate"]);
    assert_eq!((model.triangle_count(), model.triangles().count(), model.skipped()), (18, 18, 1));
}

#[test]
fn a_change_that_is_refused_changes_nothing() {
    let mut model = furnished();
    assert_eq!(model.place(0.0, [0.0; 3], [0.0; 3]), Err(ModelError::BadScale));
    assert_eq!(model.place(1e10, [0.0; 3], [0.0; 3]), Err(ModelError::BadCoordinate));
    assert_eq!(model.place(1.0, [f64::NAN; 3], [0.0; 3]), Err(ModelError::BadCoordinate));
    assert_eq!(model.detach("0", [f64::NAN; 3]), Err(ModelError::BadCoordinate));
    assert_eq!(model.detach("door", [0.0; 3]), Err(ModelError::NoSuchObject("door".into())));
    assert_eq!(model.add("a", &[[f64::NAN; 3]], &[[0; 3]]), Err(ModelError::BadCoordinate));
    assert_eq!(
        model.add("a", &[], &[[0; 3]]),
        Err(ModelError::NoSuchVertex { index: 0, count: 0 })
    );
    assert_eq!(model, furnished());
}

#[test]
fn bytes_give_the_same_model_back() {
    let bytes = furnished().to_bytes();
    let back = Model::from_bytes(&bytes).unwrap();
    assert_eq!((&back, back.to_bytes()), (&furnished(), bytes));
}

#[test]
fn damaged_bytes_are_refused_or_still_make_a_scene() {
    let bytes = furnished().to_bytes();
    let mut random = Rng::with_seed(7);
    for at in 0..bytes.len() {
        assert!(Model::from_bytes(&bytes[..at]).is_err());
        for byte in [0, 0x7F, 0xFF, random.u8(..)] {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            if let Ok(model) = Model::from_bytes(&damaged) {
                assert!(model.triangle_count() < MAX_TRIANGLES);
                sweep(&Scene::new(&model).alone(), [-9e3; 3], [9e3; 3], 10.0);
            }
        }
    }
    assert_eq!(Model::from_bytes(b"dramaturg scene\n\x02"), Err(ModelError::Version(2)));
}
