//! Paths are judged against the boxes that the scenes were made of, and never against the mesh.

mod baking;
mod bytes;
mod flying;
mod obstacles;
mod plans;
mod scenes;
mod shortest;
mod walking;
