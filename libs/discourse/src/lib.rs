//! Discourse, after Mimesis: how a story is told, as against what happens in it.
//!
//! Lines come from a translator's table, and take turns on each screen and in each room. A camera
//! is placed by the idioms of film, where it can see its subject. A storyboard ties both to the
//! story's plan. None of this ever holds the story up, or changes it.
//!
//! The plan, the bodies and the APEs belong to other extensions, and come in through a [`Crew`].

mod beat;
mod board;
mod camera;
mod crew;
mod dialect;
mod extension;
mod floor;
mod limits;
mod lines;
mod listeners;
pub mod media;
mod table;

pub use crew::{Action, Crew, Figure, Outline, Point, Step};
pub use dialect::{DiscourseDialect, Treatment};
pub use extension::Discourse;
