//! Why a command was given: the step that gave it, the signal that ran that step, the step that
//! sent the signal, and so on back to an input. An answer leads on to the question that it answers.

use std::ops::Range;

use dramaturg_engine::{CauseId, Command, CommandId, Input, Signal, Tick, Value};
use dramaturg_live::{Growing, Rewind, SeekError, Watched};
use dramaturg_script::names::SYSTEM;
use dramaturg_world::{Deed, RequestId, Site};
use serde_json::{Value as Json, json};

use crate::excerpt::excerpt;
use crate::{literal, shortened};

/// Agents that answer each other for ever make a chain with no end.
const MAX_LINKS: usize = 32;

/// How far back a question is looked for, or a delayed communique's step if its cause does not say
/// when that ran.
const LOOK_BACK_TICKS: u64 = 7200;

const TEXT_CHARS: usize = 400;

struct Search<'a> {
    rewind: &'a mut Rewind,
    journal: &'a dyn Growing,
    stop: &'a dyn Fn() -> bool,
}

enum Cause {
    Signal(Signal),
    Answer(RequestId),
    Input(Json),
}

/// The chain, the command first. Its `end` is `input`, `own` if the last link had no cause, `long`
/// if it goes on, or `lost` if the journal does not reach so far back.
pub fn why(
    rewind: &mut Rewind,
    journal: &dyn Growing,
    id: CommandId,
    stop: &dyn Fn() -> bool,
) -> Result<Json, SeekError> {
    let mut search = Search { rewind, journal, stop };
    let command = search.last(at(id.tick), |seen| {
        let command = seen.output.commands().find(|command| command.id == id)?;
        Some((giving("command", command, &seen), command.cause))
    })?;
    let (link, mut next) = command.ok_or(SeekError::NotKept)?;
    let mut links = vec![link];
    let end = loop {
        let Some(id) = next else { break "own" };
        if links.len() == MAX_LINKS {
            break "long";
        }
        match search.last(at(id.tick), |seen| cause(&seen, id))? {
            None => break "lost",
            Some(Cause::Input(link)) => {
                links.push(link);
                break "input";
            }
            Some(Cause::Answer(request)) => {
                let Some((link, cause)) = search.asking(request, id.tick)? else { break "lost" };
                links.push(link);
                next = cause;
            }
            Some(Cause::Signal(signal)) => {
                links.push(search.sending(&signal)?);
                next = signal.cause;
            }
        }
    };
    Ok(json!({ "links": links, "end": end }))
}

fn at(tick: Tick) -> Range<Tick> {
    tick..Tick(tick.0.saturating_add(1))
}

fn call(signal: &str, args: &[Value]) -> String {
    let args: Vec<String> = args.iter().map(literal).collect();
    shortened(format!("{signal} {}", args.join(", ")).trim_end().into(), TEXT_CHARS)
}

fn giving(what: &str, command: &Command, seen: &Watched) -> Json {
    let is_its = |site: &&Site| site.deed == Deed::Command { index: command.id.index };
    json!({
        "what": what,
        "tick": command.id.tick,
        "agent": command.agent,
        "kind": command.kind,
        "text": shortened(command.text.clone(), TEXT_CHARS),
        "source": seen.output.sites.iter().find(is_its).and_then(|it| excerpt(seen.show, it)),
    })
}

fn cause(seen: &Watched, id: CauseId) -> Option<Cause> {
    let Some((entry, input)) =
        seen.entry.and_then(|entry| Some((entry, entry.inputs.get(id.index as usize)?)))
    else {
        return seen.output.signals.iter().find(|it| it.id == id).cloned().map(Cause::Signal);
    };
    let (to, text) = match input {
        Input::Signal { to, signal, args } => {
            (Some(to.as_deref().unwrap_or(SYSTEM)), call(signal, args))
        }
        Input::Command { .. } => (None, "The command was given by hand".into()),
        Input::Reply { request, .. } => return Some(Cause::Answer(*request)),
        Input::Presence { name, online: true } => (None, format!("{name} came online")),
        Input::Presence { name, online: false } => (None, format!("{name} went offline")),
        Input::Resumed { .. } => (None, "The show came back from a crash".into()),
        _ => (None, "An input came".into()),
    };
    // The journal says whom a tick heard from, but not which input was whose.
    let senders: Vec<_> = entry.receipts.keys().map(|source| source.client_name()).collect();
    let link = json!({ "what": "input", "tick": id.tick, "to": to, "text": text, "from": senders });
    Some(Cause::Input(link))
}

impl Search<'_> {
    /// The last thing that `find` finds in these ticks.
    fn last<T>(
        &mut self,
        ticks: Range<Tick>,
        find: impl Fn(Watched) -> Option<T>,
    ) -> Result<Option<T>, SeekError> {
        let mut found = None;
        let mut see = |seen: Watched| found = find(seen).or(found.take());
        self.rewind.watch(self.journal, ticks, self.stop, &mut see)?;
        Ok(found)
    }

    /// The question for a service, or the command with `done=`, and its own cause.
    fn asking(
        &mut self,
        request: RequestId,
        answered: Tick,
    ) -> Result<Option<(Json, Option<CauseId>)>, SeekError> {
        let find = |seen: Watched| {
            if let Some(command) = seen.output.commands().find(|it| it.done == Some(request)) {
                return Some((giving("finish", command, &seen), command.cause));
            }
            let asked = seen.output.requests.iter().find(|it| it.id == request)?;
            let link = json!({ "what": "answer", "tick": seen.output.tick, "from": asked.service });
            Some((link, asked.cause))
        };
        // Most answers come at once.
        let mut end = answered;
        for back in [8, 256, LOOK_BACK_TICKS] {
            let start = Tick(answered.0.saturating_sub(back));
            match self.last(start..end, find) {
                Ok(None) if start > Tick(0) => end = start,
                Err(SeekError::NotKept) => break,
                found => return found,
            }
        }
        Ok(None)
    }

    fn sending(&mut self, signal: &Signal) -> Result<Json, SeekError> {
        let Signal { id, cause, sender, to, args, reason, .. } = signal;
        let deed = Deed::Communique { to: to.clone(), signal: signal.signal.clone() };
        let is_its = |it: &&Site| it.agent == *sender && it.deed == deed && it.cause == *cause;
        let find = |seen: Watched| {
            let site = seen.output.sites.iter().rfind(is_its)?;
            Some((seen.output.tick, excerpt(seen.show, site)))
        };
        let before = |ticks| Tick(id.tick.0.saturating_sub(ticks))..id.tick;
        // What the engine itself sends is said to be from SYSTEM, and has no step to look for.
        let is_worth_a_search = **sender != *SYSTEM && reason.is_none();
        let far = is_worth_a_search.then(|| {
            let since = cause.map_or(Tick(0), |cause| cause.tick);
            before(LOOK_BACK_TICKS).start.max(since)..id.tick
        });
        let mut step = None;
        for ticks in [Some(before(1)), cause.map(|cause| at(cause.tick)), far].into_iter().flatten()
        {
            if step.is_none() {
                step = self.last(ticks, find)?;
            }
        }
        let (sent, source) = step.unzip();
        Ok(json!({
            "what": "signal",
            "tick": id.tick,
            "to": to,
            "text": call(&signal.signal, args),
            "sender": (sent.is_some() || is_worth_a_search).then_some(sender),
            "sent": sent,
            "reason": reason,
            "source": source,
        }))
    }
}
