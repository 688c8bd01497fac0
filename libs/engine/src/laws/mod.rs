//! Events and laws, as an extension.
//!
//! An event is a signal to an agent. As a tick's signals are about to be delivered, context events
//! are recognised from them. Those that a law in force applies to are frozen until the causal engine
//! has judged their sample; all else passes at once, followed by its ordinary effects.

mod ask;
mod batch;
mod book;
mod flow;
mod freeze;
mod memory;
mod read;
mod recognise;
mod table;

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_causality::Sample;
use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_world::{
    CauseId, Extension, Fault, FaultCode, Message, Outcome, RequestId, Stage, Tick, View,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::batch::NOTE;
use self::batch::{Batch, Passing, State};
pub(crate) use self::book::Book;
use self::flow::Flow;
use self::memory::{Memory, Serial};
pub(crate) use self::read::LawDialect;
use self::table::{Call, LAW};

pub(crate) struct Laws {
    book: Arc<Book>,
    in_force: Vec<bool>,
    /// Where a script has turned the dial to.
    surprise: Option<f64>,
    /// That of the next event.
    serial: Serial,
    memory: Memory,
    /// Oldest first.
    batches: Vec<Batch>,
    /// Effects by the tick in which they are due, each with its agent if that was alive.
    waiting: BTreeMap<Tick, Vec<(Option<AgentId>, Passing)>>,
    waiting_count: usize,
    /// How far along a chain the signals were that laws have lately made.
    depths: BTreeMap<CauseId, u32>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    /// The laws that are not as they were declared.
    switched: BTreeMap<Text, bool>,
    surprise: Option<f64>,
    serial: Serial,
    memory: memory::Stored,
    batches: Vec<Batch>,
    /// Each with whether its agent was alive.
    waiting: Vec<(Tick, bool, Passing)>,
    depths: Vec<(CauseId, u32)>,
}

impl Laws {
    pub fn new(book: Arc<Book>) -> Self {
        Laws {
            in_force: book.rules.iter().map(|rule| rule.is_enacted).collect(),
            book,
            surprise: None,
            serial: Serial::default(),
            memory: Memory::default(),
            batches: Vec::new(),
            waiting: BTreeMap::new(),
            waiting_count: 0,
            depths: BTreeMap::new(),
        }
    }

    /// What a request asks the causal engine, if it is one of these laws'.
    pub fn sample(&self, request: RequestId) -> Option<&Sample> {
        let batch = self.batches.iter().find(|batch| batch.state == State::Asked(request))?;
        Some(&batch.sample)
    }

    /// Each law's name, and whether it is in force.
    pub fn statutes(&self) -> impl Iterator<Item = (&Text, bool)> {
        self.book.laws.iter().map(|law| &law.name).zip(self.in_force.iter().copied())
    }

    fn wait(&mut self, due: Tick, agent: Option<AgentId>, passing: Passing) {
        self.waiting.entry(due).or_default().push((agent, passing));
        self.waiting_count += 1;
    }

    fn law(&self, name: &Value) -> Result<usize, Fault> {
        let name = name.to_string();
        self.book.law_named(&name).ok_or_else(|| Fault::unknown(LAW, &name))
    }
}

impl Extension for Laws {
    fn name(&self) -> &'static str {
        "laws"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, _: View) -> serde_json::Value {
        let laws = self.book.laws.iter().zip(&self.book.rules).zip(&self.in_force);
        let switched = laws.filter(|((_, rule), in_force)| rule.is_enacted != **in_force);
        let waiting = self
            .waiting
            .iter()
            .flat_map(|(due, all)| all.iter().map(|it| (*due, it.0.is_some(), it.1.clone())));
        let stored = Stored {
            switched: switched.map(|((law, _), in_force)| (law.name.clone(), *in_force)).collect(),
            surprise: self.surprise,
            serial: self.serial,
            memory: self.memory.store(&self.book),
            batches: self.batches.clone(),
            waiting: waiting.collect(),
            depths: self.depths.iter().map(|(id, depth)| (*id, *depth)).collect(),
        };
        serde_json::json!((stored != Stored::default()).then_some(stored))
    }

    fn restore(&mut self, view: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        let stored = Stored::deserialize(state).map_err(|error| error.to_string())?;
        for (name, in_force) in stored.switched {
            self.book.law_named(&name).inspect(|&law| self.in_force[law] = in_force);
        }
        (self.surprise, self.serial, self.batches) =
            (stored.surprise, stored.serial, stored.batches);
        for batch in self.batches.iter_mut().filter(|batch| batch.state == State::Gathering) {
            if batch.sample.events != self.book.events || batch.sample.laws != self.book.laws {
                batch.state = State::Answered(Err("the laws have been edited".into()));
            }
        }
        self.memory = Memory::restore(stored.memory, &self.book);
        for (due, was_alive, passing) in stored.waiting {
            self.wait(due, view.find(&passing.message.to).filter(|_| was_alive), passing);
        }
        self.depths = stored.depths.into_iter().collect();
        Ok(())
    }

    fn restart(&mut self) {
        *self = Laws::new(self.book.clone());
    }

    fn replied(&mut self, request: RequestId, outcome: &Outcome, _: &mut Stage) {
        self.batches.iter_mut().for_each(|batch| batch.take_reply(request, outcome));
    }

    fn intercepts(&self) -> bool {
        !(self.book.contexts.is_empty() && self.is_idle())
    }

    fn intercept(
        &mut self,
        out: &mut Vec<Message>,
        from: usize,
        first: CauseId,
        stage: &mut Stage,
    ) {
        let (book, arrived) = (self.book.clone(), out.drain(from..).collect());
        let flow = Flow {
            laws: self,
            book: &book,
            stage,
            out,
            first,
            changes: BTreeMap::new(),
            chained: 0,
        };
        flow.run(arrived);
    }

    fn call(&self, _: u8, args: &[&Value], _: View) -> Result<Value, Fault> {
        Ok(Value::Bool(self.in_force[self.law(args[0])?]))
    }

    fn act(&mut self, call: u8, _: AgentId, args: &[Value], _: &mut Stage) -> Result<(), Fault> {
        match Call::ALL[usize::from(call)] {
            call @ (Call::Enact | Call::Repeal) => {
                let law = self.law(&args[0])?;
                self.in_force[law] = matches!(call, Call::Enact);
            }
            Call::Surprise => {
                let level = args[0].to_number().filter(|level| (0.0..=1.0).contains(level));
                let outside = || Fault::new(FaultCode::Arguments, "level must be from 0 to 1");
                self.surprise = Some(level.ok_or_else(outside)?);
            }
        }
        Ok(())
    }

    fn forget(&mut self, agent: AgentId) {
        self.waiting.retain(|_, effects| {
            self.waiting_count -= effects.extract_if(.., |(to, _)| *to == Some(agent)).count();
            !effects.is_empty()
        });
    }

    fn is_idle(&self) -> bool {
        self.batches.is_empty()
            && self.waiting.is_empty()
            && self.memory.is_empty()
            && self.depths.is_empty()
    }
}
