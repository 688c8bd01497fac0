//! Starting, stopping, pausing and editing a live show.

use std::sync::Arc;
use std::time::Duration;

use dramaturg_delivery::{ClientStatus, Phase};
use dramaturg_engine::{Control, Engine, Input, SEMANTICS_VERSION, Show, Tick};
use dramaturg_journal::{Entry, Epoch, Fresh, Link, Record, StoredShow, UnixMs};

use crate::clock::Clock;
use crate::preset::PRESET;
use crate::tick::unrecorded_ticks;
use crate::{Effect, Ending, Live, Notice, Now};

/// How long a resumed show waits for the clients that it had, which retry more often than this.
pub(crate) const REGROUP: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Start,
    Stop,
    Pause,
    Step,
    Restart,
}

pub struct Status<'a> {
    pub show: &'a str,
    pub phase: Phase,
    pub next_tick: Tick,
    pub epoch: Epoch,
    pub clients: Vec<ClientStatus<'a>>,
    /// Those that are online.
    pub devices: Vec<&'a str>,
    pub waiting_for: Vec<String>,
    pub journal_alarm: Option<&'a str>,
    pub slipped_ticks: u64,
    pub waiting_inputs: usize,
    pub unstored_appends: usize,
}

impl Live {
    /// Fails, with the reason, if the action makes no sense just now.
    pub fn control(&mut self, now: Now, action: Action) -> Result<(), &'static str> {
        use {Action::*, Phase::*};
        match (action, self.phase) {
            (Stop, Stopped) => {}
            (Stop, _) if self.stopping => {}
            (Start | Pause | Step | Restart, _) if self.is_halted() => {
                return Err(crate::halt::HALTED);
            }
            (_, Stopped) if self.ending.is_some() => return Err("the show has ended"),
            (Start | Restart, Stopped) => {
                self.options.seed = self.options.seed.wrapping_add(1);
                self.begin_again(now);
                self.enter(now, Running);
            }
            (Pause | Step, Stopped) => return Err("the show has stopped"),
            _ if self.stopping => return Err("the show is stopping"),
            (Stop, Waiting) => self.enter(now, Stopped),
            (Pause, Waiting) => return Err("the show has not started"),
            (Start, _) | (Restart, Waiting) => self.enter(now, Running),
            (Pause, _) => self.enter(now, Paused),
            (Step, _) => {
                self.enter(now, Paused);
                self.steps = self.steps.saturating_add(1);
            }
            (Stop | Restart, _) => {
                self.stopping = action == Stop;
                let control = if self.stopping { Control::Stop } else { Control::Restart };
                self.inputs.push(Input::Control(control));
                self.enter(now, Running);
            }
        }
        Ok(())
    }

    /// Stops the show in order, and then ends, as at Ctrl-C.
    pub fn shut_down(&mut self, now: Now) {
        self.control(now, Action::Stop).expect("a show can always be stopped");
        self.ending.get_or_insert(Ending::Stopped);
    }

    /// From the next tick the show is this one, with the state that still fits it.
    pub fn reload(&mut self, now: Now, show: Arc<Show>) {
        self.delivery.declare(&show);
        self.show = show;
        self.opens = true;
        // No checkpoint would name the unedited show, so it would not be kept for a replay.
        if self.phase == Phase::Waiting && !self.ledger.running {
            self.begin_again(now);
        }
    }

    pub fn status(&self) -> Status<'_> {
        Status {
            show: self.show.name(),
            phase: self.phase,
            next_tick: self.engine.next_tick(),
            epoch: self.ledger.epoch,
            clients: self.delivery.clients().collect(),
            devices: self.delivery.devices().collect(),
            waiting_for: if self.phase == Phase::Waiting { self.missing() } else { Vec::new() },
            journal_alarm: self.committer.alarm(),
            slipped_ticks: self.slipped,
            waiting_inputs: self.delivery.waiting_inputs(),
            unstored_appends: self.committer.backlog(),
        }
    }

    /// Whether poses may be shown, and if so the tick that they are from and whether they are still.
    pub fn poses_shown(&self) -> Option<(Epoch, Tick, bool)> {
        let (next, still) = (self.engine.next_tick(), self.phase != Phase::Running);
        let is_shown = self.ledger.running && !self.has_died() && !self.is_halted();
        (is_shown && (still || next >= self.first_new_tick))
            .then(|| (self.ledger.epoch, Tick(next.0.saturating_sub(1)), still))
    }

    pub(crate) fn enter(&mut self, now: Now, phase: Phase) {
        self.regrouping = None;
        let was = std::mem::replace(&mut self.phase, phase);
        if was == phase {
            return;
        }
        (self.clock, self.steps) = (Clock::starting(now.instant, self.engine.show().rate()), 0);
        self.notify(Notice::Phase(phase, self.engine.next_tick()));
        if phase == Phase::Paused || (was, phase) == (Phase::Paused, Phase::Running) {
            self.heartbeat(now);
        }
    }

    fn missing(&self) -> Vec<String> {
        let required = self.show.clients().iter().filter(|client| client.required);
        let mut missing: Vec<String> = required.map(|client| client.name.clone()).collect();
        missing.extend_from_slice(&self.options.wait_for);
        let present = self.delivery.present();
        missing.retain(|name| !present.contains(name.as_str()));
        missing.sort();
        missing.dedup();
        missing
    }

    /// Sets the show going if those that it waits for have come.
    pub(crate) fn muster(&mut self, now: Now) {
        if self.phase == Phase::Waiting {
            match self.missing() {
                missing if missing.is_empty() => self.enter(now, Phase::Running),
                missing if missing == self.told_missing => {}
                missing => {
                    self.told_missing.clone_from(&missing);
                    self.notify(Notice::WaitingFor(missing));
                }
            }
        } else if let Some(until) = self.regrouping {
            let present = self.delivery.present();
            let is_back =
                |name: &str| present.contains(name) || self.show.devices().find(name).is_some();
            if until <= now.instant || self.ledger.present.iter().all(|name| is_back(name)) {
                self.regrouping = None;
                self.clock = Clock::starting(now.instant, self.engine.show().rate());
            }
        }
    }

    fn begin_again(&mut self, now: Now) {
        let first = self.engine.next_tick();
        self.engine = Engine::starting_at(self.show.clone(), self.options.seed, first);
        self.begin_afresh(now);
    }

    /// For an engine that has just been made from the options' seed.
    pub(crate) fn begin_afresh(&mut self, now: Now) {
        let show = StoredShow::new(self.show.bundle()).hash;
        let fresh = Fresh { show, seed: self.options.seed, first: self.engine.next_tick() };
        (self.opens, self.stopping, self.minute, self.down_since) = (true, false, None, None);
        self.inputs.clear();
        self.inputs.extend(self.services.clone().map(Input::Services));
        self.record(now, Entry::Begin { semantics: SEMANTICS_VERSION, fresh: Some(fresh) }, None);
    }

    /// The last of `history` was made `down` ago. Its clients have `regroup` to come back in.
    pub(crate) fn begin_resumed(
        &mut self,
        now: Now,
        history: Vec<(Link, Record)>,
        (down, regroup): (Duration, Duration),
    ) {
        let age = |record: &Record| down + self.ledger.time.since(record.time);
        let aged = history.into_iter().map(|(link, it)| (link, age(&it), it.entry));
        self.delivery.resume(now.instant, &self.ledger, aged);
        self.effects.extend(self.engine.open_requests().into_iter().map(Effect::Ask));
        if self.ledger.epoch == PRESET {
            return self.begin_preset(now);
        }
        self.down_since = Some(UnixMs(now.wall.0 - down.as_millis() as i64));
        self.first_new_tick = Tick(self.engine.next_tick().0 + unrecorded_ticks(&self.show));
        self.record(now, Entry::Begin { semantics: SEMANTICS_VERSION, fresh: None }, None);
        self.stopping = self.ledger.stopping;
        let phase = if self.ledger.paused { Phase::Paused } else { Phase::Running };
        self.enter(now, if self.engine.is_stopped() { Phase::Stopped } else { phase });
        self.regrouping = (self.phase == Phase::Running).then(|| now.instant + regroup);
    }
}
