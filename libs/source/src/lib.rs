//! Source files as people really save them, spans in them, and diagnostics about them.
//!
//! A source's text is always UTF-8 with `\n` line ends, whatever its file was, and a span is a
//! range of bytes in that text. Nothing here knows a language.

mod decode;
mod diagnostic;
mod files;
mod report;
mod span;
mod suggest;

pub use decode::decode_table;
pub use diagnostic::{Diagnostic, Diagnostics, MAX_DIAGNOSTICS, Severity};
pub use files::{Bundle, Files, MAX_FILE_BYTES, hollowness, sibling};
pub use report::Report;
pub use span::{FileId, Location, Sources, Span};
pub use suggest::{did_you_mean, suggest};
