//! Says why the root cannot be done, even if no fact ever lost its value.
//!
//! It follows the rule that got furthest with the root to the call where it stuck, and so on down to
//! a precondition.

use std::collections::BTreeSet;

use super::reach::Reach;
use super::route::Leg;
use crate::model::{ActionId, Callee, Fact, Model, ObjectId, Parameter, PredicateId, TaskId, Term};
use crate::search::program::{FREE, Literal, Origin, tuple, value};
use crate::{Lack, Obstacle};

pub(super) fn obstacle(reach: &Reach) -> Obstacle {
    let model = reach.program.model;
    let mut task = None;
    let exchange = &reach.questions.exchange;
    let mut question =
        exchange.questions.find(&[reach.program.root.0]).expect("the root is asked first");
    let mut asked = BTreeSet::from([question]);
    let lack = loop {
        let Some(stuck) = reach.furthest[question as usize] else { break None };
        let (rule, binding) = (reach.program.rule(stuck.rule), &reach.bindings[stuck.binding]);
        match reach.leg(stuck) {
            Some(Leg::Call(index)) => {
                let call = &rule.body[index];
                let pattern = tuple(call.symbol.0, &call.arguments, binding);
                task = task.or_else(|| call.place.map(|_| pattern.clone()));
                // One that has answers failed only to fit; one that was asked before is in a loop.
                let is_cause = |&next: &u32| !exchange.is_answered(next);
                match exchange.questions.find(&pattern).filter(is_cause) {
                    Some(next) if asked.insert(next) => question = next,
                    _ => break None,
                }
            }
            Some(Leg::Literal(index)) => {
                let literal = &rule.literals[index];
                let (of, parameters) = match rule.origin {
                    Origin::Action(id) => {
                        (&model.actions[id.index()].name, &model.actions[id.index()].parameters)
                    }
                    Origin::Method(id) => {
                        (&model.methods[id.index()].name, &model.methods[id.index()].parameters)
                    }
                    Origin::Goal => return goal(model, literal),
                    Origin::Root | Origin::Part => break None,
                };
                let precondition = spelled(model, literal, parameters, binding);
                break Some(Lack { of: of.clone(), precondition });
            }
            _ => break None,
        }
    };
    let Some(call) = task else { return Obstacle::Exhausted };
    let callee = match (call[0] as usize).checked_sub(model.actions.len()) {
        Some(task) => Callee::Task(TaskId::new(task)),
        None => Callee::Action(ActionId(call[0])),
    };
    let arguments = call[1..].iter().map(|&object| (object != FREE).then_some(ObjectId(object)));
    Obstacle::Task { callee, arguments: arguments.collect(), lack }
}

fn goal(model: &Model, literal: &Literal) -> Obstacle {
    if literal.predicate as usize == model.predicates.len() {
        return Obstacle::Exhausted;
    }
    let arguments = literal.arguments.iter().map(|&term| ObjectId(value(term, &[]))).collect();
    let fact = Fact { predicate: PredicateId(literal.predicate), arguments };
    Obstacle::Goal { fact, wanted: literal.wanted }
}

fn spelled(model: &Model, literal: &Literal, parameters: &[Parameter], binding: &[u32]) -> String {
    let predicate =
        model.predicates.get(literal.predicate as usize).map_or("=", |found| &found.name);
    let arguments = literal.arguments.iter().map(|&term| match (term, value(term, binding)) {
        (Term::Variable(variable), FREE) => parameters[variable.index()].name.as_str(),
        (_, object) => &model.objects[object as usize].name,
    });
    let atom = [predicate].into_iter().chain(arguments).collect::<Vec<_>>().join(" ");
    if literal.wanted { format!("({atom})") } else { format!("(not ({atom}))") }
}
