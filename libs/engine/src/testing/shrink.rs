//! Makes a failing run's inputs fewer and sooner, for as long as it still fails.

use dramaturg_world::Tick;

use crate::Prompt;

/// Each is a run of the show.
const MOST_TRIALS: usize = 2000;

pub(super) type Prompts = Vec<(Tick, Prompt)>;

struct Shrinking<'f> {
    best: Prompts,
    /// Gives the tick in which some inputs fail as the first did, if they do.
    fails: &'f mut dyn FnMut(&Prompts) -> Option<Tick>,
    trials: usize,
}

pub(super) fn shrink(prompts: Prompts, fails: &mut dyn FnMut(&Prompts) -> Option<Tick>) -> Prompts {
    let mut shrinking = Shrinking { best: prompts, fails, trials: 0 };
    loop {
        let before = shrinking.best.clone();
        shrinking.thin();
        shrinking.hasten();
        shrinking.ease();
        if shrinking.best == before {
            return before;
        }
    }
}

impl Shrinking<'_> {
    /// Keeps a change if the run still fails.
    fn attempt(&mut self, change: impl FnOnce(&mut Prompts)) -> bool {
        let mut changed = self.best.clone();
        change(&mut changed);
        if self.trials >= MOST_TRIALS || changed == self.best {
            return false;
        }
        self.trials += 1;
        let Some(failed_in) = (self.fails)(&changed) else { return false };
        changed.retain(|(tick, _)| *tick <= failed_in);
        self.best = changed;
        true
    }

    /// Takes out ever shorter stretches.
    fn thin(&mut self) {
        let mut length = self.best.len();
        while length > 0 {
            let mut at = 0;
            while at < self.best.len() {
                if !self.attempt(|it| _ = it.drain(at..(at + length).min(it.len()))) {
                    at += length;
                }
            }
            length /= 2;
        }
    }

    /// Closes each gap as far as it can be, down to one tick.
    fn hasten(&mut self) {
        let mut at = 0;
        while at < self.best.len() {
            let spare = |prompts: &Prompts| {
                let before = at.checked_sub(1).map_or(0, |before| prompts[before].0.0);
                prompts[at].0.0.saturating_sub(before + 1)
            };
            let mut step = spare(&self.best);
            while step > 0 && at < self.best.len() {
                let by = step.min(spare(&self.best));
                if !self.attempt(|it| it[at..].iter_mut().for_each(|(tick, _)| tick.0 -= by)) {
                    step /= 2;
                }
            }
            at += 1;
        }
    }

    /// Makes answers less late, by whole seconds.
    fn ease(&mut self) {
        for at in 0..self.best.len() {
            let halve = |prompts: &mut Prompts| {
                if let Some((_, Prompt::Slow(_, seconds))) = prompts.get_mut(at) {
                    *seconds = (*seconds / 2.0).ceil().min(*seconds);
                }
            };
            while self.attempt(halve) {}
        }
    }
}
