//! What must be so in every test and every run of a monkey, and the watch that is kept on it.

use dramaturg_script::program::CodeId;
use dramaturg_source::Span;
use dramaturg_world::{Tick, ticks_in};

use super::Check;
use super::happening::Happening;

pub(super) struct Invariant {
    pub name: String,
    pub span: Span,
    /// What begins its seconds. With none, the duty is there all the time.
    pub when: Option<Check>,
    pub duty: Duty,
    pub check: Check,
    pub seconds: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Duty {
    /// The check must be met within the seconds.
    Expect,
    /// It must not be met during them.
    Never,
}

pub(super) struct Vigil<'t> {
    pub invariant: &'t Invariant,
    ticks: u64,
    /// The tick that its seconds count from, while they do.
    pub since: Option<Tick>,
    /// The condition of its `<when>` held in the last tick that ran.
    held: bool,
}

pub(super) enum Breach {
    /// By which of the tick's happenings, unless it was by a condition.
    Met(usize),
    Overdue,
    Stopped,
    Unreadable(String),
}

impl Check {
    fn is_met_by(&self, happening: &Happening) -> bool {
        matches!(self, Check::Happens(pattern) if pattern.matches(happening))
    }
}

impl<'t> Vigil<'t> {
    pub fn new(invariant: &'t Invariant, rate: f64) -> Self {
        Vigil { invariant, ticks: ticks_in(invariant.seconds, rate), since: None, held: false }
    }

    /// A tick that must not be skipped.
    pub fn deadline(&self) -> Option<Tick> {
        let since = self.since.filter(|_| self.invariant.duty == Duty::Expect)?;
        Some(Tick(since.0 + self.ticks))
    }

    /// Looks at a tick. Its happenings count in their order: on and then off is not off and then on.
    pub fn watch(
        &mut self,
        (now, is_last): (Tick, bool),
        happenings: &[Happening],
        probe: &mut dyn FnMut(CodeId) -> Result<bool, String>,
    ) -> Result<(), Breach> {
        let Invariant { when, duty, check, .. } = self.invariant;
        let mut holds = |check: Option<&Check>| match check {
            Some(&Check::Holds { code, .. }) => probe(code).map_err(Breach::Unreadable),
            _ => Ok(false),
        };
        let (is_on, is_met) = (holds(when.as_ref())?, holds(Some(check))?);
        let was_on = std::mem::replace(&mut self.held, is_on);
        let begins = |happening| when.as_ref().is_some_and(|when| when.is_met_by(happening));

        if *duty == Duty::Never {
            if is_on || when.is_none() {
                self.since = Some(now);
            } else if was_on {
                // It held in the idle ticks that were skipped too.
                self.since = Some(Tick(now.0 - 1));
            }
            self.since.take_if(|since| since.0 + self.ticks < now.0);
            for (at, happening) in happenings.iter().enumerate() {
                if self.since.is_some() && check.is_met_by(happening) {
                    return Err(Breach::Met(at));
                } else if begins(happening) {
                    self.since = Some(now);
                }
            }
            return if self.since.is_some() && is_met { Err(Breach::Met(0)) } else { Ok(()) };
        }

        if is_on && !was_on || when.is_none() {
            self.since.get_or_insert(now);
        }
        for happening in happenings {
            if check.is_met_by(happening) {
                self.since = when.is_none().then_some(now);
            }
            if begins(happening) {
                self.since.get_or_insert(now);
            }
        }
        self.since.take_if(|_| is_met);
        match self.deadline() {
            Some(deadline) if deadline <= now => Err(Breach::Overdue),
            Some(_) if is_last && when.is_some() => Err(Breach::Stopped),
            _ => Ok(()),
        }
    }
}
