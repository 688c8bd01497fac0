//! `dramaturg ape path`.

use std::fmt;

use dramaturg_geometry::{Point, Scene};
use dramaturg_navigation::{Flier, NavMesh, Outcome, Path, PathError, Pathfinder, Walker};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Common, brief, brief_point};
use crate::failure::Failure;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// How far to keep from walls and ledges. The defaults are for a person in a scene in metres
    #[arg(long, env = "DRAMATURG_RADIUS", default_value_t = 0.3)]
    radius: f64,
    /// The headroom that is needed
    #[arg(long, env = "DRAMATURG_HEIGHT", default_value_t = 1.8)]
    height: f64,
    /// The highest step [default: a sixth of the height]
    #[arg(long, env = "DRAMATURG_CLIMB")]
    climb: Option<f64>,
    /// The steepest floor
    #[arg(long, env = "DRAMATURG_SLOPE", value_name = "DEGREES", default_value_t = 45.0)]
    slope: f64,
    /// Go through the air or the water, as a ball of that radius
    #[arg(long, env = "DRAMATURG_FLIES")]
    flies: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let &Args { radius, height, slope, .. } = args;
    let (model, mut finder) = (crate::scene::read(&args.common.scene)?, Pathfinder::default());
    if args.flies {
        let (scene, flier) = (Scene::new(&model), Flier { radius, bounds: None });
        let space = scene.alone();
        return answer(&args.common, |from, to| finder.fly(&space, &flier, from, to));
    }
    let walker = Walker { radius, height, climb: args.climb.unwrap_or(height / 6.0), slope };
    let mesh = NavMesh::bake(model.triangles(), &walker).map_err(Failure::bad_input)?;
    let floor = mesh.floor();
    answer(&args.common, |from, to| finder.walk(&floor, from, to))
}

fn answer(
    common: &Common,
    mut find: impl FnMut(Point, Point) -> Result<Path, PathError>,
) -> Result<(), Failure> {
    let mut gave_up = false;
    common.answer(|query| {
        let path = find(query.from, query.end()?)?;
        gave_up |= path.outcome == Outcome::OutOfBudget;
        Ok(Answer(path))
    })?;
    if gave_up {
        return Err(Failure::no_answer("a search reached its limit, so there may yet be a way"));
    }
    Ok(())
}

struct Answer(Path);

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("points", &self.0.points)?;
        map.serialize_entry("length", &self.0.length)?;
        map.serialize_entry("complete", &self.0.complete())?;
        if self.0.outcome == Outcome::OutOfBudget {
            map.serialize_entry("gave_up", &true)?;
        }
        map.end()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.0.outcome {
            Outcome::Complete => "arrives",
            Outcome::Partial => "cannot arrive, and is nearest",
            Outcome::OutOfBudget => "gave up",
        };
        write!(out, "{verdict} after {}, by way of", brief(self.0.length))?;
        self.0.points.iter().try_for_each(|&point| write!(out, "\n  {}", brief_point(point)))
    }
}
