//! What holds of events and laws whatever happens: lost answers, edits and random events.

use dramaturg_engine::{
    Bundle, Engine, Input, Inquiry, Mishaps, Outcome, Output, Rehearsal, Tick, Value,
};

use crate::harness::{Run, briefly, compiled, play_every_way, seeds, signal};

const TICKS: u64 = 120;

/// Each event logs the number that it came with.
const BELLS: &str = r#"
    <event name="PULL" params="number"/>
    <event name="STRIKE" params="number"/>
    <context name="Ring" within="0.2">
      <role name="bell" of="Bell"/>
      <when event="PULL" to="bell"/>
      <when event="STRIKE" to="bell" args="number"/>
      <then event="RING" to="bell" args="number"/>
    </context>
    <context name="Odd">
      <role name="bell" of="Bell"/>
      <when event="STRIKE" to="bell" args="number"/>
      <guard>number mod 2 eq 1</guard>
      <then event="HUM" to="bell" args="number" after="0.1"/>
    </context>
    <agent name="Bell" count="4">
      <action signal="PULL" params="n"><syscommand>log pull {@n}</syscommand></action>
      <action signal="STRIKE" params="n"><syscommand>log strike {@n}</syscommand></action>
      <action signal="RING" params="n"><syscommand>log ring {@n}</syscommand></action>
      <action signal="HUM" params="n"><syscommand>log hum {@n}</syscommand></action>
    </agent>"#;

const MEDDLING: &str = r#"
    <causality timeout="0.1" surprise="0.5"/>
    <law name="stray" on="Ring"><swap role="bell"/><reorder/></law>
    <law name="late" on="Odd"><exchange role="bell"/><delay time="0.05"/><reverse/></law>"#;

fn random_events(seed: u64) -> Vec<(Tick, Input)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let event = |number: u32| {
        let (bell, name) =
            (format!("Bell{}", random.u8(1..=4)), ["PULL", "STRIKE"][random.usize(..2)]);
        (Tick(random.u64(1..60)), signal(&bell, name, &[f64::from(number).into()]))
    };
    (0..80).map(event).collect()
}

/// The log's lines, as `tick agent log text`.
fn logged(xml: &str, seed: u64, mishaps: Mishaps) -> Vec<String> {
    let mut rehearsal = Rehearsal::new(compiled(xml), seed, 0);
    rehearsal.mishaps = mishaps;
    random_events(seed).into_iter().for_each(|(tick, input)| rehearsal.schedule(tick, input));
    let lines = (0..TICKS).flat_map(|_| briefly(&rehearsal.tick()));
    lines.filter(|line| !line.contains(" law ")).collect()
}

/// The same without its first so many words, in any order.
fn sorted(lines: Vec<String>, less: usize) -> Vec<String> {
    let rest = |line: &String| line.splitn(less + 1, ' ').last().unwrap().to_owned();
    let mut rests: Vec<String> = lines.iter().map(rest).collect();
    rests.sort();
    rests
}

#[test]
fn with_no_law_in_force_interception_changes_no_byte() {
    let none = format!(r#"<causality intercept="SYSTEM"/>{BELLS}"#);
    let repealed = MEDDLING.replace(r#" on="#, r#" enacted="n" on="#) + BELLS;
    let no_contexts = &BELLS[BELLS.find("<agent").unwrap()..];
    for seed in seeds(0..10) {
        let [none, all, repealed, bare] =
            [&none, BELLS, &repealed, no_contexts].map(|xml| logged(xml, seed, Mishaps::default()));
        assert_eq!((&none, &none), (&all, &repealed), "seed {seed}");
        let is_basic = |line: &&String| line.contains("pull") || line.contains("strike");
        assert!(all.iter().filter(is_basic).eq(&bare), "seed {seed}");
        assert!(all.len() > bare.len());
    }
}

#[test]
fn each_frozen_event_comes_out_once_whatever_becomes_of_the_answers() {
    let meddled = format!("{MEDDLING}{BELLS}");
    for seed in seeds(0..10) {
        let ordinary = logged(BELLS, seed, Mishaps::default());
        for loss in [0.0, 0.5] {
            let changed = logged(&meddled, seed, Mishaps { delay: 0.15, loss });
            assert_ne!(sorted(changed.clone(), 1), sorted(ordinary.clone(), 1), "seed {seed}");
            assert_eq!(sorted(changed, 2), sorted(ordinary.clone(), 2), "seed {seed}");
        }
        let unanswered = logged(&meddled, seed, Mishaps { delay: 0.0, loss: 1.0 });
        assert_eq!(sorted(unanswered, 1), sorted(ordinary, 1), "seed {seed}");
    }
}

#[test]
fn random_events_survive_a_snapshot_at_every_tick() {
    let show = compiled(&format!("{MEDDLING}{BELLS}"));
    for seed in seeds(0..3) {
        let run = Run { ticks: TICKS, inputs: random_events(seed), ..Run::default() };
        assert!(play_every_way(&show, &run).unwrap().contains("by stray"), "seed {seed}");
    }
}

/// With a pull and a strike of the first bell frozen in tick 1. Their sample closes in tick 3.
fn frozen() -> Engine {
    let mut engine = Engine::new(compiled(&format!("{MEDDLING}{BELLS}")), 0);
    engine.tick(&[]);
    let events = ["PULL", "STRIKE"].map(|name| signal("Bell1", name, &[2.0.into()]));
    assert_eq!(briefly(&engine.tick(&events)), [""; 0]);
    engine
}

fn assert_ordinary(output: &Output, why: &str) {
    let lines = sorted(briefly(output), 1);
    assert_eq!(lines[..3], ["Bell1 log pull 2", "Bell1 log ring 2", "Bell1 log strike 2"]);
    assert!(lines[3].contains(why), "{lines:?}");
}

#[test]
fn an_edit_that_takes_the_laws_away_releases_what_was_frozen() {
    let edited = &BELLS[BELLS.find("<agent").unwrap()..];
    let output = frozen().tick(&[Input::Reload(Bundle::single(edited))]);
    assert_ordinary(&output, "the laws have been edited");
}

#[test]
fn an_answer_that_makes_no_sense_gives_ordinary_causality() {
    let answers = [
        ("'yes'", "cannot be read"),
        ("[[7, [0], []]]", "a context event that is not in the sample"),
        ("[[0, [0], [[99, 'Bell1', 0, false]]]]", "an event that is not in the sample"),
        ("[[0, [0], [[0, 'Bell1', -1, false]]]]", "a delay is out of range"),
    ];
    for (answer, why) in answers {
        let mut engine = frozen();
        engine.tick(&[]);
        let request = engine.tick(&[]).requests[0].id;
        let outcome = Outcome::Ok(Some(Value::from_attribute(answer)));
        assert_ordinary(&engine.tick(&[Input::Reply { request, outcome }]), why);
    }
}

#[test]
fn a_body_keeps_its_motion_through_an_edit_that_adds_others() {
    let ball = r#"<agent name="Ball">
        <var name="location" value="0 900 0"/><var name="angularVelocity" value="90 200 0"/>
        <body size="100 200 300" mass="1"/></agent>"#;
    let far =
        r#"<agent name="Far"><var name="location" value="9000 0 0"/><body radius="9"/></agent>"#;
    let [kept, edited] = [ball.to_owned(), format!("{far}{ball}")].map(|xml| {
        let mut engine = Engine::new(compiled(ball), 0);
        (0..20).for_each(|_| drop(engine.tick(&[])));
        engine.tick(&[Input::Reload(Bundle::single(xml))]);
        (0..20).for_each(|_| drop(engine.tick(&[])));
        engine.agents().find(|agent| *agent.name == *"Ball").unwrap()
    });
    assert_eq!(kept, edited);
}

#[test]
fn bodies_at_rest_let_ticks_be_skipped() {
    let xml = r#"<agent name="Floor"><body size="900 100 900"/></agent>
        <agent name="Jar"><var name="location" value="0 200 0"/><body size="90 90 90" mass="1"/></agent>"#;
    let mut engine = Engine::new(compiled(xml), 0);
    (0..90).for_each(|_| drop(engine.tick(&[])));
    engine.skip_idle(Tick(1_000_000));
    assert_eq!(engine.next_tick(), Tick(1_000_000));
}

#[test]
fn an_inquiry_names_the_law_and_the_input() {
    let mut rehearsal = Rehearsal::new(compiled(&format!("{MEDDLING}{BELLS}")), 0, 0);
    rehearsal.engine.observe_signals(true);
    for (tick, name) in [(1, "PULL"), (5, "STRIKE")] {
        rehearsal.schedule(Tick(tick), signal("Bell1", name, &[2.0.into()]));
    }
    let mut inquiry = Inquiry::new("*", "RING");
    let chains: Vec<_> = (0..20).flat_map(|_| inquiry.see(&rehearsal.tick())).collect();
    let told = "tick 7: Bell2 got RING [2]\n    \
                because of the law stray, on Ring(Bell1), after STRIKE to Bell1 in tick 5";
    assert!(chains.len() == 1 && chains[0].to_string().starts_with(told), "{}", chains[0]);
}
