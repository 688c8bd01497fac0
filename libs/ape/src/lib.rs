//! What an auxiliary physics engine (APE) is asked, and what it answers.
//!
//! An answer is a function of a scene's bytes and a [`Question`], and of nothing else. So the
//! service's replicas and `sim`, which all call [`Setting::answer`], give the same bits.

mod answer;
mod question;
mod scenery;
mod setting;

pub use answer::{Answer, Hit, Item, Route, Sighting};
pub use dramaturg_geometry::{Body, Model, Point, Shape};
pub use dramaturg_navigation::{NavMesh, Pathfinder};
pub use question::{Ballistics, Flight, Mover, Query, Question, Service, Shot, Viewpoint, Walker};
pub use scenery::Scenery;
pub use setting::{Setting, Unanswerable};
