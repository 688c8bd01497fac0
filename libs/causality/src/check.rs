//! Refuses what refers to things that are not there, so that the rest can index freely.

use dramaturg_script::limits::MAX_SECONDS;

use crate::{Cue, EventId, Law, Occurrence, Sample, Step, Term, Verdict};

/// Context events in one sample: every one of ten thousand objects at once.
pub const MAX_OCCURRENCES: usize = 10_000;

/// Objects that the laws of one sample can choose among.
pub const MAX_OBJECTS: usize = 50_000;

/// Steps of one law, with its macros written out. The search takes a stack frame for each.
pub const MAX_STEPS: usize = 200;

/// Effects of one context event. Each `undo` can double them.
pub const MAX_EFFECTS: usize = 1_000;

/// Why a sample or a verdict cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsound {
    #[error("{count} {what} are over the limit of {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("it refers to {0} that is not in the sample")]
    Dangling(&'static str),
    #[error("{0} is out of range")]
    OutOfRange(&'static str),
}

type Checked = Result<(), Unsound>;

fn at_most(count: usize, limit: usize, what: &'static str) -> Checked {
    if count <= limit { Ok(()) } else { Err(Unsound::TooMany { what, count, limit }) }
}

fn among(index: u32, count: usize, what: &'static str) -> Checked {
    if (index as usize) < count { Ok(()) } else { Err(Unsound::Dangling(what)) }
}

fn up_to(number: f64, most: f64, what: &'static str) -> Checked {
    if (0.0..=most).contains(&number) { Ok(()) } else { Err(Unsound::OutOfRange(what)) }
}

/// How many roles and given values something needs there to be.
#[derive(Clone, Copy, Default)]
struct Needs {
    roles: usize,
    given: usize,
}

impl Needs {
    fn and(self, term: Term) -> Self {
        match term {
            Term::Role(role) => Needs { roles: self.roles.max(role.0 as usize + 1), ..self },
            Term::Given(at) => Needs { given: self.given.max(at as usize + 1), ..self },
        }
    }

    fn met_by(self, roles: usize, given: usize) -> Checked {
        let is_met = self.roles <= roles && self.given <= given;
        if is_met { Ok(()) } else { Err(Unsound::Dangling("a role or a value")) }
    }
}

impl Sample {
    pub(crate) fn check(&self) -> Checked {
        at_most(self.occurrences.len(), MAX_OCCURRENCES, "context events in a sample")?;
        at_most(self.objects.len(), MAX_OBJECTS, "objects in a sample")?;
        up_to(self.surprise, 1.0, "surprise")?;
        self.events.iter().filter_map(|kind| kind.opposite).try_for_each(|it| self.has(it))?;
        let mut coordinates = self.objects.iter().flat_map(|object| object.location);
        coordinates.try_for_each(|n| up_to(n.abs(), f64::MAX, "a location"))?;
        let needs: Vec<Needs> =
            self.laws.iter().map(|law| self.needs_of(law)).collect::<Result<_, _>>()?;
        self.occurrences.iter().try_for_each(|it| self.check_occurrence(it, &needs))
    }

    fn has(&self, event: EventId) -> Checked {
        among(event.0, self.events.len(), "an event")
    }

    fn with_cue(&self, needs: Needs, cue: &Cue) -> Result<Needs, Unsound> {
        self.has(cue.event).map(|()| cue.terms().fold(needs, Needs::and))
    }

    fn needs_of(&self, law: &Law) -> Result<Needs, Unsound> {
        at_most(law.all_steps().count(), MAX_STEPS, "steps in a law")?;
        law.all_steps().try_fold(Needs::default(), |needs, step| {
            let needs = step.recasts().iter().map(|it| Term::Role(it.role)).fold(needs, Needs::and);
            match *step {
                Step::Swap { within, .. } => up_to(within, f64::MAX, "a distance").map(|()| needs),
                Step::Move { to: term, .. }
                | Step::Delay { seconds: term, .. }
                | Step::Undo { after: term } => Ok(needs.and(term)),
                Step::Add(ref cue) => self.with_cue(needs, cue),
                _ => Ok(needs),
            }
        })
    }

    fn check_occurrence(&self, occurrence: &Occurrence, of_laws: &[Needs]) -> Checked {
        let Occurrence { at, roles, effects, given, laws } = occurrence;
        up_to(*at, MAX_SECONDS, "a time")?;
        at_most(effects.len(), MAX_EFFECTS, "effects of a context event")?;
        let needs =
            effects.iter().try_fold(Needs::default(), |all, cue| self.with_cue(all, cue))?;
        needs.met_by(roles.len(), given.len())?;
        laws.iter().try_for_each(|applied| {
            among(applied.law, of_laws.len(), "a law")?;
            of_laws[applied.law as usize].met_by(roles.len(), applied.given.len())
        })
    }
}

impl Verdict {
    /// Whether it is an answer to this sample. It may be from an engine that is not ours.
    pub fn check(&self, sample: &Sample) -> Checked {
        self.rulings.iter().try_for_each(|ruling| {
            among(ruling.occurrence, sample.occurrences.len(), "a context event")?;
            ruling.laws.iter().try_for_each(|&law| among(law, sample.laws.len(), "a law"))?;
            at_most(ruling.effects.len(), MAX_EFFECTS, "effects of a context event")?;
            let ordinary = sample.occurrences[ruling.occurrence as usize].effects.len();
            ruling.effects.iter().try_for_each(|effect| {
                sample.has(effect.event)?;
                effect.was.map_or(Ok(()), |was| among(was, ordinary, "an effect"))?;
                up_to(effect.after, MAX_SECONDS, "a delay")
            })
        })
    }
}
