//! What a camera needs to know of the scene.

use dramaturg_ape::{Point, Query, Shape, Viewpoint};
use dramaturg_discourse::Figure;
use dramaturg_geometry::carried;
use dramaturg_script::Text;
use dramaturg_script::program::AgentId;
use dramaturg_world::{RequestId, Stage, View};

use super::Set;
use super::asking::Asked;
use super::dialect::PERSON;

/// Seconds. After that the answer is about a scene that has changed.
const TIMEOUT: f64 = 0.5;

impl Set {
    /// An agent with no body is taken for a person whose head is at its location.
    pub fn figure(&self, agent: AgentId, view: View) -> Figure {
        let (location, orientation) = (view.location(agent), view.orientation(agent));
        let Some(build) = self.builds.get(&view.template(agent)) else {
            return Figure { head: location, size: PERSON.height };
        };
        let (mut head, size) = match &build.shape {
            Shape::Sphere { radius } => (build.eye, 2.0 * radius),
            Shape::Capsule { height, .. } => (build.eye, *height),
            Shape::Box { size } => (build.eye, size.iter().copied().fold(0.0, f64::max)),
            Shape::Mesh(_) => (build.eye, PERSON.height),
        };
        if matches!(build.shape, Shape::Capsule { .. }) && build.eye == build.middle {
            head[1] += 0.4 * size;
        }
        Figure { head: carried(head, orientation, location), size }
    }
}

/// Asks whether each eye sees each target. The camera's own body hides nothing.
pub(crate) fn look(
    camera: &Text,
    eyes: &[Point],
    targets: &[(Text, Point)],
    stage: &mut Stage,
) -> Option<RequestId> {
    let at = |point, body| Viewpoint { point, body, facing: [0.0, 0.0, 1.0] };
    let query = Query::Los {
        lookers: eyes.iter().map(|&eye| at(eye, None)).collect(),
        targets: targets.iter().map(|(name, point)| at(*point, Some(name.to_string()))).collect(),
        fov: None,
        range: None,
        ignore: vec![camera.to_string()],
    };
    let (tick, without) = (stage.tick(), Some(Vec::new()));
    let (service, args) =
        Asked { tick, is_past: false, without, is_single: false, query }.request();
    stage.request(service, args, TIMEOUT).ok()
}
