//! The running half of the extension: what happens in a tick, and what scripts can ask.

use std::sync::Arc;

use dramaturg_script::limits::value_refusal;
use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_world::{Extension, Fault, FaultCode, Stage, View};

use crate::island::{Change, Island, Laws, Pace, Parts, Side, Trouble};
use crate::limits::{LEAST_STEPS, MAX_INSTANCES, MAX_STEPS_A_SECOND, MAX_WORK_A_SECOND};
use crate::matching::{Census, Match};
use crate::memory::{Instance, Memory};
use crate::model::{Individual, Kind, Model, Rule};
use crate::read::{Call, PROCESS};

/// A show's processes, views and landmarks as it runs.
#[derive(Clone, Default)]
pub struct Processes {
    pub(crate) model: Arc<Model>,
    pub(crate) memory: Memory,

    // What follows from the memory and the agents.
    pub(crate) enabled: Vec<bool>,
    pub(crate) census: Option<Census>,
    pub(crate) islands: Vec<Island>,
    /// The last tick changed nothing and reported nothing.
    is_idle: bool,
    parts: Parts,
}

impl Processes {
    pub(crate) fn new(model: Arc<Model>) -> Self {
        Processes { is_idle: model.rules.is_empty(), model, ..Processes::default() }
    }

    /// The processes and views that were active when the last tick ended.
    pub fn active(&self) -> impl Iterator<Item = &Instance> {
        self.memory.active(&[])
    }

    /// For each rule, whether it is.
    pub(crate) fn enabled(&self) -> Vec<bool> {
        let switched = |rule: &Rule| {
            self.memory.switched.get(&rule.name).filter(|_| !rule.is_landmark()).copied()
        };
        self.model.rules.iter().map(|rule| switched(rule).unwrap_or(rule.is_enabled)).collect()
    }

    /// The agents of an instance that an island has, and its names.
    fn found(&self, id: u32) -> (&Match, Instance) {
        let census = self.census.as_ref().expect("islands come from it");
        (&census.matches[id as usize], census.instance(id, &self.model))
    }

    pub(crate) fn rule_named(&self, name: &Text, view: View) -> Option<usize> {
        view.program.labels.get(PROCESS)?.find(name).map(|at| at as usize)
    }

    /// The process that a call names, by its place and with the name in its usual form.
    fn argument(&self, name: &Value, view: View) -> Result<(usize, &Text), Fault> {
        let Value::Text(name) = name else { return Err(Fault::expected("a process's name", name)) };
        let at = self.rule_named(name, view).ok_or_else(|| Fault::unknown(PROCESS, name))?;
        Ok((at, &self.model.rules[at].name))
    }

    fn announce(&mut self, Change { id, from, to, .. }: Change, stage: &mut Stage) {
        let (found, instance) = self.found(id);
        let (rule, first) = (&self.model.rules[found.rule as usize], found.agents[0]);
        let Kind::Landmark { rising, falling, .. } = &rule.kind else {
            tell(rule, &instance, to == Side::Above, stage, |_| true);
            return if to == Side::Above {
                self.memory.start(instance)
            } else {
                self.memory.stop(&instance)
            };
        };
        let (signal, went) = match from {
            Some(Side::Below) => (rising, "rose"),
            Some(Side::Above) => (falling, "fell"),
            _ => (&None, ""),
        };
        if let Some(signal) = signal {
            let mut why = format!("{} {went} to the landmark {}", instance.agents[0], rule.name);
            let causes =
                self.memory.active(&instance.agents).filter(|it| self.is_process(it, stage.view()));
            for (cause, at) in causes.take(MAX_CAUSES_NAMED).zip(0..) {
                why += &format!("{} {cause}", if at == 0 { ", during" } else { " and" });
            }
            stage.signal_because(first, signal.clone(), vec![rule.name.clone().into()], why);
        }
        self.memory.note_side(instance, to);
    }

    fn is_process(&self, instance: &Instance, view: View) -> bool {
        self.rule_named(&instance.name, view)
            .is_some_and(|at| self.model.rules[at].kind != Kind::View)
    }

    fn report(&self, trouble: Trouble, max_steps: usize, stage: &mut Stage) {
        let (Trouble::NotFinite(id, _) | Trouble::TooFast(id)) = trouble;
        let (found, instance) = self.found(id);
        let (span, code, message) = match trouble {
            Trouble::NotFinite(_, span) => (
                span,
                FaultCode::Arithmetic,
                format!("this is not a finite number in {instance}, so its quantities stand still"),
            ),
            Trouble::TooFast(_) => (
                self.model.rules[found.rule as usize].span,
                FaultCode::Limit,
                format!(
                    "{instance} is over the limit of {max_steps} steps in a tick, so its quantities lag"
                ),
            ),
        };
        stage.report(found.agents[0], span, &Fault::new(code, message));
    }
}

/// Processes that the reason for a landmark's signal lists.
const MAX_CAUSES_NAMED: usize = 8;

/// Sends each individual its signal that an instance has started or stopped, with the others' names.
pub(crate) fn tell(
    rule: &Rule,
    instance: &Instance,
    has_started: bool,
    stage: &mut Stage,
    hears: impl Fn(&Text) -> bool,
) {
    for (Individual { starts, stops, .. }, name) in rule.individuals.iter().zip(&instance.agents) {
        let (signal, verb) = if has_started { (starts, "started") } else { (stops, "stopped") };
        if let Some(signal) = signal.as_ref().filter(|_| hears(name))
            && let Some(agent) = stage.view().find(name)
        {
            let others = instance.agents.iter().filter(|other| *other != name);
            let args = others.map(|other| other.clone().into()).collect();
            let kind = if rule.kind == Kind::View { "view" } else { "process" };
            stage.signal_because(
                agent,
                signal.clone(),
                args,
                format!("the {kind} {instance} {verb}"),
            );
        }
    }
}

impl Extension for Processes {
    fn name(&self) -> &'static str {
        "processes"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, _: View) -> serde_json::Value {
        serde_json::json!((!self.memory.is_empty()).then_some(&self.memory))
    }

    fn restore(&mut self, view: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        let mut memory = Memory::from_json(state).map_err(|error| error.to_string())?;
        memory.switched.retain(|name, _| self.rule_named(name, view).is_some());
        if !self.model.rules.is_empty() {
            self.memory = memory;
        }
        Ok(())
    }

    fn restart(&mut self) {
        *self = Processes::new(self.model.clone());
    }

    fn call(&self, call: u8, args: &[&Value], view: View) -> Result<Value, Fault> {
        let Some(Value::List(agents)) = args.last() else { return Ok(Value::default()) };
        let named = |agent: &Value| match agent {
            Value::Text(name) => view
                .find(name)
                .map(|it| view.name(it).clone())
                .ok_or_else(|| Fault::unknown("agent", name)),
            other => Err(Fault::expected("an agent's name", other)),
        };
        let agents = agents.iter().map(named).collect::<Result<Vec<_>, _>>()?;
        if Call::ALL[usize::from(call)] == Call::IsActive {
            return Ok(Value::Bool(
                self.memory.is_active(self.argument(args[0], view)?.1, &agents),
            ));
        }
        let listed = |it: &Instance| -> Value {
            [&it.name].into_iter().chain(&it.agents).map(|name| Value::from(name.clone())).collect()
        };
        let all: Value = self
            .memory
            .active(&agents)
            .filter(|it| self.is_process(it, view))
            .map(listed)
            .collect();
        if all.is_within_limits() {
            Ok(all)
        } else {
            Err(Fault::new(FaultCode::Limit, value_refusal()))
        }
    }

    fn after_physics(&mut self, stage: &mut Stage) {
        if self.model.rules.is_empty() {
            return;
        }
        self.recount(stage);
        let Some(census) = &self.census else { return };
        let excessive = census.excessive.map(|rule| (rule, census.cast[0]));
        let seconds = 1.0 / stage.view().program.rate;
        let steps = MAX_STEPS_A_SECOND.min(MAX_WORK_A_SECOND / census.matches.len() as f64);
        let max_steps = LEAST_STEPS.max((steps * seconds) as usize);
        let laws = Laws { rules: &self.model.rules, enabled: &self.enabled };
        let pace = Pace { laws, seconds, max_steps };
        let (mut changes, mut troubles) = (Vec::new(), Vec::new());
        self.is_idle = excessive.is_none();
        for part in self.parts.advance(&mut self.islands, pace, stage.view()) {
            changes.append(&mut part.changes);
            troubles.append(&mut part.troubles);
            self.is_idle &= part.moved.is_empty();
            part.moved.iter().for_each(|&island| self.islands[island].store(stage));
        }

        // At one moment, a landmark is reached, and so some processes stop and others start.
        let is_landmark = |it: &Change| {
            self.model.rules[census.matches[it.id as usize].rule as usize].is_landmark()
        };
        let rank =
            |it: &Change| (!is_landmark(it), !is_landmark(it) && it.to == Side::Above, it.id);
        changes.sort_by(|a, b| a.time.total_cmp(&b.time).then_with(|| rank(a).cmp(&rank(b))));
        changes.into_iter().for_each(|change| self.announce(change, stage));
        troubles.into_iter().for_each(|trouble| self.report(trouble, max_steps, stage));
        if let Some((rule, agent)) = excessive {
            let rule = &self.model.rules[rule as usize];
            let message = format!(
                "{} takes the show over the limit of {MAX_INSTANCES} instances, so it has none",
                rule.name
            );
            stage.report(agent, rule.span, &Fault::new(FaultCode::Limit, message));
        }
    }

    fn act(
        &mut self,
        call: u8,
        _: AgentId,
        args: &[Value],
        stage: &mut Stage,
    ) -> Result<(), Fault> {
        let (at, name) = self.argument(&args[0], stage.view())?;
        let is_enabled = Call::ALL[usize::from(call)] == Call::Enable;
        self.memory.switched.insert(name.clone(), is_enabled);
        if std::mem::replace(&mut self.enabled[at], is_enabled) != is_enabled {
            self.islands.iter_mut().for_each(Island::unsettle);
            self.is_idle = false;
        }
        Ok(())
    }

    fn forget(&mut self, agent: AgentId) {
        if let Some(name) = self.census.as_mut().and_then(|census| census.forget(agent)) {
            self.memory.forgotten.insert(name.clone());
            self.is_idle = false;
        }
    }

    fn is_idle(&self) -> bool {
        self.is_idle
    }
}
