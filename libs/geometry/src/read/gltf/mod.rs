//! glTF 2, as JSON or as GLB: the triangles of its default scene, at rest.

mod accessor;
mod buffers;
mod document;
mod pose;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use dramaturg_source::Files;

use self::accessor::Accessors;
use self::buffers::Buffers;
use self::document::{Attributes, Document, Node, Primitive, composed, item};
use self::pose::Pose;
use super::{Fault, text};
use crate::model::{MAX_PLACEMENTS, MeshId, Model, ModelError};
use crate::transform::Transform;
use crate::vector::Point;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) fn read(file: &[u8], files: &dyn Files, path: &str) -> Result<Model, Fault> {
    let (json, chunk) = buffers::unpack(file)?;
    let document = Document::parse(&text(json))?;
    let reader = Reader {
        document: &document,
        accessors: Accessors::new(&document, Buffers::new(&document, chunk, files, path)),
        meshes: vec![None; document.meshes.len()],
        positions: BTreeMap::new(),
        worlds: vec![None; document.nodes.len()],
        model: Model::default(),
    };
    Ok(reader.scene()?)
}

struct Reader<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    /// The primitives of each mesh that has been read as it was modelled.
    meshes: Vec<Option<Vec<MeshId>>>,
    /// By accessor, since some tools give all the primitives of a scene the same one.
    positions: BTreeMap<usize, Vec<Point>>,
    /// The transform of each node that is in the scene.
    worlds: Vec<Option<Transform>>,
    model: Model,
}

impl Reader<'_> {
    fn scene(mut self) -> Result<Model, String> {
        let Document { scene, scenes, nodes, meshes, .. } = self.document;
        let all_roots = roots(nodes)?;
        let roots = match scene {
            None if scenes.is_empty() => &all_roots,
            _ => &item(scenes, scene.unwrap_or(0), "scene")?.nodes,
        };
        let mut placed = Vec::new();
        let mut open: Vec<_> =
            roots.iter().rev().map(|&root| (root, Transform::IDENTITY, None)).collect();
        while let Some((index, outer, ancestor)) = open.pop() {
            let node = item(nodes, index, "node")?;
            let (transform, own) = (outer.after(&node.transform()), given(&node.name));
            if self.worlds[index].replace(transform).is_some() {
                return Err(format!("node {index} is in the scene twice"));
            }
            if let Some(mesh) = node.mesh {
                let name = own.or(given(&item(meshes, mesh, "mesh")?.name)).or(ancestor);
                placed.push((index, mesh, name, transform));
            }
            let children = node.children.iter().rev();
            open.extend(children.map(|&child| (child, transform, own.or(ancestor))));
        }
        // A joint may come after the mesh that it moves.
        for (index, mesh, name, transform) in placed {
            let name = name.map_or_else(|| format!("node {index}"), String::from);
            self.place(&nodes[index], mesh, &name, transform)
                .map_err(|cause| format!("{cause} (in {name})"))?;
        }
        Ok(self.model)
    }

    fn place(&mut self, node: &Node, mesh: usize, name: &str, at: Transform) -> Result<(), String> {
        let Document { meshes, skins, .. } = self.document;
        let weights = node.weights.as_deref().or(meshes[mesh].weights.as_deref()).unwrap_or(&[]);
        self.accessors.count(weights.len())?;
        let skin = node.skin.map(|skin| item(skins, skin, "skin")).transpose()?;
        let joints = skin.map(|skin| pose::joints(skin, &self.worlds, &mut self.accessors));
        let pose = Pose { weights, joints: joints.transpose()?, node: at };
        let moving = Some(&pose).filter(|pose| pose.moves_vertices());
        let primitives = match (&self.meshes[mesh], moving) {
            (Some(known), None) => known.clone(),
            _ => {
                self.accessors.count(meshes[mesh].primitives.len())?;
                let primitives = meshes[mesh].primitives.iter();
                let read = primitives.filter_map(|it| self.primitive(it, moving).transpose());
                read.collect::<Result<Vec<_>, _>>()?
            }
        };
        if moving.is_none() {
            self.meshes[mesh].get_or_insert_with(|| primitives.clone());
        }
        let at = pose.placement();
        let instances = match &node.extensions.instancing {
            Some(instancing) => self.instances(&instancing.attributes)?,
            None => vec![Transform::IDENTITY],
        };
        for instance in instances {
            for &primitive in &primitives {
                let placed = self.model.add_placement(name, primitive, at.after(&instance));
                placed.map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }

    fn primitive(
        &mut self,
        primitive: &Primitive,
        pose: Option<&Pose>,
    ) -> Result<Option<MeshId>, String> {
        let (position, mode) = match (primitive.attributes.position, primitive.mode) {
            (_, Some(mode)) if mode > FAN => {
                return Err(format!("{mode} is not a primitive's mode"));
            }
            // Points and lines block nothing.
            (None, _) | (_, Some(..TRIANGLES)) => return Ok(None),
            (Some(position), mode) => (position, mode.unwrap_or(TRIANGLES)),
        };
        let vertices = match self.positions.entry(position) {
            Entry::Occupied(read) => read.into_mut(),
            Entry::Vacant(unread) => unread.insert(self.accessors.read(position)?),
        };
        let indices = match primitive.indices {
            Some(indices) => self.accessors.indices(indices)?,
            None => self.accessors.in_order(vertices.len())?,
        };
        let threes = indices.windows(3);
        let triangles: Vec<_> = match (mode, indices.as_chunks()) {
            (STRIP, _) => {
                threes.zip(0..).map(|(at, n)| [at[0], at[1 + n % 2], at[2 - n % 2]]).collect()
            }
            (FAN, _) => threes.map(|at| [at[1], at[2], indices[0]]).collect(),
            (_, (triangles, [])) => triangles.to_vec(),
            _ => return Err(format!("{} corners do not make whole triangles", indices.len())),
        };
        let moved = pose.map(|pose| pose.moved(vertices, primitive, &mut self.accessors));
        let moved = moved.transpose()?;
        self.model
            .add_mesh(moved.as_ref().unwrap_or(vertices), &triangles)
            .map_err(|error| error.to_string())
    }

    fn instances(&mut self, attributes: &Attributes) -> Result<Vec<Transform>, String> {
        let scales = attributes.scale.map(|at| self.accessors.read(at)).transpose()?;
        let turns = attributes.rotation.map(|at| self.accessors.read(at)).transpose()?;
        let moves = attributes.translation.map(|at| self.accessors.read(at)).transpose()?;
        let counts = [
            &scales.as_ref().map(Vec::len),
            &turns.as_ref().map(Vec::len),
            &moves.as_ref().map(Vec::len),
        ];
        let mut counts = counts.into_iter().flatten().copied();
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err("the attributes of the instances differ in length".into());
        }
        if count > MAX_PLACEMENTS {
            return Err(ModelError::TooManyPlacements.to_string());
        }
        Ok((0..count).map(|n| composed(nth(&scales, n), nth(&turns, n), nth(&moves, n))).collect())
    }
}

fn nth<T: Copy>(list: &Option<Vec<T>>, index: usize) -> Option<T> {
    list.as_ref().map(|list| list[index])
}

fn given(name: &Option<String>) -> Option<&str> {
    name.as_deref().filter(|name| !name.is_empty())
}

/// The nodes that have no parent, once it is sure that the nodes form trees.
fn roots(nodes: &[Node]) -> Result<Vec<usize>, String> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            if item(&parents, child, "node")?.is_some() {
                return Err(format!("node {child} is a child twice"));
            }
            parents[child] = Some(index);
        }
    }
    // Each climb marks the nodes that it passes, and stops at the first that has a mark.
    let mut marks = vec![None; nodes.len()];
    for climb in 0..nodes.len() {
        let mut at = Some(climb);
        while let Some(index) = at.filter(|&index| marks[index].is_none()) {
            marks[index] = Some(climb);
            at = parents[index];
        }
        if let Some(index) = at.filter(|&index| marks[index] == Some(climb)) {
            return Err(format!("node {index} is its own ancestor"));
        }
    }
    Ok((0..nodes.len()).filter(|&index| parents[index].is_none()).collect())
}
