//! Paths across the floors of a scene, and through its open space. A [`NavMesh`] is baked once for a
//! [`Walker`], and a [`Pathfinder`] finds paths on it, or for a [`Flier`] with no mesh at all.
//!
//! - Points are in any one unit, with +Y up. Every tolerance is relative to the walker or the scene.
//! - The same input gives the same bits on every platform, whatever was asked before.
//! - A walker's path is the shortest on the mesh, seen from above. The mesh's edge is between
//!   0.9 and 1.3 of the walker's radius from walls.
//! - A goal that cannot be reached is an [`Outcome`], and not an error.

mod bake;
mod bytes;
mod cut;
mod flight;
mod floor;
mod footprint;
mod graph;
mod index;
mod landmarks;
mod locate;
mod mesh;
mod path;
mod plan;
mod profile;
mod queue;
mod relief;
mod search;
mod sight;
mod surface;
mod walk;
mod walker;

pub use bake::BakeError;
pub use bytes::DecodeError;
pub use flight::Flier;
pub use floor::{Floor, MAX_OBSTACLES};
pub use mesh::NavMesh;
pub use path::{Outcome, Path, PathError, Pathfinder};
pub use walker::Walker;

/// In place of an index, where there is nothing to point at. The tables that hold these are large and
/// read in inner loops, and an `Option` would double their size.
const NONE: u32 = u32::MAX;
