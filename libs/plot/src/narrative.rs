//! What is declared beside a domain and its problem: the narrative, and what has happened so far.

use std::collections::BTreeMap;

use dramaturg_planning::Step;
use dramaturg_planning::model::{ActionId, Callee, Condition, Fact, Parameter, Term, TypeId};
use dramaturg_planning::read::{File, Form, Items, Reader, Scope};
use dramaturg_source::Diagnostic;

use crate::grounder::{matched, values};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Narrative {
    /// The characters who must want each action, as terms over its parameters. Any other just happens.
    pub consents: BTreeMap<ActionId, Vec<Term>>,
    pub goals: Vec<Goal>,
    /// Each is a list of events that must come in that order.
    pub demands: Vec<Vec<Event>>,
}

/// For each value of the parameters, the character has this goal for as long as the motive holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub parameters: Vec<Parameter>,
    pub character: Term,
    pub motive: Condition,
    pub wants: Condition,
    /// A step also serves it if the character could go on from there to reach it, and never does.
    pub may_fail: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A step of this action, with any value for each variable.
    Do {
        action: ActionId,
        variables: Vec<Parameter>,
        arguments: Vec<Term>,
    },
    Holds(Condition),
}

impl Event {
    pub(crate) fn is_step(&self, step: &Step) -> bool {
        matches!(self, Event::Do { action, variables, arguments }
            if *action == step.action && matched(arguments, &step.arguments, variables.len()).is_some())
    }
}

/// One entry of a history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    /// A step was done, whether or not the plan has it.
    Step(Step),
    /// Some facts came to hold or ceased to, all at once.
    Change(Vec<(Fact, bool)>),
}

impl Narrative {
    pub(crate) fn read(reader: &mut Reader, file: File<'_>) -> Option<Narrative> {
        let tree = reader.parse(file)?;
        let sections = reader.definition(&tree, "narrative", &[":consent", ":goal", ":demand"])?;
        let mut narrative = Narrative::default();
        for (head, rest) in sections.all(":consent") {
            if let Some((action, characters)) = consent(reader, head, rest) {
                narrative.consents.entry(action).or_default().extend(characters);
            }
        }
        let goals = sections.all(":goal").filter_map(|(head, rest)| goal(reader, head, rest));
        narrative.goals = goals.collect();
        for (_, events) in sections.all(":demand") {
            narrative.demands.push(events.filter_map(|form| event(reader, form)).collect());
        }
        Some(narrative)
    }

    /// Whether it asks nothing of a plan.
    pub(crate) fn is_empty(&self) -> bool {
        self.consents.is_empty() && self.demands.is_empty()
    }
}

fn consent(
    reader: &mut Reader,
    head: Form<'_>,
    mut rest: Items<'_>,
) -> Option<(ActionId, Vec<Term>)> {
    let Some(name) = rest.next().filter(|_| rest.clone().next().is_some()) else {
        let error = Diagnostic::error(head.span(), "this needs an action, and who must want it");
        reader.report(error.hint("write (:consent ACTION ?parameter…)"));
        return None;
    };
    let callee = reader.callee(name)?;
    let action = action(reader, callee, name)?;
    let scope = Scope::of(reader.model().parameters(callee));
    Some((action, rest.filter_map(|form| reader.term(form, &scope)).collect()))
}

fn action(reader: &mut Reader, callee: Callee, form: Form<'_>) -> Option<ActionId> {
    let Callee::Action(action) = callee else {
        reader.report(Diagnostic::error(form.span(), "this is a task, and an action is needed"));
        return None;
    };
    Some(action)
}

fn goal(reader: &mut Reader, head: Form<'_>, rest: Items<'_>) -> Option<Goal> {
    let fields =
        reader.fields(rest, &[":character", ":wants", ":while", ":parameters", ":may-fail"]);
    let mut scope = Scope::default();
    let parameters = reader.parameters(fields.get(":parameters"), &mut scope);
    let [motive, wants] =
        [":while", ":wants"].map(|key| fields.get(key).map(|form| reader.condition(form, &scope)));
    let may_fail = match fields.get(":may-fail") {
        Some(word) if word.is("true") => true,
        Some(word) if !word.is("false") => reader.expected("true or false", word)?,
        _ => false,
    };
    let (Some(character), Some(wants)) = (fields.get(":character"), wants) else {
        let error = Diagnostic::error(head.span(), "a goal needs a :character and what it :wants");
        reader.report(error.absence(None));
        return None;
    };
    let character = reader.term(character, &scope)?;
    Some(Goal { parameters, character, motive: motive.unwrap_or_default(), wants, may_fail })
}

fn event(reader: &mut Reader, form: Form<'_>) -> Option<Event> {
    match form.items().exactly() {
        Some([head, call]) if head.is("do") => {
            let names = call.items().map(Form::text).filter(|word| word.starts_with('?'));
            let any = |name: &str| Parameter { name: name.into(), ty: TypeId::default() };
            let variables: Vec<_> = names.map(any).collect();
            let (action, arguments) = step(reader, call, &Scope::of(&variables))?;
            Some(Event::Do { action, variables, arguments })
        }
        Some([head, condition]) if head.is("holds") => {
            Some(Event::Holds(reader.condition(condition, &Scope::default())))
        }
        _ => reader.expected("(do STEP) or (holds CONDITION)", form),
    }
}

fn step(reader: &mut Reader, form: Form<'_>, scope: &Scope) -> Option<(ActionId, Vec<Term>)> {
    let call = reader.call(form, scope)?;
    Some((action(reader, call.callee, form)?, call.arguments))
}

pub(crate) fn read_history(reader: &mut Reader, file: File<'_>) -> Option<Vec<Happening>> {
    let mut history = Vec::new();
    for form in reader.parse(file)?.forms() {
        match (form.split(), form.items().exactly()) {
            (_, Some([head, call])) if head.is("do") => {
                history.extend(step(reader, call, &Scope::default()).map(|(action, terms)| {
                    Happening::Step(Step { action, arguments: values(&terms, &[]) })
                }));
            }
            (Some((head, facts)), _) if head.is("now") => {
                let facts = facts.flat_map(Form::conjuncts).filter_map(|form| reader.fact(form));
                history.push(Happening::Change(facts.collect()));
            }
            _ => _ = reader.expected::<()>("(do STEP) or (now FACT…)", form),
        }
    }
    Some(history)
}
