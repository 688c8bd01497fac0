//! glTF and GLB files.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use dramaturg_geometry::{Bounds, Model, Point, ReadError};
use serde_json::{Value, json};

use crate::models::volume;
use crate::obj::read;
use crate::reference::*;

/// A document, and its one buffer.
#[derive(Clone)]
struct Asset(Value, Vec<u8>);

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

impl Asset {
    /// The tetrahedron at the corner of a unit cube, as the node `gem`.
    fn new() -> Self {
        let mut asset = Self(
            json!({
                "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                "nodes": [{"name": "gem", "mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
                "accessors": [], "bufferViews": [], "buffers": [{"uri": "the%20data.bin"}],
            }),
            Vec::new(),
        );
        asset.accessor(5126, "VEC3", 4, &floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]));
        asset.accessor(5121, "SCALAR", 12, &[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]);
        asset
    }

    /// Adds an accessor, and a buffer view with the same index.
    fn accessor(&mut self, component: u32, kind: &str, count: usize, bytes: &[u8]) -> usize {
        let views = self.0["bufferViews"].as_array_mut().unwrap();
        let index = views.len();
        views.push(json!({"buffer": 0, "byteOffset": self.1.len(), "byteLength": bytes.len()}));
        self.1.extend(bytes);
        let accessor =
            json!({"bufferView": index, "componentType": component, "type": kind, "count": count});
        self.0["accessors"].as_array_mut().unwrap().push(accessor);
        index
    }

    fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.0.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    fn read(&self) -> Result<Model, ReadError> {
        read(&[("a/room.gltf", self.0.to_string().as_bytes()), ("a/the data.bin", &self.1)])
    }

    fn glb(&self) -> Vec<u8> {
        let json = self.clone().with("/buffers", json!([{}])).0.to_string();
        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        let whole = size(28 + json.len() + self.1.len());
        let header = [*b"glTF", size(2), whole, size(json.len()), *b"JSON"].concat();
        [&header, json.as_bytes(), &size(self.1.len()), b"BIN\0", &self.1].concat()
    }
}

#[track_caller]
fn assert_bounds(asset: &Asset, min: Point, max: Point) {
    let Bounds { min: low, max: high } = asset.read().unwrap().bounds().unwrap();
    assert_near(low, min, 1e-6);
    assert_near(high, max, 1e-6);
}

#[test]
fn a_buffer_may_be_a_file_a_data_uri_or_a_chunk() {
    let asset = Asset::new();
    let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&asset.1));
    let embedded = asset.clone().with("/buffers/0/uri", json!(uri));
    let marked = format!("\u{feff}{:#}", embedded.0).replace('\n', "\r\n");
    assert_eq!(read(&[("room.gltf", marked.as_bytes())]), asset.read());
    assert_eq!(read(&[("room.glb", &asset.glb())]), asset.read());
    assert_near([volume(&asset.read().unwrap())], [1.0 / 6.0], 1e-12);
}

#[test]
fn transforms_nest_and_a_mirror_keeps_the_outside_out() {
    let asset = Asset::new().with(
        "/nodes",
        json!([
            {"children": [1], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 10,20,30,1]},
            {"name": "gem", "mesh": 0, "translation": [1, 0, 0], "scale": [3, -1, 1],
             "rotation": [0, 0.5_f64.sqrt(), 0, 0.5_f64.sqrt()]},
            {"name": "in no scene", "mesh": 0},
        ]),
    );
    assert_bounds(&asset, [12.0, 18.0, 24.0], [14.0, 20.0, 30.0]);
    let model = asset.read().unwrap();
    assert_near([volume(&model)], [4.0], 1e-9);
    assert_eq!(model.origin("gem"), Some([12.0, 20.0, 30.0]));
}

#[test]
fn an_object_takes_the_name_of_its_node_its_mesh_or_an_ancestor() {
    let nodes = json!([
        {"name": "shelf", "children": [1, 2]}, {"mesh": 0}, {"name": "vase", "mesh": 0}, {"mesh": 0},
        {"name": "hidden", "mesh": 0, "scale": [0, 0, 0]},
    ]);
    let asset = Asset::new().with("/nodes", nodes).with("/scenes", json!([]));
    assert_eq!(Vec::from_iter(asset.read().unwrap().names()), ["shelf", "vase", "node 3"]);
    let asset = asset.with("/meshes/0/name", json!("gem"));
    assert_eq!(Vec::from_iter(asset.read().unwrap().names()), ["gem", "vase"]);
}

#[test]
fn instances_are_placed_inside_their_node_and_share_their_mesh() {
    let mut asset = Asset::new();
    let moves = asset.accessor(5126, "VEC3", 2, &floats(&[0., 0., 0., 5., 0., 0.]));
    let turns = asset.accessor(5120, "VEC4", 2, &[0, 0, 0, 127, 0, 127, 0, 0]);
    let instancing = json!({"attributes": {"TRANSLATION": moves, "ROTATION": turns}});
    let asset = asset
        .with("/accessors/3/normalized", json!(true))
        .with("/nodes/0/scale", json!([2, 2, 2]))
        .with("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": instancing}))
        .with("/extensionsRequired", json!(["EXT_mesh_gpu_instancing", "KHR_materials_unlit"]));
    assert_bounds(&asset, [0.0, 0.0, -2.0], [10.0, 2.0, 2.0]);
    assert_eq!(asset.read().unwrap().triangle_count(), 8);
}

#[test]
fn positions_may_be_quantized_interleaved_and_sparse() {
    let mut asset = Asset::new().with("/extensionsRequired", json!(["KHR_mesh_quantization"]));
    let shorts = [0, 0, 0, 9, i16::MAX, 0, 0, 9, 0, i16::MIN, 0, 9, 0, 0, 1, 9];
    let quantized = asset.accessor(5122, "VEC3", 4, &shorts.map(i16::to_le_bytes).concat());
    let at = asset.accessor(5121, "SCALAR", 1, &[3]);
    let new = asset.accessor(5122, "VEC3", 1, &[0, 0, -500].map(i16::to_le_bytes).concat());
    let asset = asset
        .with("/meshes/0/primitives/0/attributes/POSITION", json!(quantized))
        .with("/bufferViews/2/byteStride", json!(8));
    assert_bounds(&asset, [0.0, -32768.0, 0.0], [32767.0, 0.0, 1.0]);
    let indices = json!({"bufferView": at, "componentType": 5121});
    let asset = asset.with("/accessors/2/normalized", json!(true)).with(
        "/accessors/2/sparse",
        json!({"count": 1, "indices": indices, "values": {"bufferView": new}}),
    );
    assert_bounds(&asset, [0.0, -1.0, -500.0 / 32767.0], [1.0, 0.0, 0.0]);
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_left_out() {
    let mut asset = Asset::new();
    let strip =
        asset.accessor(5126, "VEC3", 4, &floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]));
    let fan = asset.accessor(5125, "SCALAR", 4, &[0, 1, 3, 2].map(u32::to_le_bytes).concat());
    let primitives = json!([
        {"attributes": {"POSITION": strip}, "mode": 5},
        {"attributes": {"POSITION": strip}, "mode": 6, "indices": fan},
        {"attributes": {"POSITION": strip}, "mode": 1},
    ]);
    let model = asset.with("/meshes/0/primitives", primitives).read().unwrap();
    assert_eq!(Vec::from_iter(model.triangles().map(area)), [[0.0, 0.0, 1.0]; 4]);
}

/// As a character comes from Mixamo: its mesh and its bones are in an armature of centimetres.
#[test]
fn a_skin_is_placed_by_its_joints_and_not_by_its_node() {
    let mut asset = Asset::new();
    let joints = asset.accessor(5121, "VEC4", 4, &[0, 1, 0, 0].repeat(4));
    let shares = [[1., 0., 0., 0.], [0.25, 0.25, 0., 0.], [0., 1., 0., 0.], [1., 0., 0., 0.]];
    let shares = asset.accessor(5126, "VEC4", 4, &floats(shares.as_flattened()));
    let unbind = [100., 0., 0., 0., 0., 100., 0., 0., 0., 0., 100., 0., 0., 0., 0., 1.];
    let unbind = asset.accessor(5126, "MAT4", 2, &floats(&unbind.repeat(2)));
    let nodes = json!([
        {"scale": [0.01, 0.01, 0.01], "children": [1, 2, 3]},
        {"mesh": 0, "skin": 0}, {}, {"translation": [0, 400, 0]},
    ]);
    let asset = asset
        .with("/nodes", nodes)
        .with("/skins", json!([{"joints": [2, 3], "inverseBindMatrices": unbind}]))
        .with("/meshes/0/primitives/0/attributes/JOINTS_0", json!(joints))
        .with("/meshes/0/primitives/0/attributes/WEIGHTS_0", json!(shares));
    assert_bounds(&asset, [0.0; 3], [1.0, 5.0, 1.0]);
    for (joints, expected) in [
        (json!([2]), "a vertex uses a joint that its skin lacks"),
        (json!([2, 9]), "node 9 is a joint, and is not in the scene"),
        (json!([1, 2, 3]), "fewer matrices than joints"),
    ] {
        let error = asset.clone().with("/skins/0/joints", joints).read().unwrap_err();
        assert!(error.cause.contains(expected), "{error}");
    }
}

#[test]
fn morph_targets_have_the_weights_of_the_node_or_else_of_the_mesh() {
    let mut asset = Asset::new();
    let moves = asset.accessor(5126, "VEC3", 4, &floats(&[0., 0., 4.].repeat(4)));
    let asset = asset
        .with("/meshes/0/primitives/0/targets", json!([{"POSITION": moves}]))
        .with("/meshes/0/weights", json!([0.5]));
    assert_bounds(&asset, [0.0, 0.0, 2.0], [1.0, 1.0, 3.0]);
    let nodes = json!([{"mesh": 0, "weights": [0]}, {"mesh": 0, "weights": [1]}]);
    assert_bounds(
        &asset.with("/nodes", nodes).with("/scenes", json!([])),
        [0.0; 3],
        [1.0, 1.0, 5.0],
    );
}

#[test]
fn a_whole_number_may_be_written_with_a_fraction() {
    let asset = Asset::new().with("/accessors/0/count", json!(4.0)).with("/scene", json!(0.0));
    assert_eq!(asset.read().unwrap(), Asset::new().read().unwrap());
}

#[test]
fn a_bad_document_is_refused_with_its_cause() {
    for (pointer, value, expected) in [
        ("/asset/version", json!("1.0"), "this is glTF 1.0, and only glTF 2 is read"),
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "extension KHR_draco_mesh_compression is not read",
        ),
        ("/asset/minVersion", json!("2.1"), "it needs glTF 2.1, and only 2.0 is read"),
        ("/accessors/0/count", json!(3.5), "floating point `3.5`, expected a whole number"),
        ("/buffers/0/uri", json!("gone.bin"), "the buffer gone.bin: there is no such file"),
        ("/buffers/0/uri", json!("https://example.org/a.bin"), "only files are read"),
        ("/buffers/0/uri", json!("data:;base64,!"), "buffer 0 is not base64"),
        ("/buffers/0/uri", Value::Null, "buffer 0 has no data"),
        ("/nodes/0/children", json!([0]), "node 0 is its own ancestor"),
        ("/nodes", json!([{"children": [1, 1]}, {}]), "node 1 is a child twice"),
        ("/nodes/0/mesh", json!(7), "there is no mesh 7"),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "a coordinate is not a number between"),
        ("/nodes/0/scale", json!([1, 1]), "room.gltf:1: this is not valid glTF: invalid length 2"),
        ("/scene", json!(1), "there is no scene 1"),
        ("/accessors/0/count", json!(3), "a triangle uses vertex 3, but there are only 3 (in gem)"),
        ("/accessors/0/count", json!(5), "accessor 0: it goes past the end of buffer view 0"),
        ("/accessors/0/count", json!(u64::MAX), "over the limit of 10000000 triangles"),
        ("/accessors/0/type", json!("VEC2"), "accessor 0: it is VEC2, where VEC3 is needed"),
        ("/accessors/1/count", json!(11), "11 corners do not make whole triangles"),
        ("/accessors/1/componentType", json!(5126), "indices must be unsigned integers"),
        (
            "/bufferViews/1/byteLength",
            json!(13),
            "buffer view 1 goes past the 60 bytes of buffer 0",
        ),
    ] {
        let error = Asset::new().with(pointer, value).read().unwrap_err().to_string();
        assert!(error.starts_with("a/room.gltf") && error.contains(expected), "{error}");
    }
    let mut asset = Asset::new();
    asset.1[16..20].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_eq!(
        asset.read().unwrap_err().cause,
        "accessor 0: element 1 is not a finite number (in gem)"
    );
}

#[test]
fn a_small_file_cannot_ask_for_too_many_triangles() {
    let mut asset = Asset::new();
    let indices = asset.accessor(5121, "SCALAR", 3000, &[0, 1, 2].repeat(1000));
    let asset =
        asset.with("/meshes/0/primitives/0/indices", json!(indices)).with("/scenes", json!([]));
    let placed =
        |count| asset.clone().with("/nodes", json!(vec![json!({"mesh": 0}); count])).read();
    assert_eq!(placed(10_000).unwrap().triangle_count(), dramaturg_geometry::MAX_TRIANGLES);
    assert!(placed(10_001).unwrap_err().cause.contains("over the limit of 10000000 triangles"));
}

#[test]
fn many_primitives_may_share_one_large_list_of_vertices() {
    let mut asset = Asset::new();
    let mut vertices = asset.1[..48].to_vec();
    vertices.resize(12 * 100_000, 0);
    let shared = asset.accessor(5126, "VEC3", 100_000, &vertices);
    let primitives = vec![json!({"attributes": {"POSITION": shared}, "indices": 1}); 1000];
    let model = asset.with("/meshes/0/primitives", json!(primitives)).read().unwrap();
    assert_eq!(model.triangle_count(), 4000);
}

#[test]
fn no_damage_to_a_glb_file_causes_a_panic() {
    let glb = Asset::new().glb();
    for at in 0..glb.len() {
        assert!(read(&[("a.glb", &glb[..at])]).is_err());
        for byte in [0, b'9', 0xFF] {
            let mut damaged = glb.clone();
            damaged[at] = byte;
            _ = read(&[("a.glb", &damaged)]);
        }
    }
}
