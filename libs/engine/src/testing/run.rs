//! Runs one test. Steps run ticks only as they need them, so each looks at the last tick and on.

use std::collections::VecDeque;

use dramaturg_script::Value;
use dramaturg_script::program::CodeId;
use dramaturg_script::value::Shown;
use dramaturg_source::{Diagnostic, Span};
use dramaturg_world::{Outcome, Tick, ticks_in};

use super::happening::{Happening, happenings};
use super::invariant::{Breach, Vigil};
use super::{Action, Answer, Check, LONGEST_TEST, MOST_STEPS, Start, Step, Suite, Test};
use crate::{Engine, Rehearsal};

/// How many of the latest happenings of each sort are kept, for a failure to show.
const REMEMBERED: usize = 8;

struct Run<'t> {
    test: &'t Test,
    rehearsal: Rehearsal,
    /// The last tick that ran, and those of its happenings that no expectation has claimed.
    now: Tick,
    unclaimed: Vec<Happening>,
    history: VecDeque<Happening>,
    forbidden: Vec<(Span, &'t Check)>,
    answers: Vec<&'t Answer>,
    /// A condition that is being watched reads the clock, so no tick can be skipped.
    watches_clock: bool,
    steps: usize,
    vigils: Vec<Vigil<'t>>,
    /// The place of an exception, or the name of an invariant, if one has failed the run.
    fault: String,
}

pub(super) struct Failed {
    pub diagnostic: Diagnostic,
    pub tick: Tick,
    /// The same for two runs that go wrong in the same way.
    pub fault: String,
}

/// Takes some of a test's steps, from its first, and gives the engine as they leave it.
pub(super) fn run(suite: &Suite, test: &Test, steps: &[Step]) -> Result<Engine, Box<Failed>> {
    let show = suite.show.clone();
    let mut rehearsal = match test.start {
        Start::Rehearsed { seed, start_ms } => Rehearsal::new(show, seed, start_ms),
        Start::Fresh { seed, first } => Rehearsal::bare(Engine::starting_at(show, seed, first)),
        Start::Restored(ref snapshot) => {
            Rehearsal::bare(Engine::restore(show, snapshot).map_err(|why| {
                let diagnostic = Diagnostic::error(test.span, why.to_string());
                Failed { diagnostic, tick: Tick(0), fault: String::new() }
            })?)
        }
    };
    rehearsal.engine.observe_signals(true);
    let (unclaimed, history, forbidden, answers, fault) = Default::default();
    let mut run = Run {
        test,
        now: rehearsal.engine.next_tick(),
        rehearsal,
        unclaimed,
        history,
        forbidden,
        answers,
        watches_clock: false,
        steps: 0,
        vigils: suite.invariants.iter().map(|it| Vigil::new(it, suite.show.rate())).collect(),
        fault,
    };
    // The answers that a test starts with hold for tick 0 too.
    run.answers.extend(steps.iter().map_while(|step| match &step.action {
        Action::Answer(answer) => Some(answer),
        _ => None,
    }));
    let begun = if run.rehearsal.has_stand_ins { run.tick(test.span) } else { Ok(()) };
    match begun.and_then(|()| run.block(steps)) {
        Ok(()) => Ok(run.rehearsal.engine),
        Err(diagnostic) => Err(Failed { diagnostic, tick: run.now, fault: run.fault }.into()),
    }
}

/// Whether a condition holds. If it reads the clock, that is noted.
fn holds(engine: &mut Engine, code: CodeId, watches_clock: &mut bool) -> Result<bool, String> {
    let (value, reads_clock) = engine.world.probe(code);
    *watches_clock |= reads_clock;
    value.map(|value| value == Value::Bool(true)).map_err(|fault| fault.message().to_owned())
}

fn missed(check: &Check) -> String {
    match check {
        Check::Happens(pattern) => format!("no {} \"{}\" came", pattern.sort, pattern.text),
        Check::Holds { text, .. } => format!("{text} did not hold"),
    }
}

impl<'t> Run<'t> {
    /// To the millisecond.
    fn seconds(&self, tick: Tick) -> f64 {
        (tick.0 as f64 * 1000.0 / self.rehearsal.engine.show().rate()).round() / 1000.0
    }

    fn after(&self, seconds: f64) -> Tick {
        Tick(self.now.0 + ticks_in(seconds, self.rehearsal.engine.show().rate()))
    }

    fn block(&mut self, steps: &'t [Step]) -> Result<(), Diagnostic> {
        let outer = self.forbidden.len();
        steps.iter().try_for_each(|step| self.step(step))?;
        self.forbidden.truncate(outer);
        Ok(())
    }

    fn count_step(&mut self, span: Span) -> Result<(), Diagnostic> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.seconds(self.now) > LONGEST_TEST {
            let message = format!(
                "this test is over the limit of {MOST_STEPS} steps, or of {LONGEST_TEST} seconds"
            );
            return Err(Diagnostic::error(span, message));
        }
        Ok(())
    }

    fn step(&mut self, &Step { span, ref action }: &'t Step) -> Result<(), Diagnostic> {
        self.count_step(span)?;
        match action {
            Action::Give(_) if self.rehearsal.engine.is_stopped() => {
                Err(self.failure(span, "the show has stopped".into(), None))
            }
            Action::Give(inputs) => {
                inputs.iter().for_each(|input| self.rehearsal.schedule(Tick(0), input.clone()));
                self.tick(span)
            }
            Action::Play(prompts) => {
                let first = self.now.0;
                let counted = |tick: &Tick| Tick(first.saturating_add(tick.0.max(1)));
                prompts
                    .iter()
                    .for_each(|(tick, it)| self.rehearsal.schedule(counted(tick), it.clone()));
                self.run_to(prompts.last().map_or(self.now, |(tick, _)| counted(tick)), span)
            }
            Action::Approach(tick) => self.approach(*tick, span),
            Action::Checkpoint(_) => Ok(()),
            Action::Wait(seconds) => self.run_to(self.after(*seconds), span),
            Action::WaitUntil(time) => self.run_to(self.next_at(time, span)?, span),
            Action::Expect { check, after, within } => self.expect(span, check, *after, *within),
            Action::Never { check, during } => {
                self.forbidden.push((span, check));
                self.enforce()?;
                self.block(during)?;
                self.forbidden.pop_if(|_| !during.is_empty());
                Ok(())
            }
            Action::Repeat(times, steps) => (1..=*times).try_for_each(|turn| {
                self.count_step(span)?;
                self.block(steps)
                    .map_err(|failure| failure.related(span, format!("in turn {turn} of {times}")))
            }),
            Action::Answer(answer) => {
                self.answers.retain(|earlier| !std::ptr::eq(*earlier, answer));
                self.answers.push(answer);
                Ok(())
            }
        }
    }

    /// The next tick in which the wall clock shows a time of day, or a date and time.
    fn next_at(&self, time: &str, span: Span) -> Result<Tick, Diagnostic> {
        const HALF_DAY_MS: i64 = 12 * 3_600_000;
        let (calendar, now) = (self.rehearsal.calendar(), self.rehearsal.instant_of(self.now));
        let on_day = |halves: i64| {
            let day = calendar.local(now + halves * HALF_DAY_MS);
            if time.contains('-') {
                time.to_owned()
            } else {
                format!("{:04}-{:02}-{:02}T{time}", day.year, day.month, day.day)
            }
        };
        let instant = (0..4)
            .filter_map(|halves| calendar.instant(&on_day(halves)).ok())
            .find(|&instant| instant > now);
        instant
            .map(|instant| self.rehearsal.tick_at(instant))
            .ok_or_else(|| self.failure(span, format!("{time} has already passed"), None))
    }

    fn run_to(&mut self, last: Tick, span: Span) -> Result<(), Diagnostic> {
        while self.now < last && !self.rehearsal.engine.is_stopped() {
            self.advance(last, span)?;
        }
        Ok(())
    }

    /// Runs the ticks before one. In a recording, they must do nothing that shows.
    fn approach(&mut self, end: Tick, span: Span) -> Result<(), Diagnostic> {
        loop {
            let is_exact = !self.rehearsal.has_stand_ins;
            if let Some(extra) = self.unclaimed.iter().find(|it| is_exact && it.is_output()) {
                return Err(self.failure(span, format!("this was not recorded: {extra}"), None));
            }
            self.skip_idle(end);
            if self.rehearsal.engine.next_tick() >= end || self.rehearsal.engine.is_stopped() {
                return Ok(());
            }
            self.tick(span)?;
        }
    }

    /// Runs the next tick in which anything can happen, or else `last`.
    fn advance(&mut self, last: Tick, span: Span) -> Result<(), Diagnostic> {
        self.skip_idle(last);
        self.tick(span)
    }

    fn skip_idle(&mut self, until: Tick) {
        if !self.watches_clock {
            let deadlines = self.vigils.iter().filter_map(Vigil::deadline);
            self.rehearsal.skip_idle(deadlines.fold(until, Tick::min));
        }
    }

    fn tick(&mut self, span: Span) -> Result<(), Diagnostic> {
        let output = self.rehearsal.tick_unanswered();
        (self.now, self.unclaimed, self.watches_clock) = (output.tick, happenings(&output), false);
        let mut answered = Vec::new();
        for happening in &self.unclaimed {
            let answer = self.answers.iter().rev().find(|answer| answer.to.matches(happening));
            if let Some((answer, (request, timeout))) = answer.zip(happening.question) {
                let outcome = if answer.seconds > timeout {
                    Outcome::Timeout
                } else {
                    answer.outcome.clone()
                };
                self.rehearsal.reply(self.now, answer.seconds.min(timeout), request, outcome);
                answered.push(request);
            }
            if self.history.iter().filter(|old| old.sort == happening.sort).count() >= REMEMBERED {
                self.history
                    .iter()
                    .position(|old| old.sort == happening.sort)
                    .map(|oldest| self.history.remove(oldest));
            }
            self.history.push_back(happening.clone());
        }
        if self.rehearsal.has_stand_ins {
            self.rehearsal.answer(&output, |request| answered.contains(&request));
        }
        let is_expected =
            |error: &Happening| self.test.errors.iter().any(|expected| expected.matches(error));
        if let Some(error) = self
            .unclaimed
            .iter()
            .find(|happening| happening.sort == "error" && !is_expected(happening))
        {
            self.fault = error.text.split(": ").next().unwrap_or_default().into();
            return Err(self.failure(
                span,
                format!("the show raised an exception: {}", error.text),
                None,
            ));
        }
        self.keep_watch(output.stopped)?;
        self.enforce()
    }

    fn keep_watch(&mut self, is_last: bool) -> Result<(), Diagnostic> {
        let Run { vigils, rehearsal, watches_clock, unclaimed, now, .. } = self;
        let mut probe = |code| holds(&mut rehearsal.engine, code, watches_clock);
        let breached = vigils.iter_mut().find_map(|vigil| {
            let breach = vigil.watch((*now, is_last), unclaimed, &mut probe).err()?;
            Some((vigil.invariant, vigil.since, breach))
        });
        let Some((invariant, since, breach)) = breached else { return Ok(()) };
        let check = &invariant.check;
        let mut how = match breach {
            Breach::Met(found) => format!("this should never happen: {}", self.named(check, found)),
            Breach::Overdue if invariant.seconds == 0.0 => missed(check),
            Breach::Overdue => format!("{} within {} s", missed(check), Shown(invariant.seconds)),
            Breach::Stopped => format!("{} before the show stopped", missed(check)),
            Breach::Unreadable(reason) => format!("a condition cannot be read: {reason}"),
        };
        if let Some(since) = since.filter(|&since| since < self.now) {
            how += &format!(", counted from {} s", Shown(self.seconds(since)));
        }
        self.fault.clone_from(&invariant.name);
        let message = format!("this invariant is broken: {}", invariant.name);
        let mut failure = self.explained(invariant.span, message, check);
        failure.notes.insert(0, how);
        Err(failure)
    }

    fn enforce(&mut self) -> Result<(), Diagnostic> {
        for at in 0..self.forbidden.len() {
            let (span, check) = self.forbidden[at];
            match self.look(check) {
                Ok(None) => {}
                Ok(Some(found)) => {
                    return Err(self.explained(
                        span,
                        format!("this should never happen: {}", self.named(check, found)),
                        check,
                    ));
                }
                Err(reason) => {
                    return Err(self.explained(
                        span,
                        format!("this condition cannot be read: {reason}"),
                        check,
                    ));
                }
            }
        }
        Ok(())
    }

    /// Whether a check is met in the last tick, and if so by which of its unclaimed happenings.
    fn look(&mut self, check: &Check) -> Result<Option<usize>, String> {
        match check {
            Check::Happens(pattern) => {
                Ok(self.unclaimed.iter().position(|happening| pattern.matches(happening)))
            }
            Check::Holds { code, .. } => {
                Ok(holds(&mut self.rehearsal.engine, *code, &mut self.watches_clock)?.then_some(0))
            }
        }
    }

    fn named(&self, check: &Check, found: usize) -> String {
        match check {
            Check::Happens(_) => self.unclaimed[found].to_string(),
            Check::Holds { text, .. } => text.clone(),
        }
    }

    fn expect(
        &mut self,
        span: Span,
        check: &Check,
        after: f64,
        within: f64,
    ) -> Result<(), Diagnostic> {
        let (began, earliest, last) = (self.now, self.after(after), self.after(within));
        loop {
            // A condition may name an agent that is still to be spawned.
            if let Ok(Some(found)) = self.look(check) {
                if self.now < earliest {
                    let took = Shown(self.seconds(Tick(self.now.0 - began.0)));
                    let message = format!(
                        "this came after {took} s, before its {} s: {}",
                        Shown(after),
                        self.named(check, found)
                    );
                    return Err(self.explained(span, message, check));
                }
                if let Check::Happens(_) = check {
                    self.unclaimed.remove(found);
                }
                return Ok(());
            }
            if self.now >= last || self.rehearsal.engine.is_stopped() {
                let limit = if !self.rehearsal.has_stand_ins {
                    "in this tick".into()
                } else if self.now >= last {
                    format!("within {} s", Shown(within))
                } else {
                    "before the show stopped".into()
                };
                return Err(self.explained(span, format!("{} {limit}", missed(check)), check));
            }
            self.advance(last, span)?;
        }
    }

    /// A failure, with the values that a condition read.
    fn explained(&mut self, span: Span, message: String, check: &Check) -> Diagnostic {
        let readings = match check {
            Check::Happens(pattern) => return self.failure(span, message, Some(pattern.sort)),
            Check::Holds { readings, .. } => readings,
        };
        let mut failure = self.failure(span, message, None);
        for (text, code) in readings.iter().rev() {
            let reading = match self.rehearsal.engine.world.probe(*code).0 {
                Ok(Value::Text(value)) => format!("{text} is '{value}'"),
                Ok(value) => format!("{text} is {value}"),
                Err(fault) => format!("{text} cannot be read: {}", fault.message()),
            };
            failure.notes.insert(0, reading);
        }
        failure
    }

    /// A failure, with the latest happenings: of one sort if there were any, or else of all.
    fn failure(&self, span: Span, message: String, sort: Option<&str>) -> Diagnostic {
        let clock = self.rehearsal.calendar().local(self.rehearsal.instant_of(self.now));
        let (year, month, day, hour, minute) =
            (clock.year, clock.month, clock.day, clock.hour, clock.minute);
        let date = format!(", {year:04}-{month:02}-{day:02} {hour:02}:{minute:02}");
        let date = if self.rehearsal.has_stand_ins { &*date } else { "" };
        let mut note = format!("at {} s (tick {}{date})", Shown(self.seconds(self.now)), self.now);
        let sort = sort.filter(|sort| self.history.iter().any(|happening| happening.sort == *sort));
        let shown: Vec<_> = self
            .history
            .iter()
            .filter(|happening| sort.is_none_or(|sort| sort == happening.sort))
            .collect();
        note += if shown.is_empty() { "" } else { ", after:" };
        for happening in &shown[shown.len().saturating_sub(REMEMBERED)..] {
            note += &format!("\n{:>10.3} s  {happening}", self.seconds(happening.tick));
        }
        Diagnostic { notes: vec![note], ..Diagnostic::error(span, message) }
    }
}
