//! A single ray, for another extension to ask an APE about.

use dramaturg_ape::{Flight, Point, Query, Shot};
use dramaturg_script::Value;
use dramaturg_world::{Outcome, RequestId, Stage};

use super::asking::Asked;
use super::query::RANGE;

/// A ray starts so many mm along its way, so that it does not hit the surface that it leaves.
const CLEARANCE: f64 = 2.0;

/// Asks what it hits first, but for the agents in `ignore`. None if it has no direction.
pub(crate) fn cast(
    from: Point,
    along: Point,
    ignore: &[Value],
    seconds: f64,
    stage: &mut Stage,
) -> Option<RequestId> {
    let length = along.iter().map(|n| n * n).sum::<f64>().sqrt();
    let [from, to]: [Point; 2] =
        [CLEARANCE, RANGE].map(|far| std::array::from_fn(|at| from[at] + along[at] / length * far));
    if !to.iter().all(|n| n.is_finite()) {
        return None;
    }
    let shots = vec![Shot { from, flight: Flight::To(to), radius: 0.0, hits: Some(1) }];
    let query = Query::Trajectory { shots, ignore: ignore.iter().map(Value::to_string).collect() };
    let (tick, without) = (stage.tick(), Some(Vec::new()));
    let (service, args) = Asked { tick, is_past: false, without, is_single: true, query }.request();
    stage.request(service, args, seconds).ok()
}

/// The name of what it hit, which is empty if it hit nothing; or why there is no answer.
pub(crate) fn first_hit(outcome: &Outcome) -> Result<Value, String> {
    let first = |list: &Value| if let Value::List(it) = list { it.first().cloned() } else { None };
    match outcome {
        Outcome::Ok(hits) => {
            Ok(hits.iter().filter_map(first).find_map(|hit| first(&hit)).unwrap_or("".into()))
        }
        Outcome::Failed(why) => Err(why.clone()),
        Outcome::Timeout => Err("no APE answered in time".into()),
    }
}
