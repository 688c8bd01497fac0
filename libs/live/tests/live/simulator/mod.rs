//! The production state machines, run through seeded faults: messages lost, delayed, reordered and
//! doubled; links cut; a disk that is slow or failing; crashes, with torn writes.
//!
//! One seed picks the faults and their rates. They rage for a while, then heal, and the checkers
//! compare what the clients saw with the journal. [`pair`] does the same to an engine and its
//! standby. `DRAMATURG_SEEDS=a..b` runs other seeds.

mod checks;
mod client;
mod host;
mod keeper;
mod network;
mod pair;

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use checks::Violation;
use client::Client;
use dramaturg_engine::Show;
use fastrand::Rng;
use host::Host;
use keeper::Keeper;
use network::Network;

use crate::rig::{compile, dawn, later};

static SHOW: LazyLock<Arc<Show>> = LazyLock::new(|| {
    compile(
        r#"<show name="Faults" rate="10"><agent name="A">
          <var name="total" value="0" persist="y"/>
          <init><gfxcommand>make</gfxcommand></init>
          <trigger time="0.7" repeat="y"><gfxcommand>beat {= %random()}</gfxcommand></trigger>
          <action signal="SAY" params="who, n">
            <asl>total++;</asl>
            <gfxcommand>said {@who} {@n} {@total}</gfxcommand>
            <audcommand done="DONE" hold="n" timeout="1">play</audcommand>
            <syscommand>record said {@total}</syscommand>
          </action>
          <action signal="DONE" params="how"><gfxcommand>done {@how}</gfxcommand></action>
        </agent></show>"#,
    )
});

const STEP: Duration = Duration::from_millis(50);

/// In steps: the faults last from when the first clients have seen the start until they heal, and
/// the show is stopped once there has been time to settle.
const FAULTY: Range<u32> = 10..130;
const STOP: u32 = 230;

/// A rule that the guarantees rest on. Taking one out shows that a checker can fail.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Rule {
    CommitBeforeSpeaking,
    ChainBatches,
    DeduplicateInputs,
    RetryInputs,
    CheckpointAwaitedCommands,
    CompareTableTails,
    SnapshotWithItsRecord,
    FenceAppends,
    WatchTheLeader,
}

/// The chance of each fault: for each message, or for each step.
#[derive(Clone, Copy, Default)]
struct Faults {
    loss: f64,
    double: f64,
    delay: f64,
    cut: f64,
    crash: f64,
    slow_disk: f64,
    failing_disk: f64,
    freeze: f64,
    partition: f64,
    outage: f64,
    stale_look: f64,
}

struct Fate {
    rng: Rng,
    faults: Faults,
    without: Option<Rule>,
}

impl Fate {
    fn strikes(&mut self, fault: fn(&Faults) -> f64) -> bool {
        self.rng.f64() < fault(&self.faults)
    }

    fn keeps(&self, rule: Rule) -> bool {
        self.without != Some(rule)
    }

    fn millis(&mut self, most: u64) -> Duration {
        Duration::from_millis(self.rng.u64(..=most))
    }
}

/// Each fault is left out of some seeds altogether.
fn rate(most: f64, rng: &mut Rng) -> f64 {
    most * (rng.f64() * 1.3 - 0.3).max(0.0)
}

/// Runs a thousand seeds, or those that `DRAMATURG_SEEDS` names, on every core.
fn each_seed<T: Send>(simulate: fn(u64, Option<Rule>) -> Result<T, Violation>) -> Vec<T> {
    let seeds = std::env::var("DRAMATURG_SEEDS").unwrap_or("0..1000".into());
    let (first, end) = seeds.split_once("..").expect("DRAMATURG_SEEDS is like 0..1000");
    let seeds: Range<u64> = first.parse().unwrap()..end.parse().unwrap();
    let run = |seed| simulate(seed, None).unwrap_or_else(|it| panic!("seed {seed}: {it:?}"));
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let share = |i| seeds.clone().skip(i).step_by(threads).map(run);
        let shares = (0..threads).map(share).map(|runs| scope.spawn(|| Vec::from_iter(runs)));
        shares.collect::<Vec<_>>().into_iter().flat_map(|share| share.join().unwrap()).collect()
    })
}

/// Some seed that passes with each rule fails that checker without it.
fn assert_missed<T>(
    simulate: fn(u64, Option<Rule>) -> Result<T, Violation>,
    rules: &[(Rule, &str)],
) {
    for &(rule, checker) in rules {
        let is_caught =
            |&seed: &u64| simulate(seed, Some(rule)).is_err_and(|it| it.checker == checker);
        let seed = (0..200).find(is_caught);
        let seed = seed.unwrap_or_else(|| panic!("without {rule:?}, {checker} never failed"));
        assert!(simulate(seed, None).is_ok(), "seed {seed} fails with {rule:?} too");
    }
}

/// Returns how many times the show crashed.
fn simulate(seed: u64, without: Option<Rule>) -> Result<u32, Violation> {
    let mut rng = Rng::with_seed(seed);
    let [loss, double, delay, cut, crash, slow_disk, failing_disk] =
        [0.3, 0.2, 0.5, 0.05, 0.08, 1.0, 0.1].map(|most| rate(most, &mut rng));
    let faults =
        Faults { loss, double, delay, cut, crash, slow_disk, failing_disk, ..Faults::default() };
    let late = rng.u32(FAULTY);
    let mut fate = Fate { rng, faults: Faults::default(), without };

    let (mut now, mut network, mut host) = (dawn(), Network::default(), Host::new(seed));
    let mut clients = vec![Client::new("screen", "gfx"), Client::new("speaker", "aud")];
    for step in 0..STOP + 20 {
        fate.faults = if FAULTY.contains(&step) { faults } else { Faults::default() };
        if step == late {
            clients.push(Client::new("late", "gfx"));
        }
        for client in &mut clients {
            client.step(now, FAULTY.contains(&step), &mut network, &mut fate);
        }
        host.step(now, step == STOP, &mut network, &mut fate);
        now = later(now, STEP);
    }
    checks::check(&host, &clients).map(|()| host.crashes)
}

#[test]
fn a_thousand_seeds_lose_nothing_and_double_nothing() {
    let runs = each_seed(simulate);
    let crashes: u32 = runs.iter().sum();
    println!("{crashes} crashes");
    assert!(crashes as usize >= runs.len() / 2, "the faults are too gentle to prove much");
}

#[test]
fn each_rule_that_is_taken_out_is_missed() {
    let rules = [
        (Rule::CommitBeforeSpeaking, "inputs"),
        (Rule::CommitBeforeSpeaking, "commands"),
        (Rule::ChainBatches, "commands"),
        (Rule::DeduplicateInputs, "inputs"),
        (Rule::RetryInputs, "inputs"),
        (Rule::CheckpointAwaitedCommands, "replies"),
        (Rule::CompareTableTails, "keepsakes"),
        (Rule::SnapshotWithItsRecord, "replay"),
    ];
    assert_missed(simulate, &rules);
}
