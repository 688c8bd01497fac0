//! The engine's tests. Most are the scripts in `tests/language`.

mod docs;
mod harness;
mod language;
