//! What a run makes of the one before.

use std::cell::Cell;
use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use dramaturg_delivery::Phase;
use dramaturg_engine::Tick;
use dramaturg_journal::{Archive, Committer, Entry, Name, Records, Sequence, Source, TickEntry};
use dramaturg_live::{
    Action, Afresh, Effect, Live, Now, ReplayError, Start, Step, recorded_ticks, replay,
};

use crate::rig::{Disk, Rig, compile, dawn, later, options, replayed, signal};

pub const SHOW: &str = r#"<show name="T" rate="10"><agent name="A">
  <var name="n" value="0"/>
  <var name="ever" value="0" persist="y"/>
  <action signal="START"><syscommand>log start {@ever}</syscommand></action>
  <action signal="RESUMED" params="down"><syscommand>log down {= %floor(down)}</syscommand></action>
  <action signal="ADD"><asl>n++; ever++;</asl><syscommand>log {@n} of {@ever}</syscommand></action>
</agent></show>"#;

fn added_twice() -> Rig {
    let mut rig = Rig::start(SHOW);
    assert_eq!(
        rig.run(1).send("ADD", &[]).run(30).send("ADD", &[]).said,
        ["start 0", "1 of 1", "2 of 2"]
    );
    rig
}

/// Adds a record to the end of the journal, as a run of its own would.
fn forge(disk: &mut Disk, entry: Entry) {
    let (head, last) = Records::around(disk, Sequence(0)).flatten().last().unwrap();
    let (mut committer, now) = (Committer::new(last.epoch, head), dawn().instant);
    committer.push((now, last.time), entry, false, ());
    let append = committer.poll_append(now).unwrap();
    disk.insert(Name::Segment(append.segment), append.bytes);
}

/// Takes two seconds over each read.
struct SlowDisk(Disk, Cell<Now>);

impl Archive for SlowDisk {
    fn names(&self) -> Vec<Name> {
        self.0.names()
    }

    fn read(&self, name: Name) -> io::Result<Vec<u8>> {
        self.1.set(later(self.1.get(), Duration::from_secs(2)));
        self.0.read(name)
    }
}

#[test]
fn a_slow_recovery_is_not_taken_for_a_failing_journal() {
    let Rig { disk, now, .. } = added_twice();
    let disk = SlowDisk(disk, Cell::new(now));
    let (mut live, _) = Live::open(compile(SHOW), &disk, options(), || disk.1.get()).unwrap();
    let now = disk.1.get();
    live.advance(now);
    while let Some(effect) = live.poll_effect(now) {
        assert!(!matches!(effect, Effect::Released(_)), "a tick was let out uncommitted");
    }
    assert_eq!(live.status().journal_alarm, None);
}

#[test]
fn after_a_crash_it_goes_on_and_is_told_how_long_it_was_down() {
    let mut rig = added_twice().crash(SHOW, 42);
    assert!(matches!(rig.opening.start, Start::Resumed { tick: Tick(33), .. }));
    assert_eq!(rig.send("ADD", &[]).said, ["down 42", "3 of 3"]);
    assert_eq!(
        replayed(&rig.disk).unwrap().0,
        ["start 0", "1 of 1", "2 of 2", "down 42", "3 of 3"]
    );
}

#[test]
fn a_call_that_is_repeated_after_a_crash_is_acted_on_once() {
    let call = |rig: &mut Rig| {
        rig.live.call(&Source::call("key"), signal("ADD", &[]), 1).unwrap();
        rig.run(1).take_said()
    };
    let mut rig = Rig::start(SHOW);
    assert_eq!(call(&mut rig), ["start 0", "1 of 1"]);
    assert_eq!(call(&mut rig.crash(SHOW, 1)), ["down 1"]);
}

#[test]
fn a_checkpoint_bridges_the_records_that_a_full_disk_had_to_drop() {
    let mut rig = added_twice();
    rig.is_full = true;
    for _ in 0..70 {
        rig.send("NOISE", &["x".repeat(500_000).into()]);
    }
    assert_eq!(rig.send("ADD", &[]).said.last().unwrap(), "3 of 3");
    rig.is_full = false;
    assert_eq!(rig.run(50).live.status().journal_alarm, None);
    assert!(rig.disk.values().map(Vec::len).sum::<usize>() < 9 << 20, "nothing was dropped");
    let mut rig = rig.crash(SHOW, 1);
    assert_eq!(rig.send("ADD", &[]).said, ["down 1", "4 of 4"]);
    assert_eq!(replayed(&rig.disk).unwrap().0.last().unwrap(), "4 of 4");
}

#[test]
fn an_edit_is_a_reload_that_a_later_crash_and_a_replay_both_follow() {
    let edited = SHOW.replace(" of ", " in ");
    let mut rig = added_twice().crash(&edited, 1);
    rig.send("ADD", &[]);
    rig.disk.retain(|name, _| !matches!(name, Name::Checkpoint(..)));
    let mut rig = rig.crash(&edited, 1);
    assert_eq!(rig.send("ADD", &[]).opening.diverged, None);
    assert_eq!(
        replayed(&rig.disk).unwrap().0[2..],
        ["2 of 2", "down 1", "3 in 3", "down 1", "4 in 4"]
    );
}

#[test]
fn after_a_clean_stop_it_starts_afresh_with_its_persistent_variables() {
    let mut rig = added_twice();
    rig.live.shut_down(rig.now);
    assert_eq!(rig.run(9).live.engine().next_tick(), Tick(38));
    let mut rig = rig.crash(SHOW, 1);
    assert_eq!(rig.live.engine().next_tick(), Tick(38));
    assert_eq!(rig.send("ADD", &[]).said, ["start 2", "1 of 3"]);
}

#[test]
fn after_too_long_it_starts_afresh_and_tick_numbers_go_on() {
    let mut rig = added_twice();
    let reached = rig.run(4).live.engine().next_tick();
    let mut rig = rig.crash(SHOW, 600);
    assert!(matches!(rig.opening.start, Start::Afresh(Afresh::DownTooLong(_))));
    assert!(rig.live.engine().next_tick() >= reached);
    assert_eq!(rig.run(1).said, ["start 2"]);
}

#[test]
fn persistent_variables_outlive_the_whole_journal() {
    let mut rig = added_twice();
    rig.disk.retain(|name, _| *name == Name::Persistent);
    assert_eq!(rig.crash(SHOW, 1).run(1).said, ["start 2"]);
}

#[test]
fn a_paused_show_comes_back_paused_however_long_the_pause() {
    let mut rig = added_twice();
    rig.live.control(rig.now, Action::Pause).unwrap();
    assert_eq!(rig.send("ADD", &[]).run(7000).said.len(), 3);
    let mut rig = rig.crash(SHOW, 5);
    assert_eq!((rig.run(5).live.status().phase, rig.said.len()), (Phase::Paused, 0));
    rig.live.control(rig.now, Action::Step).unwrap();
    assert_eq!(rig.run(5).live.engine().next_tick(), Tick(34));
}

#[test]
fn after_two_deaths_in_one_tick_it_starts_afresh() {
    let mut rig = added_twice();
    forge(&mut rig.disk, Entry::Death { tick: Tick(40) });
    let mut rig = rig.crash(SHOW, 1);
    assert!(matches!(rig.run(2).opening.start, Start::Resumed { .. }));
    forge(&mut rig.disk, Entry::Death { tick: Tick(40) });
    assert_eq!(rig.crash(SHOW, 1).opening.start, Start::Afresh(Afresh::DiedTwice(Tick(40))));
}

#[test]
fn a_service_can_start_its_stopped_show_again() {
    let options = dramaturg_live::Options { stays_after_stop: true, ..options() };
    let mut rig = Rig::open(compile(SHOW), Disk::new(), options, dawn());
    rig.send("ADD", &[]);
    rig.live.control(rig.now, Action::Stop).unwrap();
    assert_eq!((rig.run(9).live.status().phase, rig.live.ending()), (Phase::Stopped, None));
    rig.live.control(rig.now, Action::Start).unwrap();
    assert_eq!(rig.send("ADD", &[]).said, ["start 0", "1 of 1", "start 1", "1 of 2"]);
    assert_eq!(replayed(&rig.disk).unwrap().0, rig.said);
}

#[test]
fn a_replay_names_the_first_tick_that_differs() {
    let mut rig = added_twice();
    let inputs = vec![signal("ADD", &[])];
    let silent = TickEntry { number: Tick(35), inputs, ..Default::default() };
    forge(&mut rig.disk, Entry::Tick(silent));
    assert_eq!(replayed(&rig.disk).err(), Some(ReplayError::Output(Tick(35))));
    let rig = rig.crash(SHOW, 1);
    assert_eq!(rig.opening.diverged, Some(Tick(35)));
}

#[test]
fn rows_that_waited_long_for_their_table_are_still_owed_after_a_restart() {
    let xml = SHOW.replace("log {@n} of", "record visits");
    let mut rig = Rig::start(&xml);
    for _ in 0..3 {
        rig.send("ADD", &[]).run(7000);
    }
    let owed = rig.opening.keepsakes.tables().clone();
    assert_eq!(owed["visits.csv"].iter().filter(|&&byte| byte == b'\n').count(), 3);
    assert_eq!(rig.crash(&xml, 1).opening.keepsakes.tables(), &owed);
}

#[test]
fn a_show_that_is_edited_while_it_waits_replays_without_the_unedited_one() {
    let options = dramaturg_live::Options { wait_for: vec!["dome".into()], ..options() };
    let mut rig = Rig::open(compile(SHOW), Disk::new(), options, dawn());
    rig.live.reload(rig.now, compile(&SHOW.replace("log start", "log begin")));
    rig.join("dome");
    assert_eq!(rig.run(3).said, ["begin 0"]);
    rig.disk.remove(&Name::Show(rig.opening.show.hash));
    assert_eq!(replayed(&rig.disk).unwrap().0, rig.said);
    let _ = replay(&rig.disk, (Tick(0), Tick(9)), &mut |step| {
        assert!(!matches!(step, Step::Damage(_) | Step::Jump(_)), "it warns of what never ran");
        ControlFlow::Continue(())
    });
    assert_eq!(recorded_ticks(&rig.disk), 1);
}

#[test]
fn a_run_that_only_waited_does_not_hide_the_state_before_it() {
    let mut rig = added_twice();
    rig.live.shut_down(rig.now);
    rig.run(9);
    let hash = rig.live.engine().snapshot().hash();
    let options = dramaturg_live::Options { wait_for: vec!["dome".into()], ..options() };
    let mut rig = Rig::open(compile(SHOW), rig.disk, options, rig.now);
    assert_eq!(replayed(&rig.run(9).disk).unwrap().1.snapshot().hash(), hash);
}
