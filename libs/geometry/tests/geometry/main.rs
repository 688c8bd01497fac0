//! Models, and the queries on them: a module for each topic.

mod arcs;
mod bodies;
mod gltf;
mod models;
mod obj;
mod rays;
mod reference;
mod sight;
mod spheres;
