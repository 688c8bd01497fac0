//! Minds in other programs. The service keeps nothing: each request carries the memory, and each
//! answer the next. So a memory has one request open at a time, and its other orders wait in line.

use std::collections::{BTreeMap, VecDeque};

use dramaturg_minds::{Dice, Order, Refusal, Whose};
use dramaturg_script::value::List;
use dramaturg_script::{Text, Value};
use dramaturg_world::{CauseId, Fault, FaultCode, Outcome, RequestId, Stage};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::deliver;
use super::design::{Design, Designs, Service, Works};

/// Orders that wait for one memory: a few seconds' work for a service.
const MAX_WAITING: usize = 1_000;

#[derive(Default)]
pub(super) struct Remote {
    /// By their design's key, and then by their owner.
    lines: BTreeMap<String, BTreeMap<Text, Line>>,
    /// Whose each open request is.
    open: HashMap<RequestId, (String, Text)>,
    /// This tick's replies.
    pub arrived: Vec<(RequestId, Outcome, Option<CauseId>)>,
}

#[derive(Default, Serialize, Deserialize)]
struct Line {
    memory: Option<Value>,
    /// It is for the first of the orders.
    request: Option<RequestId>,
    orders: VecDeque<Waiting>,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    /// None once it has been reset or destroyed.
    agent: Option<Text>,
    order: Order,
    seed: u32,
}

impl Line {
    fn send(&mut self, service: &Service, stage: &mut Stage) -> Result<Option<RequestId>, Fault> {
        let Some(first) = self.orders.front().filter(|_| self.request.is_none()) else {
            return Ok(None);
        };
        let (verb, values) = match &first.order {
            Order::Think(inputs) => ("think", inputs.clone()),
            Order::Correct(outputs) => ("correct", outputs.clone()),
            Order::Reward(amount) => ("reward", vec![Value::Number(*amount)]),
            Order::Forget { .. } => ("forget", Vec::new()),
        };
        let args = [
            verb.into(),
            first.agent.clone().unwrap_or_default().into(),
            values.into_iter().collect(),
            self.memory.clone().unwrap_or(Value::List(List::default())),
            f64::from(first.seed).into(),
        ];
        let request =
            stage.request(&service.name, [&args[..], &service.args].concat(), service.timeout);
        self.request = Some(request.inspect_err(|_| self.orders.clear())?);
        Ok(self.request)
    }

    /// Keeps an answer's memory, and gives its outputs.
    fn take(&mut self, outcome: Outcome, outputs: usize) -> Result<Vec<Value>, String> {
        let answer = match outcome {
            Outcome::Ok(answer) => answer.unwrap_or("".into()),
            Outcome::Failed(reason) => return Err(reason),
            Outcome::Timeout => return Err("there was no answer in time".into()),
        };
        if let Value::List(pair) = &answer
            && let [memory, Value::List(given)] = &pair[..]
            && given.len() == outputs
        {
            self.memory = Some(memory.clone());
            return Ok(given.to_vec());
        }
        Err(format!("expected [memory, a list of {outputs} outputs], found {}", answer.described()))
    }
}

impl Remote {
    pub fn give(
        &mut self,
        design: &Design,
        whose: Whose,
        order: Order,
        mut dice: Dice,
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let Works::Service(service) = &design.works else { return Ok(()) };
        let lines = self.lines.entry(design.key.clone()).or_default();
        if order == (Order::Forget { all: true }) {
            lines.remove(whose.owner).and_then(|line| self.open.remove(&line.request?));
            return Ok(());
        }
        let line = lines.entry(whose.owner.clone()).or_default();
        if line.orders.len() >= MAX_WAITING {
            let why =
                format!("it is at the limit of {MAX_WAITING} orders that wait for its service");
            return Err(design.fault(Refusal::Limit(why)));
        }
        let seed = (dice.unit() * f64::from(u32::MAX)) as u32;
        line.orders.push_back(Waiting { agent: Some(whose.agent.clone()), order, seed });
        let sent = line.send(service, stage)?;
        self.open.extend(sent.map(|request| (request, (design.key.clone(), whose.owner.clone()))));
        Ok(())
    }

    /// Whether an order of an agent's has not been answered yet.
    pub fn is_awaited(&self, design: &Design, agent: &Text) -> bool {
        let line = self.lines.get(&design.key).and_then(|lines| lines.get(&design.owner(agent)));
        line.is_some_and(|line| line.orders.iter().any(|it| it.agent.as_ref() == Some(agent)))
    }

    pub fn take_replies(&mut self, designs: &Designs, stage: &mut Stage) {
        for (request, outcome, cause) in std::mem::take(&mut self.arrived) {
            stage.cause = cause;
            self.take_reply(request, outcome, designs, stage);
        }
        stage.cause = None;
    }

    fn take_reply(
        &mut self,
        request: RequestId,
        outcome: Outcome,
        designs: &Designs,
        stage: &mut Stage,
    ) -> Option<()> {
        let (key, owner) = self.open.remove(&request)?;
        let design = designs.all.iter().find(|design| design.key == key)?;
        let Works::Service(service) = &design.works else { return None };
        let line = self.lines.get_mut(&key)?.get_mut(&owner)?;
        line.request = None;
        let Waiting { agent, order, .. } = line.orders.pop_front()?;
        let is_thought = matches!(order, Order::Think(_));
        let answer = line.take(outcome, if is_thought { design.outputs } else { 0 });
        let agent = agent.and_then(|name| stage.view().find(&name));
        let taken = match (agent, answer, &service.failed) {
            (Some(agent), Ok(outputs), _) if is_thought => designs
                .named(agent, &design.name.clone().into(), stage.view())
                .and_then(|wiring| deliver(agent, (design, wiring), &outputs, stage)),
            (Some(agent), Err(why), Some(failed)) => {
                stage.signal(agent, failed.clone(), vec![why.into()]);
                Ok(())
            }
            (Some(_), Err(why), None) => {
                let message = format!("the mind {}: {} failed: {why}", design.name, service.name);
                Err(Fault::new(FaultCode::Reference, message))
            }
            _ => Ok(()),
        };
        let sent = line.send(service, stage);
        self.open
            .extend(sent.iter().flatten().map(|&request| (request, (key.clone(), owner.clone()))));
        for fault in [taken.err(), sent.err()].into_iter().flatten() {
            stage.report(agent.unwrap_or(stage.system()), design.span, &fault);
        }
        Some(())
    }

    /// A memory that it shares still learns from its orders.
    pub fn drop_name(&mut self, name: &Text) {
        for lines in self.lines.values_mut() {
            lines.remove(name).and_then(|line| self.open.remove(&line.request?));
            let shared = lines.get_mut(super::SHARED).into_iter().flat_map(|line| &mut line.orders);
            shared.for_each(|order| _ = order.agent.take_if(|agent| agent == name));
        }
    }

    pub fn save(&self, design: &Design) -> serde_json::Value {
        serde_json::json!(self.lines.get(&design.key).filter(|lines| !lines.is_empty()))
    }

    pub fn load(
        &mut self,
        design: &Design,
        saved: &serde_json::Value,
        is_in_use: &dyn Fn(&Text) -> bool,
    ) -> Result<(), String> {
        let mut lines =
            BTreeMap::<Text, Line>::deserialize(saved).map_err(|why| why.to_string())?;
        lines.retain(|owner, _| is_in_use(owner));
        let open = lines.iter().filter_map(|(owner, line)| Some((line.request?, owner.clone())));
        self.open.extend(open.map(|(request, owner)| (request, (design.key.clone(), owner))));
        self.lines.insert(design.key.clone(), lines);
        Ok(())
    }
}
