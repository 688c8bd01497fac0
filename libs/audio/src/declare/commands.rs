//! Checks the show's audio commands against a room, as far as they are written out.

use dramaturg_script::names::normalized;
use dramaturg_script::program::{Code, CommandPlan, Source};
use dramaturg_script::{Program, Value};
use dramaturg_source::{Diagnostic, Span, did_you_mean};

use super::Room;
use crate::command::{self, Order, What, Whom, Word};

/// Also notes in the room the files that the commands name.
pub(super) fn check(room: &mut Room, program: &Program) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let (mut made, mut used) = (Vec::new(), Vec::new());
    for (span, words) in written(room, program) {
        let words: Vec<_> = words.iter().map(|word| word.as_deref().map(normalized)).collect();
        let words: Vec<Word> = words.iter().map(Option::as_deref).collect();
        let (source, asset) = match command::read(&words) {
            Err(refusal) => {
                errors.push(Diagnostic::error(span, refusal.message).maybe_hint(refusal.hint));
                continue;
            }
            Ok(Order::Unknown) => continue,
            Ok(Order::Make(source)) => {
                made.extend(source.map(String::from));
                continue;
            }
            Ok(Order::Show(source, _) | Order::At(source, _)) => (Whom::Source(source), None),
            Ok(Order::Play { source, what: What::Asset(it), .. }) => (Whom::Source(source), it),
            Ok(Order::Play { source, .. } | Order::Hush(source)) => (Whom::Source(source), None),
            Ok(Order::Stop { whom, asset, .. }) => (whom, asset.flatten()),
            Ok(Order::Level { whom, .. }) => (whom, None),
        };
        if let Whom::Source(Some(source)) = source {
            used.push((source.to_owned(), span));
        }
        if let Some(name) = asset.filter(|&name| !room.assets.contains_key(name)) {
            match room.asset(name) {
                Ok(asset) => _ = room.unlisted.entry(name.to_owned()).or_insert((asset, span)),
                Err(reason) => errors.push(Diagnostic::error(span, reason)),
            }
        }
    }
    // A source plays whether or not it was made, so this is only probably a slip.
    used.retain(|(name, _)| !program.could_have_agent(name) && !made.contains(name));
    errors.extend(used.into_iter().map(|(name, span)| {
        let known = program.template_names.iter().chain(made.iter().map(String::as_str));
        let hint = did_you_mean(&name, known)
            .unwrap_or(format!("for a source that is no agent, send system make {name} in <init>"));
        Diagnostic::warning(span, format!("no agent or source is named {name}")).hint(hint)
    }));
    errors
}

/// The commands that are sure to reach the room, each with its words.
fn written(room: &Room, program: &Program) -> Vec<(Span, Vec<Option<String>>)> {
    let is_for_room = |code: &Code, plan: &CommandPlan| match plan.to {
        None => room.takes(&plan.kind, None),
        Some(Source::Constant(to)) => {
            matches!(&code.constants[usize::from(to)], Value::Text(to) if room.takes(&plan.kind, Some(to)))
        }
        Some(_) => false,
    };
    let plans = program
        .codes
        .iter()
        .flat_map(|code| code.commands().filter(|(plan, _)| is_for_room(code, plan)));
    let commands = plans.filter_map(|(plan, span)| Some((span, plan.words.written()?)));
    commands.filter(|(_, words)| !words.is_empty()).collect()
}
