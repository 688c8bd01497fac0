//! Scenes from glTF and OBJ files, and the trajectories and lines of sight through them.
//!
//! A [`Model`] is what files hold. A [`Scene`] is a model made ready for queries, once. A [`Space`]
//! is a scene with the [`Body`]s of one moment, and answers the queries.
//!
//! Nothing here knows a unit: +Y is up, angles are in degrees, and every tolerance is relative.
//! Single precision only rules triangles out; answers are computed in double precision, with no
//! fused or approximate instruction, so they have the same bits on every machine. No ray passes
//! between triangles that share an edge or a vertex.

mod arc;
mod body;
mod bounds;
mod contact;
mod gather;
mod memory;
mod model;
mod read;
mod scene;
mod sight;
mod space;
mod surface;
mod trajectory;
mod transform;
mod tree;
mod vector;

pub use body::{Body, BodyError, MAX_BODIES, Outline, Shape};
pub use bounds::Bounds;
pub use model::{MAX_PLACEMENTS, MAX_TRIANGLES, Model, ModelError};
pub use read::{MAX_CORNERS, MAX_MODEL_BYTES, ReadError};
pub use scene::Scene;
pub use sight::{Look, Sight, View};
pub use space::{Hit, QueryError, Space};
pub use trajectory::{Flight, Trajectory};
pub use transform::{carried, facing};
pub use vector::{MAX_COORDINATE, Point};
