//! One live tick: its inputs, and the record that it makes.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use dramaturg_delivery::Phase;
use dramaturg_engine::{Calendar, Engine, Event, Input, Output, Show};
use dramaturg_journal::{Durability, Entry, Row, TickEntry};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::live::Checkpointing;
use crate::rerun::checksum_of_lines;
use crate::{CheckpointJob, Effect, Ending, Live, Notice, Now, Observed, Released};

/// How often an idle show makes a record, and so the most that its clock goes back in a crash.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// A seek or a resume runs again all the ticks since a checkpoint, so one is taken early once they
/// have been this much work. But not more often than this for each agent, or they would fill a disk.
const WORK_TO_REDO: Duration = Duration::from_millis(400);
const GAP_FOR_EACH_AGENT: Duration = Duration::from_millis(5);

/// The most ticks that can have run since the last record.
pub(crate) fn unrecorded_ticks(show: &Show) -> u64 {
    (HEARTBEAT.as_secs_f64() * show.rate()) as u64 + 2
}

impl Live {
    /// Does what is due, which is one tick at most.
    pub fn advance(&mut self, now: Now) {
        if self.committer.is_fenced() || self.has_died() || self.halts(now) {
            return;
        }
        self.muster(now);
        // While a show waits, its devices are kept safe, and would not stay as they were told to be.
        if self.phase != Phase::Waiting {
            self.delivery.catch_up(now.instant, || self.engine.catch_up());
        }
        match self.phase {
            Phase::Waiting | Phase::Stopped => return self.show_life(now),
            Phase::Running if self.regrouping.is_some() => return self.show_life(now),
            Phase::Running if self.clock.due() <= now.instant => {
                self.tick(now, Engine::tick);
                let ticks = self.clock.ticked(now.instant, self.engine.show().rate());
                if ticks > 0 {
                    self.slipped += ticks;
                    self.notify(Notice::Slipped { ticks });
                }
            }
            Phase::Paused if self.steps > 0 => {
                self.steps -= 1;
                self.tick(now, Engine::tick);
                self.heartbeat(now);
            }
            Phase::Running | Phase::Paused => {}
        }
        if self.last_record + HEARTBEAT <= now.instant {
            self.heartbeat(now);
        }
        self.show_life(now);
    }

    /// The last call of [`Live::advance`] took so long.
    pub fn worked(&mut self, now: Now, work: Duration) {
        self.work += work;
        let gap = GAP_FOR_EACH_AGENT * self.engine.view().living().len() as u32;
        if let Checkpointing::Due(at) = &mut self.checkpointing
            && self.work >= WORK_TO_REDO
            && *at + gap <= now.instant + self.options.checkpoint_every
        {
            *at = now.instant;
        }
    }

    pub(crate) fn heartbeat(&mut self, now: Now) {
        if self.phase != Phase::Stopped {
            self.record_idle(now);
        }
    }

    pub(crate) fn record_idle(&mut self, now: Now) {
        let paused = self.phase == Phase::Paused;
        self.record(now, Entry::Idle { next: self.engine.next_tick(), paused }, None);
    }

    /// A panic may have left the engine in any state, and a second one, outside a tick, would end
    /// the process before the first is recorded.
    pub(crate) fn has_died(&self) -> bool {
        matches!(self.ending, Some(Ending::Died(_)))
    }

    fn tick(&mut self, now: Now, run: impl FnOnce(&mut Engine, &[Input]) -> Output) {
        let number = self.engine.next_tick();
        let mut inputs = self.own_inputs(now);
        let (from_clients, receipts) = self.delivery.take_inputs(now.instant, &self.ledger);
        inputs.extend(from_clients);

        self.engine.observe_signals(self.observes);
        let Ok(mut output) = catch_unwind(AssertUnwindSafe(|| run(&mut self.engine, &inputs)))
        else {
            (self.phase, self.ending) = (Phase::Stopped, Some(Ending::Died(number)));
            return self.record(now, Entry::Death { tick: number }, None);
        };
        let is_idle = inputs.is_empty() && output.signals.is_empty() && output.events.is_empty();
        if self.observes && !(is_idle && output.requests.is_empty()) {
            let (signals, commands) =
                (mem::take(&mut output.signals), output.commands().cloned().collect());
            let observed = Observed { tick: number, inputs: inputs.clone(), signals, commands };
            self.effects.push_back(Effect::Observed(Box::new(observed)));
        }
        self.effects.extend(output.requests.drain(..).map(Effect::Ask));

        let (started, stopped) = (output.started, output.stopped);
        let tick = TickEntry {
            number,
            inputs,
            receipts,
            started,
            stopped,
            commands: output.commands().cloned().collect(),
            persisted: output.persisted.clone(),
            rows: self.rows(now, &output),
            lines: checksum_of_lines(&output),
        };
        if tick != (TickEntry { number, ..TickEntry::default() }) {
            let (rows, receipts) = (tick.rows.clone(), tick.receipts.clone());
            let released = Released { output, rows, receipts, durability: Durability::Journaled };
            self.record(now, Entry::Tick(tick), Some(Box::new(released)));
        }
        if stopped {
            self.enter(now, Phase::Stopped);
        }
    }

    fn own_inputs(&mut self, now: Now) -> Vec<Input> {
        let mut inputs = Vec::new();
        if mem::take(&mut self.opens) {
            if self.engine.show().bundle() != self.show.bundle() {
                inputs.push(self.engine.prepare_reload(self.show.clone()));
                self.notify(Notice::Reloaded(self.engine.next_tick()));
            }
            inputs.extend(self.ledger.persisted());
            self.minute = None;
            if let Checkpointing::Due(at) = &mut self.checkpointing {
                *at = now.instant;
            }
        }
        let minute = Some(now.wall.0.div_euclid(60_000));
        if mem::replace(&mut self.minute, minute) != minute {
            inputs.push(Input::Time(Calendar::in_zone(self.zone()).local(now.wall.0)));
        }
        if let Some(since) = self.down_since.take() {
            inputs.push(Input::Resumed { seconds_down: now.wall.since(since).as_secs_f64() });
        }
        inputs.append(&mut self.inputs);
        inputs
    }

    fn zone(&self) -> TimeZone {
        let named = self.show.timezone().and_then(|name| TimeZone::get(name).ok());
        named.unwrap_or_else(|| self.options.zone.clone())
    }

    fn rows(&self, now: Now, output: &Output) -> Vec<Row> {
        let date = || {
            let time = Timestamp::from_millisecond(now.wall.0).unwrap_or_default();
            self.zone().to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
        };
        let row = |event: &Event| match event {
            Event::Record { table, values, .. } => {
                Some(Row { table: table.clone(), date: date(), values: values.clone() })
            }
            _ => None,
        };
        output.events.iter().filter_map(row).collect()
    }

    /// The one way in which the journal, the ledger and the clients' log grow.
    pub(crate) fn record(&mut self, now: Now, entry: Entry, then: Option<Box<Released>>) {
        // Only these say which tick the engine has reached.
        let dates_the_engine = matches!(entry, Entry::Tick(_) | Entry::Idle { .. });
        let snapshot = dates_the_engine
            && matches!(self.checkpointing, Checkpointing::Due(at)
                if at <= now.instant || self.committer.needs_checkpoint());
        let (after, record) = self.committer.push((now.instant, now.wall), entry, snapshot, then);
        self.ledger.apply(&record);
        self.delivery.append(now.instant, after, record.entry);
        if dates_the_engine {
            self.last_record = now.instant;
        }
        if snapshot {
            let (ledger, show) = (self.ledger.clone(), self.engine.show().clone());
            let job = CheckpointJob { after, ledger, show, snapshot: self.engine.snapshot() };
            (self.checkpointing, self.work) = (Checkpointing::Taken(Box::new(job)), Duration::ZERO);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::time::Instant;

    use dramaturg_engine::{Bundle, Tick};
    use dramaturg_journal::{Name, UnixMs};

    use super::*;
    use crate::{Afresh, Options, Start};

    #[test]
    fn a_panic_is_recorded_and_after_two_in_one_tick_the_show_starts_afresh() {
        let xml = r#"<show name="T"><agent name="A"/></show>"#;
        let show = Show::compile(&Bundle::single(xml), "show.xml").show.unwrap();
        let options = Options {
            seed: 0,
            wait_for: Vec::new(),
            resume_within: Duration::from_secs(60),
            checkpoint_every: Duration::from_secs(60),
            zone: TimeZone::UTC,
            stays_after_stop: true,
            takeover_after: None,
        };
        let now = Now { instant: Instant::now(), wall: UnixMs(0) };
        let open = |disk: &BTreeMap<Name, Vec<u8>>| {
            Live::open(show.clone(), disk, options.clone(), || now).unwrap()
        };
        let mut disk = BTreeMap::new();
        for is_first in [true, false] {
            let (mut live, opening) = open(&disk);
            assert_eq!(matches!(opening.start, Start::Afresh(_)), is_first);
            if is_first {
                live.advance(now);
            }
            live.tick(now, |_, _| panic!("a bug in the engine"));
            assert_eq!((live.ending(), live.poses_shown()), (None, None));
            while let Some(effect) = live.poll_effect(now) {
                if let Effect::Append(append) = effect {
                    disk.entry(Name::Segment(append.segment)).or_default().extend(append.bytes);
                    live.appended(now, Ok(()));
                }
            }
            assert_eq!(live.ending(), Some(Ending::Died(Tick(1))));
        }
        assert_eq!(open(&disk).1.start, Start::Afresh(Afresh::DiedTwice(Tick(1))));
    }
}
