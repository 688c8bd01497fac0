//! Two engines on one log. Besides all that befalls their clients' messages, either may die, freeze
//! or be cut off, the broker may go away or give a stale answer, and their clocks disagree.
//!
//! Safety is checked at every step. Then the faults heal, and the show must go on.

mod broker;
mod machine;

use std::time::Duration;

use broker::Broker;
use dramaturg_delivery::Phase;
use dramaturg_journal::Source;
use dramaturg_live::{Action, Now, Options};
use fastrand::Rng;
use machine::{Machine, Troubles, World};

use super::checks::{self, Verdict, Violation, same};
use super::{Client, Fate, Faults, Network, Rule, STEP, assert_missed, each_seed, rate};
use crate::rig::{dawn, later, options};

/// In steps: how long the faults rage, and how long a show may take to start or to recover.
const FAULTY: u32 = 120;
const PATIENCE: u32 = 240;

/// In milliseconds. It is long enough for a takeover, and for the leader to halt.
const LONGEST_FAULT: u64 = 2500;

/// What a seed decides once.
pub struct Plan {
    options: Options,
    /// Both engines hear every link. Otherwise a link goes to one's address.
    is_on_bus: bool,
    /// With small pieces, an engine can die in the middle of a record.
    piece_bytes: usize,
}

#[derive(Debug, Default)]
pub struct Tally {
    crashes: u64,
    freezes: u64,
    partitions: u64,
    outages: u64,
    takeovers: u64,
    /// Engines that found that another had appended.
    fenced: u64,
    /// Hashes of the leader's state that a standby had too.
    verified: u64,
}

struct Venue {
    plan: Plan,
    now: Now,
    machines: [Machine; 2],
    clients: Vec<Client>,
    broker: Broker,
    network: Network,
    fate: Fate,
    tally: Tally,
}

impl Venue {
    fn new(seed: u64, mut rng: Rng, without: Option<Rule>) -> Self {
        let options = Options {
            seed,
            wait_for: vec!["screen".into(), "speaker".into()],
            checkpoint_every: Duration::from_secs(rng.u64(1..=8)),
            stays_after_stop: true,
            takeover_after: Some(Duration::from_millis(rng.u64(400..=1200))),
            ..options()
        };
        let piece_bytes = if rng.u8(..4) == 0 { 300 } else { usize::MAX };
        let now = dawn();
        Venue {
            plan: Plan { options, is_on_bus: rng.bool(), piece_bytes },
            now,
            machines: [(); 2].map(|()| Machine::new(now.instant, rng.i64(-60_000..60_000))),
            clients: vec![Client::new("screen", "gfx"), Client::new("speaker", "aud")],
            broker: Broker::default(),
            network: Network::default(),
            fate: Fate { rng, faults: Faults::default(), without },
            tally: Tally::default(),
        }
    }

    fn strike(&mut self) {
        let Venue { machines, fate, tally, now: Now { instant: now, .. }, .. } = self;
        let outage =
            fate.strikes(|faults| faults.outage).then(|| *now + fate.millis(LONGEST_FAULT));
        tally.outages += u64::from(outage.is_some());
        for machine in machines {
            let until = *now + fate.millis(LONGEST_FAULT);
            if fate.strikes(|faults| faults.crash) {
                machine.crash(fate);
                (machine.troubles.down, tally.crashes) = (until, tally.crashes + 1);
            } else if fate.strikes(|faults| faults.freeze) {
                (machine.troubles.frozen, tally.freezes) = (until, tally.freezes + 1);
            } else if fate.strikes(|faults| faults.partition) {
                (machine.troubles.cut, tally.partitions) = (until, tally.partitions + 1);
                if fate.rng.bool() {
                    machine.troubles.isolated = until;
                }
            } else if fate.strikes(|faults| faults.stale_look) {
                machine.troubles.misled = until;
            }
            machine.troubles.cut = outage.unwrap_or(machine.troubles.cut);
        }
    }

    fn step(&mut self, is_faulty: bool) -> Verdict {
        if is_faulty {
            self.strike();
        }
        let Venue { plan, now, machines, clients, broker, network, fate, tally } = self;
        clients.iter_mut().for_each(|client| client.step(*now, is_faulty, network, fate));
        for (link, message) in network.up.take(now.instant, |_| true) {
            for (machine, address) in machines.iter_mut().zip(0..) {
                let is_for_it = plan.is_on_bus || link.0 % 2 == address;
                if is_for_it && machine.troubles.isolated <= now.instant {
                    machine.inbox.push((link, message.clone()));
                }
            }
        }
        broker.land(now.instant, fate);
        let mut world = World { plan, broker, network, fate, tally };
        machines.iter_mut().for_each(|machine| machine.step(*now, &mut world));
        *now = later(*now, STEP);
        self.is_safe()
    }

    /// The journal is one chain, both engines agree with it, and no client knows more than it has.
    fn is_safe(&self) -> Verdict {
        for client in &self.clients {
            let acknowledged = client.numbered - client.unacknowledged.len() as u64;
            let taken = self.broker.ledger.taken(&Source::client(client.name, "1"));
            same("spoken", acknowledged.min(taken), acknowledged)?;
            if let Some(last) = client.commands.last().filter(|_| client.name != "late") {
                let committed = self.broker.commands(client.kind).get(client.commands.len() - 1);
                same("spoken", Some(&**last), committed)?;
            }
        }
        same("journal", &self.broker.stray, &None)?;
        same("standby", self.machines.each_ref().map(|machine| machine.diverged), [None; 2])
    }

    fn wait_until(&mut self, what: &str, holds: impl Fn(&mut Venue) -> bool) -> Verdict {
        for _ in 0..PATIENCE {
            if holds(self) {
                return Ok(());
            }
            self.step(false)?;
        }
        same("liveness", None, Some(what))
    }

    /// Whether just one engine leads, the show is in that phase, and both have all of the journal.
    fn is_in(&mut self, phase: Phase) -> bool {
        let mut leaders = self.machines.iter_mut().filter_map(Machine::live);
        let is_led = leaders.next().is_some_and(|live| {
            let status = live.status();
            (status.phase, status.unstored_appends) == (phase, 0)
        });
        is_led
            && leaders.next().is_none()
            && self.machines.iter().all(|machine| machine.has_read_all(&self.broker))
    }

    /// No client waits for anything, or has yet to be sent anything.
    fn is_quiet(&self) -> bool {
        self.broker.ledger.awaited.is_empty()
            && self.clients.iter().all(|client| {
                let newest = self.broker.commands(client.kind).last().map(|it| it.id);
                let has_all = client.commands.last().map(|it| it.id) == newest;
                client.resets > 0 && client.unacknowledged.is_empty() && has_all
            })
    }
}

fn simulate(seed: u64, without: Option<Rule>) -> Result<Tally, Violation> {
    let mut rng = Rng::with_seed(seed);
    let [loss, double, delay, cut, slow_disk, failing_disk] =
        [0.2, 0.2, 0.5, 0.05, 0.6, 0.05].map(|most| rate(most, &mut rng));
    let [crash, freeze, partition, outage, stale_look] =
        [0.015, 0.015, 0.015, 0.005, 0.01].map(|most| rate(most, &mut rng));
    let faults = Faults {
        loss,
        double,
        delay,
        cut,
        crash,
        slow_disk,
        failing_disk,
        freeze,
        partition,
        outage,
        stale_look,
    };
    let late = rng.u32(..FAULTY);
    let mut venue = Venue::new(seed, rng, without);
    venue.wait_until("a start", |it| it.is_in(Phase::Running) && it.is_quiet())?;
    let first_epoch = venue.broker.ledger.epoch;

    venue.fate.faults = faults;
    for step in 0..FAULTY {
        venue.clients.extend((step == late).then(|| Client::new("late", "gfx")));
        venue.step(true)?;
    }
    venue.fate.faults = Faults::default();
    venue.machines.iter_mut().for_each(|it| it.troubles = Troubles::none(venue.now.instant));

    let healed = venue.broker.ticks.len();
    let goes_on = |it: &mut Venue| it.broker.ticks.len() > healed + 1 && it.is_in(Phase::Running);
    venue.wait_until("the show to go on", |it| goes_on(it) && it.is_quiet())?;
    venue.wait_until("a stop", |it| {
        for live in it.machines.iter_mut().filter_map(Machine::live) {
            live.control(it.now, Action::Stop).unwrap();
        }
        it.is_in(Phase::Stopped) && it.is_quiet()
    })?;

    let Venue { machines, clients, broker, mut tally, .. } = venue;
    checks::delivery(&broker.ticks, &clients)?;
    machines.iter().try_for_each(|it| checks::keepsakes(&it.table, &it.folder, &clients))?;
    // A standby is a replay already, and this has to compile the show.
    if seed.is_multiple_of(16) {
        checks::replay(&broker.ticks, &broker.files)?;
    }
    tally.takeovers = broker.ledger.epoch.0 - first_epoch.0;
    Ok(tally)
}

#[test]
fn with_a_standby_a_thousand_seeds_lose_nothing_and_go_on() {
    let runs = each_seed(simulate);
    let sum = |count: fn(&Tally) -> u64| runs.iter().map(count).sum::<u64>();
    let totals = [
        ("crashes", sum(|it| it.crashes)),
        ("freezes", sum(|it| it.freezes)),
        ("partitions", sum(|it| it.partitions)),
        ("outages of the broker", sum(|it| it.outages)),
        ("takeovers", sum(|it| it.takeovers)),
        ("engines fenced out", sum(|it| it.fenced)),
        ("hashes verified", sum(|it| it.verified)),
    ];
    println!("{} seeds: {totals:?}", runs.len());
    let is_enough = |&(_, total): &(&str, u64)| total >= runs.len() as u64 / 10;
    assert!(totals.iter().all(is_enough), "the faults are too gentle to prove much");
}

#[test]
fn an_engine_may_die_between_a_record_and_the_end_of_its_line() {
    for seed in [36_555, 52_762] {
        simulate(seed, None).unwrap();
    }
}

#[test]
fn with_a_standby_each_rule_that_is_taken_out_is_missed() {
    let rules = [
        (Rule::FenceAppends, "journal"),
        (Rule::CommitBeforeSpeaking, "spoken"),
        (Rule::WatchTheLeader, "liveness"),
        (Rule::CompareTableTails, "keepsakes"),
    ];
    assert_missed(simulate, &rules);
}
