//! Questions. `proto/dramaturg/v1/ape.proto` explains each field.

use std::sync::Arc;

use dramaturg_geometry::{Body, Point};
use serde::{Deserialize, Serialize};

/// The three things that an APE can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Trajectory,
    Los,
    Path,
}

impl Service {
    pub const ALL: [Service; 3] = [Service::Trajectory, Service::Los, Service::Path];

    /// On the bus, on the command line and in scripts.
    pub const fn name(self) -> &'static str {
        match self {
            Service::Trajectory => "trajectory",
            Service::Los => "los",
            Service::Path => "path",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|service| service.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The hash of a [`crate::Scenery`].
    pub scene: String,
    pub bodies: Arc<[Body]>,
    pub query: Query,
}

/// A show's snapshot holds those that are unanswered, in their serialized form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    Trajectory {
        shots: Vec<Shot>,
        ignore: Vec<String>,
    },
    Los {
        lookers: Vec<Viewpoint>,
        targets: Vec<Viewpoint>,
        fov: Option<f64>,
        range: Option<f64>,
        ignore: Vec<String>,
    },
    Path {
        trips: Vec<[Point; 2]>,
        mover: Mover,
    },
}

impl Query {
    pub fn service(&self) -> Service {
        match self {
            Query::Trajectory { .. } => Service::Trajectory,
            Query::Los { .. } => Service::Los,
            Query::Path { .. } => Service::Path,
        }
    }

    /// How many items its answer has.
    pub fn size(&self) -> usize {
        match self {
            Query::Trajectory { shots, .. } => shots.len(),
            Query::Los { lookers, targets, .. } => lookers.len().saturating_mul(targets.len()),
            Query::Path { trips, .. } => trips.len(),
        }
    }

    /// Whose navigation mesh it needs, if anyone's.
    pub fn walker(&self) -> Option<Walker> {
        match self {
            Query::Path { mover: Mover::Walker(walker), .. } => Some(*walker),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub from: Point,
    pub flight: Flight,
    pub radius: f64,
    pub hits: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flight {
    To(Point),
    Arc(Ballistics),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ballistics {
    pub velocity: Point,
    pub gravity: Point,
    pub drag: f64,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    pub point: Point,
    pub body: Option<String>,
    pub facing: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mover {
    Walker(Walker),
    Flier { radius: f64, bounds: Option<[Point; 2]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    pub radius: f64,
    pub height: f64,
    pub climb: f64,
    pub slope: f64,
}

impl Walker {
    /// Says what is wrong with it, if anything is.
    pub fn check(self) -> Result<(), String> {
        dramaturg_navigation::Walker::from(self).check().map_err(|error| error.to_string())
    }

    /// What its navigation mesh of a scene is known by.
    pub fn mesh_key(self, scene: &str) -> String {
        let Walker { radius, height, climb, slope } = self;
        format!("{scene} mesh {radius:e} {height:e} {climb:e} {slope:e}")
    }
}

impl From<Walker> for dramaturg_navigation::Walker {
    fn from(Walker { radius, height, climb, slope }: Walker) -> Self {
        Self { radius, height, climb, slope }
    }
}
