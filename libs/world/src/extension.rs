//! The running half of the extension point. The compiler's half is `dramaturg_script::Dialect`.

use std::any::Any;

use dramaturg_script::program::{AgentId, CodeId, GroupId, Program, SignalId, Slot, TemplateId};
use dramaturg_script::{Formula, Text, Value};
use dramaturg_source::Span;

use crate::block::bits;
use crate::cast::{Address, Cast};
use crate::fault::converted;
use crate::limits::{COMMAND_TIMEOUT, REQUEST_TIMEOUT};
use crate::mail::Message;
use crate::requests::{Asker, Row};
use crate::vm::{Emission, Emitted, Issued};
use crate::world::World;
use crate::{CauseId, Command, CommandId, Event, Fault, Input, Outcome, RequestId, Tick};

/// A feature with state of its own. The hooks are listed in the order in which a tick calls them.
///
/// Like the world, it must be deterministic, and must not let an [`AgentId`] decide anything that
/// shows: ids change at a restore, so its snapshot is keyed by names.
#[allow(unused_variables)]
pub trait Extension: Any + Send + Sync {
    /// The key of its state in a snapshot.
    fn name(&self) -> &'static str;

    /// The version of what `snapshot` gives.
    fn version(&self) -> u32;

    /// All its state, which is hashed with the world's. Null is not stored, or restored.
    fn snapshot(&self, view: View) -> serde_json::Value;

    /// Takes on a snapshot of this or an earlier version, perhaps from before an edit of the show.
    fn restore(
        &mut self,
        view: View,
        version: u32,
        state: &serde_json::Value,
    ) -> Result<(), String>;

    /// The show starts afresh.
    fn restart(&mut self);

    /// Whether an input may go on to the world. An extension that holds one back deals with it.
    fn admit(&mut self, input: &Input, stage: &mut Stage) -> bool {
        true
    }

    /// The outcome of a request that it made.
    fn replied(&mut self, request: RequestId, outcome: &Outcome, stage: &mut Stage) {}

    /// Inputs have been applied, and no agent has run. Its signals are acted on in this tick.
    fn update(&mut self, stage: &mut Stage) {}

    /// Whether `intercept` is to be called in this tick, for which all signals are spelled out.
    fn intercepts(&self) -> bool {
        false
    }

    /// The tick's signals are about to be delivered: inputs that were admitted, communiques and the
    /// extensions' own. It may take out or add any from `from` on. Unless it is an input, each gets
    /// the id that is as far after `first` as its place.
    fn intercept(
        &mut self,
        messages: &mut Vec<Message>,
        from: usize,
        first: CauseId,
        stage: &mut Stage,
    ) {
    }

    /// One of its calls that gives a value, by its place in its table. There is an argument for
    /// each parameter, of the type stated; an optional one, or the rest, comes as a list.
    fn call(&self, call: u8, args: &[&Value], view: View) -> Result<Value, Fault> {
        Ok(Value::default())
    }

    /// The same, for an extension that needs to know who calls, or whose calls are costly.
    fn call_by(
        &self,
        caller: &mut Caller,
        call: u8,
        args: &[&Value],
        view: View,
    ) -> Result<Value, Fault> {
        self.call(call, args, view)
    }

    /// The agents' behaviours have run, and physics has not: the place for work on each of the
    /// agents that it has state for.
    fn operate(&mut self, stage: &mut Stage) {}

    /// Physics has run. From here on the view is what the next tick will begin with, and can be
    /// overruled through the pending values.
    fn after_physics(&mut self, stage: &mut Stage) {}

    /// One of its calls that has an effect. It comes at Merge, in agent order.
    fn act(
        &mut self,
        call: u8,
        agent: AgentId,
        args: &[Value],
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        Ok(())
    }

    /// A command has joined the log.
    fn commanded(&mut self, command: &Command) {}

    /// All effects have been carried out, but for resets, destroys and spawns.
    fn merge(&mut self, stage: &mut Stage) {}

    /// An agent has been reset or destroyed.
    fn forget(&mut self, agent: AgentId) {}

    /// Between ticks: amends the commands that bring a late client to where `next` begins.
    fn catch_up(&self, next: Tick, commands: &mut Vec<Command>) {}

    /// Whether it would do nothing in a tick in which nothing else happens. Such ticks are skipped.
    fn is_idle(&self) -> bool;
}

/// Who makes a call that gives a value.
pub struct Caller {
    pub agent: AgentId,
    /// As [`Stage::seed`].
    pub seed: u64,
    /// What the call takes from its case's budget.
    pub cost: usize,
}

/// The world as agents see each other.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub program: &'a Program,
    pub(crate) cast: &'a Cast,
}

impl<'a> View<'a> {
    /// In agent order.
    pub fn living(self) -> &'a [AgentId] {
        &self.cast.living
    }

    pub fn find(self, name: &Text) -> Option<AgentId> {
        self.cast.find(self.program, name)
    }

    pub fn system(self) -> AgentId {
        self.find(&dramaturg_script::names::SYSTEM.into()).expect("it always exists")
    }

    pub fn name(self, agent: AgentId) -> &'a Text {
        &self.cast.agent(agent).name
    }

    pub fn template(self, agent: AgentId) -> TemplateId {
        self.cast.agent(agent).template
    }

    /// The `<state>` that it is in, if it has any.
    pub fn state(self, agent: AgentId) -> Option<&'a Text> {
        let states = &self.program.class(self.cast.agent(agent).class).states;
        Some(&states[self.cast.state(self.program, agent)?.index()].name)
    }

    /// A key that sorts agents into agent order.
    pub fn order(self, agent: AgentId) -> u64 {
        self.cast.agent(agent).order
    }

    pub fn location(self, agent: AgentId) -> [f64; 3] {
        self.cast.location(agent)
    }

    /// Yaw, pitch and roll.
    pub fn orientation(self, agent: AgentId) -> [f64; 3] {
        let (columns, row) = self.cast.seen(agent);
        columns.vector(9, row)
    }

    /// One of an agent's variables, by its name.
    pub fn get(self, agent: AgentId, variable: &str) -> Option<Value> {
        let slot = self.program.variable(self.cast.agent(agent).class, variable)?.slot;
        let (columns, row) = self.cast.seen(agent);
        Some(columns.get(slot, row))
    }

    /// The living members, in agent order.
    pub fn group(self, group: GroupId) -> &'a [AgentId] {
        &self.cast.groups[group.index()]
    }

    pub fn is_in(self, agent: AgentId, group: GroupId) -> bool {
        self.program.template(self.template(agent)).groups.contains(&group)
    }

    /// The living members of a group, or of `*`, in agent order. None if the name is no group's.
    pub fn members(self, group: &Text) -> Option<Vec<AgentId>> {
        let address = self.cast.address(self.program, group)?;
        (!matches!(address, Address::Agent(_))).then(|| self.cast.members(&address).to_vec())
    }

    /// What is in a slot of the agent's class: the quick way to a variable that is read often.
    #[inline]
    pub fn read(self, agent: AgentId, slot: Slot) -> Value {
        let (columns, row) = self.cast.seen(agent);
        columns.get(slot, row)
    }

    /// Whether an agent has an action for a signal, in any state.
    pub fn takes(self, agent: AgentId, signal: SignalId) -> bool {
        !self.program.class(self.cast.agent(agent).class).actions_for(signal).is_empty()
    }
}

/// What a hook can do to the world.
pub struct Stage<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) extension: &'static str,
    /// What its signals and requests follow from. In `act` it starts as the call's own cause.
    pub cause: Option<CauseId>,
}

impl Stage<'_> {
    pub fn view(&self) -> View<'_> {
        self.world.view()
    }

    pub fn system(&self) -> AgentId {
        self.world.system
    }

    pub fn tick(&self) -> Tick {
        self.world.next_tick()
    }

    /// In `update`: the agents that have been born, reset or moved since the last one, in no order,
    /// and perhaps others too.
    pub fn moved(&self) -> impl Iterator<Item = AgentId> {
        let blocks = self.world.moved.iter().map(|block| &self.world.blocks[block as usize]);
        blocks.flat_map(|block| bits(block.alive).map(|lane| block.agents[lane]))
    }

    /// Signals an agent: in this tick up to `update`, and in the next after it.
    pub fn signal(&mut self, agent: AgentId, signal: Text, args: Vec<Value>) {
        let to = self.view().name(agent).clone();
        self.world.post.notices.push(Message::from_engine(to, signal, args, self.cause));
    }

    /// Sends any message, when [`Stage::signal`] would.
    pub fn post(&mut self, message: Message) {
        self.world.post.notices.push(message);
    }

    /// [`Stage::signal`], with the words that `dramaturg why` gives for it.
    pub fn signal_because(&mut self, agent: AgentId, signal: Text, args: Vec<Value>, why: String) {
        let message =
            Message::from_engine(self.view().name(agent).clone(), signal, args, self.cause);
        self.world.post.notices.push(Message { reason: Some(why.into()), ..message });
    }

    /// Sets a variable's pending value, as a `<result>` would.
    pub fn set(&mut self, agent: AgentId, variable: &str, value: &Value) -> Result<(), Fault> {
        let found = self.world.program.variable(self.world.cast.agent(agent).class, variable);
        let slot = found.ok_or_else(|| Fault::unknown("variable", variable))?.slot;
        self.world.write_pending(agent, slot, converted(value, slot.ty)?);
        Ok(())
    }

    /// Evaluates an expression that its dialect compiled for the agent's template. If that raises
    /// an exception, it is reported as any other is.
    pub fn evaluate(&mut self, agent: AgentId, code: CodeId) -> Option<Value> {
        self.world.evaluate(agent, code, std::iter::empty())
    }

    /// The same for a formula, with a value for each of the names that it was compiled with.
    pub fn evaluate_with(&mut self, formula: &Formula, values: &[Value]) -> Option<Value> {
        if let (Some((test, threshold)), &[at]) = (formula.threshold, &formula.reads[..])
            && let Value::Number(number) = values[at]
        {
            return Some(Value::Bool(test.holds(number, threshold)));
        }
        let args = formula.reads.iter().map(|&at| values[at].clone());
        self.world.evaluate(self.world.system, formula.code, args)
    }

    /// Reports an exception at one of its dialect's elements.
    pub fn report(&mut self, agent: AgentId, span: Span, fault: &Fault) {
        self.world.report_at(agent, span, None, fault);
    }

    /// Sets the pending value of a slot of the agent's class. The value must have the slot's type.
    pub fn write(&mut self, agent: AgentId, slot: Slot, value: Value) {
        self.world.write_pending(agent, slot, value);
    }

    /// Asks a service. The outcome comes to `replied`, once.
    pub fn request(
        &mut self,
        service: &str,
        args: Vec<Value>,
        seconds: f64,
    ) -> Result<RequestId, Fault> {
        let (asker, deadline) =
            (Asker::Extension(self.extension.into()), self.world.clock.after(seconds));
        self.world.ask(Row {
            asker,
            service: Some(service.into()),
            args,
            deadline,
            cause: self.cause,
        })
    }

    /// Asks a service in an agent's name, as its `<request>` would.
    pub fn request_for(
        &mut self,
        agent: AgentId,
        (service, args): (&str, Vec<Value>),
        (reply, key): (Text, Option<Text>),
        seconds: Option<f64>,
    ) -> Result<(), Fault> {
        let asker = Asker::Agent { name: self.view().name(agent).clone(), reply, key };
        let deadline = self.world.clock.after(seconds.unwrap_or(REQUEST_TIMEOUT));
        let row = Row { asker, service: Some(service.into()), args, deadline, cause: self.cause };
        self.world.ask(row).map(drop)
    }

    /// Another extension, as it is now.
    pub fn other<T: Extension>(&self) -> Option<&T> {
        self.world.extension()
    }

    /// Up to `merge`: sends a command that holds nothing up, in an agent's name. If it is `awaited`
    /// for so many seconds, its outcome comes to `replied`, once.
    pub fn command(
        &mut self,
        agent: AgentId,
        (kind, to): (&str, Option<Text>),
        words: Vec<String>,
        awaited: Option<f64>,
    ) -> Result<Option<RequestId>, Fault> {
        let quoted = |word: &String| match word.contains([' ', '"']) || word.is_empty() {
            true => format!("\"{}\"", word.replace('"', "\"\"")),
            false => word.clone(),
        };
        let text = words.iter().map(quoted).collect::<Vec<_>>().join(" ");
        let done = awaited.map(|seconds| {
            let (asker, deadline) =
                (Asker::Extension(self.extension.into()), self.world.clock.after(seconds));
            let args = vec![text.as_str().into()];
            self.world.ask(Row { asker, service: None, args, deadline, cause: self.cause })
        });
        let (done, view, cause) = (done.transpose()?, self.view(), self.cause);
        let command = Command {
            id: CommandId::default(),
            agent: view.name(agent).clone(),
            kind: kind.into(),
            to,
            text,
            words,
            hold: false,
            init: false,
            timeout: awaited.unwrap_or(COMMAND_TIMEOUT),
            expires: awaited,
            done,
            cause,
        };
        let what = Emission::Command(Issued { command, keep: None, done: None, key: None }.into());
        // After all that agents have emitted, and in the order given.
        let (order, span) = ((true, u64::MAX), view.program.template(view.template(agent)).span);
        self.world.vm.out.busy = true;
        self.world.vm.out.emitted.push(Emitted { order, agent, what, span, code: None, cause });
        Ok(done)
    }

    /// Adds a line of its own kind to the output.
    pub fn note(&mut self, agent: AgentId, kind: &'static str, text: String) {
        let agent = self.view().name(agent).clone();
        self.world.output.events.push(Event::Note { agent, kind, text });
    }
}
