use dramaturg_demonstration::{Cue, Error, Take, Written, action, facts};
use dramaturg_engine::{Engine, Input, Value};

use crate::{engine, signal};

const RATE: f64 = 20.0;

/// How things were set up, the signal's arguments, and the cues that answered it with their times.
type Example = (Vec<Input>, Vec<Value>, Vec<(f64, String)>);

fn example(setup: &[Input], args: &[Value], cues: &[(f64, &str)]) -> Example {
    (setup.to_vec(), args.to_vec(), cues.iter().map(|&(at, text)| (at, text.into())).collect())
}

fn set(variable: &str, value: Value) -> Input {
    Input::Set { agent: "A".into(), variable: variable.into(), value }
}

/// Later takes are made later, so the clock's count tells every one from the others.
fn arranged(written: &str, setup: &[Input], number: usize) -> Engine {
    let mut engine = engine(RATE, written);
    engine.tick(setup);
    (0..=number).for_each(|_| _ = engine.tick(&[]));
    engine
}

fn write(examples: &[Example], prefer: &str) -> Result<Written, Error> {
    let take = |(number, (setup, args, cues)): (usize, &Example)| {
        let cue = |(seconds, text): &(f64, String)| Cue {
            seconds: *seconds,
            kind: "sfx".into(),
            to: None,
            text: text.clone(),
        };
        let facts = facts(&arranged("", setup, number), "A").unwrap();
        Take { args: args.clone(), facts, cues: cues.iter().map(cue).collect() }
    };
    action("RING", &examples.iter().enumerate().map(take).collect::<Vec<_>>(), prefer, RATE)
}

fn answer(xml: &str, setup: &[Input], args: &[Value], number: usize) -> Vec<(f64, String)> {
    let (mut engine, mut cues) = (arranged(xml, setup, number), Vec::new());
    for tick in 0..100 {
        let output = engine.tick((tick == 0).then(|| signal("A", "RING", args)).as_slice());
        assert_eq!(output.commands().count(), output.events.len(), "{xml}{output:?}");
        cues.extend(output.commands().map(|it| (f64::from(tick) / RATE, it.text.clone())));
    }
    cues
}

/// The XML, once it has been seen to do what each take did.
fn learn(examples: &[Example]) -> String {
    let xml = write(examples, "").unwrap().xml;
    for (number, (setup, args, cues)) in examples.iter().enumerate() {
        let given = answer(&xml, setup, args, number);
        let is_close =
            |(a, b): (&(f64, String), &(f64, String))| a.1 == b.1 && (a.0 - b.0).abs() < 0.3;
        assert!(
            given.len() == cues.len() && given.iter().zip(cues).all(is_close),
            "{xml}{given:?}"
        );
    }
    xml
}

#[test]
fn one_take_is_its_commands_and_waits() {
    let cues = [(0.1, "lamp on"), (1.52, "fog on"), (1.6, "fan on"), (3.97, "say \"a < b & {c}\"")];
    let expected = r#"<action signal="RING">
  <sfxcommand>lamp on</sfxcommand>
  <wait time="1.5"/>
  <sfxcommand>fog on</sfxcommand>
  <sfxcommand>fan on</sfxcommand>
  <wait time="2.5"/>
  <sfxcommand>say "a &lt; b &amp; {{c}"</sfxcommand>
</action>
"#;
    assert_eq!(learn(&[example(&[], &[], &cues)]), expected);
}

#[test]
fn takes_that_agree_need_no_guard_and_share_their_timing() {
    let takes = [0.9, 1.0, 1.2].map(|time| example(&[], &[], &[(time, "lamp on")]));
    let xml = learn(&takes);
    assert!(xml.contains(r#"<wait time="1"/>"#) && !xml.contains("guard"), "{xml}");
}

#[test]
fn a_threshold_is_a_round_number_between_the_takes() {
    let take = |n: f64, cue| example(&[], &[n.into()], &[(0.0, cue)]);
    let xml =
        learn(&[take(3.0, "soft"), take(130.0, "loud"), take(71.5, "soft"), take(900.0, "loud")]);
    assert!(xml.contains("<guard>_value lt 100</guard>"), "{xml}");
    assert_eq!(answer(&xml, &[], &[101.0.into()], 0), [(0.0, "loud".into())]);
}

#[test]
fn another_agents_state_is_likelier_than_a_count_which_is_offered_too() {
    let open = [signal("Door", "OPEN", &[])];
    let takes = [example(&open, &[], &[(0.0, "draught on")]), example(&[], &[], &[])];
    assert!(learn(&takes).contains("<guard>Door.STATE eq 'open'</guard>"));
    let (_, reads) = &write(&takes, "").unwrap().alternatives[0];
    assert_eq!(reads, "Clock.count");
    assert!(write(&takes, reads).unwrap().xml.contains("<guard>Clock.count lt "));
}

#[test]
fn a_region_and_a_flag_together_make_one_guard() {
    let (porch, lit) =
        (set("location", Value::Vector([1500.0, 0.0, 0.0])), set("lit", Value::Bool(true)));
    let (both, cue) = ([porch, lit], [(0.0, "greet")]);
    let setups = [&both[..1], &both, &both[1..], &both, &[]];
    let xml = learn(&setups.map(|it| example(it, &[], if it.len() == 2 { &cue } else { &[] })));
    assert!(xml.contains("<guard>lit and %inRegion(SELF, 'porch')</guard>"), "{xml}");
}

#[test]
fn an_argument_that_the_cues_repeat_becomes_a_reference() {
    let take =
        |name: &str| example(&[], &[name.into()], &[(0.0, &format!("say \"Hello, {name}!\""))]);
    let xml = learn(&[take("Ada"), take("Mary Ann")]);
    assert_eq!(answer(&xml, &[], &["Bo".into()], 0), [(0.0, "say \"Hello, Bo!\"".into())]);
}

#[test]
fn takes_that_nothing_tells_apart_are_named() {
    let facts = facts(&engine(RATE, ""), "A").unwrap();
    let take = |text: &str| {
        let cue = Cue { seconds: 0.0, kind: "gfx".into(), to: None, text: text.into() };
        Take { args: Vec::new(), facts: facts.clone(), cues: vec![cue] }
    };
    assert_eq!(action("RING", &[take("a"), take("b")], "", RATE).unwrap_err(), Error::Alike(1, 2));
    assert_eq!(action("RING", &[], "", RATE).unwrap_err(), Error::Takes);
    assert_eq!(action("RING", &[take("a\u{1}")], "", RATE).unwrap_err(), Error::Control);
}

#[test]
fn any_takes_at_all_are_replayed() {
    let mut random = fastrand::Rng::with_seed(9);
    let args: [Value; 7] = [
        1.0.into(),
        "1".into(),
        "it's".into(),
        "{x}".into(),
        (-2.5).into(),
        "a<b".into(),
        "".into(),
    ];
    let cues: [&[(f64, &str)]; 4] =
        [&[], &[(0.0, "a 1")], &[(1.0, "b"), (2.0, "a")], &[(0.0, "a -2.5")]];
    for _ in 0..60 {
        let mut one = || {
            let setup = [set("lit", Value::Bool(random.bool())), set("value", random.f64().into())];
            example(&setup, &[args[random.usize(..7)].clone()], cues[random.usize(..4)])
        };
        let mut examples: Vec<Example> = (0..7).map(|_| one()).collect();
        examples.push(example(&[], &[0.0.into()], &[(0.0, "last")]));
        learn(&examples);
    }
}
