//! The machine that the show runs on: its process, which can die, and its disk, which does not.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use dramaturg_delivery::{LinkId, ToClient};
use dramaturg_journal::{Append, AppendError, Checksum, Name};
use dramaturg_live::{CheckpointJob, Effect, Live, Notice, Now, Options};

use super::{Fate, Keeper, Network, Rule, SHOW};
use crate::rig::{Disk, options};

pub struct Host {
    pub disk: Disk,
    /// The file of the show's one table.
    pub table: Vec<u8>,
    pub crashes: u32,
    pub process: Option<Process>,
    seed: u64,
    /// A link that has ended, or whose process has, does not come back.
    dead_links: BTreeSet<LinkId>,
}

pub struct Process {
    pub live: Live,
    links: BTreeSet<LinkId>,
    /// Writes under way, each with when it lands.
    appends: VecDeque<(Instant, Append)>,
    checkpoint: Option<(Instant, Box<CheckpointJob>)>,
    last_hash: Option<Checksum>,
    keeper: Keeper,
    /// It is playing on without its journal, and has said that a crash would lose something.
    exposed: bool,
}

impl Host {
    pub fn new(seed: u64) -> Self {
        let (disk, dead_links) = (Disk::new(), BTreeSet::new());
        Host { disk, table: Vec::new(), crashes: 0, process: None, seed, dead_links }
    }

    pub fn step(&mut self, now: Now, stop: bool, network: &mut Network, fate: &mut Fate) {
        let arrived = network.up.take(now.instant, |_| true);
        let Some(mut process) = self.process.take().or_else(|| self.boot(now, fate)) else {
            return;
        };
        for (link, message) in arrived.into_iter().filter(|(it, _)| !self.dead_links.contains(it)) {
            process.links.insert(link);
            process.live.receive(now, link, message);
        }
        if stop {
            process.live.shut_down(now);
        }
        process.live.advance(now);
        while self.perform(&mut process, now, fate) {}
        for link in process.links.clone() {
            while let Some(message) = process.live.poll_link(now, link) {
                if let ToClient::Goodbye(..) = message {
                    process.live.closed(now, link);
                    process.links.remove(&link);
                    self.dead_links.insert(link);
                }
                network.down.send(now.instant, link, message, fate);
            }
        }
        let dies = !process.exposed && fate.strikes(|faults| faults.crash);
        if dies || fate.rng.u8(..4) == 0 || fate.faults.crash == 0.0 {
            process.keeper.keep(&mut self.table, &mut self.disk, dies, fate);
        }
        if dies { self.crash(process, fate) } else { self.process = Some(process) }
    }

    fn boot(&mut self, now: Now, fate: &mut Fate) -> Option<Process> {
        if self.crashes > 0 && fate.rng.bool() {
            return None;
        }
        let options = Options {
            seed: self.seed,
            wait_for: vec!["screen".into(), "speaker".into()],
            checkpoint_every: Duration::from_secs(1 + self.seed % 8),
            ..options()
        };
        let (live, opening) = Live::open(SHOW.clone(), &self.disk, options, || now).unwrap();
        self.disk.insert(Name::Show(opening.show.hash), opening.show.bytes);
        Some(Process {
            live,
            links: BTreeSet::new(),
            appends: VecDeque::new(),
            checkpoint: None,
            last_hash: None,
            keeper: Keeper::new(opening.keepsakes),
            exposed: false,
        })
    }

    /// Does one thing, if there is anything to do.
    fn perform(&mut self, process: &mut Process, now: Now, fate: &mut Fate) -> bool {
        let is_honest = fate.keeps(Rule::CommitBeforeSpeaking);
        let lands = |fate: &mut Fate| {
            let most = if fate.strikes(|faults| faults.slow_disk) { 300 } else { 0 };
            now.instant + fate.millis(most)
        };
        if let Some((_, append)) = process.appends.pop_front_if(|(at, _)| *at <= now.instant) {
            if is_honest && fate.strikes(|faults| faults.failing_disk) {
                process.live.appended(now, Err(AppendError::Failed("the disk is full".into())));
                return true;
            }
            self.disk.entry(Name::Segment(append.segment)).or_default().extend(append.bytes);
            if is_honest {
                process.live.appended(now, Ok(()));
            }
        } else if let Some((_, job)) = process.checkpoint.take_if(|(at, _)| *at <= now.instant) {
            let (_, mut checkpoint, hash) = job.encode();
            if !fate.keeps(Rule::CheckpointAwaitedCommands) {
                checkpoint.ledger.awaited.clear();
            }
            self.disk.insert(checkpoint.name(), checkpoint.to_bytes());
            let stale = process
                .last_hash
                .replace(hash)
                .filter(|_| !fate.keeps(Rule::SnapshotWithItsRecord));
            process.live.checkpointed(now, stale.or(Some(hash)));
        } else if let Some(effect) = process.live.poll_effect(now) {
            match effect {
                Effect::Append(append) => {
                    process.appends.push_back((lands(fate), append));
                    if !is_honest {
                        process.live.appended(now, Ok(()));
                    }
                }
                Effect::Checkpoint(job) => process.checkpoint = Some((lands(fate), job)),
                Effect::Released(tick) => {
                    process.keeper.keepsakes.add(
                        tick.output.tick,
                        &tick.output.persisted,
                        &tick.rows,
                    );
                }
                Effect::Notice(Notice::JournalFailing(_)) => process.exposed = true,
                Effect::Notice(_) | Effect::Ask(_) | Effect::Observed(_) => {}
            }
        } else {
            let is_well = || process.live.status().journal_alarm.is_none();
            process.exposed = process.exposed && !(process.appends.is_empty() && is_well());
            return false;
        }
        true
    }

    /// A write under way leaves any part of its bytes, and sometimes zeros in place of the rest.
    fn crash(&mut self, mut process: Process, fate: &mut Fate) {
        self.crashes += 1;
        self.dead_links.append(&mut process.links);
        if let Some((_, Append { segment, mut bytes, .. })) = process.appends.pop_front() {
            let (whole, kept) = (bytes.len(), fate.rng.usize(..=bytes.len() * 4 / 3));
            bytes.truncate(kept);
            if fate.rng.bool() {
                bytes.resize(whole, 0);
            }
            self.disk.entry(Name::Segment(segment)).or_default().extend(bytes);
        }
    }
}
