//! The things that move through a scene.

use crate::bounds::Bounds;
use crate::contact::{Contact, Solid, Sweep};
use crate::gather::{Gather, Keeps, Nearest, Owner, Wanted};
use crate::scene::{Scene, Spare};
use crate::transform::Transform;
use crate::tree::{Frame, Lanes, Probe, Tree, Visitor};
use crate::vector::{MAX_COORDINATE, Point, Vector, is_usable};

/// The most bodies in a scene at once.
pub const MAX_BODIES: usize = 65_536;

/// A sphere, a box and a capsule are solid, and centred on the body. Sizes are whole, not halves.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Sphere {
        radius: f64,
    },
    Box {
        size: [f64; 3],
    },
    /// Along the body's Y axis. The height includes both ends, and is at least the width.
    Capsule {
        radius: f64,
        height: f64,
    },
    /// The spare mesh of this name.
    Mesh(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub name: String,
    pub shape: Shape,
    /// Where the shape is in the body's own frame.
    pub offset: Point,
    pub location: Point,
    /// Yaw, pitch and roll.
    pub orientation: [f64; 3],
}

impl Body {
    /// A body with no offset, which is not turned.
    pub fn new(name: impl Into<String>, shape: Shape, location: Point) -> Self {
        Self { name: name.into(), shape, offset: [0.0; 3], location, orientation: [0.0; 3] }
    }
}

/// A body lies within `radius` of the convex hull of `points`.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub points: Vec<Point>,
    pub radius: f64,
}

/// Why some bodies cannot be put in a scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BodyError {
    #[error("{0} bodies are over the limit of {MAX_BODIES}")]
    TooMany(usize),
    #[error("the pose of {0} must be numbers between -{MAX_COORDINATE:e} and {MAX_COORDINATE:e}")]
    BadPose(String),
    #[error("the size of {0} must be numbers between 0 and {MAX_COORDINATE:e}")]
    BadSize(String),
    #[error("{body} has the shape {mesh}, and the scene has no such mesh to spare")]
    NoSuchMesh { body: String, mesh: String },
}

enum Form<'a> {
    Solid(Solid),
    Mesh(&'a Spare),
}

pub(crate) struct Posed<'a> {
    pub name: String,
    form: Form<'a>,
    pose: Transform,
}

impl<'a> Posed<'a> {
    fn new(scene: &'a Scene, body: &Body) -> Result<Self, BodyError> {
        let name = body.name.clone();
        if ![body.offset, body.location, body.orientation].iter().all(|&at| Vector(at).is_usable())
        {
            return Err(BodyError::BadPose(name));
        }
        let solid = |sizes: &[f64], solid| {
            let usable = sizes.iter().all(|&size| size >= 0.0 && is_usable(size));
            usable.then_some(Form::Solid(solid)).ok_or_else(|| BodyError::BadSize(name.clone()))
        };
        let form = match body.shape {
            Shape::Sphere { radius } => solid(&[radius], Solid::Round { radius, stem: 0.0 })?,
            Shape::Box { size } => solid(&size, Solid::Box { half: Vector(size) / 2.0 })?,
            Shape::Capsule { radius, height } => {
                let stem = (height / 2.0 - radius).max(0.0);
                solid(&[radius, height], Solid::Round { radius, stem })?
            }
            Shape::Mesh(ref mesh) => match scene.spares.get(mesh) {
                Some(spare) => Form::Mesh(spare),
                None => return Err(BodyError::NoSuchMesh { body: name, mesh: mesh.clone() }),
            },
        };
        let pose = Transform::posed(body.orientation, body.location);
        Ok(Self { name, form, pose: Transform { origin: pose.point(Vector(body.offset)), ..pose } })
    }

    pub fn outline(&self) -> Outline {
        let outline = |points: &[Vector], radius| Outline {
            points: points.iter().map(|&point| self.pose.point(point).0).collect(),
            radius,
        };
        match self.form {
            Form::Solid(Solid::Round { radius, stem: 0.0 }) => outline(&[Vector::ZERO], radius),
            Form::Solid(Solid::Round { radius, stem }) => {
                outline(&[-stem, stem].map(|y| Vector::AXES[1] * y), radius)
            }
            Form::Solid(solid) => outline(&solid.bounds().corners(), 0.0),
            Form::Mesh(spare) => outline(&spare.vertices, 0.0),
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        let own = match self.form {
            Form::Solid(solid) => solid.bounds(),
            Form::Mesh(spare) => spare.surface.bounds,
        };
        Bounds::around(own.corners().map(|corner| self.pose.point(corner)))
    }

    fn contact(&self, sweep: &Sweep, reach: f64) -> Option<Contact> {
        let sweep = sweep.within(&self.pose);
        let Contact { fraction, point, normal } = match self.form {
            Form::Solid(solid) => solid.contact(&sweep, reach)?,
            Form::Mesh(Spare { surface, .. }) => {
                let mut nearest = Nearest::within(reach);
                surface.sweep(&sweep, Wanted::All, &mut nearest);
                nearest.found?.1
            }
        };
        Some(Contact {
            fraction,
            point: self.pose.point(point),
            normal: self.pose.direction(normal),
        })
    }
}

/// The bodies of one moment, under a tree of their own.
#[derive(Default)]
pub(crate) struct Bodies<'a> {
    pub posed: Vec<Posed<'a>>,
    tree: Option<Tree>,
    /// The owner that the first body is.
    first: u32,
}

impl<'a> Bodies<'a> {
    pub fn new(scene: &'a Scene, bodies: &[Body]) -> Result<Self, BodyError> {
        if bodies.len() > MAX_BODIES {
            return Err(BodyError::TooMany(bodies.len()));
        }
        let posed = bodies.iter().map(|body| Posed::new(scene, body));
        let posed = posed.collect::<Result<Vec<_>, _>>()?;
        let boxes: Vec<_> = posed.iter().filter_map(Posed::bounds).collect();
        let tree = boxes.iter().copied().reduce(Bounds::join).map(|all| {
            Tree::new(Frame::around(all), boxes.into_iter(), 1, &mut |indices| indices[0])
        });
        Ok(Self { posed, tree, first: scene.names.len() as u32 })
    }

    #[inline(always)]
    pub fn sweep(&self, sweep: &Sweep, wanted: Wanted, gather: &mut impl Gather) {
        if let (Some(tree), Some(reach)) = (&self.tree, gather.reach()) {
            tree.walk(sweep, reach, &mut Search { bodies: self, sweep, wanted, gather });
        }
    }
}

struct Search<'a, G> {
    bodies: &'a Bodies<'a>,
    sweep: &'a Sweep,
    wanted: Wanted<'a>,
    gather: &'a mut G,
}

impl<G: Gather> Visitor for Search<'_, G> {
    const ORDERED: bool = !matches!(G::KEEPS, Keeps::Any);

    fn address(&self, body: usize) -> *const u8 {
        self.bodies.posed.as_ptr().wrapping_add(body).cast()
    }

    fn visit<L: Lanes>(&mut self, body: usize, probe: &Probe, _: f32) -> Option<f32> {
        let owner = Owner(self.bodies.first + body as u32);
        if self.wanted.has(&owner)
            && let Some(contact) = self.bodies.posed[body].contact(self.sweep, self.gather.reach()?)
        {
            self.gather.take(owner, contact);
        }
        Some(probe.depth(self.gather.reach()?))
    }
}
