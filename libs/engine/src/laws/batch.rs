//! One sample: the events that are frozen in it, and the effects that they are released as.
//!
//! A frozen event is in exactly one place: loose, or among the causes of one context event. A batch
//! is used up by being released, so each is released, changed or neutralised exactly once. It holds
//! all the names that it needs, and so outlives an edit of the show.

use std::collections::BTreeMap;

use dramaturg_causality::{Effect, EventKind, Occurrence, Ruling, Sample, Verdict};
use dramaturg_script::{Text, Value};
use dramaturg_world::{CauseId, Message, RequestId, Stage, Tick};
use serde::{Deserialize, Serialize};

use super::memory::Serial;

/// The kind of the lines that tell what laws did.
pub(crate) const NOTE: &str = "law";

/// A signal on its way through the laws.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Passing {
    pub message: Message,
    /// How many context events have led to it, one from another.
    pub depth: u32,
    pub standing: Standing,
    /// A law has made it, or changed it.
    pub is_lawful: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    /// From motion, a script, a process or outside.
    Raised,
    /// A `<then>` or an `<add>`.
    Effect,
    /// The contexts have seen it. If it was frozen, it will not be again.
    Released,
    /// The same, but a law has since made it an effect on something else, or at another time.
    Changed,
}

/// What the tick keeps of a context event, beside what the service is told.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Held {
    /// That of its last event.
    pub serial: Serial,
    pub depth: u32,
    pub cause: Option<CauseId>,
    /// Whom its last event was for.
    pub agent: Text,
    /// As in `Break(Mirror, Stone)`.
    pub title: String,
    /// As in `BUMP to Mirror in tick 31`.
    pub occasion: String,
    /// The frozen events that are its first effects.
    pub causes: Vec<Passing>,
}

/// Where the answer to a ray goes: a context event, one of its laws, and a value of that.
pub(super) type Blank = [usize; 3];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Batch {
    pub opened: Tick,
    /// The last tick whose events it takes.
    pub closes: Tick,
    pub sample: Sample,
    /// One for each of the sample's occurrences.
    pub held: Vec<Held>,
    /// The frozen events that no context event has claimed.
    pub loose: BTreeMap<u64, Passing>,
    /// By their requests' numbers.
    pub rays: BTreeMap<u64, Blank>,
    pub state: State,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Gathering,
    Asked(RequestId),
    /// With the service's answer, or why there is none.
    Answered(Result<Value, String>),
}

/// Effects, each with the seconds until it is due.
pub(super) type Effects = Vec<(f64, Passing)>;

impl Held {
    /// `laws` says which have changed it, if any have.
    pub fn release(
        self,
        effects: Vec<Effect>,
        events: &[EventKind],
        laws: Option<&str>,
    ) -> Effects {
        let Held { depth, cause, title, occasion, causes, .. } = self;
        let reason = Some(Text::from(match laws {
            Some(laws) => format!("{laws}, on {title}, after {occasion}"),
            None => format!("{title}, after {occasion}"),
        }));
        let (depth, is_lawful) = (depth + 1, laws.is_some());
        let mut causes: Vec<Option<Passing>> = causes.into_iter().map(Some).collect();
        let one = |Effect { event, to, args, after, was }| {
            let passing = match was.and_then(|was| causes.get_mut(was as usize)?.take()) {
                Some(frozen)
                    if after == 0.0 && frozen.message.to == to && frozen.message.args == args =>
                {
                    Passing { standing: Standing::Released, ..frozen }
                }
                Some(Passing { mut message, .. }) => {
                    (message.to, message.args, message.reason) = (to, args, reason.clone());
                    Passing { message, depth, standing: Standing::Changed, is_lawful }
                }
                None => {
                    let signal = events[event.0 as usize].name.clone();
                    let mut message = Message::from_engine(to, signal, args, cause);
                    message.reason.clone_from(&reason);
                    Passing { message, depth, standing: Standing::Effect, is_lawful }
                }
            };
            (after, passing)
        };
        effects.into_iter().map(one).collect()
    }
}

pub(super) fn note(stage: &mut Stage, agent: &Text, text: String) {
    let agent = stage.view().find(agent).unwrap_or(stage.system());
    stage.note(agent, NOTE, text);
}

impl Batch {
    fn verdict(&self) -> Result<Verdict, String> {
        let State::Answered(answer) = &self.state else { return Ok(Verdict::default()) };
        let verdict = Verdict::from_value(answer.as_ref()?).ok_or("the verdict cannot be read")?;
        verdict.check(&self.sample).map_err(|why| format!("the verdict is unsound: {why}"))?;
        Ok(verdict)
    }

    /// All that follows from it, in order. Without a verdict, that is what ordinarily does.
    pub fn release(self, stage: &mut Stage) -> Effects {
        let verdict = self.verdict().unwrap_or_else(|why| {
            let text = format!("ordinary causality applies: {why}");
            stage.note(stage.system(), NOTE, text);
            Verdict::default()
        });
        let Batch { sample, held, loose, .. } = self;
        let mut held: Vec<Option<Held>> = held.into_iter().map(Some).collect();

        let mut ruled = Vec::new();
        for ruling in verdict.rulings {
            if let Some(held) = held[ruling.occurrence as usize].take() {
                ruled.push((held.serial, carry_out(ruling, held, &sample, stage)));
            }
        }
        // The verdict's order decides which of them has which turn.
        let mut turns: Vec<Serial> = ruled.iter().map(|(serial, _)| *serial).collect();
        turns.sort();
        let ruled = turns.into_iter().zip(ruled).map(|(turn, (_, effects))| (turn, effects));

        let loose = loose.into_iter().map(|(serial, passing)| {
            (Serial(serial), vec![(0.0, Passing { standing: Standing::Released, ..passing })])
        });
        let ordinary = |(held, occurrence): (Option<Held>, &Occurrence)| {
            let held = held?;
            Some((held.serial, held.release(occurrence.ordinary_effects(), &sample.events, None)))
        };
        let unruled = held.into_iter().zip(&sample.occurrences).filter_map(ordinary);
        let mut all: Vec<(Serial, Effects)> = loose.chain(ruled).chain(unruled).collect();
        // Of those with the same last event, the one that holds it comes first.
        let holds = |effects: &Effects| effects.iter().any(|it| it.1.standing != Standing::Effect);
        all.sort_by_key(|(serial, effects)| (*serial, !holds(effects)));
        all.into_iter().flat_map(|(_, effects)| effects).collect()
    }
}

fn carry_out(ruling: Ruling, held: Held, sample: &Sample, stage: &mut Stage) -> Effects {
    let names: Vec<&str> =
        ruling.laws.iter().map(|&law| &*sample.laws[law as usize].name).collect();
    let names = names.join(" and ");
    let told = ruling.effects.iter().map(|Effect { event, to, after, .. }| {
        let event = &sample.events[event.0 as usize].name;
        match *after > 0.0 {
            true => format!("{event} to {to} after {} s", Value::Number(*after)),
            false => format!("{event} to {to}"),
        }
    });
    let told = if ruling.effects.is_empty() {
        "nothing".into()
    } else {
        told.collect::<Vec<_>>().join(", ")
    };
    note(stage, &held.agent, format!("by {names}, {} gives {told}", held.title));
    let laws = format!("the law{} {names}", if ruling.laws.len() == 1 { "" } else { "s" });
    held.release(ruling.effects, &sample.events, Some(&laws))
}
