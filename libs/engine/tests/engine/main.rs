//! The engine's tests. Most are the scripts in `tests/language`.

mod camera;
mod compiled;
mod crowds;
mod docs;
mod edges;
mod extension;
mod features;
mod generated;
mod harness;
mod language;
mod laws;
mod limits;
mod lives;
mod monkeys;
mod mutants;
mod outside;
mod show_tests;
mod snapshots;
mod stories;
mod translation;
