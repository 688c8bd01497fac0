//! The audio engine's shell, against files that sox writes and reads.

mod files;
mod recording;
mod studio;
