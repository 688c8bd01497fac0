//! OBJ files.

use dramaturg_geometry::{MAX_CORNERS, Model, ReadError};
use dramaturg_source::{Bundle, MAX_FILE_BYTES};

use crate::reference::*;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

pub fn read(files: &[(&str, &[u8])]) -> Result<Model, ReadError> {
    let main = files[0].0.to_string();
    let files = files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect();
    Model::read(&Bundle { main: main.clone(), files }, &main)
}

fn obj(text: impl AsRef<[u8]>) -> Result<Model, ReadError> {
    read(&[("scenes/Room.OBJ", text.as_ref())])
}

#[test]
fn a_file_as_tools_write_it_reads_like_a_clean_one() {
    let clean = format!("o Tür\n{SQUARE}f 1 2 3 4\n");
    let wide =
        |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 9] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{}", clean.replace(' ', " \t").trim_end()).into(),
        wide(u16::to_le_bytes, &format!("\u{feff}{clean}")),
        wide(u16::to_be_bytes, &clean),
        clean.chars().map(|latin| latin as u8).collect(),
        format!("o Tür\nf 1 2 \\\n 3 4 # early\n{SQUARE}").into(),
        format!(
            "# C:\\\nmtllib gone.mtl\no Tür\n{SQUARE}usemtl a\ns off\nl 1 2\nf -4/1 -3//1 -2/1/1 -1"
        )
        .into(),
        "o Tür\nv 0 0 0 1\nv +1. 0 0 .5 .5 .5\nv 1E0 1 0\nv 0 1 0\nvn nan nan nan\nf 1 2 3 4"
            .into(),
    ];
    for variant in variants {
        assert_eq!(obj(&variant), obj(&clean), "{}", String::from_utf8_lossy(&variant));
    }
    assert_eq!(obj(clean).unwrap().triangle_count(), 2);
}

#[test]
fn objects_are_named_by_o_or_else_by_g() {
    for (statements, expected) in [
        ("F", vec!["Room"]),
        (
            "g default;g left wall;F;g Part#1;F;g left wall;F;g;F",
            vec!["left wall", "Part#1", "Room"],
        ),
        ("o chair;g legs;F;g seat;F;o table;g legs;F", vec!["chair", "table"]),
        ("o floor;F;g wall;F", vec!["floor", "wall"]),
    ] {
        let statements = statements.replace(';', "\n").replace('F', "f 1 2 3");
        assert_eq!(
            Vec::from_iter(obj(SQUARE.to_string() + &statements).unwrap().names()),
            expected
        );
    }
}

#[test]
fn a_concave_face_is_covered_exactly_from_any_corner_and_either_side() {
    let comb = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (2, 1), (2, 3), (0, 3)];
    let dart = [(0, 0), (4, 2), (0, 4), (2, 2)];
    for (outline, expected) in [(&comb[..], 11.0), (&dart, 4.0)] {
        let vertices: String = outline.iter().map(|(x, z)| format!("v {x} 7 {z}\n")).collect();
        let mut corners: Vec<_> = (1..=outline.len()).map(|corner| corner.to_string()).collect();
        for up in [-1.0, 1.0] {
            for _ in outline {
                corners.rotate_left(1);
                let model = obj(format!("{vertices}f {}", corners.join(" "))).unwrap();
                let areas: Vec<_> =
                    model.triangles().map(|part| area(part)[1] * up / 2.0).collect();
                assert!(areas.iter().all(|&part| part > 0.0), "{areas:?}");
                assert_eq!(areas.iter().sum::<f64>(), expected);
            }
            corners.reverse();
        }
    }
}

#[test]
fn triangles_with_no_area_are_skipped_and_counted() {
    let model = obj(format!("{SQUARE}v 2 0 0\nf 1 2 3\nf 1 1 2\nf 3 4\no line\nf 1 2 5")).unwrap();
    assert_eq!((model.triangle_count(), model.skipped(), model.names().count()), (1, 3, 1));
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let corners = |count| format!("f{}", " 1".repeat(count));
    for (last, expected) in [
        ("v 1 NaN 0", ":5: the coordinate NaN is not a finite number"),
        ("v 1,5 0 0", ":5: the coordinate 1,5 is not a finite number"),
        ("v 1e30 0 0", ":5: the coordinate 1e30 is over the limit of 1e12"),
        ("\r\nv 1 2", ":6: a vertex needs three coordinates"),
        ("f", ":5: the face has no corners"),
        ("f 0 1 2", ":5: vertices are counted from 1, so there is no vertex 0"),
        ("f 1 2 5", ":5: the face uses vertex 5, but there are 4"),
        ("f 1 2 -5", ":5: the face uses vertex -5, but only 4 come before it"),
        ("f 1 2 x", ":5: x is not the number of a vertex"),
        ("surf 0 1", ":5: curved surfaces are not read; export them as polygons"),
        ("", ": there are no triangles in it"),
        (&corners(MAX_CORNERS), ": none of its triangles has an area"),
        (&corners(MAX_CORNERS + 1), ":5: the face is over the limit of 10000 corners"),
    ] {
        let error = obj(format!("{SQUARE}{last}")).unwrap_err();
        assert_eq!(error.to_string(), format!("scenes/Room.OBJ{expected}"));
    }
    let unknown = read(&[("room.fbx", b"")]).unwrap_err();
    assert_eq!(unknown.cause, "a scene must be a .gltf, .glb or .obj file");
}

#[test]
fn a_file_that_was_cut_off_at_the_usual_limit_is_not_half_read() {
    let error = obj(vec![b'\n'; MAX_FILE_BYTES + 1]).unwrap_err();
    assert_eq!(error.cause, "the file is over the limit of 32 MiB");
}

#[test]
fn a_file_that_a_checkout_left_hollow_is_called_that() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for path in ["a.obj", "a.glb"] {
        for (text, cause) in [(pointer, "a pointer of Git LFS"), ("", "the file is empty")] {
            let files = [(path.to_owned(), text.as_bytes().to_vec())].into();
            let bundle = dramaturg_source::Bundle { main: path.into(), files };
            let error = dramaturg_geometry::Model::read(&bundle, path).err().unwrap();
            assert!(error.cause.contains(cause), "{error}");
        }
    }
}
