//! Checks of devices against each other, and against the rest of the show.

use std::collections::BTreeMap;

use dramaturg_script::Program;
use dramaturg_script::program::{Code, CommandPlan, SignalId};
use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean};

use crate::protocol::Protocol;
use crate::protocol::dmx::{Dmx, Fixture, SLOTS, Universe};
use crate::{Device, Devices, Target};

pub(super) fn all(
    devices: &Devices,
    spans: &[(Span, Vec<Span>)],
    program: &Program,
    diagnostics: &mut Diagnostics,
) {
    if devices.is_empty() {
        return;
    }
    let (mut patch, mut claims, mut owners) = (Patch::default(), BTreeMap::new(), BTreeMap::new());
    for ((_, device), (span, inlet_spans)) in devices.iter().zip(spans) {
        let name = &device.name;
        if *name == device.bridge || program.clients.iter().any(|client| client.name == *name) {
            diagnostics.error(*span, format!("there is already a client named {name}"));
        }
        if let Protocol::Dmx(Dmx::Fixture(fixture)) = &device.protocol {
            patch.add(device, fixture, *span, diagnostics);
        }
        if let Some((place, is_shared)) = device.protocol.claim()
            && let Some((other, was_shared)) =
                claims.insert((&device.bridge, place.clone()), (*span, is_shared))
            && !(is_shared && was_shared)
        {
            let error = Diagnostic::error(*span, format!("two devices cannot share {place}"));
            let hint = "make them one device, with the inputs and outputs of both";
            diagnostics.push(error.related(other, "this has it too").hint(hint));
        }
        for (inlet, &span) in device.inlets.iter().zip(inlet_spans) {
            if let Some(diagnostic) = target(&inlet.target, span, program) {
                diagnostics.push(diagnostic);
            }
            if let Target::Pose(tracking) = &inlet.target
                && let Some(other) = owners.insert(&tracking.agent, span)
            {
                let message = format!("the pose of {} can have only one owner", tracking.agent);
                diagnostics
                    .push(Diagnostic::error(span, message).related(other, "this tracks it too"));
            }
        }
    }
    for (plan, span) in program.codes.iter().flat_map(Code::commands) {
        if let Some(diagnostic) = command(plan, span, devices, program) {
            diagnostics.push(diagnostic);
        }
    }
}

/// Who has each channel of each universe.
#[derive(Default)]
struct Patch<'a>(Vec<Patched<'a>>);

struct Patched<'a> {
    universe: &'a Universe,
    first: (&'a Device, Span),
    owners: Vec<Option<(&'a str, Span)>>,
}

impl<'a> Patch<'a> {
    fn add(&mut self, device: &'a Device, fixture: &'a Fixture, span: Span, out: &mut Diagnostics) {
        let universe = &fixture.universe;
        let at = self.0.iter().position(|it| it.universe.is_same(universe)).unwrap_or_else(|| {
            self.0.push(Patched { universe, first: (device, span), owners: vec![None; SLOTS] });
            self.0.len() - 1
        });
        let Patched { universe: known, first: (first, first_span), owners } = &mut self.0[at];
        if *known != universe || first.bridge != device.bridge {
            let message = "the fixtures of one universe need the same priority and the same bridge";
            out.push(Diagnostic::error(span, message).related(*first_span, "this differs"));
        }
        let taken = fixture.footprint.clone().find_map(|slot| Some((slot, owners[slot]?)));
        if let Some((slot, (other, other_span))) = taken {
            let message =
                format!("{} overlaps {other} at channel {} of {universe}", device.name, slot + 1);
            out.push(Diagnostic::error(span, message).related(other_span, "this has that channel"));
        }
        owners[fixture.footprint.clone()].fill(Some((&device.name, span)));
    }
}

fn target(target: &Target, span: Span, program: &Program) -> Option<Diagnostic> {
    let unknown = |what: &str, name: &str| {
        let error = Diagnostic::error(span, format!("no {what} named {name}"));
        Some(error.absence(did_you_mean(name, program.addresses())))
    };
    match target {
        Target::Signal { to: Some(to), .. } if !program.could_address(to) => {
            unknown("agent or group", to)
        }
        Target::Signal { signal, .. }
            if signal.is_empty() || program.heard.get(signal).is_some() =>
        {
            None
        }
        Target::Signal { to, signal } => {
            let to = to.as_deref().unwrap_or(dramaturg_script::names::SYSTEM);
            let Some(id) = program.signals.get(signal).map(SignalId) else {
                let warning =
                    Diagnostic::warning(span, format!("no action takes the signal {signal}"));
                return Some(warning.absence(did_you_mean(signal, program.signals.iter())));
            };
            let is_deaf = program.class(program.class_of(to)?).actions_for(id).is_empty();
            let message = format!("no action of {to} takes the signal {signal}");
            is_deaf.then(|| Diagnostic::warning(span, message).absence(None))
        }
        Target::Variable { agent, .. } if !program.could_have_agent(agent) => {
            unknown("agent", agent)
        }
        Target::Variable { agent, variable } => {
            let class = program.class_of(agent)?;
            let names = program.class(class).visible().map(|variable| &*variable.name);
            let error =
                Diagnostic::error(span, format!("{agent} has no variable named {variable}"));
            let is_absent = program.variable(class, variable).is_none();
            is_absent.then(|| error.absence(did_you_mean(variable, names)))
        }
        Target::Pose(tracking) if !program.could_have_agent(&tracking.agent) => {
            unknown("agent", &tracking.agent)
        }
        Target::Pose(_) => None,
    }
}

fn command(
    plan: &CommandPlan,
    span: Span,
    devices: &Devices,
    program: &Program,
) -> Option<Diagnostic> {
    let words = plan.words.written().filter(|_| *plan.kind == *"sfx" && plan.to.is_none())?;
    let words: Vec<Option<&str>> = words.iter().map(Option::as_deref).collect();
    let name = (*words.first()?)?;
    let Some(id) = devices.find(name) else {
        // It may be meant for a client, unless none is declared and it is nearly a device's name.
        let takes_sfx = |kinds: &[String]| kinds.is_empty() || kinds.iter().any(|it| it == "sfx");
        let hint = did_you_mean(name, devices.names())
            .filter(|_| !program.clients.iter().any(|client| takes_sfx(&client.kinds)))?;
        return Some(Diagnostic::warning(span, format!("no device named {name}")).hint(hint));
    };
    let refusal = devices[id].read(&words[1..]).err()?;
    Some(Diagnostic::error(span, refusal.message).maybe_hint(refusal.hint))
}
