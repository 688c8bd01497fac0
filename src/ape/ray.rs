//! `dramaturg ape ray`.

use std::fmt;
use std::time::Duration;

use dramaturg_geometry::{Flight, Hit, Point, Scene, Trajectory};
use serde::Serialize;

use super::queries::{Answered, Query};
use super::{Common, Ignored, brief, brief_point, point};
use crate::failure::Failure;
use crate::values::seconds;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// That of a ball, which hits whatever it touches
    #[arg(long, env = "DRAMATURG_RADIUS", default_value_t = 0.0)]
    radius: f64,
    /// Stop after this many objects
    #[arg(long, env = "DRAMATURG_HITS", value_name = "N")]
    hits: Option<usize>,
    #[command(flatten)]
    ignored: Ignored,
    /// Throw at this velocity, in units a second, in place of --to
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(conflicts_with = "to", help_heading = "A throw")]
    velocity: Option<Point>,
    /// The acceleration; the default is for a scene in metres
    #[arg(long, env = "DRAMATURG_GRAVITY", value_name = "X,Y,Z", default_value = "0,-9.81,0")]
    #[arg(value_parser = point, allow_hyphen_values = true, help_heading = "A throw")]
    gravity: Point,
    /// The deceleration, as a share of the velocity
    #[arg(long, env = "DRAMATURG_DRAG", default_value_t = 0.0, help_heading = "A throw")]
    drag: f64,
    /// How long it flies
    #[arg(long, env = "DRAMATURG_TIME", default_value = "10s", value_parser = seconds)]
    #[arg(help_heading = "A throw")]
    time: Duration,
}

impl Args {
    fn flight(&self, query: &Query) -> Answered<Flight> {
        let (from, &Args { gravity, drag, .. }) = (query.from, self);
        let duration = self.time.as_secs_f64();
        match (query.to, query.velocity.or(self.velocity)) {
            (Some(_), Some(_)) => Err("a query has an end or a velocity, and not both".into()),
            (_, Some(velocity)) => Ok(Flight::Arc { from, velocity, gravity, drag, duration }),
            (_, None) => Ok(Flight::Straight { from, to: query.end()? }),
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let model = crate::scene::read(&args.common.scene)?;
    let (ignore, scene) = (args.ignored.among(&model)?, Scene::new(&model));
    let space = scene.alone();
    args.common.answer(|query| {
        let flight = args.flight(query)?;
        let shot = Trajectory { flight, radius: args.radius, max_hits: args.hits };
        let hits = space.trace(&shot, &ignore)?.into_iter();
        let struck = |Hit { object, distance, point, normal, time, .. }| {
            let time = matches!(flight, Flight::Arc { .. }).then_some(time);
            Struck { object, distance, point, normal, time }
        };
        Ok(Answer { hits: hits.map(struck).collect() })
    })
}

#[derive(Serialize)]
struct Answer<'a> {
    hits: Vec<Struck<'a>>,
}

#[derive(Serialize)]
struct Struck<'a> {
    object: &'a str,
    distance: f64,
    point: Point,
    normal: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.hits.is_empty() {
            return write!(out, "hits nothing");
        }
        for (index, hit) in self.hits.iter().enumerate() {
            let lead = if index == 0 { "hits" } else { "\nthen" };
            write!(out, "{lead} {} after {}", hit.object, brief(hit.distance))?;
            if let Some(time) = hit.time {
                write!(out, " and {} s", brief(time))?;
            }
            write!(out, ", at {} facing {}", brief_point(hit.point), brief_point(hit.normal))?;
        }
        Ok(())
    }
}
