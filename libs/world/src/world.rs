//! The world's state, and what can be asked of it between ticks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dramaturg_script::names::SYSTEM;
use dramaturg_script::program::{AgentId, ClassId, CodeId, Program, Slot, Timing};
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::block::Block;
use crate::cast::{Agent, Cast};
use crate::clock::Clock;
use crate::fault::Folds;
use crate::inboxes::Delivered;
use crate::letter::Letter;
use crate::mail::Post;
use crate::overlay::{Patches, column_bit};
use crate::physics::MOTION_COLUMNS;
use crate::requests::Requests;
use crate::spatial::Spatial;
use crate::tick::SHARES;
use crate::vm::{CacheCounts, Routines, Vm};
use crate::{
    AgentState, Command, Extension, Fault, LocalTime, Output, Pose, Request, RequestId, Stage,
    Tick, View,
};

/// How the agents are run. It changes nothing but the speed, which is what tests use it to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// Behaviours run on columns where they can, hot code is compiled, and heavy ticks are shared out.
    #[default]
    Usual,
    /// All code is compiled and every tick is shared out.
    Eager,
    /// One agent at a time, in the interpreter, in an order drawn from this seed, with every
    /// communique spelled out.
    Shuffled(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    Running,
    /// The next tick delivers `STOP`.
    Asked {
        restart: bool,
    },
    /// `STOP` was delivered, and this many ticks are left.
    Stopping {
        ticks: u8,
        restart: bool,
    },
    /// The next tick is a fresh start.
    Restarting,
    Stopped,
}

/// What a client that joins late is told about one agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub init: Vec<Command>,
    pub keeps: BTreeMap<Text, Command>,
}

/// Small numbers, each listed once.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    listed: Vec<u32>,
    marked: Vec<bool>,
}

impl Marks {
    pub fn add(&mut self, n: u32) {
        self.marked.resize(self.marked.len().max(n as usize + 1), false);
        if !std::mem::replace(&mut self.marked[n as usize], true) {
            self.listed.push(n);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.listed.iter().copied()
    }

    pub fn pop(&mut self) -> Option<u32> {
        self.listed.pop().inspect(|&n| self.marked[n as usize] = false)
    }

    pub fn clear(&mut self) {
        self.listed.drain(..).for_each(|n| self.marked[n as usize] = false);
    }
}

/// A running show.
pub struct World {
    pub(crate) program: Arc<Program>,

    // The story's state, all of which is in a snapshot.
    pub(crate) clock: Clock,
    pub(crate) phase: Phase,
    pub(crate) debug: bool,
    pub(crate) online: BTreeSet<String>,
    pub(crate) cast: Cast,
    pub(crate) blocks: Vec<Block>,
    pub(crate) post: Post,
    /// The communiques that follow those of the post.
    pub(crate) letters: Vec<Letter>,
    pub(crate) requests: Requests,
    pub(crate) kept: BTreeMap<Text, Kept>,
    /// The persistent variables of agents that are not alive.
    pub(crate) shelf: BTreeMap<Text, BTreeMap<Text, Value>>,
    /// How many agents have been spawned from each template.
    pub(crate) spawn_counts: BTreeMap<Text, u64>,
    pub(crate) folds: Folds,
    /// One is missing only while its own hook runs.
    pub(crate) extensions: Vec<Option<Box<dyn Extension>>>,

    // What follows from it, and spares a tick from looking at every agent.
    pub(crate) alarms: BTreeSet<(u64, AgentId)>,
    /// The blocks that have listed agents.
    pub(crate) listed: Vec<u32>,
    /// The blocks that need physics or a commit.
    pub(crate) awake: Vec<u32>,
    /// One of them has been written since the last commit.
    pub(crate) has_writes: bool,
    /// The blocks in which a location may have changed since extensions last looked.
    pub(crate) moved: Marks,
    /// The blocks whose variables have changed under a trigger that reads them.
    pub(crate) retimed: Marks,
    pub(crate) with_reflexes: Vec<ClassId>,
    pub(crate) with_live_triggers: Vec<ClassId>,
    pub(crate) traits: Vec<Traits>,
    pub(crate) spatial: Spatial,
    pub(crate) system: AgentId,
    /// The last tick did nothing and did not look at the clock, so the next would do the same.
    pub(crate) quiet: bool,

    // Working space.
    pub(crate) vm: Vm,
    /// For each share of the blocks.
    pub(crate) patches: [Patches; SHARES],
    pub(crate) outgoing: [Vec<Letter>; SHARES],
    /// For each core but the first.
    pub(crate) spare_vms: Vec<Vm>,
    pub(crate) routines: Routines,
    pub(crate) delivered: Delivered,
    pub(crate) output: Output,
    pub(crate) places: HashMap<Span, Text>,
    pub(crate) schedule: Schedule,
    pub(crate) observing: bool,
}

/// What a commit has to do for a class.
pub(crate) struct Traits {
    pub persists: bool,
    pub has_own_triggers: bool,
}

impl World {
    /// A show about to start, whose first tick will be numbered `first`. There is an extension for
    /// each dialect that the program was compiled with, in the same order.
    pub fn new(
        program: Arc<Program>,
        extensions: Vec<Box<dyn Extension>>,
        seed: u64,
        first: Tick,
    ) -> Self {
        let clock = Clock {
            tick: first.0,
            elapsed: 0,
            rate: program.rate,
            now: LocalTime::default(),
            seed,
            restarts: 0,
        };
        let mut world = World::empty(program, extensions.into_iter().map(Some).collect(), clock);
        world.bear_declared();
        world
    }

    pub(crate) fn empty(
        program: Arc<Program>,
        extensions: Vec<Option<Box<dyn Extension>>>,
        clock: Clock,
    ) -> Self {
        let classes = || program.classes.iter().zip((0..).map(ClassId));
        let has_trigger = |class: ClassId, is: fn(&Timing) -> bool| {
            program.class(class).triggers.iter().any(|t| is(&t.time))
        };
        let traits = classes().map(|(class, id)| Traits {
            persists: class.variables.iter().any(|variable| variable.persist),
            has_own_triggers: has_trigger(id, |time| matches!(time, Timing::Own(_))),
        });
        World {
            clock,
            phase: Phase::Running,
            debug: false,
            online: BTreeSet::new(),
            cast: Cast::new(&program),
            blocks: Vec::new(),
            post: Post::default(),
            letters: Vec::new(),
            requests: Requests::default(),
            kept: BTreeMap::new(),
            shelf: BTreeMap::new(),
            spawn_counts: BTreeMap::new(),
            folds: Folds::default(),
            extensions,
            alarms: BTreeSet::new(),
            listed: Vec::new(),
            awake: Vec::new(),
            has_writes: false,
            moved: Marks::default(),
            retimed: Marks::default(),
            with_reflexes: classes()
                .filter(|(class, _)| !class.reflexes.is_empty())
                .map(|(_, id)| id)
                .collect(),
            with_live_triggers: classes()
                .map(|(_, id)| id)
                .filter(|&id| has_trigger(id, |time| matches!(time, Timing::Live(_))))
                .collect(),
            traits: traits.collect(),
            spatial: Spatial::new(program.groups.count()),
            system: AgentId(program.agent_names.get(SYSTEM).unwrap_or_default()),
            quiet: false,
            vm: Vm::new(&program),
            patches: Default::default(),
            outgoing: Default::default(),
            spare_vms: Vec::new(),
            routines: Routines::new(&program),
            delivered: Delivered::default(),
            output: Output::default(),
            places: HashMap::default(),
            schedule: Schedule::default(),
            observing: false,
            program,
        }
    }

    pub fn next_tick(&self) -> Tick {
        Tick(self.clock.tick)
    }

    /// How many ticks have run since the last start or restart.
    pub fn elapsed(&self) -> u64 {
        self.clock.elapsed
    }

    pub fn is_stopped(&self) -> bool {
        self.phase == Phase::Stopped
    }

    pub fn set_schedule(&mut self, schedule: Schedule) {
        self.schedule = schedule;
    }

    /// Has each tick's output list the signals that were delivered, with their causes.
    pub fn observe_signals(&mut self, observe: bool) {
        self.observing = observe;
    }

    pub fn cache_counts(&self) -> CacheCounts {
        self.vm.cache_counts
    }

    /// How many behaviours and functions have been compiled to machine code.
    pub fn routine_count(&self) -> usize {
        self.routines.count()
    }

    pub fn view(&self) -> View<'_> {
        View { program: &self.program, cast: &self.cast }
    }

    /// Jumps over ticks that would do nothing unless they had an input, but not past `until`.
    pub fn skip_idle(&mut self, until: Tick) {
        let extensions_idle =
            || self.extensions.iter().flatten().all(|extension| extension.is_idle());
        if !self.quiet
            || self.phase != Phase::Running
            || !self.post.is_empty()
            || !self.letters.is_empty()
            || !extensions_idle()
        {
            return;
        }
        let alarms = [self.alarms.first().map(|(tick, _)| *tick), self.requests.next_deadline()];
        let skipped =
            alarms.into_iter().flatten().fold(until.0, u64::min).saturating_sub(self.clock.tick);
        self.clock.tick += skipped;
        self.clock.elapsed += skipped;
    }

    /// For a client that joins late: the living agents' `<init>` commands, then the kept ones.
    pub fn catch_up(&self) -> Vec<Command> {
        let init = self.kept.values().flat_map(|kept| &kept.init).map(|command| (false, command));
        let keeps =
            self.kept.values().flat_map(|kept| kept.keeps.values()).map(|command| (true, command));
        let mut commands: Vec<_> = init.chain(keeps).collect();
        commands.sort_by_key(|(is_keep, command)| (*is_keep, command.id));
        let mut commands = commands.into_iter().map(|(_, command)| command.clone()).collect();
        for extension in self.extensions.iter().flatten() {
            extension.catch_up(self.next_tick(), &mut commands);
        }
        commands
    }

    /// The questions that no service has answered yet.
    pub fn open_requests(&self) -> Vec<Request> {
        self.requests.for_services().collect()
    }

    /// The commands with `done=` that have not ended.
    pub fn open_commands(&self) -> impl Iterator<Item = RequestId> {
        self.requests.for_clients()
    }

    /// The clients and devices that the show believes to be there.
    pub fn online(&self) -> &BTreeSet<String> {
        &self.online
    }

    pub fn extension<T: Extension>(&self) -> Option<&T> {
        self.extensions.iter().flatten().find_map(|it| (&**it as &dyn std::any::Any).downcast_ref())
    }

    /// Each living agent's pose, in agent order.
    pub fn for_each_pose(&self, visit: impl FnMut(&Text, &Pose)) {
        self.visit_poses(&self.cast.living, visit);
    }

    /// The same for those that a signal to this name would reach.
    pub fn for_each_pose_of(&self, name: &Text, visit: impl FnMut(&Text, &Pose)) {
        if let Some(address) = self.cast.address(&self.program, name) {
            self.visit_poses(self.cast.members(&address), visit);
        }
    }

    fn visit_poses(&self, agents: &[AgentId], mut visit: impl FnMut(&Text, &Pose)) {
        for &id in agents {
            let (columns, row) = self.cast.seen(id);
            let vector = |nth: u16| columns.vector(3 * nth, row);
            let pose = Pose {
                location: vector(0),
                linear_velocity: vector(1),
                linear_acceleration: vector(2),
                orientation: vector(3),
                angular_velocity: vector(4),
                angular_acceleration: vector(5),
            };
            visit(&self.cast.agent(id).name, &pose);
        }
    }

    /// The living agents, in agent order.
    pub fn agents(&self) -> impl Iterator<Item = AgentState> {
        self.cast.living.iter().map(|&id| {
            let (agent, (columns, row)) = (self.cast.agent(id), self.cast.seen(id));
            let class = self.program.class(agent.class);
            AgentState {
                name: agent.name.clone(),
                label: self.program.template(agent.template).label.clone(),
                state: self
                    .cast
                    .state(&self.program, id)
                    .map(|state| class.states[state.index()].name.clone()),
                variables: class
                    .visible()
                    .map(|variable| (variable.name.clone(), columns.get(variable.slot, row)))
                    .collect(),
            }
        })
    }

    /// The value, as the last tick ended, of an expression that a dialect compiled for `SYSTEM`, and
    /// whether it could change with time alone.
    pub fn probe(&mut self, code: CodeId) -> (Result<Value, Fault>, bool) {
        self.vm.out.read_clock = false;
        let next = self.clock.clone();
        self.clock.tick = next.tick.saturating_sub(1);
        self.clock.elapsed = next.elapsed.saturating_sub(1);
        let value = self.with_agent(self.system, |machine, stack| machine.value_of(stack, code));
        self.clock = next;
        (value.map_err(|(fault, _)| fault), self.vm.out.read_clock)
    }

    /// Runs a hook of one extension.
    pub(crate) fn hook<T>(
        &mut self,
        at: usize,
        hook: impl FnOnce(&mut dyn Extension, &mut Stage) -> T,
    ) -> Option<T> {
        let mut extension = self.extensions.get_mut(at)?.take()?;
        let mut stage = Stage { extension: extension.name(), world: self, cause: None };
        let result = hook(&mut *extension, &mut stage);
        self.extensions[at] = Some(extension);
        Some(result)
    }

    pub(crate) fn hooks(&mut self, mut hook: impl FnMut(&mut dyn Extension, &mut Stage)) {
        (0..self.extensions.len()).for_each(|at| _ = self.hook(at, &mut hook));
    }

    /// A block has been written.
    pub(crate) fn wake(&mut self, block: u32) {
        self.has_writes = true;
        if !std::mem::replace(&mut self.blocks[block as usize].awake, true) {
            self.awake.push(block);
        }
    }

    pub(crate) fn write_pending(&mut self, id: AgentId, slot: Slot, value: Value) {
        let seat = self.cast.agent(id).seat;
        let (block, lane) = (seat.block(), seat.lane());
        self.blocks[block as usize].next.set(
            &mut self.patches[block as usize % SHARES],
            slot,
            lane,
            value,
        );
        self.wake(block);
    }

    /// Sets a variable for the agent itself and for all the others, outside Operate.
    pub(crate) fn write(&mut self, id: AgentId, slot: Slot, value: Value) {
        let &Agent { seat, class, row, .. } = self.cast.agent(id);
        let block = seat.block();
        let is_motion = slot.ty.width() > 0 && column_bit(slot.column) & MOTION_COLUMNS != 0;
        if is_motion && value != self.cast.troupes[class.index()].seen.get(slot, row as usize) {
            // A commit is what notices that something has begun to move, or has stopped.
            self.blocks[block as usize].next.touched |= 0b111 << slot.column;
            self.wake(block);
        }
        self.cast.troupes[class.index()].seen.set(slot, row as usize, value);
        if slot.ty.width() > 0 && slot.column == 0 {
            self.moved.add(block);
            self.spatial.invalidate();
        }
    }
}
