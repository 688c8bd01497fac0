//! `dramaturg ape los`.

use std::fmt;

use dramaturg_geometry::{Look, Point, Scene, Sight, View};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Common, Ignored, brief, brief_point, point};
use crate::failure::Failure;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// The field of view, from one side of its cone to the other
    #[arg(long, env = "DRAMATURG_FOV", value_name = "DEGREES")]
    fov: Option<f64>,
    /// The direction at the middle of the field of view
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(requires = "fov")]
    facing: Option<Point>,
    /// How far the eye can see
    #[arg(long, env = "DRAMATURG_RANGE")]
    range: Option<f64>,
    #[command(flatten)]
    ignored: Ignored,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let model = crate::scene::read(&args.common.scene)?;
    let (ignore, scene) = (args.ignored.among(&model)?, Scene::new(&model));
    let space = scene.alone();
    args.common.answer(|query| {
        let view = match (query.facing.or(args.facing), args.fov) {
            (Some(facing), Some(angle)) => Some(View { facing, angle }),
            (None, None) => None,
            _ => return Err("a field of view needs both --fov and a facing".into()),
        };
        let look = Look { from: query.from, to: query.end()?, view, range: args.range };
        Ok(Answer(space.sight(&look, &ignore)?))
    })
}

struct Answer<'a>(Sight<'a>);

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("visible", &(self.0 == Sight::Visible))?;
        match self.0 {
            Sight::Visible => {}
            Sight::Blocked(hit) => map.serialize_entry("blocker", hit.object)?,
            Sight::OutOfView => map.serialize_entry("outside", "view")?,
            Sight::OutOfRange => map.serialize_entry("outside", "range")?,
        }
        map.end()
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Sight::Visible => write!(out, "visible"),
            Sight::Blocked(hit) => {
                let (distance, point) = (brief(hit.distance), brief_point(hit.point));
                write!(out, "blocked by {} after {distance}, at {point}", hit.object)
            }
            Sight::OutOfView => write!(out, "out of view"),
            Sight::OutOfRange => write!(out, "out of range"),
        }
    }
}
