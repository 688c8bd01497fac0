//! The engine's tests. Most are the scripts in `tests/language`.

mod docs;
mod generated;
mod harness;
mod language;
mod mutants;
mod outside;
