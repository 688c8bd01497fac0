//! A seek ends in the state that the live show had, wherever the last one ended.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use dramaturg_engine::{Input, Tick};
use dramaturg_journal::{Name, Source};
use dramaturg_live::{Action, Options, Rewind, SeekError};

use crate::rig::{Disk, Rig, compile, dawn, options};

const SHOW: &str = r#"<show name="T" rate="10"><agent name="A">
    <var name="n" value="0"/>
    <state name="busy">
      <reflex><asl>n += %random();</asl></reflex>
      <action signal="FLIP"><become state="idle"/></action>
    </state>
    <state name="idle"><action signal="FLIP"><become state="busy"/></action></state>
    <trigger time="3" repeat="y"><asl>%log('at {@TICK}'); %gfxcommand('beat {@TICK}');</asl></trigger>
</agent></show>"#;

fn rig(checkpoint_seconds: u64) -> Rig {
    let checkpoint_every = Duration::from_secs(checkpoint_seconds);
    let options = Options { checkpoint_every, stays_after_stop: true, ..options() };
    Rig::open(compile(SHOW), Disk::new(), options, dawn())
}

/// Runs some ticks, and notes the hash of the state after each.
fn run(rig: &mut Rig, ticks: u32, hashes: &mut BTreeMap<Tick, u64>) {
    for tick in 0..ticks {
        let is_on = !rig.live.engine().is_stopped();
        if tick % 70 == 40 && is_on {
            rig.send("FLIP", &[])
        } else {
            rig.run(1)
        };
        let engine = rig.live.engine();
        hashes.insert(engine.next_tick(), engine.snapshot().hash());
    }
}

fn reached(rewind: &mut Rewind, disk: &Disk, end: u64) -> (Tick, u64) {
    let reached = rewind.seek(disk, Tick(end), &|| false).unwrap();
    assert_eq!(reached.diverged, None);
    (reached.engine.next_tick(), reached.engine.snapshot().hash())
}

#[test]
fn any_tick_is_reached_in_any_order_across_edits_restarts_stops_and_crashes() {
    let (mut rig, mut hashes, mut rewind) = (rig(40), BTreeMap::new(), Rewind::default());
    let mut random = fastrand::Rng::with_seed(3);
    let mut roam = |rig: &Rig, hashes: &BTreeMap<Tick, u64>| {
        // The last few ticks may have no record yet.
        let last = rig.live.engine().next_tick().0 - 8;
        for end in (0..150).map(|_| random.u64(1..last)) {
            assert_eq!(reached(&mut rewind, &rig.disk, end), (Tick(end), hashes[&Tick(end)]));
        }
    };
    run(&mut rig, 500, &mut hashes);
    roam(&rig, &hashes);
    rig.live.reload(rig.now, compile(&SHOW.replace("n += ", "n -= ")));
    run(&mut rig, 200, &mut hashes);
    for action in [Action::Restart, Action::Stop, Action::Start] {
        rig.live.control(rig.now, action).unwrap();
        run(&mut rig, 60, &mut hashes);
    }
    roam(&rig, &hashes);
    let mut rig = rig.crash(SHOW, 1);
    run(&mut rig, 200, &mut hashes);
    roam(&rig, &hashes);
}

#[test]
fn a_seek_runs_few_ticks_and_one_that_is_given_up_is_not_wasted() {
    let (mut rig, mut rewind) = (rig(100), Rewind::default());
    rig.run(2500);
    let turns = Cell::new(0);
    let mut cost = |end, most| {
        turns.set(0);
        let stop = || turns.replace(turns.get() + 1) >= most;
        let seek = rewind.seek(&rig.disk, Tick(end), &stop);
        (matches!(seek, Err(SeekError::Abandoned)), turns.get())
    };
    assert_eq!(cost(1990, 1000), (true, 1001));
    assert!(matches!(cost(1990, 1000), (false, ..400)));
    assert!(matches!(cost(1500, 1000), (false, ..160)));
    assert!(matches!(cost(2010, 1000), (false, ..20)));
}

#[test]
fn what_is_lost_is_said_to_be_and_what_is_left_is_reached() {
    let (mut rig, mut hashes) = (rig(10), BTreeMap::new());
    run(&mut rig, 250, &mut hashes);
    let mut rig = rig.crash(SHOW, 1);
    run(&mut rig, 100, &mut hashes);
    let names: Vec<Name> = rig.disk.keys().copied().collect();
    let second =
        names.iter().filter(|it| matches!(it, Name::Segment(_))).nth(1).unwrap().sequence();
    rig.disk.retain(|name, _| name.sequence().is_none() || name.sequence() >= second);
    let damaged = *rig.disk.keys().filter(|it| matches!(it, Name::Checkpoint(..))).nth(1).unwrap();
    rig.disk.insert(damaged, b"damaged".into());

    let mut rewind = Rewind::default();
    let earliest = rewind.earliest(&rig.disk).unwrap();
    assert!(matches!(rewind.seek(&rig.disk, Tick(9), &|| false), Err(SeekError::NotKept)));
    for end in [earliest.0, earliest.0 + 30] {
        assert_eq!(reached(&mut rewind, &rig.disk, end), (Tick(end), hashes[&Tick(end)]));
    }
    let (last, hash) = reached(&mut rewind, &rig.disk, u64::MAX);
    assert!(last.0 > 330 && hash == hashes[&last]);
}

#[test]
fn the_lines_before_a_tick_are_at_hand_with_a_command_that_was_given_by_hand() {
    let (mut rig, mut rewind) = (rig(100), Rewind::default());
    let command = Input::Command { kind: "gfx".into(), to: None, text: "say  \"a b\"".into() };
    rig.run(40).live.call(&Source::call("hand"), command, 1).unwrap();
    rig.run(100);
    reached(&mut rewind, &rig.disk, 130);
    reached(&mut rewind, &rig.disk, 61);
    let words: Vec<_> = rewind.commands().map(|command| command.words.join("/")).collect();
    assert_eq!(words, ["beat/60", "say/a b", "beat/30"]);
    assert_eq!(rewind.notes().map(|(tick, _)| tick.0).collect::<Vec<_>>(), [60, 30]);
}

#[test]
fn costly_ticks_bring_checkpoints_forward_unless_those_are_large() {
    let checkpoints = |agents: u32, work_ms| {
        let show = format!(r#"<show name="T" rate="10"><agent name="A" count="{agents}"/></show>"#);
        let options = Options { checkpoint_every: Duration::from_secs(30), ..options() };
        let mut rig = Rig::open(compile(&show), Disk::new(), options, dawn());
        for _ in 0..190 {
            rig.run(1);
            rig.live.worked(rig.now, Duration::from_millis(work_ms));
        }
        rig.disk.keys().filter(|name| matches!(name, Name::Checkpoint(..))).count()
    };
    assert_eq!([checkpoints(2, 1), checkpoints(2, 10), checkpoints(2000, 10)], [1, 5, 2]);
}
