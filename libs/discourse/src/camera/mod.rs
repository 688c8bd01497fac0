//! Cameras. One films what a script has ordered, or else what the storyboard wants; and with
//! neither, its pose is its own.

mod idiom;
mod take;

use std::collections::BTreeMap;

use dramaturg_script::Text;
use dramaturg_script::program::AgentId;
use dramaturg_world::{CauseId, Fault, FaultCode, Outcome, Stage, View};
use serde::{Deserialize, Serialize};

pub(crate) use self::idiom::{Idiom, Shot};
use self::take::{Take, set};
use crate::Crew;
use crate::floor::Floor;
use crate::limits::MAX_CAMERAS;

/// A `<shot>`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub shot: Shot,
    /// Without a last tick, it lasts until another shot takes its place.
    pub until: Option<u64>,
    /// Who is told of its end, and by which signal.
    pub done: Option<(Text, Text)>,
    pub cause: Option<CauseId>,
}

#[derive(Default, Serialize, Deserialize)]
struct Rig {
    order: Option<Order>,
    /// The storyboard's.
    planned: Option<Shot>,
    take: Option<Take>,
    /// The camera has been reset or destroyed.
    is_lost: bool,
    /// The camera, and whoever waits for the order's end.
    #[serde(skip)]
    agents: [Option<AgentId>; 2],
}

/// By their names. Only those that have a shot are here.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cameras(BTreeMap<Text, Rig>);

impl Rig {
    fn end_order(&mut self, outcome: &str, stage: &mut Stage) {
        let Some(Order { done, cause, .. }) = self.order.take() else { return };
        if let Some(((_, signal), agent)) = done.zip(self.agents[1].take()) {
            stage.cause = cause;
            stage.signal(agent, signal, vec![outcome.into()]);
        }
    }

    /// False once it has nothing to film.
    fn advance(&mut self, crew: &dyn Crew, floor: &Floor, stage: &mut Stage) -> bool {
        let (Some(camera), tick) = (self.agents[0].filter(|_| !self.is_lost), stage.tick().0)
        else {
            self.end_order("failed", stage);
            return false;
        };
        if self.order.as_ref().and_then(|order| order.until).is_some_and(|until| until <= tick) {
            self.end_order("ok", stage);
        }
        stage.cause = None;
        let Some(shot) = self.order.as_ref().map(|order| &order.shot).or(self.planned.as_ref())
        else {
            set(camera, "linearVelocity", [0.0; 3], stage);
            return false;
        };
        if self.take.as_ref().is_none_or(|take| take.shot != *shot) {
            stage.note(camera, "camera", shot.to_string());
            self.take = Some(Take::new(shot.clone(), tick));
        }
        self.take.iter_mut().for_each(|take| take.advance(camera, crew, floor, stage));
        true
    }
}

impl Cameras {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn filming(&self, camera: &Text) -> Option<&Shot> {
        Some(&self.0.get(camera)?.take.as_ref()?.shot)
    }

    fn rig(&mut self, camera: AgentId, view: View) -> &mut Rig {
        let rig = self.0.entry(view.name(camera).clone()).or_default();
        rig.agents[0] = Some(camera);
        rig
    }

    pub fn order(&mut self, camera: AgentId, order: Order, stage: &mut Stage) -> Result<(), Fault> {
        if self.0.len() >= MAX_CAMERAS && !self.0.contains_key(stage.view().name(camera)) {
            let message = format!("{MAX_CAMERAS} cameras are filming, which is the limit");
            return Err(Fault::new(FaultCode::Limit, message));
        }
        let rig = self.rig(camera, stage.view());
        rig.end_order("failed", stage);
        rig.agents[1] = order.done.as_ref().and_then(|(name, _)| stage.view().find(name));
        rig.order = Some(order);
        Ok(())
    }

    /// What the storyboard wants of its camera now.
    pub fn plan(&mut self, camera: AgentId, shot: Option<&Shot>, stage: &mut Stage) {
        let planned = self.0.get(stage.view().name(camera)).and_then(|rig| rig.planned.as_ref());
        if planned == shot {
            return;
        }
        let rig = self.rig(camera, stage.view());
        rig.planned = shot.cloned();
        if shot.is_some() && rig.order.as_ref().is_some_and(|order| order.until.is_none()) {
            rig.end_order("ok", stage);
        }
    }

    pub fn advance(&mut self, crew: &dyn Crew, floor: &Floor, stage: &mut Stage) {
        self.0.retain(|_, rig| rig.advance(crew, floor, stage));
    }

    pub fn replied(&mut self, request: u64, outcome: &Outcome, stage: &Stage) {
        let takes = self.0.values_mut().filter_map(|rig| rig.take.as_mut());
        takes.for_each(|take| take.replied(request, outcome, stage));
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.0.values_mut().for_each(|rig| rig.is_lost |= rig.agents[0] == Some(agent));
        for rig in self.0.values_mut().filter(|rig| rig.agents[1] == Some(agent)) {
            rig.order.iter_mut().for_each(|order| order.done = None);
            rig.agents[1] = None;
        }
    }

    pub fn restored(&mut self, view: View, is_camera: impl Fn(AgentId) -> bool) {
        for (name, rig) in &mut self.0 {
            let waiting = rig.order.as_ref().and_then(|order| view.find(&order.done.as_ref()?.0));
            rig.agents = [view.find(name).filter(|&agent| is_camera(agent)), waiting];
            rig.take = rig.take.take().filter(Take::is_whole);
        }
    }
}
