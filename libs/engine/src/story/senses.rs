//! `<fact>`: where a story's facts are in the world, and reading and writing them there.

use std::collections::BTreeSet;

use dramaturg_ape::Point;
use dramaturg_mediation::{Story, Truth};
use dramaturg_planning::model::PredicateId;
use dramaturg_script::xml::Element;
use dramaturg_script::{Formula, Text, Type, Value};
use dramaturg_source::{Diagnostic, Span, did_you_mean};
use dramaturg_world::Stage;

use super::dialect::{Reader, bare, same};

/// Each is a path that is planned twice a second.
const MAX_REACHES: usize = 1_000;

pub(super) struct Binding {
    pub predicate: PredicateId,
    span: Span,
    kind: Kind,
}

enum Kind {
    /// With its agent, unless that is the fact's first object.
    Variable(String, Option<String>),
    Is(Formula),
    Reach([Formula; 2]),
}

impl Binding {
    pub fn is_written(&self) -> bool {
        matches!(self.kind, Kind::Variable(..))
    }
}

/// Where one fact is.
enum Source {
    /// A bool; or, if there is an `object`, a text that names it.
    Variable {
        agent: Text,
        variable: String,
        object: Option<Text>,
    },
    Is(Formula, Vec<Value>),
}

/// Each with the truth that its fact holds.
#[derive(Default)]
pub(super) struct Senses {
    facts: Vec<(Truth, Source)>,
    pub reaches: Vec<(Truth, [Formula; 2], Vec<Value>)>,
    /// The agents and groups whose bodies do not count as in the way.
    pub ignored: Vec<Text>,
}

pub(super) fn read(story: &Element, reader: &mut Reader) -> Vec<Binding> {
    let (model, mut bindings) = (reader.model, Vec::<Binding>::new());
    for element in story.children_named("fact") {
        let Some(written) = element.get("predicate") else { continue };
        let names = model.predicates.iter().map(|it| &*it.name);
        let Some(number) = reader.find("predicate", written.trim(), written, names) else {
            continue;
        };
        let (predicate, parameters) =
            (PredicateId::new(number), &model.predicates[number].parameters);
        if bindings.iter().any(|other| other.predicate == predicate) {
            reader.error(written, format!("{} has a <fact> already", written.trim()));
        }
        let names: Vec<String> = parameters.iter().map(|it| bare(it).into()).collect();
        let kind = match ["variable", "of", "is", "from", "to"].map(|name| element.get(name)) {
            [Some(variable), of, None, None, None] => {
                if !matches!(parameters.len() + usize::from(of.is_some()), 1 | 2) {
                    let error =
                        Diagnostic::error(element.span, "this predicate cannot be a variable");
                    reader.context.diagnostics().push(error.hint(
                        "its first object, or else of=, is the agent; and it may have one more, which a text names",
                    ));
                    continue;
                }
                Kind::Variable(variable.trim().into(), of.map(|of| of.trim().into()))
            }
            [None, None, Some(is), None, None] => {
                Kind::Is(reader.context.formula(&names, is, Type::Bool))
            }
            [None, None, None, Some(from), Some(to)] => {
                Kind::Reach([from, to].map(|it| reader.context.formula(&names, it, Type::Any)))
            }
            _ => {
                let error = Diagnostic::error(element.span, "a fact is in exactly one place");
                reader
                    .context
                    .diagnostics()
                    .push(error.hint("give variable, or is, or from and to"));
                continue;
            }
        };
        bindings.push(Binding { predicate, span: element.span, kind });
    }
    bindings
}

/// Finds each fact of the bound predicates.
pub(super) fn ground(
    element: &Element,
    bindings: &[Binding],
    story: &Story,
    reader: &mut Reader,
) -> Senses {
    let (mut senses, mut told) = (Senses::default(), BTreeSet::new());
    for truth in story.truths() {
        let (fact, holds) = story.meaning(truth);
        let Some(binding) = bindings.iter().find(|it| it.predicate == fact.predicate) else {
            continue;
        };
        let truth = if holds { truth } else { !truth };
        let mut objects = fact.arguments.iter().map(|object| reader.names[object.index()].clone());
        match &binding.kind {
            Kind::Is(formula) => senses
                .facts
                .push((truth, Source::Is(formula.clone(), objects.map(Into::into).collect()))),
            Kind::Reach(ends) => {
                senses.reaches.push((truth, ends.clone(), objects.map(Into::into).collect()))
            }
            Kind::Variable(variable, of) => {
                let agent =
                    of.as_deref().map(Text::from).or_else(|| objects.next()).unwrap_or_default();
                let object = objects.next();
                if told.insert((binding.predicate, agent.clone())) {
                    check_variable(&agent, variable, object.is_some(), binding.span, reader);
                }
                senses
                    .facts
                    .push((truth, Source::Variable { agent, variable: variable.clone(), object }));
            }
        }
    }
    if senses.reaches.len() > MAX_REACHES {
        let message = format!("the story is over the limit of {MAX_REACHES} facts that are paths");
        reader.context.diagnostics().error(element.span, message);
    }
    for written in element.children_named("fact").filter_map(|fact| fact.get("ignore")) {
        for name in written.split_whitespace() {
            if !reader.context.program().could_address(name) {
                reader.error(written, format!("no agent or group named {name}"));
            }
            senses.ignored.push(name.into());
        }
    }
    senses
}

fn check_variable(
    agent: &str,
    variable: &str,
    names_an_object: bool,
    span: Span,
    reader: &mut Reader,
) {
    let program = reader.context.program();
    let wanted = if names_an_object { Type::Text } else { Type::Bool };
    let error = match program
        .class_of(agent)
        .map(|class| (class, program.variable(class, variable)))
    {
        None => {
            Diagnostic::error(span, format!("there is no agent named {agent} to have this fact"))
                .maybe_hint(did_you_mean(agent, program.agent_names.iter()))
        }
        Some((class, None)) => {
            let names = program.class(class).visible().map(|it| &*it.name);
            let hint = did_you_mean(variable, names).unwrap_or_else(|| {
                let value = if names_an_object { "" } else { "false" };
                format!("add <var name=\"{variable}\" value=\"{value}\"/> to {agent}")
            });
            Diagnostic::error(span, format!("{agent} has no variable named {variable}")).hint(hint)
        }
        Some((_, Some(found))) if found.slot.ty != wanted => Diagnostic::error(
            span,
            format!("{agent}.{variable} is {}, and this fact needs {wanted}", found.slot.ty),
        ),
        Some(_) => return,
    };
    reader.context.diagnostics().push(error);
}

impl Senses {
    /// What the world says of each fact that it has a say in. A fact of an agent that is gone is false.
    pub fn read(&self, stage: &mut Stage, mut take: impl FnMut(Truth)) {
        for (truth, source) in &self.facts {
            let holds = match source {
                Source::Is(formula, objects) => {
                    stage.evaluate_with(formula, objects).map(|it| it == Value::Bool(true))
                }
                Source::Variable { agent, variable, object } => {
                    Some(is_so(stage, agent, variable, object.as_ref()))
                }
            };
            holds.inspect(|&holds| take(if holds { *truth } else { !*truth }));
        }
    }

    /// Whether it is for the world alone to make a fact so.
    pub fn only_reads(&self, truth: Truth) -> bool {
        let read = self.facts.iter().filter(|(_, source)| matches!(source, Source::Is(..)));
        let mut read = read.map(|it| it.0).chain(self.reaches.iter().map(|it| it.0));
        read.any(|own| own == truth || own == !truth)
    }

    /// Makes the variables say what steps and acts have brought about.
    pub fn write(&self, changes: &[Truth], stage: &mut Stage) {
        // What has ceased to hold comes first, since one text may name another object next.
        for holds in [false, true] {
            for (truth, source) in &self.facts {
                let Source::Variable { agent: name, variable, object } = source else { continue };
                let last = changes.iter().rev().find(|change| [*truth, !*truth].contains(change));
                let is_moot = !holds && !is_so(stage, name, variable, object.as_ref());
                if last.is_some_and(|last| (last == truth) == holds)
                    && !is_moot
                    && let Some(agent) = stage.view().find(name)
                {
                    let named =
                        |object: &Text| if holds { object.clone().into() } else { "".into() };
                    let value = object.as_ref().map_or(Value::Bool(holds), named);
                    stage.set(agent, variable, &value).expect("its type has been checked");
                }
            }
        }
    }

    /// The two ends of each path, and the agents that they are. None while one of them is nowhere.
    pub fn trips(&self, stage: &mut Stage) -> Option<(Vec<[Point; 2]>, Vec<String>)> {
        let (mut trips, mut agents) = (Vec::new(), Vec::new());
        for (_, ends, objects) in &self.reaches {
            let [from, to] =
                ends.each_ref().map(|end| match stage.evaluate_with(end, objects)? {
                    Value::Text(name) => {
                        agents.push(name.to_string());
                        stage.view().find(&name).map(|agent| stage.view().location(agent))
                    }
                    other => other.to_vector(),
                });
            trips.push([from?, to?]);
        }
        for name in &self.ignored {
            let members = stage.view().members(name).into_iter().flatten();
            agents.extend(
                members.map(|agent| stage.view().name(agent).to_string()).chain([name.to_string()]),
            );
        }
        agents.sort();
        agents.dedup();
        Some((trips, agents))
    }
}

fn is_so(stage: &Stage, agent: &Text, variable: &str, object: Option<&Text>) -> bool {
    match (stage.view().find(agent).and_then(|agent| stage.view().get(agent, variable)), object) {
        (Some(Value::Text(text)), Some(object)) => {
            text.len() == object.len() && same(&text, object)
        }
        (value, _) => value == Some(Value::Bool(true)),
    }
}
