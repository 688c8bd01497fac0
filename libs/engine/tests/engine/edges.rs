//! What the engine promises the services round it: requests, causes, catching up, persistence.

use dramaturg_engine::{
    CauseId, Command, Control, Engine, Input, Outcome, Output, PartialPose, Persisted, RequestId,
    Tick, Value,
};

use crate::harness::{briefly, compiled, signal, variable};

const ASKER: &str = r#"
<show rate="10"><agent name="A">
  <action signal="ASK" params="what"><request service="oracle" reply="TOLD" args="what" timeout="0.3"/></action>
  <action signal="TOLD" params="status, answer"><syscommand>log {@status} {@answer}</syscommand></action>
  <action signal="RESET"><syscommand>reset A</syscommand></action>
</agent></show>"#;

fn asked(what: &str) -> (Engine, RequestId) {
    let mut engine = Engine::new(compiled(ASKER), 0);
    let [request] = &engine.tick(&[signal("A", "ASK", &[what.into()])]).requests[..] else {
        panic!()
    };
    assert_eq!(
        (&*request.service, &request.args[..], request.deadline),
        ("oracle", &[what.into()][..], Tick(3))
    );
    (engine, request.id)
}

fn answer(request: RequestId, n: f64) -> Input {
    Input::Reply { request, outcome: Outcome::Ok(Some(n.into())) }
}

fn printed(engine: &mut Engine, ticks: &[&[Input]]) -> Vec<String> {
    ticks.iter().flat_map(|inputs| briefly(&engine.tick(inputs))).collect()
}

#[test]
fn a_request_has_exactly_one_outcome() {
    let (mut engine, id) = asked("why");
    assert_eq!(
        printed(&mut engine, &[&[answer(id, 1.0), answer(id, 2.0)], &[answer(id, 3.0)], &[], &[]]),
        ["1 A log ok 1"]
    );
    let (mut engine, id) = asked("why");
    assert_eq!(printed(&mut engine, &[&[], &[], &[answer(id, 1.0)], &[]]), ["3 A log ok 1"]);
    let (mut engine, id) = asked("why");
    assert_eq!(printed(&mut engine, &[&[], &[], &[], &[answer(id, 1.0)]]), ["3 A log timeout"]);
}

#[test]
fn a_stale_reply_is_dropped() {
    let ((mut engine, id), (_, other_question)) = (asked("why"), asked("how"));
    assert_eq!(id.number, other_question.number);
    assert_eq!(
        printed(&mut engine, &[&[answer(other_question, 1.0)], &[answer(id, 2.0)]]),
        ["2 A log ok 2"]
    );
    let (mut engine, id) = asked("why");
    assert_eq!(
        printed(&mut engine, &[&[signal("A", "RESET", &[])], &[answer(id, 1.0)], &[], &[]]),
        [""; 0]
    );
}

#[test]
fn open_requests_outlive_a_restore() {
    let (engine, id) = asked("why");
    let mut restored = Engine::restore(engine.show().clone(), &engine.snapshot()).unwrap();
    assert_eq!(restored.open_requests().iter().map(|request| request.id).collect::<Vec<_>>(), [id]);
    assert_eq!(printed(&mut restored, &[&[answer(id, 1.0)]]), ["1 A log ok 1"]);
    assert_eq!(restored.open_requests(), []);
}

#[test]
fn a_command_leads_back_to_the_input_that_caused_it() {
    let show = r#"
      <agent name="Button"><action signal="PRESS"><wait time="0.1"/><communique to="Lamp" signal="WAKE" after="0.1"/></action></agent>
      <agent name="Lamp">
        <trigger time="0"><sfxcommand>lamp off</sfxcommand></trigger>
        <state name="dark"><action signal="WAKE"><become state="lit"/></action></state>
        <state name="lit"><enter><sfxcommand>lamp on</sfxcommand></enter></state>
      </agent>"#;
    let mut engine = Engine::new(compiled(show), 0);
    engine.observe_signals(true);
    let inputs =
        [Input::Presence { name: "dome".into(), online: true }, signal("Button", "PRESS", &[])];
    let outputs: Vec<Output> =
        (0..20).map(|tick| engine.tick(if tick == 2 { &inputs } else { &[] })).collect();
    let [off, on] = outputs.iter().flat_map(Output::commands).collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!(off.cause, None);
    let find = |id: CauseId| {
        outputs.iter().flat_map(|output| &output.signals).find(|signal| signal.id == id)
    };
    let chain = std::iter::successors(on.cause.and_then(find), |signal| find(signal.cause?));
    let chain: Vec<_> = chain
        .map(|signal| (&*signal.sender, &*signal.signal, signal.id.tick.0, signal.id.index))
        .collect();
    assert_eq!(chain, [("Button", "WAKE", 14, 0), ("SYSTEM", "PRESS", 2, 1)]);
}

#[test]
fn a_late_joiner_gets_the_living_agents_init_and_kept_commands() {
    let show = r#"
      <agent name="Sign" count="3">
        <init><gfxcommand>make {@SELF}</gfxcommand></init>
        <action signal="SAY" params="key, words"><gfxcommand keep="{@key}" done="SAID">{@words}</gfxcommand></action>
        <action signal="SAID"/>
        <action signal="DO" params="what"><asl>if (what eq 'go') %syscommand('destroy SELF'); else %syscommand('reset SELF');</asl></action>
      </agent>"#;
    let say = |to, key: &str, words: &str| signal(to, "SAY", &[key.into(), words.into()]);
    let mut engine = Engine::new(compiled(show), 0);
    let texts = |engine: &Engine| {
        engine.catch_up().into_iter().map(|command| command.text).collect::<Vec<_>>()
    };
    engine.tick(&[say("Sign", "a", "old"), say("Sign3", "b", "cleared")]);
    engine.tick(&[say("Sign1", "a", "new"), say("Sign3", "b", "")]);
    assert_eq!(texts(&engine), ["make Sign1", "make Sign2", "make Sign3", "old", "old", "new"]);
    assert!(engine.catch_up().iter().all(
        |Command { done, init, text, .. }| done.is_none() && *init == text.starts_with("make")
    ));
    let output = engine
        .tick(&[signal("Sign2", "DO", &["go".into()]), signal("Sign3", "DO", &["reset".into()])]);
    assert_eq!(output.departed, ["Sign2".into()]);
    assert_eq!(texts(&engine), ["make Sign1", "make Sign3", "new"]);
}

#[test]
fn persistent_variables_come_in_first_and_go_out_when_they_change() {
    let show = r#"
      <agent name="A">
        <var name="best" value="0" persist="y"/><var name="plain" value="0"/>
        <init><syscommand>log best {@best}, plain {@plain}</syscommand></init>
        <action signal="SCORE" params="n"><result>best = n</result><result>plain = n</result></action>
      </agent>"#;
    let stored = |variable: &str, value: Value| Persisted {
        agent: "A".into(),
        variable: variable.into(),
        value,
    };
    let mut engine = Engine::new(compiled(show), 0);
    let store = [
        stored("best", 4.0.into()),
        stored("plain", 4.0.into()),
        stored("gone", 1.0.into()),
        stored("best", "text".into()),
    ];
    let first = engine.tick(&store.map(Input::Persisted));
    assert_eq!(
        (briefly(&first), first.persisted),
        (vec!["0 A log best 4, plain 0".into()], vec![])
    );
    assert_eq!(engine.tick(&[signal("A", "SCORE", &[4.0.into()])]).persisted, []);
    assert_eq!(
        engine.tick(&[signal("A", "SCORE", &[9.0.into()])]).persisted,
        [stored("best", 9.0.into())]
    );
    let restarting: Vec<Output> = (0..6)
        .map(|i| engine.tick(&[Input::Control(Control::Restart)][..usize::from(i == 0)]))
        .collect();
    assert_eq!(
        restarting.iter().map(|output| output.started).collect::<Vec<_>>(),
        [false, false, false, false, false, true]
    );
    assert_eq!(briefly(&restarting[5]), ["8 A log best 9, plain 0"]);
}

#[test]
fn a_pose_from_outside_applies_before_the_agents_run() {
    let mut engine = Engine::new(
        compiled(
            "<show rate='10'><agent name='A'><reflex><asl>%log(location);</asl></reflex></agent></show>",
        ),
        0,
    );
    let pose = PartialPose {
        location: Some([1.0, 2.0, 3.0]),
        linear_velocity: Some([10.0, 0.0, 0.0]),
        ..PartialPose::default()
    };
    let input = Input::Pose { agent: "A".into(), pose: pose.into() };
    assert_eq!(printed(&mut engine, &[&[input], &[]]), ["0 A log 1 2 3", "1 A log 2 2 3"]);
    let mut poses = Vec::new();
    engine.for_each_pose(|name, pose| poses.push((name.to_string(), pose.location)));
    assert_eq!(poses, [("A".into(), [3.0, 2.0, 3.0]), ("SYSTEM".into(), [0.0; 3])]);
}

#[test]
fn a_malformed_input_is_refused_and_changes_nothing() {
    let show = compiled("<agent name='Rover'><var name='depth' value='1'/></agent>");
    let set = |agent: &str, variable: &str, value| Input::Set {
        agent: agent.into(),
        variable: variable.into(),
        value,
    };
    let lost = PartialPose { location: Some([f64::NAN; 3]), ..PartialPose::default() };
    for (input, reason) in [
        (signal("Rovr", "UP", &[]), "no agent or group named Rovr; did you mean Rover?"),
        (signal("Rover", "UP", &[f64::INFINITY.into()]), "numbers are finite"),
        (signal("Rover", "UP", &["x".repeat(1 << 20).into()]), "a text has at most"),
        (set("Rover", "dept", 2.0.into()), "did you mean depth?"),
        (
            set("Rover", "depth", "deep".into()),
            "Rover.depth is a number, and cannot be the text 'deep'",
        ),
        (Input::Pose { agent: "Rover".into(), pose: lost.into() }, "numbers are finite"),
    ] {
        assert!(show.check_input(&input).unwrap_err().contains(reason), "{reason}");
        let mut engine = Engine::new(show.clone(), 0);
        assert!(briefly(&engine.tick(&[input]))[0].starts_with("0 SYSTEM error input: "));
        assert_eq!(
            [variable(&engine, "Rover", "depth"), variable(&engine, "Rover", "location")],
            [1.0.into(), Value::Vector([0.0; 3])]
        );
    }
}

#[test]
fn a_numeric_reflex_allocates_nothing() {
    for count in [1, 200] {
        let show = format!(
            r#"<function name="twice" params="x">return x * 2;</function>
               <region name="pool" center="0 0 0" radius="50"/>
               <agent name="Shark"><var name="linearVelocity" value="1 0 0"/></agent>
               <agent name="Fish" count="{count}">
                 <var name="fear" value="0"/>
                 <reflex>
                   <guard>%getDistance(location, Shark.location) lt 500 and %inRegion(SELF, 'pool')</guard>
                   <asl>fear += twice(%random()) + {{@Fish{{@INDEX}}.location.x}};</asl>
                   <result>linearVelocity = %normalize(location - Shark.location)</result>
                 </reflex>
               </agent>"#
        );
        let mut engine = Engine::new(compiled(&show), 0);
        (0..3).for_each(|_| drop(engine.tick(&[])));
        let fear = variable(&engine, "Fish1", "fear");
        assert_eq!(allocation_counter::measure(|| drop(engine.tick(&[]))).count_total, 0);
        assert_ne!(variable(&engine, "Fish1", "fear"), fear);
        // Each name was built once, and found in the cache on the three ticks after.
        assert_eq!((engine.cache_counts().misses, engine.cache_counts().hits), (count, 3 * count));
    }
}

#[test]
fn ticks_in_which_reflexes_change_nothing_are_skipped() {
    let show = r#"
      <agent name="Hours">
        <var name="lit" value="false"/>
        <trigger time="3600"/>
        <reflex><guard>NOW.hour ge 10</guard><become state="open"/><result>lit = true</result><cancel key="{@lit}"/></reflex>
        <state name="shut"/><state name="open"/>
      </agent>"#;
    let mut engine = Engine::new(compiled(show), 0);
    (0..3).for_each(|_| drop(engine.tick(&[])));
    engine.skip_idle(Tick(u64::MAX));
    assert_eq!(engine.next_tick(), Tick(3600 * 60));
}
