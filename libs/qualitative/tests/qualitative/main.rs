//! Processes in a world that has no other extension.

mod edges;
mod envisionment;
mod instances;
mod networks;
mod rig;
mod textbook;
