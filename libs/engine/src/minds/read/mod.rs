//! From `<mind>` elements to designs, and their wiring to each template.

mod fuzzy;
mod kinds;
mod ports;

use dramaturg_script::names::Form;
use dramaturg_script::program::TemplateId;
use dramaturg_script::value::written_decimal;
use dramaturg_script::vocabulary::Table;
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Dialect, Text, Type};
use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean};
use dramaturg_world::ticks_in;
use foldhash::{HashMap, HashSet};

use self::ports::Ports;
use super::design::{Design, Designs, Wiring, Works};
use super::table::{Call, MIND, TABLE};

#[derive(Default)]
pub(crate) struct MindDialect {
    designs: Designs,
    /// The minds that could not be read, whose calls are not worth reporting.
    broken: HashSet<String>,
}

/// A setting that is a number, and what it is if it is left out or wrong.
fn setting(
    element: &Element,
    (name, usual): (&str, f64),
    (min, max): (f64, f64),
    diagnostics: &mut Diagnostics,
) -> f64 {
    let Some(written) = element.get(name) else { return usual };
    let number = written.number(diagnostics).unwrap_or(usual);
    if !(min..=max).contains(&number) {
        diagnostics.error(written.span(), format!("{name} must be from {min} to {max}"));
    }
    number.clamp(min, max)
}

/// The same for a whole number.
fn count(
    element: &Element,
    (name, usual): (&str, usize),
    most: usize,
    diagnostics: &mut Diagnostics,
) -> usize {
    let number = setting(element, (name, usual as f64), (1.0, most as f64), diagnostics);
    if let Some(written) = element.get(name).filter(|_| number.fract() != 0.0) {
        diagnostics.error(written.span(), format!("{name} must be a whole number"));
    }
    number as usize
}

/// A signal that the agent is to be sent.
fn signal(written: &Written, context: &mut Context) -> Option<Text> {
    let name = written.name(Form::Label, context.diagnostics())?;
    let signals = &context.program().signals;
    if let Some(hinted) = signals.hinted(&name) {
        return Some(hinted.clone());
    }
    let warning = Diagnostic::warning(written.span(), format!("no action takes the signal {name}"));
    let warning = warning.absence(did_you_mean(&name, signals.iter()));
    context.diagnostics().push(warning);
    Some(name.into())
}

/// `tick`, `30 ticks` or seconds, in ticks.
fn period(written: &Written, context: &mut Context) -> Option<u64> {
    let (text, rate) = (written.trim().to_lowercase(), context.program().rate);
    let ticks = match text.strip_suffix("ticks").or(text.strip_suffix("tick")) {
        Some("") => Some(1),
        Some(count) => count.trim().parse().ok().filter(|&count| count > 0),
        None => written_decimal(&text).filter(|&it| it > 0.0).map(|it| ticks_in(it, rate).max(1)),
    };
    if ticks.is_none() {
        let error = Diagnostic::error(written.span(), format!("{text:?} is not a period"));
        context.diagnostics().push(error.hint("write tick, 30 ticks, or seconds as in 0.5"));
    }
    ticks
}

fn algorithm<'e>(mind: &'e Element, diagnostics: &mut Diagnostics) -> Option<&'e Element> {
    let mut all = mind.children.iter().filter(|it| it.name != "input" && it.name != "output");
    let (first, second) = (all.next(), all.next());
    if first.is_none() || second.is_some() {
        let error = Diagnostic::error(second.unwrap_or(mind).span, "a mind has one algorithm");
        let kinds = "<fuzzy>, <network>, <ants>, <genetic>, <categories> and <service>";
        diagnostics.push(error.hint(format!("they are {kinds}")));
    }
    first
}

fn design(name: &str, mind: &Element, owner: TemplateId, context: &mut Context) -> Option<Design> {
    let algorithm = algorithm(mind, context.diagnostics())?;
    let ports = Ports::read(mind, owner, context)?;
    let kinds::Made { works, taught, scatter } = kinds::read(algorithm, &ports, context)?;
    let kind = algorithm.name.clone();
    let is_shared = mind.get("shared").and_then(|shared| shared.flag(context.diagnostics()));
    if let (None, Some(guard), false) =
        (mind.get("every"), mind.get("while"), matches!(works, Works::Breeding(_)))
    {
        context.diagnostics().error(guard.span(), "while goes only with every=\"…\"");
    }
    Some(Design {
        name: name.into(),
        key: format!("{} {name} {kind}", context.program().template(owner).name),
        span: mind.span,
        is_shared: is_shared.unwrap_or(kind == "ants"),
        every: mind.get("every").and_then(|every| period(every, context)),
        done: mind.get("done").and_then(|done| signal(done, context)),
        inputs: ports.inputs.len(),
        outputs: ports.outputs.len(),
        kind,
        taught,
        works,
        scatter,
    })
}

fn wiring(
    design: usize,
    mind: &Element,
    template: TemplateId,
    context: &mut Context,
) -> Option<Wiring> {
    let sources = mind.children_named("input").filter_map(|it| it.get("value").or(it.get("name")));
    let inputs = sources.map(|source| context.expression(template, source, Type::Any)).collect();
    let guard = mind.get("while").map(|guard| context.expression(template, guard, Type::Bool));
    let names = mind.children_named("genetic").filter_map(|genetic| genetic.get("inherit"));
    let names: Vec<_> =
        names.flat_map(|list| list.names(Form::Word, context.diagnostics())).collect();
    let inherited =
        names.iter().filter_map(|(name, span)| ports::slot(name, *span, template, context));
    let inherited = inherited.collect();
    let outputs = mind.children_named("output").map(|it| ports::target(it, template, context));
    Some(Wiring { design, inputs, outputs: outputs.collect::<Option<_>>()?, guard, inherited })
}

impl MindDialect {
    pub fn into_designs(self) -> Designs {
        self.designs
    }
}

impl Dialect for MindDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn compile(&mut self, context: &mut Context) {
        let (mut named, mut declared) = (Vec::new(), HashSet::default());
        for (template, mind) in context.in_agents("mind") {
            let Some(written) = mind.get("name") else { continue };
            let Some(name) = written.name(Form::Label, context.diagnostics()) else { continue };
            if declared.insert(name.clone()) {
                context.declare(MIND, &name, written.span());
            }
            named.push((template, mind, name));
        }
        self.designs.wirings.resize_with(context.program().templates.len(), Vec::new);
        let mut read: HashMap<Span, Option<(usize, TemplateId)>> = HashMap::default();
        for (template, mind, name) in named {
            let Designs { all, wirings } = &mut self.designs;
            let found = *read.entry(mind.span).or_insert_with(|| {
                all.push(design(&name, mind, template, context)?);
                Some((all.len() - 1, template))
            });
            let wired = found.and_then(|(at, first)| {
                ports::check_alike(mind, [first, template], context);
                wiring(at, mind, template, context)
            });
            let Some(wired) = wired else {
                self.broken.insert(name);
                continue;
            };
            let (own, design) = (&mut wirings[template.index()], &all[wired.design]);
            if let Some(other) = own.iter().find(|other| all[other.design].name == design.name) {
                let error = Diagnostic::error(
                    mind.span,
                    format!("the agent already has a mind named {name}"),
                );
                context.diagnostics().push(error.related(all[other.design].span, "the first"));
            }
            if let Works::Breeding(_) = design.works {
                context.spawns(template);
            }
            own.push(wired);
        }
    }

    fn finish(&mut self, context: &mut Context) {
        let Designs { all, wirings } = &self.designs;
        for mention in context.mentions(MIND) {
            let (program, name) = (context.program(), &mention.name);
            let is_declared = program.labels.get(MIND).is_some_and(|it| it.get(name).is_some());
            let template = program.templates.iter().position(|it| it.class == mention.class);
            let Some(template) = template.filter(|_| is_declared && !self.broken.contains(&**name))
            else {
                continue;
            };
            let mut own = wirings[template].iter().map(|wiring| &all[wiring.design]);
            let call = Call::ALL.into_iter().find(|call| call.name() == mention.call);
            let refusal = match own.find(|design| design.name == *name) {
                Some(design) => call.and_then(|call| design.refusal(call, mention.rest)),
                None => {
                    Some(format!("{} has no mind named {name}", program.templates[template].name))
                }
            };
            refusal.into_iter().for_each(|why| context.diagnostics().error(mention.span, why));
        }
    }
}
