//! Plots for people: the model's own words, an outline, and a graph.

mod dot;
mod outline;

use dramaturg_planning::model::{
    Callee, Condition, Fact, Model, ObjectId, Parameter, Quantified, Term,
};
use dramaturg_planning::{Decomposition, Obstacle, Step};

use crate::{Event, Intention, Narrative};

/// Writes things as a domain would, with names as they were declared.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a Model);

fn list<T: AsRef<str>>(head: &str, items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().fold(format!("({head}"), |text, item| text + " " + item.as_ref()) + ")"
}

impl<'a> Words<'a> {
    pub fn object(self, object: ObjectId) -> &'a str {
        &self.0.objects[object.index()].name
    }

    fn call(self, name: &str, arguments: impl IntoIterator<Item = ObjectId>) -> String {
        list(name, arguments.into_iter().map(|object| self.object(object)))
    }

    pub fn step(self, step: &Step) -> String {
        self.call(&self.0.actions[step.action.index()].name, step.arguments.iter().copied())
    }

    pub(crate) fn task(self, decomposition: &Decomposition) -> String {
        let task = self.0.methods[decomposition.method.index()].task;
        self.call(&self.0.tasks[task.index()].name, decomposition.task_arguments(self.0))
    }

    pub fn literal(self, fact: &Fact, holds: bool) -> String {
        let fact = self
            .call(&self.0.predicates[fact.predicate.index()].name, fact.arguments.iter().copied());
        if holds { fact } else { list("not", [fact]) }
    }

    /// What an intention is for.
    pub fn wants(self, narrative: &Narrative, intention: &Intention) -> String {
        let names: Vec<_> = intention.arguments.iter().map(|&object| self.object(object)).collect();
        self.condition(&narrative.goals[intention.goal].wants, &names)
    }

    pub(crate) fn event(self, event: &Event) -> String {
        match event {
            Event::Do { action, variables, arguments } => {
                let names: Vec<_> = variables.iter().map(|own| &*own.name).collect();
                let arguments = arguments.iter().map(|&term| self.term(term, &names));
                list("do", [list(&self.0.actions[action.index()].name, arguments)])
            }
            Event::Holds(condition) => list("holds", [self.condition(condition, &[])]),
        }
    }

    fn term(self, term: Term, names: &[&str]) -> String {
        match term {
            Term::Variable(variable) => names[variable.index()].into(),
            Term::Object(object) => self.object(object).into(),
        }
    }

    /// `names` has what to write for each variable that is in scope.
    fn condition(self, condition: &Condition, names: &[&str]) -> String {
        let all = |head, parts: &[&Condition]| {
            list(head, parts.iter().map(|part| self.condition(part, names)))
        };
        let typed =
            |own: &Parameter| format!("{} - {}", own.name, self.0.types[own.ty.index()].name);
        let quantified = |head, variables: &[Quantified], body| {
            let inner: Vec<_> = names
                .iter()
                .copied()
                .chain(variables.iter().map(|own| &*own.parameter.name))
                .collect();
            let variables: Vec<_> = variables.iter().map(|own| typed(&own.parameter)).collect();
            list(head, [format!("({})", variables.join(" ")), self.condition(body, &inner)])
        };
        match condition {
            Condition::Atom(atom) => {
                let arguments = atom.arguments.iter().map(|&term| self.term(term, names));
                list(&self.0.predicates[atom.predicate.index()].name, arguments)
            }
            Condition::Equal(a, b) => list("=", [a, b].map(|&term| self.term(term, names))),
            Condition::OfType(term, ty) => {
                list("sortof", [&self.term(*term, names), "-", &self.0.types[ty.index()].name])
            }
            Condition::Not(inner) => all("not", &[inner]),
            Condition::And(parts) => all("and", &Vec::from_iter(parts)),
            Condition::Or(parts) => all("or", &Vec::from_iter(parts)),
            Condition::Imply(given, then) => all("imply", &[given, then]),
            Condition::Forall(variables, body) => quantified("forall", variables, body),
            Condition::Exists(variables, body) => quantified("exists", variables, body),
        }
    }

    pub(crate) fn obstacle(self, obstacle: &Obstacle) -> String {
        match obstacle {
            Obstacle::Goal { fact, wanted } => {
                format!("nothing can achieve the goal {}", self.literal(fact, *wanted))
            }
            Obstacle::Task { callee, arguments, lack } => {
                let name = match callee {
                    Callee::Action(action) => &self.0.actions[action.index()].name,
                    Callee::Task(task) => &self.0.tasks[task.index()].name,
                };
                let arguments = arguments.iter().zip(self.0.parameters(*callee));
                let task = list(
                    name,
                    arguments
                        .map(|(value, own)| value.map_or(&*own.name, |object| self.object(object))),
                );
                let cause = lack.as_ref().map_or(String::new(), |lack| {
                    format!(
                        ", since nothing can achieve {}, which {} needs",
                        lack.precondition, lack.of
                    )
                });
                format!("{task} cannot be done{cause}")
            }
            Obstacle::Exhausted => "every way has been tried".into(),
        }
    }
}
