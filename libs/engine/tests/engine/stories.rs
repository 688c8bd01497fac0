//! Stories: the shipped ones, changed a line at a time.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use dramaturg_engine::testing::Suite;
use dramaturg_engine::{Bundle, Input, Mishaps, Move, Rehearsal, Show, Tick, Value, stubs, verify};

use crate::harness::{Run, briefly, forge, play_every_way, play_once, signal, variable};

/// An example's files, with each of some texts replaced.
fn example(name: &str, edits: &[(&str, &str)]) -> Bundle {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name);
    let mut bundle = Bundle::single("");
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    for entry in entries.filter(|it| it.path().extension().is_none_or(|it| it != "wav")) {
        let text = fs::read_to_string(entry.path()).unwrap();
        let text = edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
        bundle.files.insert(entry.file_name().into_string().unwrap(), text.into());
    }
    bundle
}

fn show(bundle: &Bundle) -> Arc<Show> {
    let compiled = Show::compile(bundle, "show.xml");
    assert_eq!(compiled.report.to_string(), "");
    compiled.show.unwrap()
}

fn reactor(edits: &[(&str, &str)]) -> Arc<Show> {
    show(&example("reactor", edits))
}

fn played(show: &Arc<Show>, inputs: &[(u64, &str, &str)]) -> String {
    let inputs =
        inputs.iter().map(|&(tick, to, name)| (Tick(tick), signal(to, name, &[]))).collect();
    play_every_way(show, &Run { ticks: 520, inputs, ..Run::default() }).unwrap()
}

fn assert_in_order(printed: &str, parts: &[&str]) {
    parts.iter().fold(printed, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part} in\n{printed}")).1
    });
}

const NO_FAILURE: [(&str, &str); 2] =
    [(r#"<failure action="dial-jams" signal="JAM"/>"#, ""), ("(:action dial-jams)", "")];

#[test]
fn the_examples_pass_their_own_tests() {
    for name in ["reactor", "heist"] {
        let (suite, report) =
            Suite::compile(&example(name, &[]), "show.xml", &["show.test.xml".into()]);
        assert_eq!(report.to_string(), "");
        let suite = suite.unwrap();
        for test in &suite.tests {
            suite.run(test).unwrap_or_else(|failure| panic!("{failure}"));
        }
    }
}

#[test]
fn each_decision_is_explained_as_the_manual_shows_and_survives_any_snapshot() {
    let page = include_str!("../../../../docs/stories.md");
    let block =
        |language: &str| page.split_once(language).unwrap().1.split_once("```").unwrap().0.trim();
    let xml = String::from_utf8(example("reactor", &[]).files["show.xml"].clone()).unwrap();
    assert!(block("```xml").lines().all(|line| xml.contains(line)));

    let printed = played(&reactor(&[]), &[(30, "Reactor", "TURN"), (60, "Hatch", "SHUT")]);
    let interrupted = "(walk-through engineer hatch lobby control) is interrupted";
    let order = [
        block("```text"),
        "grind.wav",
        interrupted,
        "new: (open-door engineer hatch)",
        "the story has ended",
    ];
    assert_in_order(&printed, &order);
}

#[test]
fn a_snapshot_with_steps_that_the_story_has_not_is_refused() {
    let show = reactor(&[]);
    let mut rehearsal = Rehearsal::new(show.clone(), 0, 0);
    (0..20).for_each(|_| _ = rehearsal.tick());
    let (refused, ran) = forge(&show, &rehearsal.engine, "story");
    assert!(refused > 10 && ran > 10, "{refused} were refused, and {ran} ran");
}

#[test]
fn a_step_starts_again_when_its_agent_is_reset() {
    let halt = r#"<action signal="INTERRUPTED"><halt/></action>"#;
    let reset = r#"<action signal="OOPS"><syscommand>reset {@SELF}</syscommand></action>"#;
    let printed = played(&reactor(&[(halt, &[halt, reset].concat())]), &[(20, "Engineer", "OOPS")]);
    assert_in_order(&printed, &["starts again, since Engineer has forgotten it", "is safe"]);
}

#[test]
fn a_test_sees_the_shows_constants_and_the_mediators_decisions() {
    let edit = ("<region name=\"lobby\"", "<const name='N' value='1'/><region name=\"lobby\"");
    let mut bundle = example("reactor", &[edit]);
    let tests = r#"<test name="seen">
          <wait time="{@N}"/><expect that="CLOCK ge N"/><send to="Reactor" signal="TURN"/>
          <expect log="*threatens*" kind="mediator"/>
        </test>
        <test name="unseen"><expect log="the plan has*" within="0.1"/></test>"#;
    bundle.files.insert("show.test.xml".into(), tests.into());
    let (suite, report) = Suite::compile(&bundle, "show.xml", &["show.test.xml".into()]);
    let suite = suite.unwrap_or_else(|| panic!("{report}"));
    suite.run(&suite.tests[0]).unwrap_or_else(|failure| panic!("{failure}"));
    let failure = suite.run(&suite.tests[1]).unwrap_err().to_string();
    assert!(failure.contains("request mediator") && failure.len() < 2000, "{failure}");
}

#[test]
fn a_test_may_name_signals_that_no_action_takes() {
    let report = |steps: &str| {
        let edits = [
            ("signal=\"ENDED\"", "signal=\"A\""),
            ("<action signal=\"TURN\"", "<action signal=\"B\""),
        ];
        let mut bundle = example("reactor", &edits);
        bundle.files.insert("t.xml".into(), format!("<test name='t'>{steps}</test>").into());
        let turn = r#"{"tick":1,"to":"Reactor","signal":"TURN"}"#;
        bundle.files.insert("turn.jsonl".into(), turn.into());
        Suite::compile(&bundle, "show.xml", &["t.xml".into()]).1.to_string()
    };
    let steps = "<send to='Reactor' signal='TURN'/><play file='turn.jsonl'/>
        <never signal='STRANDED'/><expect signal='ENTER'/><expect signal='ENDED'/>";
    assert_eq!(report(steps), "");
    assert!(report("<never signal='STRANDD'/>").contains("did you mean STRANDED?"));
}

#[test]
fn arguments_that_neither_an_act_nor_its_action_takes_are_reported() {
    let turned = |edits| {
        let inputs = vec![(Tick(30), signal("Reactor", "TURN", &["left".into()]))];
        play_once(&reactor(edits), &Run { ticks: 40, inputs, ..Run::default() })
    };
    let order =
        ["TURN to Reactor has too many arguments: (turn-dial) takes 0 of its 1", "grind.wav"];
    assert_in_order(&turned(&[]), &order);
    let taken = turned(&[("<action signal=\"TURN\"", "<action signal=\"TURN\" params=\"way\"")]);
    assert!(taken.contains("grind.wav") && !taken.contains("too many"), "{taken}");
}

#[test]
fn with_mediation_off_the_dial_strands_the_story() {
    let printed =
        played(&reactor(&[("<story ", "<story policy='off' ")]), &[(30, "Reactor", "TURN")]);
    assert_in_order(&printed, &["mediation is off", "stranded", "siren.wav"]);
}

#[test]
fn a_step_that_never_ends_is_interrupted_and_tried_again() {
    let printed = played(&reactor(&[("timeout=\"20\"", "timeout=\"1\"")]), &[]);
    let order = [
        "its time is up",
        "it is tried again",
        "another way is looked for",
        "none of them new",
        "has ended",
    ];
    assert_in_order(&printed, &order);
}

#[test]
fn with_no_answer_an_act_waits_for_the_timeout_and_gets_the_safe_default() {
    let show = reactor(&[("<story ", "<story timeout='0.3' ")]);
    let mut rehearsal = Rehearsal::new(show, 0, 0);
    rehearsal.schedule(Tick(10), signal("Reactor", "TURN", &[]));
    let mut lines = Vec::new();
    for tick in 0..40 {
        // The first plan comes, and nothing after it.
        rehearsal.mishaps = Mishaps { delay: 0.0, loss: if tick < 2 { 0.0 } else { 1.0 } };
        lines.extend(briefly(&rehearsal.tick()));
    }
    assert_in_order(
        &lines.join("\n"),
        &["28 SYSTEM mediator (turn-dial)", "no response was ready", "28 Reactor aud"],
    );
}

#[test]
fn two_acts_of_one_tick_are_judged_in_order() {
    let printed =
        played(&reactor(&NO_FAILURE), &[(30, "Reactor", "TURN"), (30, "Reactor", "TURN")]);
    assert_in_order(&printed, &["it is let happen", "(turn-dial) cannot be done now"]);
    assert_eq!(printed.matches("play siren.wav").count(), 1);
}

#[test]
fn a_story_goes_on_through_an_edit_of_its_domain() {
    let mut rehearsal = Rehearsal::new(reactor(&[]), 0, 0);
    let edited = example(
        "reactor",
        &[
            ("lobby control - room", "attic lobby control - room"),
            ("%inRegion(who, room)", "room ne 'attic' and %inRegion(who, room)"),
        ],
    );
    rehearsal.schedule(Tick(250), Input::Reload(edited));
    let printed = (0..450).flat_map(|_| briefly(&rehearsal.tick())).collect::<Vec<_>>().join("\n");
    assert_in_order(
        &printed,
        &["the plan has 2 steps", "the plan has 1 steps: (shut-down", "has ended"],
    );
}

#[test]
fn a_fact_can_be_what_an_ape_says_can_be_reached() {
    let edits = [
        (
            r#"<fact predicate="open" variable="open"/>"#,
            r#"<fact predicate="open" from="%vec(1000, 0, 2000)" to="%vec(6000, 0, 2000)" ignore="Engineer"/>"#,
        ),
        (
            r#"<var name="open" value="true"/>"#,
            r#"<var name="open" value="true"/><body size="100 4000 9000" offset="4000 0 2000" solid="not open"/>"#,
        ),
        ("<region name=\"lobby\"", "<scene file='floor.obj' units='m'/><region name=\"lobby\""),
    ];
    let mut bundle = example("reactor", &edits);
    bundle.files.insert("floor.obj".into(), "v 0 0 0\nv 0 0 4\nv 8 0 4\nv 8 0 0\nf 1 2 3 4".into());
    let inputs = vec![(Tick(30), signal("Hatch", "SHUT", &[]))];
    let printed =
        play_every_way(&show(&bundle), &Run { ticks: 100, inputs, ..Run::default() }).unwrap();
    assert_in_order(
        &printed,
        &["the plan has 2 steps", "the link (open hatch)", "engineer opens Hatch"],
    );
}

#[test]
fn check_finds_where_the_domain_and_the_script_disagree() {
    for (old, new, message) in [
        ("action=\"open-door\"", "action=\"open-dor\"", "the domain has no action named open-dor"),
        (NO_FAILURE[0].0, "", "nobody does the action dial-jams"),
        ("<action signal=\"JAM\">", "<action signal=\"JAMS\">", "Reactor has no action for JAM"),
        (
            "signal=\"OPEN\" params=\"door\"",
            "signal=\"OPEN\" params=\"door, b\"",
            "takes 2 arguments, and the story gives 1",
        ),
        ("variable=\"open\"", "variable=\"opn\"", "Hatch has no variable named opn"),
        (
            "variable=\"open\"",
            "variable=\"ajar\"",
            "add <var name=\"ajar\" value=\"false\"/> to Hatch",
        ),
        ("of=\"Reactor\"", "of=\"Reacter\"", "did you mean Reactor?"),
        ("name=\"open\" value=\"true\"", "name=\"open\" value=\"yes\"", "and this fact needs"),
        (
            "<agent name=\"Engineer\">",
            "<agent name=\"Fitter\">",
            "the object engineer has no agent",
        ),
        ("while=\"open\"", "while=\"safe\"", "safe is not in the precondition of walk-through"),
        (
            "by=\"who\" signal=\"WALK\" while=\"open\" timeout=\"20\"",
            "",
            "this step cannot change at",
        ),
        (
            "(:action dial-jams)",
            "(:action dial-jams :parameters (?d - door))",
            "turn-dial has none of that name",
        ),
        ("signal=\"TURN\">\n      <f", "signal=\"TURN\" real=\"y\"><f", "cannot be made to fail"),
        (":effect (safe)", ":effect (saved)", "domain.hddl:"),
    ] {
        let report = Show::compile(&example("reactor", &[(old, new)]), "show.xml").report;
        assert!(
            report.has_errors() && report.to_string().contains(message),
            "{message}:\n{report}"
        );
    }
}

#[test]
fn verify_is_exhaustive_on_the_reactor_and_finds_the_dead_end_without_its_failure_mode() {
    let sound = verify(&reactor(&[]), &[], |_| true).unwrap().exploration;
    assert!(sound.is_exhaustive && sound.stranding.is_none() && sound.unconfirmed.is_none());

    let unsound = reactor(&NO_FAILURE);
    let verdict = verify(&unsound, &[], |_| true).unwrap();
    assert!(matches!(verdict.exploration.stranding.unwrap()[..], [Move::Visitor(_)]));
    let run = Run { ticks: verdict.stranded_in.0, inputs: verdict.inputs, ..Run::default() };
    assert!(play_once(&unsound, &run).contains("stranded"));
}

#[test]
fn verify_finds_the_heists_dead_end_when_one_failure_mode_is_taken_out() {
    let edits = [(r#"<failure action="bounce" signal="BOUNCE"/>"#, ""), ("(:action bounce)", "")];
    let verdict = verify(&show(&example("heist", &edits)), &[], |_| true).unwrap();
    assert!(
        matches!(&verdict.inputs[..], [(_, Input::Signal { signal, .. })] if signal == "SMASH")
    );
}

#[test]
fn verify_finds_a_dead_end_that_is_too_many_acts_away_for_its_sweep() {
    let domain = "(define (domain d) (:types boat)
        (:predicates (sunk ?b - boat) (adrift ?b - boat) (away))
        (:task flee) (:method by :parameters (?b - boat) :task (flee) :subtasks (sail ?b))
        (:action sail :parameters (?b - boat)
          :precondition (and (not (sunk ?b)) (not (adrift ?b))) :effect (away))
        (:action moor :parameters (?b - boat) :precondition (adrift ?b) :effect (not (adrift ?b)))
        (:action untie :parameters (?b - boat) :precondition (not (adrift ?b)) :effect (adrift ?b))
        (:action sink :parameters (?b - boat) :precondition (not (sunk ?b)) :effect (sunk ?b)))";
    let problem = "(define (problem p) (:domain d) (:objects a b c d e f g h - boat)
        (:htn :subtasks (flee)) (:init) (:goal (away)))";
    let mut bundle = Bundle::single(
        r#"<story domain="domain.hddl" problem="problem.hddl">
             <step action="sail" by="Crew" signal="WORK" time="5" while="sunk adrift"/>
             <step action="moor" by="Crew" signal="WORK" time="1"/>
             <act action="untie" to="Quay" signal="UNTIE"/><act action="sink" to="Quay" signal="SINK"/>
           </story>
           <agent name="Crew"><action signal="WORK"/></agent>
           <agent name="Quay"><action signal="UNTIE"/><action signal="SINK"/></agent>"#,
    );
    bundle.files.insert("domain.hddl".into(), domain.into());
    bundle.files.insert("problem.hddl".into(), problem.into());
    let verdict = verify(&show(&bundle), &[], |positions| positions < 1000).unwrap();
    let sinks =
        |(_, input): &(_, Input)| matches!(input, Input::Signal { signal, .. } if signal == "SINK");
    assert!(verdict.inputs.len() == 8 && verdict.inputs.iter().all(sinks), "{:?}", verdict.inputs);
    assert!(!verdict.exploration.has_shortest());
}

#[test]
fn an_act_that_a_step_has_just_made_possible_has_its_response_ready() {
    let mut rehearsal = Rehearsal::new(show(&example("heist", &[])), 0, 0);
    rehearsal.mishaps = Mishaps { delay: 0.5, loss: 0.0 };
    while variable(&rehearsal.engine, "Alarm", "on") == Value::Bool(true) {
        rehearsal.tick();
    }
    rehearsal.schedule(rehearsal.engine.next_tick(), signal("Alarm", "SWITCH_ON", &[]));
    assert_in_order(&briefly(&rehearsal.tick()).join("\n"), &["(rearm) threatens", "a good plan"]);
}

/// The story lets the hatch be shut, a law makes that shut the vent, and the story sees an open hatch.
#[test]
fn laws_rewrite_what_the_mediator_lets_happen_and_the_mediator_sees_the_result() {
    let laws = r#"<event name="PUSH"/><event name="SHUT"/>
      <context name="Shutting">
        <role name="door" of="Hatch Vent"/><when event="PUSH" to="door"/><then event="SHUT" to="door"/>
      </context>
      <law name="elsewhere" on="Shutting"><move role="door" to="'Vent'" event="SHUT"/></law>
      <agent name="Vent"><action signal="SHUT"><syscommand>log slams</syscommand></action></agent>
      <agent name="Hatch"><action signal="PUSH"><syscommand>log is pushed</syscommand></action>"#;
    let edits = [
        (r#"<agent name="Hatch">"#, laws),
        (r#"predicate="open" variable="open""#, r#"predicate="open" is="Hatch.open""#),
        ("</story>", r#"<act action="push" to="door" signal="PUSH"/></story>"#),
        (
            "(:action dial-jams)",
            "(:action dial-jams) (:action push :parameters (?door - door) :effect (not (open ?door)))",
        ),
    ];
    let printed = played(&reactor(&edits), &[(30, "Hatch", "PUSH")]);
    let order = [
        "(push hatch) threatens the link (open hatch)",
        "it is let happen",
        "by elsewhere, Shutting(Hatch) gives PUSH to Hatch, SHUT to Vent",
        "slams",
        "the link (not (open hatch))",
        "none of them new",
        "the story has ended",
    ];
    assert_in_order(&printed, &order);
    assert!(!printed.contains("engineer opens"), "{printed}");
}

#[test]
fn stubs_are_a_show_that_plays_its_story_to_the_end() {
    let mut bundle = example(
        "reactor",
        &[("(controls control))", "(controls control) (at engineer lobby) (open hatch))")],
    );
    bundle.files.retain(|name, _| name.ends_with(".hddl"));
    bundle.main = "domain.hddl".into();
    let (files, _) = stubs(&bundle);
    bundle.files.extend(files.into_iter().map(|(name, text)| (name, text.into())));
    assert_in_order(
        &played(&show(&bundle), &[]),
        &["walk_through hatch", "shut_down", "has ended"],
    );
}
