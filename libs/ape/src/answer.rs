//! Answers. `proto/dramaturg/v1/ape.proto` explains each field.

use dramaturg_geometry::Point;

/// One item of a batch, or why it alone has no answer.
pub type Item<T> = Result<T, String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Trajectory(Vec<Item<Vec<Hit>>>),
    Los(Vec<Item<Sighting>>),
    Path(Vec<Item<Route>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub object: String,
    pub point: Point,
    pub normal: Point,
    pub distance: f64,
    pub time: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sighting {
    Visible,
    Blocked(String),
    OutOfView,
    OutOfRange,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub points: Vec<Point>,
    pub length: f64,
    pub complete: bool,
    pub gave_up: bool,
}
