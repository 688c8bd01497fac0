//! Meshes, and the named objects that place them.

mod bytes;
mod mesh;

use indexmap::IndexMap;

pub(crate) use self::mesh::Mesh;
use crate::bounds::Bounds;
use crate::transform::Transform;
use crate::vector::{MAX_COORDINATE, Point, Vector};

/// The most triangles in a model, counting a mesh each time that it is placed. A scene takes about
/// 200 bytes for each.
pub const MAX_TRIANGLES: usize = 10_000_000;

/// The most times that meshes are placed in a model.
pub const MAX_PLACEMENTS: usize = 1_000_000;

/// Why a model cannot be made or changed as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("there is no object named {0}")]
    NoSuchObject(String),
    #[error("a triangle uses vertex {index}, but there are only {count}")]
    NoSuchVertex { index: u32, count: usize },
    #[error("a coordinate is not a number between -{MAX_COORDINATE:e} and {MAX_COORDINATE:e}")]
    BadCoordinate,
    #[error("a scale must be more than 0")]
    BadScale,
    #[error("the scene is over the limit of {MAX_TRIANGLES} triangles")]
    TooManyTriangles,
    #[error("the scene is over the limit of {MAX_PLACEMENTS} placed meshes")]
    TooManyPlacements,
    #[error("the scene is in version {0} of the format, which this release does not read")]
    Version(u32),
    #[error("the scene's bytes are damaged: {0}")]
    Damaged(&'static str),
}

/// Meshes, and the named objects that place them. Whatever has the same name is one object.
///
/// A spare mesh is an object that stands nowhere, until a body takes it as its shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    meshes: Vec<Mesh>,
    objects: IndexMap<String, Vec<Placement>>,
    spares: IndexMap<String, Vec<Placement>>,
    skipped: usize,
    /// Of objects and spares together, to hold them to the limits.
    triangles: usize,
    placements: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MeshId(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Placement {
    mesh: MeshId,
    transform: Transform,
}

#[derive(Clone, Copy)]
enum Role {
    Object,
    Spare,
}

impl Model {
    /// Adds triangles to the object `name`. Those with no area are skipped, and counted.
    pub fn add(
        &mut self,
        name: &str,
        vertices: &[Point],
        triangles: &[[u32; 3]],
    ) -> Result<(), ModelError> {
        match self.add_mesh(vertices, triangles)? {
            Some(mesh) => self.add_placement(name, mesh, Transform::IDENTITY),
            None => Ok(()),
        }
    }

    /// Adds a closed box along the axes to the object `name`.
    pub fn add_box(&mut self, name: &str, min: Point, max: Point) -> Result<(), ModelError> {
        let sides =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let triangles = sides.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        self.add(name, &Bounds { min, max }.corners().map(|at| at.0), triangles.as_flattened())
    }

    /// Scales, then turns, then moves the objects. Spare meshes are only scaled and turned.
    pub fn place(
        &mut self,
        scale: f64,
        orientation: [f64; 3],
        location: Point,
    ) -> Result<(), ModelError> {
        if scale.is_nan() || scale <= 0.0 {
            return Err(ModelError::BadScale);
        }
        let pose = Transform::posed(orientation, location);
        let outer = Transform { axes: pose.axes.map(|axis| axis * scale), ..pose };
        let unmoved = Transform { origin: Vector::ZERO, ..outer };
        let all = |named: &IndexMap<String, Vec<Placement>>, outer| {
            let each = named.iter().map(|(name, old)| Ok((name.clone(), self.moved(old, outer)?)));
            each.collect::<Result<_, ModelError>>()
        };
        (self.objects, self.spares) = (all(&self.objects, outer)?, all(&self.spares, unmoved)?);
        Ok(())
    }

    /// Adds the objects and the spare meshes of another model.
    pub fn merge(&mut self, other: Model) -> Result<(), ModelError> {
        self.count(other.triangles, other.placements)?;
        let first = self.meshes.len();
        self.meshes.extend(other.meshes);
        self.skipped += other.skipped;
        for (ours, theirs) in [(&mut self.objects, other.objects), (&mut self.spares, other.spares)]
        {
            for (name, placements) in theirs {
                let renumber =
                    |old: Placement| Placement { mesh: MeshId(old.mesh.0 + first), ..old };
                ours.entry(name).or_default().extend(placements.into_iter().map(renumber));
            }
        }
        Ok(())
    }

    /// Where an object's own origin lies, such as the hinge of a door. OBJ files give an object
    /// none, so it is the file's.
    pub fn origin(&self, name: &str) -> Option<Point> {
        Some(self.objects.get(name)?.first()?.transform.origin.0)
    }

    /// Makes an object a spare mesh of the same name. A body of that shape, at `pivot` and not
    /// turned, stands where the object stood.
    pub fn detach(&mut self, name: &str, pivot: Point) -> Result<(), ModelError> {
        let object = self.objects.get(name).ok_or_else(|| ModelError::NoSuchObject(name.into()))?;
        let spare = self.moved(object, Transform::moving(-Vector(pivot)))?;
        self.objects.shift_remove(name);
        self.spares.entry(name.into()).or_default().extend(spare);
        Ok(())
    }

    /// Adds all the objects of another model as one spare mesh.
    pub fn add_spare(&mut self, name: &str, mut shape: Model) -> Result<(), ModelError> {
        let whole = std::mem::take(&mut shape.objects).into_values().flatten();
        shape.spares.entry(name.into()).or_default().extend(whole);
        self.merge(shape)
    }

    /// The names of the objects, in the order that settles ties.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.objects.keys().map(String::as_str)
    }

    pub fn spare_names(&self) -> impl Iterator<Item = &str> {
        self.spares.keys().map(String::as_str)
    }

    /// The triangles of the objects, where they stand. Mirroring leaves each one's front outside.
    pub fn triangles(&self) -> impl Iterator<Item = [Point; 3]> {
        self.objects().flatten()
    }

    /// How many [`Self::triangles`] there are.
    pub fn triangle_count(&self) -> usize {
        self.objects.values().flatten().map(|placed| self.mesh(placed).triangles.len()).sum()
    }

    /// How many triangles were left out for having no area.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// The smallest box that holds the objects, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.objects.values().flat_map(|placements| self.vertices(placements)))
    }

    /// The smallest box that holds a spare mesh, in its body's frame.
    pub fn spare_bounds(&self, name: &str) -> Option<Bounds> {
        Bounds::around(self.vertices(self.spares.get(name)?))
    }

    /// The triangles of a spare mesh, in its body's frame.
    pub fn spare_triangles(&self, name: &str) -> impl Iterator<Item = [Point; 3]> {
        self.placed(self.spares.get(name).map_or(&[], Vec::as_slice))
    }

    /// The name, the triangles and the vertices of each spare mesh.
    pub(crate) fn spares(
        &self,
    ) -> impl Iterator<Item = (&str, impl Iterator<Item = [Point; 3]>, Vec<Vector>)> {
        self.spares
            .iter()
            .map(|(name, all)| (&**name, self.placed(all), self.vertices(all).collect()))
    }

    /// The triangles of each object, in the order of their [`Self::names`].
    pub fn objects(&self) -> impl Iterator<Item = impl Iterator<Item = [Point; 3]>> {
        self.objects.values().map(|placements| self.placed(placements))
    }

    /// Keeps a mesh to be placed, unless none of its triangles has an area.
    pub(crate) fn add_mesh(
        &mut self,
        vertices: &[Point],
        triangles: &[[u32; 3]],
    ) -> Result<Option<MeshId>, ModelError> {
        let mesh = Mesh::new(vertices, triangles)?;
        self.skipped += triangles.len() - mesh.as_ref().map_or(0, |mesh| mesh.triangles.len());
        Ok(mesh.map(|mesh| {
            self.meshes.push(mesh);
            MeshId(self.meshes.len() - 1)
        }))
    }

    pub(crate) fn add_placement(
        &mut self,
        name: &str,
        mesh: MeshId,
        transform: Transform,
    ) -> Result<(), ModelError> {
        let placement = Placement { mesh, transform };
        if transform.collapses() {
            self.skipped += self.mesh(&placement).triangles.len();
            return self.count(0, 1);
        }
        self.insert(Role::Object, name, placement)
    }

    fn insert(&mut self, role: Role, name: &str, placement: Placement) -> Result<(), ModelError> {
        self.check(&placement)?;
        self.count(self.mesh(&placement).triangles.len(), 1)?;
        let named = match role {
            Role::Object => &mut self.objects,
            Role::Spare => &mut self.spares,
        };
        match named.get_mut(name) {
            Some(placements) => placements.push(placement),
            None => _ = named.insert(name.into(), vec![placement]),
        }
        Ok(())
    }

    fn count(&mut self, triangles: usize, placements: usize) -> Result<(), ModelError> {
        if self.triangles + triangles > MAX_TRIANGLES {
            return Err(ModelError::TooManyTriangles);
        }
        if self.placements + placements > MAX_PLACEMENTS {
            return Err(ModelError::TooManyPlacements);
        }
        self.triangles += triangles;
        self.placements += placements;
        Ok(())
    }

    fn check(&self, placement: &Placement) -> Result<(), ModelError> {
        let corners = self.mesh(placement).bounds.corners();
        let usable = corners.iter().all(|&corner| placement.transform.point(corner).is_usable());
        usable.then_some(()).ok_or(ModelError::BadCoordinate)
    }

    fn moved(&self, all: &[Placement], outer: Transform) -> Result<Vec<Placement>, ModelError> {
        let moved =
            all.iter().map(|old| Placement { transform: outer.after(&old.transform), ..*old });
        moved.map(|placement| self.check(&placement).map(|()| placement)).collect()
    }

    fn mesh(&self, placement: &Placement) -> &Mesh {
        &self.meshes[placement.mesh.0]
    }

    fn vertices<'a>(&'a self, placements: &'a [Placement]) -> impl Iterator<Item = Vector> {
        placements.iter().flat_map(move |placed| {
            self.mesh(placed).vertices.iter().map(move |&vertex| placed.transform.point(vertex))
        })
    }

    fn placed<'a>(&'a self, placements: &'a [Placement]) -> impl Iterator<Item = [Point; 3]> {
        placements.iter().flat_map(move |placement| {
            let (mesh, mirrors) = (self.mesh(placement), placement.transform.mirrors());
            mesh.triangles.iter().map(move |&[a, b, c]| {
                let corners = if mirrors { [a, c, b] } else { [a, b, c] };
                corners.map(|index| placement.transform.point(mesh.vertices[index as usize]).0)
            })
        })
    }
}
