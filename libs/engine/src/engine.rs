//! A running show.

use std::sync::Arc;

use dramaturg_causality::Sample;
use dramaturg_qualitative::{Envisionment, Instance, Processes, Supposition, Unenvisionable};
use dramaturg_script::Text;
use dramaturg_script::names::SYSTEM;
use dramaturg_world::{
    AgentState, CacheCounts, Command, Event, Input, Output, Pose, Request, RequestId, Schedule,
    Snapshot, SnapshotError, Tick, World,
};

use crate::laws::Laws;
use crate::scene::Scene;
use crate::story::Teller;
use crate::{Asking, Bundle, Compiled, Director, Show};

/// Goes up whenever the same show and inputs could give other outputs than they did before.
pub const SEMANTICS_VERSION: u32 = 1;

pub struct Engine {
    show: Arc<Show>,
    pub(crate) world: World,
    /// An edit that is compiled already.
    prepared: Option<Arc<Show>>,
}

impl Engine {
    pub fn new(show: Arc<Show>, seed: u64) -> Self {
        Self::starting_at(show, seed, Tick(0))
    }

    /// A fresh start whose tick numbers go on from an earlier run's.
    pub fn starting_at(show: Arc<Show>, seed: u64, first: Tick) -> Self {
        let world = World::new(show.program.clone(), show.extensions(), seed, first);
        Engine { world, show, prepared: None }
    }

    /// Goes on from a snapshot of this show, or of one that it is an edit of.
    pub fn restore(show: Arc<Show>, snapshot: &Snapshot) -> Result<Self, SnapshotError> {
        Ok(Engine {
            world: World::restore(show.program.clone(), show.extensions(), snapshot)?,
            show,
            prepared: None,
        })
    }

    /// Runs one tick. A reload takes effect before the tick's other inputs.
    pub fn tick(&mut self, inputs: &[Input]) -> Output {
        let reloads = inputs.iter().filter_map(|input| {
            if let Input::Reload(bundle) = input { Some(bundle) } else { None }
        });
        let refusals: Vec<String> =
            reloads.filter_map(|bundle| self.reload(bundle).err()).collect();
        let mut output = self.world.tick(inputs);
        let refused = |reason| Event::Error {
            agent: SYSTEM.into(),
            text: format!("the edited show was not loaded: {reason}"),
        };
        output.events.extend(refusals.into_iter().map(refused));
        output
    }

    /// The input that loads an edit, which its tick will then not have to compile.
    pub fn prepare_reload(&mut self, edited: Arc<Show>) -> Input {
        Input::Reload(self.prepared.insert(edited).bundle().clone())
    }

    fn reload(&mut self, bundle: &Bundle) -> Result<(), String> {
        let show = match self.prepared.take().filter(|show| show.bundle() == bundle) {
            Some(show) => show,
            None => {
                let Compiled { show, report } = Show::compile(bundle, &bundle.main);
                show.ok_or_else(|| report.first_error().unwrap_or_default())?
            }
        };
        self.world
            .reload(show.program.clone(), show.extensions())
            .map_err(|error| error.to_string())?;
        self.show = show;
        Ok(())
    }

    /// It changes at a reload.
    pub fn show(&self) -> &Arc<Show> {
        &self.show
    }

    pub fn next_tick(&self) -> Tick {
        self.world.next_tick()
    }

    pub fn is_stopped(&self) -> bool {
        self.world.is_stopped()
    }

    /// Jumps over ticks that would do nothing unless they had an input, but not past `until`.
    pub fn skip_idle(&mut self, until: Tick) {
        self.world.skip_idle(until);
    }

    pub fn snapshot(&self) -> Snapshot {
        self.world.snapshot()
    }

    /// For a client that joins late: the living agents' `<init>` commands, then the kept ones.
    pub fn catch_up(&self) -> Vec<Command> {
        self.world.catch_up()
    }

    /// The questions that no service has answered yet, to be sent again after a recovery.
    pub fn open_requests(&self) -> Vec<Request> {
        self.world.open_requests()
    }

    /// The commands with `done=` that have not ended.
    pub fn open_commands(&self) -> impl Iterator<Item = RequestId> {
        self.world.open_commands()
    }

    /// The clients and devices that the show believes to be there.
    pub fn online(&self) -> impl Iterator<Item = &String> {
        self.world.online().iter()
    }

    /// For each request of the last tick: none unless it is for an APE, and else its question with
    /// the bodies that it is about, or why it has none.
    pub fn askings(&self, requests: &[Request]) -> Vec<Option<Result<Asking, String>>> {
        self.world.extension::<Scene>().expect("every show has one").askings(requests)
    }

    /// The processes and views that are active.
    pub fn active_processes(&self) -> impl Iterator<Item = &Instance> {
        self.processes().active()
    }

    /// The qualitative states that the scene can reach from here.
    pub fn envision(
        &self,
        supposition: &Supposition,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Envisionment, Unenvisionable> {
        self.processes().envision(self.world.view(), supposition, is_abandoned)
    }

    fn processes(&self) -> &Processes {
        self.world.extension().expect("every show has them")
    }

    /// What a request asks the causal engine, if it is the laws' own and is still open.
    pub fn sample(&self, request: RequestId) -> Option<&Sample> {
        self.world.extension::<Laws>()?.sample(request)
    }

    /// The state of the show's story, once that has begun.
    pub fn director(&self) -> Option<&Director> {
        self.world.extension::<Teller>()?.director()
    }

    /// Each living agent's pose, in agent order.
    pub fn for_each_pose(&self, visit: impl FnMut(&Text, &Pose)) {
        self.world.for_each_pose(visit);
    }

    /// The same for those that a signal to this name would reach.
    pub fn for_each_pose_of(&self, name: &Text, visit: impl FnMut(&Text, &Pose)) {
        self.world.for_each_pose_of(name, visit);
    }

    /// The living agents, in agent order.
    pub fn agents(&self) -> impl Iterator<Item = AgentState> {
        self.world.agents()
    }

    /// Has each tick's output list the signals that were delivered, with their causes.
    pub fn observe_signals(&mut self, observe: bool) {
        self.world.observe_signals(observe);
    }

    pub fn set_schedule(&mut self, schedule: Schedule) {
        self.world.set_schedule(schedule);
    }

    pub fn routine_count(&self) -> usize {
        self.world.routine_count()
    }

    pub fn cache_counts(&self) -> CacheCounts {
        self.world.cache_counts()
    }
}
