//! What discourse needs from the rest of the engine.

use dramaturg_script::Text;
use dramaturg_script::program::AgentId;
use dramaturg_world::{RequestId, Stage, View};

/// In mm.
pub type Point = [f64; 3];

/// An action of the story's domain.
pub struct Action {
    pub name: String,
    pub parameters: Vec<String>,
}

/// A step of the plan.
pub struct Step {
    /// Its place among the [`Action`]s.
    pub action: usize,
    /// As the agents and regions are named.
    pub arguments: Vec<Text>,
    /// As the domain would write it.
    pub words: String,
    pub is_running: bool,
}

/// What is left of the plan, in its order.
#[derive(Default)]
pub struct Outline {
    pub steps: Vec<Step>,
    /// The story has ended, or has not begun. If not, and there are no steps, it is being repaired.
    pub is_over: bool,
}

/// An agent as a camera sees it.
#[derive(Clone, Copy)]
pub struct Figure {
    pub head: Point,
    /// Its height, or its greatest side.
    pub size: f64,
}

pub trait Crew: Send + Sync {
    /// Changes whenever the outline does. It is asked for in every tick.
    fn plan_stamp(&self, stage: &Stage) -> u64;

    fn outline(&self, stage: &Stage) -> Outline;

    fn figure(&self, agent: AgentId, view: View) -> Figure;

    /// Asks an APE whether each of `eyes` sees each target, which its own body does not hide. The
    /// answer is that of a batch of `<los>`.
    fn look(
        &self,
        camera: &Text,
        eyes: &[Point],
        targets: &[(Text, Point)],
        stage: &mut Stage,
    ) -> Option<RequestId>;
}
