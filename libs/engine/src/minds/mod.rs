//! Minds, as an extension: `<mind>`, and the calls that have one think and learn.
//!
//! Orders are carried out at Merge, in agent order, so agents can share what they learn. A mind
//! reads its agent as the next tick will find it, and its outputs show from that tick.

mod design;
mod periodic;
mod read;
mod remote;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dramaturg_minds::limits::MAX_REWARD;
use dramaturg_minds::{Dice, Memories, Occasion, Order, Refusal, Whose};
use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Type, Value};
use dramaturg_world::{Caller, Extension, Fault, FaultCode, Outcome, RequestId, Stage, View};
use foldhash::HashMap;

pub(crate) use self::design::Designs;
use self::design::{Design, SHARED, Wiring, Works};
pub(crate) use self::read::MindDialect;
use self::remote::Remote;
use self::table::Call;

/// Multiplications that take about as long as one turn of a script's loop.
const WORK_PER_TURN: usize = 4;

/// All minds together can spend this many of a case's budgets in a tick.
const BUDGETS_IN_A_TICK: u64 = 5;

/// What any order costs, in multiplications.
const ORDER_WORK: usize = 100;

pub(crate) struct Minds {
    designs: Arc<Designs>,
    /// By design, for those that work here.
    memories: BTreeMap<usize, Box<dyn Memories>>,
    remote: Remote,
    /// Those that memories may be under, for when they are gone.
    names: HashMap<AgentId, Text>,
    tick: Tally,
}

/// What lasts for one tick.
#[derive(Default)]
struct Tally {
    work: u64,
    /// How many orders each agent has given each design.
    orders: HashMap<(AgentId, usize), u64>,
    /// The designs that were told to breed.
    breeding: BTreeSet<usize>,
}

/// A memory's own dice, which are the same in every tick.
fn birth(seed: u64, design: &Design, owner: &Text) -> Dice {
    Dice::new(seed).of(&*design.name).of(&**owner)
}

/// Sets the variables that a mind is wired to, and tells the agent.
fn deliver(
    agent: AgentId,
    (design, wiring): (&Design, &Wiring),
    outputs: &[Value],
    stage: &mut Stage,
) -> Result<(), Fault> {
    let converted =
        wiring.outputs.iter().zip(outputs).map(|(slot, value)| match (slot.ty, value) {
            (Type::Number, &Value::Bool(b)) => Ok(Value::Number(b.into())),
            (ty, _) => {
                value.converted(ty).ok_or_else(|| Refusal::Expected(ty.to_string(), value.clone()))
            }
        });
    let values = converted.collect::<Result<Vec<_>, _>>().map_err(|why| design.fault(why))?;
    wiring
        .outputs
        .iter()
        .zip(&values)
        .for_each(|(&slot, value)| stage.write(agent, slot, value.clone()));
    if let Some(done) = &design.done {
        let why = format!("the mind {} has thought", design.name);
        stage.signal_because(agent, done.clone(), values, why);
    }
    Ok(())
}

/// None if an input raised an exception, which has been reported.
fn inputs(agent: AgentId, wiring: &Wiring, stage: &mut Stage) -> Option<Vec<Value>> {
    wiring.inputs.iter().map(|&code| stage.evaluate(agent, code)).collect()
}

impl Minds {
    pub fn new(designs: Arc<Designs>) -> Self {
        let memories =
            designs.all.iter().enumerate().filter_map(|(at, design)| match &design.works {
                Works::Here(memories) => Some((at, memories.blank())),
                _ => None,
            });
        let (remote, names, tick) = Default::default();
        Minds { memories: memories.collect(), designs, remote, names, tick }
    }

    /// Dice for one order.
    fn dice(&mut self, agent: AgentId, design: usize, stage: &Stage) -> Dice {
        let count = self.tick.orders.entry((agent, design)).or_default();
        *count += 1;
        let own = birth(stage.seed(), &self.designs.all[design], stage.view().name(agent));
        own.of(stage.elapsed().to_le_bytes()).of(count.to_le_bytes())
    }

    fn give(
        &mut self,
        agent: AgentId,
        wiring: &Wiring,
        order: Order,
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let (designs, view) = (self.designs.clone(), stage.view());
        let (design, name) = (&designs.all[wiring.design], view.name(agent).clone());
        if self.tick.work / WORK_PER_TURN as u64 > view.program.budget * BUDGETS_IN_A_TICK {
            let message = format!(
                "minds have spent their {BUDGETS_IN_A_TICK} budgets for this tick; \
                 think less often, or give the show a greater budget"
            );
            return Err(Fault::new(FaultCode::Budget, message));
        }
        self.tick.work += ORDER_WORK as u64;
        self.names.entry(agent).or_insert_with(|| name.clone());
        let (dice, owner) = (self.dice(agent, wiring.design, stage), design.owner(&name));
        let whose = Whose { agent: &name, owner: &owner };
        let Some(memories) = self.memories.get_mut(&wiring.design) else {
            return self.remote.give(design, whose, order, dice, stage);
        };
        let mut occasion = Occasion {
            dice,
            birth: birth(stage.seed(), design, &owner),
            seconds: stage.elapsed() as f64 / view.program.rate,
            present: &wiring.present(agent, view),
            work: 0,
        };
        let outcome = memories.carry_out(whose, &order, &mut occasion);
        self.tick.work += occasion.work as u64;
        match outcome.map_err(|why| design.fault(why))? {
            Some(outputs) => deliver(agent, (design, wiring), &outputs, stage),
            None => Ok(()),
        }
    }
}

/// The arguments that a call's last parameter took.
fn listed(argument: &Value) -> &[Value] {
    if let Value::List(items) = argument { items } else { std::slice::from_ref(argument) }
}

fn allow(design: &Design, call: Call, given: &[Value]) -> Result<(), Fault> {
    design
        .refusal(call, given.len())
        .map_or(Ok(()), |why| Err(Fault::new(FaultCode::Arguments, why)))
}

impl Extension for Minds {
    fn name(&self) -> &'static str {
        "minds"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, _: View) -> serde_json::Value {
        let saved = self.designs.all.iter().enumerate().map(|(at, design)| {
            let here = self.memories.get(&at).map(|memories| memories.save());
            (&design.key, here.unwrap_or_else(|| self.remote.save(design)))
        });
        let saved: BTreeMap<_, _> = saved.filter(|(_, saved)| !saved.is_null()).collect();
        serde_json::json!(Some(saved).filter(|saved| !saved.is_empty()))
    }

    fn restore(&mut self, view: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        for (at, design) in self.designs.all.iter().enumerate() {
            let Some(saved) = state.get(&design.key) else { continue };
            let having = self.designs.having(at, view).into_iter();
            let having: HashMap<&Text, AgentId> =
                having.map(|(it, _)| (view.name(it), it)).collect();
            let is_in_use =
                |name: &Text| having.contains_key(name) || design.is_shared && **name == *SHARED;
            match self.memories.get_mut(&at) {
                Some(memories) => memories.load(saved, &is_in_use),
                None => self.remote.load(design, saved, &is_in_use)?,
            }
            self.names.extend(having.into_iter().map(|(name, agent)| (agent, name.clone())));
        }
        Ok(())
    }

    fn restart(&mut self) {
        *self = Minds::new(self.designs.clone());
    }

    fn replied(&mut self, request: RequestId, outcome: &Outcome, stage: &mut Stage) {
        self.remote.arrived.push((request, outcome.clone(), stage.cause));
    }

    fn update(&mut self, stage: &mut Stage) {
        self.tick.work = 0;
        self.tick.orders.clear();
        self.tick.breeding.clear();
        if stage.elapsed() == 0 {
            self.scatter(stage);
        }
    }

    fn call_by(
        &self,
        caller: &mut Caller,
        _: u8,
        args: &[&Value],
        view: View,
    ) -> Result<Value, Fault> {
        let wiring = self.designs.named(caller.agent, args[0], view)?;
        let (design, agent) = (&self.designs.all[wiring.design], view.name(caller.agent));
        allow(design, Call::Ask, listed(args[1]))?;
        let (owner, present) = (&design.owner(agent), &wiring.present(caller.agent, view));
        let birth = birth(caller.seed, design, owner);
        let mut occasion = Occasion { dice: birth.clone(), birth, seconds: 0.0, present, work: 0 };
        let answer = self.memories[&wiring.design].ask(
            Whose { agent, owner },
            listed(args[1]),
            &mut occasion,
        );
        caller.cost = (ORDER_WORK + occasion.work) / WORK_PER_TURN;
        let mut outputs = answer.map_err(|why| design.fault(why))?;
        Ok(if outputs.len() == 1 { outputs.remove(0) } else { outputs.into_iter().collect() })
    }

    fn act(
        &mut self,
        call: u8,
        agent: AgentId,
        args: &[Value],
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let (designs, call, given) =
            (self.designs.clone(), Call::ALL[usize::from(call)], listed(&args[1]));
        let wiring = designs.named(agent, &args[0], stage.view())?;
        let design = &designs.all[wiring.design];
        allow(design, call, given)?;
        if let Works::Breeding(_) = design.works {
            self.tick.breeding.extend((call == Call::Think).then_some(wiring.design));
            return Ok(());
        }
        if call == Call::Teach || call == Call::Think && given.is_empty() {
            let Some(inputs) = inputs(agent, wiring, stage) else { return Ok(()) };
            self.give(agent, wiring, Order::Think(inputs), stage)?;
        }
        let order = match (call, given) {
            (Call::Think | Call::Ask, []) => return Ok(()),
            (Call::Think | Call::Ask, _) => Order::Think(given.to_vec()),
            (Call::Teach | Call::Correct, _) => Order::Correct(given.to_vec()),
            (Call::Reward, &[Value::Number(n)]) if n.abs() <= MAX_REWARD => Order::Reward(n),
            (Call::Reward, _) => {
                let why = format!("the reward is over the limit of {MAX_REWARD}");
                return Err(design.fault(Refusal::Limit(why)));
            }
            (Call::Forget, _) => Order::Forget { all: given == [Value::Bool(true)] },
        };
        self.give(agent, wiring, order, stage)
    }

    fn merge(&mut self, stage: &mut Stage) {
        self.remote.take_replies(&self.designs, stage);
        self.think_when_due(stage);
    }

    fn forget(&mut self, agent: AgentId) {
        if let Some(name) = self.names.remove(&agent) {
            self.memories.values_mut().for_each(|memories| memories.drop_name(&name));
            self.remote.drop_name(&name);
        }
    }

    fn is_idle(&self) -> bool {
        self.designs.all.iter().all(|design| design.every.is_none())
    }
}
