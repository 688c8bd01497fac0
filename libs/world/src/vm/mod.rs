//! The virtual machine. A [`Machine`] runs the agents of one block, and can write nothing but that
//! block and its own outbox.

mod builtins;
mod change;
mod crowd;
mod effects;
mod format;
mod interpret;
mod native;
mod numeric;
mod operators;
pub(crate) mod random;
mod references;
mod shortcuts;
mod visit;

use std::collections::BTreeSet;

use dramaturg_native::{Frame, REGISTERS, Registers};
use dramaturg_script::program::{AgentId, Class, Code, CodeId, Program, Slot, Source, TemplateId};
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;

pub(crate) use self::native::Routines;
pub use self::references::CacheCounts;
use self::references::NameCache;
use crate::agenda::Agenda;
use crate::block::{Block, Tally};
use crate::cast::{Agent, Cast, Troupe};
use crate::clock::Clock;
use crate::columns::Columns;
use crate::letter::{Letter, Sender};
use crate::limits::{BUDGETS_IN_A_TICK, SHARED_BUDGET};
use crate::overlay::Patches;
use crate::seating::Seat;
use crate::spatial::Spatial;
use crate::{CauseId, Command, Event, Extension, Fault, FaultCode, Schedule, View};

/// What starting a case takes, in loop turns, as far as choosing to use more cores goes.
const WORK_OF_A_CASE: u64 = 16;

/// The numeric registers of all frames. It is apart from the [`Vm`] so that the interpreter can
/// hold a frame of it while it uses the rest.
#[derive(Debug, Default)]
pub(crate) struct Stack(Vec<f64>);

impl Stack {
    #[inline]
    fn frame(&mut self, base: usize) -> &mut Registers {
        if self.0.len() < base + REGISTERS {
            self.0.resize(base + REGISTERS + 1024, 0.0);
        }
        self.0[base..].first_chunk_mut().expect("the stack has just been made long enough")
    }
}

/// Working space that outlasts a tick, and none of which is state.
#[derive(Debug, Default)]
pub(crate) struct Vm {
    pub stack: Stack,
    pub out: Outbox,
    pub cache_counts: CacheCounts,
    values: Vec<Value>,
    callers: Vec<interpret::Caller>,
    caches: Vec<NameCache>,
    text: String,
    crowd: Option<Box<crowd::Registers>>,
    /// What has been interpreted since anything was compiled; and what machine code leaves behind.
    heat: u32,
    frames: Vec<Frame>,
    raised: Option<Fault>,
}

impl Vm {
    pub fn new(program: &Program) -> Self {
        Vm { caches: vec![NameCache::default(); program.name_caches as usize], ..Vm::default() }
    }

    /// Takes on what another has done in this tick.
    pub fn take_over(&mut self, other: &mut Vm) {
        let (out, from) = (&mut self.out, &mut other.out);
        out.emitted.append(&mut from.emitted);
        out.busy |= std::mem::take(&mut from.busy);
        out.read_clock |= std::mem::take(&mut from.read_clock);
        out.work += std::mem::take(&mut from.work);
        let CacheCounts { hits, misses } = std::mem::take(&mut other.cache_counts);
        self.cache_counts.hits += hits;
        self.cache_counts.misses += misses;
    }
}

/// What agents have done in this tick that others will see.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub emitted: Vec<Emitted>,
    pub sent: Vec<Letter>,
    /// Something happened, so the next tick may differ from this one.
    pub busy: bool,
    /// A script read the tick, the time or a random number, so the same holds.
    pub read_clock: bool,
    /// About how many loop turns it has all been worth.
    pub work: u64,
}

#[derive(Debug)]
pub(crate) struct Emitted {
    /// False if it is from an `<init>`, which puts it first; and its agent's place in agent order.
    pub order: (bool, u64),
    pub agent: AgentId,
    pub what: Emission,
    pub span: Span,
    /// The behaviour that was running.
    pub code: Option<CodeId>,
    pub cause: Option<CauseId>,
}

#[derive(Debug)]
pub(crate) enum Emission {
    Command(Box<Issued>),
    /// A communique has been sent or set going, while signals are being observed.
    Sending {
        to: Text,
        signal: Text,
    },
    Event(Event),
    Fault(Fault),
    Request {
        service: Text,
        reply: Text,
        args: Vec<Value>,
        seconds: f64,
        key: Option<Text>,
    },
    /// Drops the request with this key.
    Cancel(Text),
    Debug(bool),
    Stop {
        restart: bool,
    },
    Reset(Text),
    Destroy(Text),
    Spawn {
        template: TemplateId,
        name: Option<Text>,
        /// In place of some of its first values.
        values: Vec<(Slot, Value)>,
    },
    Extension {
        extension: u8,
        call: u8,
        args: Vec<Value>,
    },
}

/// A command that has no id yet.
#[derive(Debug)]
pub(crate) struct Issued {
    pub command: Command,
    pub keep: Option<Text>,
    pub done: Option<Text>,
    pub key: Option<Text>,
}

/// All that agents share. It does not change while they operate.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub program: &'a Program,
    pub cast: &'a Cast,
    pub clock: &'a Clock,
    pub online: &'a BTreeSet<String>,
    pub spatial: &'a Spatial,
    pub extensions: &'a [Option<Box<dyn Extension>>],
    pub system: AgentId,
    pub debug: bool,
    pub observing: bool,
    pub routines: &'a Routines,
    pub schedule: Schedule,
}

/// Why a behaviour is running.
#[derive(Default)]
struct Occasion {
    behaviour: Option<CodeId>,
    sender: Sender,
    cause: Option<CauseId>,
    is_init: bool,
}

pub(crate) struct Machine<'a> {
    pub scene: Scene<'a>,
    pub block: &'a mut Block,
    /// Its class's variables as they were when the tick began.
    seen: &'a Columns,
    vm: &'a mut Vm,
    patches: &'a mut Patches,
    /// The world's list of blocks that have agents to settle.
    listed: &'a mut Vec<u32>,
    class: &'a Class,
    /// How many of its class are alive, and share their limits.
    population: u32,
    lane: usize,
    me: AgentId,
    occasion: Occasion,
    /// The code of the running frame, and where its value registers start.
    code: &'a Code,
    base: usize,
    /// What a case of this class may spend, and what is left to the one that is running.
    full_budget: u64,
    budget: i64,
}

#[inline]
fn case_budget(full: u64, tally: &Tally) -> u64 {
    full.min((full * BUDGETS_IN_A_TICK).saturating_sub(tally.spent))
}

static NO_CODE: std::sync::LazyLock<Code> = std::sync::LazyLock::new(Code::default);

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(
        scene: Scene<'a>,
        vm: &'a mut Vm,
        patches: &'a mut Patches,
        block: &'a mut Block,
        listed: &'a mut Vec<u32>,
    ) -> Self {
        let &Troupe { ref seen, population, .. } = &scene.cast.troupes[block.class.index()];
        Machine {
            class: scene.program.class(block.class),
            full_budget: SHARED_BUDGET.of(scene.program.budget, population),
            population,
            scene,
            block,
            seen,
            vm,
            patches,
            listed,
            lane: 0,
            me: AgentId::default(),
            occasion: Occasion::default(),
            code: &NO_CODE,
            base: 0,
            budget: 0,
        }
    }

    /// Turns to the agent in one lane.
    #[inline]
    pub fn select(&mut self, lane: usize) {
        (self.lane, self.me) = (lane, self.block.agents[lane]);
    }

    #[inline]
    fn agent(&self) -> &'a Agent {
        self.scene.cast.agent(self.me)
    }

    fn view(&self) -> View<'a> {
        View { program: self.scene.program, cast: self.scene.cast }
    }

    #[inline]
    pub fn agenda(&mut self) -> &mut Agenda {
        &mut self.block.agendas[self.lane]
    }

    #[inline]
    fn seat(&self) -> Seat {
        Seat::new(self.block.number, self.lane)
    }

    #[inline]
    fn tally(&mut self) -> &mut Tally {
        &mut self.block.tallies(self.scene.clock.tick)[self.lane]
    }

    /// The agenda, for a change that Merge has to settle.
    fn plan(&mut self) -> &mut Agenda {
        self.vm.out.busy = true;
        self.block.list(1 << self.lane, self.listed);
        self.agenda()
    }

    /// Does a case, or the rest of one, on a budget that the agent's allowance for the tick covers.
    #[inline]
    fn budgeted<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let given = case_budget(self.full_budget, self.tally()) as i64;
        self.budget = given - i64::from(std::mem::take(&mut self.tally().owed));
        let result = work(self);
        let spent = (given - self.budget.max(0)) as u64;
        self.tally().spent += spent;
        self.vm.out.work += WORK_OF_A_CASE + spent;
        result
    }

    #[inline]
    fn spend(&mut self, units: usize) -> Result<(), Fault> {
        self.budget -= units as i64;
        if self.budget < 0 { Err(self.out_of_budget()) } else { Ok(()) }
    }

    #[cold]
    fn out_of_budget(&mut self) -> Fault {
        let (budget, spent) = (self.full_budget, self.tally().spent);
        let message = match spent + budget > budget * BUDGETS_IN_A_TICK {
            true => format!(
                "this agent has used up its budget for the tick, of {} steps",
                budget * BUDGETS_IN_A_TICK
            ),
            false => format!(
                "this case has used up its budget of {budget} steps; is there an endless loop?"
            ),
        };
        Fault::new(FaultCode::Budget, message)
    }

    #[inline(always)]
    fn get(&self, source: Source) -> &Value {
        match source {
            Source::Register(register) => &self.vm.values[self.base + usize::from(register)],
            Source::Own(column) => self.block.own.value(self.seen, column, self.lane),
            Source::Constant(at) => &self.code.constants[usize::from(at)],
        }
    }

    /// A number of this agent's, as it sees it.
    #[inline]
    fn own_number(&self, column: u16) -> f64 {
        self.block.own.number(self.patches, self.seen, column, self.lane)
    }

    #[inline]
    fn own(&self, slot: Slot) -> Value {
        self.block.own.get(self.patches, self.seen, slot, self.lane)
    }

    #[inline(always)]
    fn put(&mut self, register: u16, value: Value) {
        self.vm.values[self.base + usize::from(register)] = value;
    }

    fn text(&self, source: Source) -> Result<&Text, Fault> {
        operators::text(self.get(source))
    }

    fn emit(&mut self, what: Emission, span: Span) {
        let Occasion { behaviour: code, cause, is_init, .. } = self.occasion;
        let order = (!is_init, self.agent().order);
        self.vm.out.busy |= !matches!(what, Emission::Cancel(_));
        self.vm.out.emitted.push(Emitted { order, agent: self.me, what, span, code, cause });
    }

    /// Raises an exception that belongs to no line of script.
    pub fn raise_at_declaration(&mut self, fault: Fault) {
        self.emit(Emission::Fault(fault), self.scene.program.template(self.agent().template).span);
    }
}
