//! The parts of glTF's JSON that say where triangles are.

use serde::Deserialize;
use serde_json::Value;

use crate::read::Fault;
use crate::transform::Transform;
use crate::vector::{Point, Vector};

/// Required extensions that are read.
const READ: [&str; 2] = ["EXT_mesh_gpu_instancing", "KHR_mesh_quantization"];

/// How the names begin of required extensions that move no triangle. A model of the real room is
/// invisible and still blocks a shot, so visibility is among them.
const LOOKS: [&str; 11] = [
    "EXT_lights_",
    "EXT_materials_",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_node_visibility",
    "KHR_techniques_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_texture_",
];

/// What decides whether the rest can be understood.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF document")]
struct Header {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: String,
    min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

impl Document {
    pub fn parse(json: &str) -> Result<Self, Fault> {
        let header: Header = serde_json::from_str(json).map_err(invalid)?;
        let version = header.asset.version;
        if version.split('.').next() != Some("2") {
            return Err(format!("this is glTF {version}, and only glTF 2 is read").into());
        }
        if let Some(least) = header.asset.min_version.filter(|least| least != "2.0") {
            return Err(format!("it needs glTF {least}, and only 2.0 is read").into());
        }
        let understood =
            |name: &str| READ.contains(&name) || LOOKS.iter().any(|start| name.starts_with(start));
        if let Some(name) = header.extensions_required.iter().find(|name| !understood(name)) {
            let cause = format!("the required extension {name} is not read; export without it");
            return Err(cause.into());
        }
        // A whole number may be written as 3.0. Only the first reading knows the lines of errors.
        serde_json::from_str(json).or_else(|error| {
            let mut tree = serde_json::from_str(json).map_err(invalid)?;
            make_whole(&mut tree);
            serde_json::from_value(tree).map_err(|_| invalid(error))
        })
    }
}

fn make_whole(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = json.as_f64().filter(|&it| it == f64::from(it as u32)) {
                *json = (number as u32).into();
            }
        }
    }
}

fn invalid(error: serde_json::Error) -> Fault {
    let message = error.to_string().replace("usize", "a whole number").replace("f64", "a number");
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    Fault::at(error.line(), format!("this is not valid glTF: {cause} (column {})", error.column()))
}

/// The item that an index in the file refers to.
pub(super) fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("there is no {kind} {index}"))
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f64>>,
    pub extensions: NodeExtensions,
    matrix: Option<[f64; 16]>,
    translation: Point,
    rotation: Option<[f64; 4]>,
    scale: Option<Point>,
}

impl Node {
    pub fn transform(&self) -> Transform {
        let parts = || composed(self.scale, self.rotation, Some(self.translation));
        self.matrix.map_or_else(parts, from_matrix)
    }
}

/// A transform from its matrix, column by column.
pub(super) fn from_matrix(matrix: [f64; 16]) -> Transform {
    let column = |at: usize| Vector([matrix[at], matrix[at + 1], matrix[at + 2]]);
    Transform { axes: [0, 4, 8].map(column), origin: column(12) }
}

/// A transform from those of its parts that are given.
pub(super) fn composed(
    scale: Option<Point>,
    rotation: Option<[f64; 4]>,
    translation: Option<Point>,
) -> Transform {
    let rotation = rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    Transform::composed(scale.unwrap_or([1.0; 3]), rotation, translation.unwrap_or_default())
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

/// Accessors: the first three for a primitive, and the rest for instances.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    pub position: Option<usize>,
    pub joints_0: Option<usize>,
    pub weights_0: Option<usize>,
    pub translation: Option<usize>,
    pub rotation: Option<usize>,
    pub scale: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub name: Option<String>,
    #[serde(default)]
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
    #[serde(default)]
    pub targets: Vec<Attributes>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only indices have one of their own.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}
