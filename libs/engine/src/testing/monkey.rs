//! Random visitors, slow devices and late replies.
//!
//! A run's inputs are drawn before it starts, from its seed alone. So any of them can be left out
//! without changing the others, and what is left is a file for `sim`.

use dramaturg_script::Value;
use dramaturg_source::{Report, Span};
use dramaturg_world::{Control, Input, Tick, ticks_in};
use fastrand::Rng;

use super::happening::Pattern;
use super::run::{self, Failed};
use super::shrink::{Prompts, shrink};
use super::{Action, Start, Step, Suite, Test};
use crate::lines::{NEVER, write_prompt};
use crate::{Awaited, Prompt, Show};

/// In one run.
const MOST_INPUTS: usize = 100_000;

/// About how many times in a run the answers' pace changes.
const SPELLS: f64 = 12.0;

/// The longest wait that is copied from a test, in seconds.
const LONGEST_PAUSE: f64 = 10.0;

pub struct Monkey {
    pub name: String,
    /// The path of its file.
    pub file: String,
    pub runs: u64,
    /// As it is written, if it is.
    pub start: Option<String>,
    pub(super) span: Span,
    pub(super) start_ms: i64,
    pub(super) seconds: f64,
    /// The usual seconds between two visits.
    pub(super) every: f64,
    pub(super) delay: f64,
    pub(super) loss: f64,
    pub(super) errors: Vec<Pattern>,
    /// Each with its weight.
    pub(super) visits: Vec<(f64, Vec<Move>)>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Move {
    /// What is drawn is a signal's last argument, or a variable's value.
    Give(Input, Option<Draw>),
    Pause(f64),
}

#[derive(Clone, PartialEq)]
pub(super) enum Draw {
    Among(Vec<Value>),
    /// It is whole if both ends are.
    Number([f64; 2]),
    Vector([[f64; 3]; 2]),
}

/// A failure, with as few inputs as still bring it about.
pub struct Finding {
    pub report: Report,
    pub seed: u64,
    /// How many inputs it was found with.
    pub drawn: usize,
    /// For `sim --input`.
    pub lines: String,
    /// The tick in which it fails.
    pub tick: Tick,
    /// From the last input to that tick.
    pub seconds_after: f64,
}

impl Draw {
    fn value(&self, dice: &mut Rng) -> Value {
        let mut between = |low: f64, high: f64| match dice.u8(..10) {
            // Mistakes gather at the ends.
            0 => low,
            1 => high,
            _ if low.fract() == 0.0 && high.fract() == 0.0 => {
                (low + (dice.f64() * (high - low + 1.0)).floor()).min(high)
            }
            _ => (((low + dice.f64() * (high - low)) * 1000.0).round() / 1000.0).clamp(low, high),
        };
        match *self {
            Draw::Number([low, high]) => Value::Number(between(low, high)),
            Draw::Vector([low, high]) => Value::Vector([0, 1, 2].map(|i| between(low[i], high[i]))),
            Draw::Among(ref values) => values[below(values.len(), dice)].clone(),
        }
    }
}

/// The same on machines of any word size.
fn below(count: usize, dice: &mut Rng) -> usize {
    dice.u32(..count as u32) as usize
}

/// A test's inputs, with about its pauses. A stop would only cut a run short.
fn moves_of(steps: &[Step], moves: &mut Vec<Move>) {
    for step in steps {
        match &step.action {
            Action::Give(inputs) => {
                let usable = inputs.iter().filter(|input| **input != Input::Control(Control::Stop));
                moves.extend(usable.map(|input| Move::Give(input.clone(), None)));
            }
            Action::Wait(seconds) | Action::Expect { after: seconds, .. } if *seconds > 0.0 => {
                moves.push(Move::Pause(seconds.min(LONGEST_PAUSE)));
            }
            Action::Never { during: steps, .. } | Action::Repeat(_, steps) => {
                moves_of(steps, moves)
            }
            _ => {}
        }
    }
}

impl Monkey {
    /// With the usual settings, and nothing to do.
    pub(super) fn idle(name: &str, (file, span): (&str, Span), start_ms: i64) -> Self {
        Monkey {
            name: name.into(),
            file: file.into(),
            runs: 20,
            start: None,
            span,
            start_ms,
            seconds: 120.0,
            every: 2.0,
            delay: 3.0,
            loss: 0.1,
            errors: Vec::new(),
            visits: Vec::new(),
        }
    }

    /// One that does what the tests do, whole or an input at a time, and unplugs things.
    pub(super) fn aping(show: &Show, tests: &[Test]) -> Self {
        let place = (&*show.bundle().main, Span::default());
        let mut monkey = Monkey::idle("the tests' inputs", place, show.calendar().default_start());
        let mut singles = Vec::new();
        for test in tests.iter().filter(|test| matches!(test.start, Start::Rehearsed { .. })) {
            let mut moves = Vec::new();
            moves_of(&test.steps, &mut moves);
            for given in moves.iter().filter(|it| matches!(it, Move::Give(..))) {
                if !singles.contains(given) {
                    singles.push(given.clone());
                }
            }
            monkey.visits.push((0.5, moves));
            monkey.errors.extend(test.errors.iter().cloned().map(Pattern::or_repeated));
        }
        monkey.visits.extend(singles.into_iter().map(|single| (1.0, vec![single])));
        for name in show.clients().iter().map(|client| &*client.name).chain(show.devices().names())
        {
            let presence = |online| Move::Give(Input::Presence { name: name.into(), online }, None);
            monkey.visits.push((0.25, vec![presence(false), Move::Pause(2.0), presence(true)]));
        }
        monkey
    }

    fn draw(&self, seed: u64, rate: f64) -> Prompts {
        let (mut dice, mut prompts) = (Rng::with_seed(seed), Vec::new());
        let tick_at = |seconds| ticks_in(seconds, rate).max(1);
        // A visit that undoes the others, such as a reset, hides what only its absence shows. So
        // each run does without some, and has a pace of its own.
        let mut visits: Vec<_> = self.visits.iter().filter(|_| dice.u8(..4) > 0).collect();
        if visits.is_empty() {
            visits.extend(&self.visits);
        }
        let gap = 2.0 * self.every * [0.25, 1.0, 1.0, 4.0][below(4, &mut dice)];
        let (total, mut at) = (visits.iter().map(|visit| visit.0).sum::<f64>(), dice.f64() * gap);
        for _ in 0..MOST_INPUTS {
            let mut left = dice.f64() * total;
            let drawn = visits.iter().find(|(weight, _)| {
                left -= weight;
                left < 0.0
            });
            let has_room = at <= self.seconds && prompts.len() < MOST_INPUTS;
            let Some((_, moves)) = drawn.filter(|_| has_room) else { break };
            let mut tick = tick_at(at);
            for next in moves {
                match next {
                    Move::Pause(seconds) => tick += ticks_in(*seconds, rate),
                    Move::Give(input, draw) => {
                        let mut input = input.clone();
                        match (&mut input, draw.as_ref().map(|draw| draw.value(&mut dice))) {
                            (Input::Signal { args, .. }, Some(drawn)) => args.push(drawn),
                            (Input::Set { value, .. }, Some(drawn)) => *value = drawn,
                            _ => {}
                        }
                        prompts.push((Tick(tick), Prompt::Input(input)));
                        tick += 1;
                    }
                }
            }
            // Two things in one tick are rare by chance, and often what goes wrong.
            at += if dice.u8(..10) == 0 { 0.0 } else { dice.f64() * gap };
        }
        let mut at = 0.0;
        while at < self.seconds && self.delay + self.loss > 0.0 {
            let awaited = if dice.bool() { Awaited::Commands } else { Awaited::Services };
            let seconds = match (dice.f64() < self.loss, dice.bool()) {
                (true, _) => NEVER,
                (_, true) => (dice.f64() * self.delay * 100.0).floor() / 100.0,
                _ => 0.0,
            };
            prompts.push((Tick(tick_at(at)), Prompt::Slow(awaited, seconds)));
            at += dice.f64() * 2.0 * self.seconds / SPELLS;
        }
        prompts.retain(|(tick, _)| tick.0 <= tick_at(self.seconds));
        prompts.sort_by_key(|(tick, _)| *tick);
        prompts
    }
}

impl Suite {
    /// Has a monkey run once with each seed, until it finds a failure. `ran` hears of each run.
    pub fn unleash(
        &self,
        monkey: &Monkey,
        mut seeds: impl Iterator<Item = u64>,
        ran: &mut dyn FnMut(),
    ) -> Option<Finding> {
        let rate = self.show.rate();
        // After the last visit, there is time for every duty to fall due.
        let longest = self.invariants.iter().map(|it| it.seconds).fold(1.0, f64::max);
        let grace = ticks_in(longest, rate) + 1;
        let mut last = Tick(ticks_in(monkey.seconds, rate) + grace);
        let (seed, mut prompts, mut failed) = seeds.find_map(|seed| {
            let prompts = monkey.draw(seed, rate);
            let failed = self.trial(monkey, seed, &prompts, last);
            ran();
            Some((seed, prompts, failed?))
        })?;
        prompts.retain(|(tick, _)| *tick <= failed.tick);
        let drawn = prompts.len();
        let prompts = shrink(prompts, &mut |prompts| {
            last = last.min(Tick(failed.tick.0 + grace));
            failed =
                self.trial(monkey, seed, prompts, last).filter(|it| it.fault == failed.fault)?;
            Some(failed.tick)
        });
        let mut lines = Vec::new();
        for (tick, prompt) in &prompts {
            write_prompt(&mut lines, *tick, prompt).expect("memory takes any write");
        }
        let ticks_after = failed.tick.0 - prompts.last().map_or(0, |(tick, _)| tick.0);
        Some(Finding {
            report: self.report(failed.diagnostic),
            seed,
            drawn,
            lines: String::from_utf8_lossy(&lines).into(),
            tick: failed.tick,
            seconds_after: (ticks_after as f64 / rate).ceil(),
        })
    }

    fn trial(&self, monkey: &Monkey, seed: u64, prompts: &Prompts, last: Tick) -> Option<Failed> {
        let actions = [Action::Play(prompts.clone()), Action::Approach(Tick(last.0 + 1))];
        let test = Test {
            name: String::new(),
            file: String::new(),
            span: monkey.span,
            start: Start::Rehearsed { seed, start_ms: monkey.start_ms },
            steps: actions.map(|action| Step { span: monkey.span, action }).into(),
            errors: monkey.errors.clone(),
        };
        run::run(self, &test, &test.steps).err().map(|failed| *failed)
    }
}
