//! Source files as people really save them, spans in them, and diagnostics about them.

mod files;

pub use files::{Bundle, Files, MAX_FILE_BYTES, sibling};
