//! A standby beside a leader: when it takes over, and in what state.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use dramaturg_delivery::{Hello, Phase};
use dramaturg_engine::{Engine, Show, Snapshot};
use dramaturg_journal::{AppendError, Checkpoint, Name, Sequence, Source, UnixMs};
use dramaturg_live::{
    Action, CallError, Effect, Ending, Followed, Now, Options, Standby, Start, Turn,
};

use crate::rig::{Disk, Rig, TICK, compile, dawn, later, options, signal};

const COUNTER: &str = r#"<show name="T" rate="10"><agent name="A"><var name="n" value="0"/>
  <action signal="ADD"><asl>n++;</asl><gfxcommand>count {@n}</gfxcommand></action>
</agent></show>"#;

fn with_standby() -> Options {
    Options { stays_after_stop: true, takeover_after: Some(Duration::from_secs(1)), ..options() }
}

struct Pair {
    leader: Rig,
    standby: Standby,
    /// How much of each segment the standby has had.
    read: BTreeMap<Sequence, usize>,
    news: Vec<Followed>,
}

fn segments(disk: &Disk) -> impl Iterator<Item = (Sequence, &Vec<u8>)> {
    disk.iter().filter_map(|(name, bytes)| match name {
        Name::Segment(first) => Some((*first, bytes)),
        _ => None,
    })
}

impl Pair {
    fn new(own: Arc<Show>) -> Pair {
        let mut leader = Rig::open(compile(COUNTER), Disk::new(), with_standby(), dawn());
        leader.run(2);
        let (standby, _) = Standby::open(own, &leader.disk, with_standby(), false).unwrap();
        let read = segments(&leader.disk).map(|(first, bytes)| (first, bytes.len())).collect();
        Pair { leader, standby, read, news: Vec::new() }
    }

    fn look(&mut self) {
        let now = self.leader.now.instant;
        self.standby.found_nothing(now, now);
        for (first, bytes) in segments(&self.leader.disk) {
            let from = self.read.insert(first, bytes.len()).unwrap_or(0);
            // In pieces that cut records anywhere.
            for piece in bytes[from..].chunks(37) {
                self.news.extend(self.standby.follow(now, first, piece));
            }
        }
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.leader.run(1);
            self.look();
            assert!(!self.standby.is_about_to_take_over());
        }
    }

    /// The leader does nothing more. Returns how many ticks' time the standby waits.
    fn wait(&mut self) -> u32 {
        let is_over = |_: &u32| {
            self.leader.now = later(self.leader.now, TICK);
            self.look();
            self.standby.turn() != Turn::Follow
        };
        (1..100).find(is_over).expect("the standby never acted")
    }

    fn take_over(mut self) -> (Rig, Start) {
        self.wait();
        assert_eq!(self.standby.turn(), Turn::TakeOver);
        let (live, start) = self.standby.take_over(self.leader.now);
        self.leader.succeed(live);
        self.leader.take_said();
        (self.leader, start)
    }
}

#[test]
fn it_takes_over_after_a_second_and_a_client_goes_on_where_it_was() {
    let mut pair = Pair::new(compile(COUNTER));
    let mut client = pair.leader.join("screen");
    pair.run(50);
    pair.leader.send("ADD", &[]);
    assert_eq!(client.heard(&mut pair.leader), ["RESET", "count 1"]);
    pair.leader.send("ADD", &[]);
    pair.look();
    assert!(matches!(pair.news[..], [Followed::Verified(_), Followed::Verified(_), ..]));
    assert_eq!(pair.wait(), 10);
    assert!(pair.standby.is_about_to_take_over());

    let (mut heir, _) = pair.take_over();
    let hello = Hello { name: "screen".into(), position: client.position, ..Hello::default() };
    let mut client = heir.connect(hello);
    assert!(client.messages(&mut heir).is_empty(), "it has not shown that it leads");
    heir.send("ADD", &[]);
    assert_eq!(client.heard(&mut heir), ["count 2", "count 3"]);
}

#[test]
fn a_show_that_is_paused_or_stopped_is_not_taken_for_dead_and_stays_so_after_a_takeover() {
    for (action, phase) in [(Action::Pause, Phase::Paused), (Action::Stop, Phase::Stopped)] {
        for ticks in [10, 50] {
            let mut pair = Pair::new(compile(COUNTER));
            pair.leader.send("ADD", &[]);
            pair.leader.live.control(pair.leader.now, action).unwrap();
            pair.run(ticks);
            // One that has had to open the journal again knows as much.
            let disk = &pair.leader.disk;
            pair.standby = Standby::open(compile(COUNTER), disk, with_standby(), true).unwrap().0;
            let (mut heir, _) = pair.take_over();
            assert_eq!(heir.run(30).live.status().phase, phase);
            heir.live.control(heir.now, Action::Start).unwrap();
            let count = if action == Action::Stop { "count 1" } else { "count 2" };
            assert_eq!(heir.run(1).send("ADD", &[]).take_said(), [count]);
        }
    }
}

#[test]
fn after_the_journal_was_out_of_sight_the_leader_has_a_second_more() {
    let mut pair = Pair::new(compile(COUNTER));
    pair.run(5);
    pair.standby.could_not_look();
    pair.leader.now = later(pair.leader.now, Duration::from_secs(30));
    assert_eq!(pair.wait(), 21);
}

#[test]
fn a_standby_whose_clock_is_a_day_ahead_still_resumes() {
    let mut pair = Pair::new(compile(COUNTER));
    pair.run(5);
    let Now { wall, .. } = &mut pair.leader.now;
    *wall = UnixMs(wall.0 + 86_400_000);
    let (_, start) = pair.take_over();
    assert!(matches!(start, Start::Resumed { down, .. } if down.as_secs() == 1), "{start}");
}

#[test]
fn a_standby_with_another_show_follows_the_leaders_and_then_makes_the_edit() {
    let mut pair = Pair::new(compile(&COUNTER.replace("count", "total")));
    pair.leader.send("ADD", &[]);
    pair.run(30);
    assert!(pair.news.iter().all(|news| matches!(news, Followed::Verified(_))));
    let (mut heir, _) = pair.take_over();
    assert_eq!(heir.run(1).send("ADD", &[]).take_said(), ["total 2"]);
}

#[test]
fn a_standby_that_has_missed_a_record_will_not_take_over_from_its_own_state() {
    let mut pair = Pair::new(compile(COUNTER));
    pair.leader.send("ADD", &[]);
    pair.read = segments(&pair.leader.disk).map(|(first, bytes)| (first, bytes.len())).collect();
    pair.leader.send("ADD", &[]);
    pair.look();
    assert!(pair.standby.engine().is_none());
    pair.wait();
    assert_eq!(pair.standby.turn(), Turn::Reopen);
}

#[test]
fn a_standby_whose_state_is_not_the_leaders_says_so_at_the_next_tick_or_hash() {
    for is_spoken in [true, false] {
        let mut pair = Pair::new(compile(COUNTER));
        pair.leader.send("ADD", &[]).run(25);
        // Its checkpoint has the wrong count, and nothing else amiss.
        let mut disk = pair.leader.disk.clone();
        let name = *disk.keys().rfind(|name| matches!(name, Name::Checkpoint(..))).unwrap();
        let mut checkpoint = Checkpoint::load(&disk, name).unwrap();
        let snapshot = Snapshot::from_bytes(&checkpoint.snapshot).unwrap();
        let mut engine = Engine::restore(compile(COUNTER), &snapshot).unwrap();
        engine.tick(&[signal("ADD", &[])]);
        checkpoint.snapshot = engine.snapshot().to_bytes();
        disk.insert(name, checkpoint.to_bytes());
        pair.look();
        pair.standby = Standby::open(compile(COUNTER), &disk, with_standby(), true).unwrap().0;
        pair.news.clear();

        if is_spoken {
            pair.leader.send("ADD", &[])
        } else {
            pair.leader.run(25)
        };
        pair.look();
        assert!(matches!(pair.news[..], [Followed::Diverged(_)]));
        assert!(pair.standby.engine().is_none());
    }
}

#[test]
fn a_leader_that_cannot_write_halts_and_lets_nothing_out() {
    let mut rig = Rig::open(compile(COUNTER), Disk::new(), with_standby(), dawn());
    let mut client = rig.join("screen");
    assert_eq!(client.heard(rig.run(2)), ["RESET"]);
    rig.is_full = true;
    rig.send("ADD", &[]).run(12);
    let halted_at = rig.live.engine().next_tick();
    assert_eq!(client.heard(rig.run(100)).first().unwrap(), "Retry");
    assert_eq!(rig.live.call(&Source::call("x"), signal("ADD", &[]), 1), Err(CallError::Halted));
    assert_eq!((rig.live.engine().next_tick(), rig.take_said()), (halted_at, Vec::new()));

    rig.is_full = false;
    assert_eq!(rig.run(30).take_said(), ["count 1"]);
    assert!(rig.live.engine().next_tick() > halted_at);
}

#[test]
fn a_leader_that_is_fenced_out_stands_by_again_unless_it_was_told_to_end() {
    for (is_told, ending) in [(false, Ending::Deposed), (true, Ending::Left)] {
        let mut rig = Rig::open(compile(COUNTER), Disk::new(), with_standby(), dawn());
        let now = later(rig.run(2).now, Duration::from_secs(5));
        if is_told {
            rig.live.shut_down(now);
        }
        rig.live.advance(now);
        assert!(matches!(rig.live.poll_effect(now), Some(Effect::Append(_))));
        rig.live.appended(now, Err(AppendError::Fenced));
        assert_eq!(rig.live.ending(), Some(ending));
    }
}
