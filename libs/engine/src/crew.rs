//! Joins discourse to the story and the scene.

use std::sync::Arc;

use dramaturg_discourse::{Crew, Figure, Outline, Point};
use dramaturg_script::Text;
use dramaturg_script::program::AgentId;
use dramaturg_world::{RequestId, Stage, View};

use crate::scene::{self, Set};
use crate::story::Teller;

pub(crate) struct Company(pub Arc<Set>);

impl Crew for Company {
    fn plan_stamp(&self, stage: &Stage) -> u64 {
        stage.other().map_or(0, Teller::stamp)
    }

    fn outline(&self, stage: &Stage) -> Outline {
        stage.other().map(Teller::outline).unwrap_or_default()
    }

    fn figure(&self, agent: AgentId, view: View) -> Figure {
        self.0.figure(agent, view)
    }

    fn look(
        &self,
        camera: &Text,
        eyes: &[Point],
        targets: &[(Text, Point)],
        stage: &mut Stage,
    ) -> Option<RequestId> {
        scene::look(camera, eyes, targets, stage)
    }
}
