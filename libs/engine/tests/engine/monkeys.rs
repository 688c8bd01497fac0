//! Invariants, monkeys, the cases that tests reach, and recordings.

use dramaturg_engine::testing::{Finding, Recording, Suite};
use dramaturg_engine::{Bundle, Engine, Input, PartialPose, Show, Tick, Value};

use crate::harness::{compiled, signal};

/// Its fog is left on if the alarm comes while it hisses, or if the hiss is slow to end.
const FOGGY: &str = r#"<show rate="10">
  <agent name="Fog">
    <var name="on" value="false"/>
    <var name="share" value="0"/>
    <state name="idle"><action signal="ARM"><become state="armed"/></action></state>
    <state name="armed">
      <action signal="PUFF">
        <sfxcommand>fog on</sfxcommand><asl>on = true;</asl>
        <wait time="3"/>
        <audcommand done="HISSED" timeout="60">hiss</audcommand>
      </action>
      <action signal="ALARM"><become state="idle"/></action>
    </state>
    <action signal="HISSED"><sfxcommand>fog off</sfxcommand><asl>on = false;</asl></action>
    <action signal="BLINK"><sfxcommand>fog off</sfxcommand><sfxcommand>fog on</sfxcommand></action>
    <action signal="SHARE" params="n"><asl>share = 1 / (n - 7);</asl></action>
    <action signal="NOISE" params="what"><asl>%log(what);</asl></action>
  </agent>
</show>"#;

const TEN_SECONDS: &str = r#"<invariant name="ten seconds"><when command="fog on"/><expect command="fog off" within="10"/></invariant>"#;

fn suite_of(show: &str, tests: &str, lines: &str) -> Result<Suite, String> {
    let mut bundle = Bundle::single(show);
    let sent = ["ALARM", "ARM", "PUFF", "BLINK"].iter().fold(tests.to_owned(), |tests, name| {
        tests.replace(&format!("{name}!"), &format!("<send to='Fog' signal='{name}'/>"))
    });
    bundle.files.insert("show.test.xml".into(), sent.into());
    bundle.files.insert("in.jsonl".into(), lines.into());
    let (suite, report) = Suite::compile(&bundle, "show.xml", &["show.test.xml".into()]);
    suite.ok_or(report.to_string())
}

/// What the first test reports: nothing, if it passes.
fn report(show: &str, tests: &str, lines: &str) -> String {
    let run = |suite: Suite| suite.run(&suite.tests[0]).map_err(|failure| failure.to_string());
    suite_of(show, tests, lines).and_then(run).err().unwrap_or_default()
}

fn finding(tests: &str, first_seed: u64) -> Option<Finding> {
    let suite = suite_of(FOGGY, tests, "").unwrap();
    suite.unleash(&suite.monkeys[0], first_seed..first_seed + 50, &mut || ())
}

#[test]
fn each_form_of_invariant_holds_up_to_its_limit_and_no_further() {
    // After PUFF, the fog is on for 3.1 s.
    let (puff, when) = ("ARM!PUFF!<wait time='20'/>", "<when command='fog on'/>");
    let again = |seconds| format!("ARM!PUFF!<wait time='{seconds}'/>PUFF!");
    for (rule, steps, says) in [
        (format!("{when}<expect command='fog off' within='3.1'/>"), puff, ""),
        (
            format!("{when}<expect command='fog off' within='3'/>"),
            puff,
            "came within 3 s, counted from 0.2 s",
        ),
        // The deadline is in a stretch of idle ticks.
        (format!("{when}<expect command='fog off' within='1'/>"), puff, "at 1.2 s (tick 12"),
        (
            format!("{when}<expect command='fog off' within='2'/>"),
            "ARM!PUFF!<wait time='1'/>PUFF!<wait time='1'/>",
            "at 2.2 s",
        ),
        (
            format!("{when}<expect command='fog off' within='9'/>"),
            "BLINK!<wait time='9'/>",
            "is broken",
        ),
        (
            format!("{when}<expect command='fog off' within='9'/>"),
            "ARM!PUFF!<stop/><wait time='1'/>",
            "before the show stopped",
        ),
        (format!("{when}<expect command='fog off' within='9'/>"), "ARM!PUFF!", ""),
        ("<expect that='not Fog.on' within='3.1'/>".into(), puff, ""),
        ("<expect that='not Fog.on' within='3'/>".into(), puff, "Fog.on is true"),
        ("<expect that='not Fog.on'/>".into(), puff, "at 0.2 s"),
        ("<expect command='*' within='17'/>".into(), puff, ""),
        ("<expect command='*' within='16'/>".into(), puff, "at 19.3 s"),
        ("<when that='Fog.on'/><expect command='hiss' within='3'/>".into(), puff, ""),
        ("<when that='Fog.on'/><expect command='hiss' within='2.9'/>".into(), puff, "is broken"),
        ("<never command='hiss'/>".into(), puff, "should never happen: aud hiss"),
        ("<never that='CLOCK gt 9 and CLOCK lt 9.2'/>".into(), puff, "at 9.1 s"),
        ("<when that='not Fog.on'/><never command='hiss'/>".into(), puff, ""),
        ("<when that='Fog.on'/><never command='hiss'/>".into(), puff, "is broken"),
        (
            "<when that='not Fog.on'/><never command='hiss' for='3.1'/>".into(),
            "<wait time='9'/>ARM!<wait time='9'/>PUFF!<wait time='9'/>",
            "is broken",
        ),
        (format!("{when}<never command='fog on' for='5'/>"), &again(5.0), ""),
        (format!("{when}<never command='fog on' for='5'/>"), &again(4.9), "is broken"),
        (when.into(), puff, "one <expect> or <never>"),
        ("<never command='a' for='1'/>".into(), puff, "there is none"),
        ("<expect command='a'/>".into(), puff, "say how often"),
    ] {
        let tests = format!("<invariant name='i'>{rule}</invariant><test name='t'>{steps}</test>");
        let report = report(FOGGY, &tests, "");
        assert!(report.contains(says) && report.is_empty() == says.is_empty(), "{tests}\n{report}");
    }
}

#[test]
fn a_failure_shrinks_to_the_inputs_that_cause_it_and_is_a_test() {
    let monkey = "<monkey name='m' delay='0' loss='0'>ARM!PUFF!ALARM!\
                  <send to='Fog' signal='NOISE' min='0' max='9' weight='9'/></monkey>";
    for first_seed in [0, 100, 200] {
        let found = finding(&format!("{TEN_SECONDS}{monkey}"), first_seed).unwrap();
        let expected = ["ARM", "PUFF", "ALARM"].iter().zip(1..).map(|(signal, tick)| {
            format!("{{\"tick\":{tick},\"to\":\"Fog\",\"signal\":\"{signal}\"}}\n")
        });
        assert_eq!((&*found.lines, found.tick), (&*expected.collect::<String>(), Tick(102)));
        assert!(found.drawn > 3);
        let (seed, wait) = (found.seed, found.seconds_after);
        let kept = format!(
            "{TEN_SECONDS}<test name='t' seed='{seed}'><play file='in.jsonl'/><wait time='{wait}'/></test>"
        );
        assert!(report(FOGGY, &kept, &found.lines).contains("ten seconds"));
        let mended = FOGGY.replace(r#""ALARM">"#, r#""ALARM"><sfxcommand>fog off</sfxcommand>"#);
        assert_eq!(report(&mended, &kept, &found.lines), "");
    }
}

#[test]
fn a_slow_device_is_found_only_if_it_can_be_slow_enough() {
    let monkey = |settings| format!("{TEN_SECONDS}<monkey name='m' {settings}>ARM!PUFF!</monkey>");
    assert!(finding(&monkey("delay='6' loss='0'"), 0).is_none());
    for settings in ["delay='30' loss='0'", "delay='0' loss='0.2'"] {
        let lines = finding(&monkey(settings), 0).unwrap().lines;
        assert!(lines.lines().count() == 3 && lines.contains(r#""slow":"commands""#), "{lines}");
        let kept =
            format!("{TEN_SECONDS}<test name='t'><play file='in.jsonl'/><wait time='11'/></test>");
        assert!(report(FOGGY, &kept, &lines).contains("ten seconds"), "{lines}");
    }
}

#[test]
fn an_exception_is_a_failure_unless_it_is_ignored() {
    let monkey = |more| {
        format!("<monkey name='m' {more}><send to='Fog' signal='SHARE' min='0' max='50'/></monkey>")
    };
    let found = finding(&monkey(""), 0).unwrap();
    assert_eq!(found.lines, "{\"tick\":1,\"to\":\"Fog\",\"signal\":\"SHARE\",\"args\":[7]}\n");
    assert!(finding(&monkey("ignore='*division by zero'"), 0).is_none());
}

#[test]
fn with_no_monkey_the_tests_inputs_are_mixed() {
    let tests = "<test name='a'>ARM!PUFF!<wait time='9'/></test><test name='b'>ALARM!</test>";
    assert_eq!(finding(&format!("{TEN_SECONDS}{tests}"), 0).unwrap().lines.lines().count(), 3);
}

#[test]
fn what_is_wrong_with_a_monkey_a_checkpoint_or_a_file_is_said() {
    for (tests, says) in [
        ("<monkey name='m' every='0'/>", "every must be from 0.001"),
        (
            "<monkey name='m'><set agent='Fog' variable='on' min='0' max='1'/></monkey>",
            "Fog.on is a bool",
        ),
        ("<monkey name='m'><set agent='Fog' variable='on'/></monkey>", "needs one of value"),
        (
            "<monkey name='m'><send to='Fog' signal='SHARE' min='2' max='1'/></monkey>",
            "from min up to max",
        ),
        ("<monkey name='m'><send to='Fog' signal='SHARE' among=''/></monkey>", "among some"),
        ("<test name='t'><checkpoint name='12'/></test>", "not a tick's number"),
        (
            "<test name='t'><checkpoint name='a'/><checkpoint name='a'/></test>",
            "already a checkpoint",
        ),
        ("<test name='t'><play file='out.jsonl'/></test>", "cannot read out.jsonl"),
        ("<test name='t'><play file='in.jsonl'/></test>", "in.jsonl:2:1"),
        ("<recording name='r' version='2' seed='0' first='0'/>", "reads version 1"),
        (
            "<recording name='r' version='1'><snapshot>{}</snapshot></recording>",
            "snapshot is damaged",
        ),
        (
            "<recording name='r' version='1' seed='0' first='5'><tick number='4'/></recording>",
            "must be from 5",
        ),
    ] {
        let report =
            suite_of(FOGGY, tests, "\n{\"tick\":1,\"slow\":\"commands\",\"by\":-1}").err().unwrap();
        assert!(report.contains(says), "{tests}\n{report}");
    }
}

#[test]
fn a_case_is_reached_when_its_guards_hold_for_any_agent() {
    let show = r#"<show>
      <agent name="Fish" count="100">
        <var name="n" value="0"/>
        <reflex>
          <case><guard>INDEX eq 77</guard><result>n = 1</result></case>
          <case><guard>INDEX eq 101</guard><result>n = 2</result></case>
          <case else="y"/>
        </reflex>
        <state name="calm"><exit/><action signal="FEED"><guard>SELF eq 'Pike'</guard></action></state>
      </agent>
      <agent name="Pike" like="Fish"><reflex id="own"/></agent>
      <agent name="Clock"><use part="countdown" seconds="9"/></agent>
    </show>"#;
    let suite = suite_of(show, "<test name='t'><send to='*' signal='FEED'/></test>", "").unwrap();
    suite.run(&suite.tests[0]).unwrap();
    let coverage = suite.take_coverage();
    let unreached: Vec<_> = coverage.unreached.iter().map(|(at, name)| (at.line, *name)).collect();
    assert_eq!(unreached, [(6, "Fish, reflex, case 2"), (9, "Fish, state calm, exit")]);
    assert_eq!((coverage.cases, suite.take_coverage().unreached.len()), (6, 6));
}

#[test]
fn a_recording_has_whatever_visitors_type() {
    let texts = [
        "",
        " two  spaces ",
        "it's \"so\" \\n",
        "a\n\tb\r\0",
        "{@on} {{ }",
        "<&]]>",
        "*?",
        "007",
        "é🐟\u{a0}",
    ];
    let mut values: Vec<Value> = texts.map(Value::from).into();
    values.extend([0.1 + 0.2, -1e-300, 1e300].map(Value::Number));
    values.extend([Value::Vector([-1.5, 0.0, 1.0 / 3.0]), values.iter().cloned().collect()]);
    for is_fresh in [true, false] {
        let mut engine = Engine::starting_at(compiled(FOGGY), 5, Tick(40));
        if !is_fresh {
            engine.tick(&[signal("Fog", "ARM", &[])]);
            engine.tick(&[signal("Fog", "PUFF", &[])]);
        }
        let mut recording = Recording::begin(&engine, is_fresh.then_some(5));
        let pose =
            PartialPose { linear_velocity: Some([0.1, 0.0, -7.0]), ..PartialPose::default() };
        let set =
            Input::Set { agent: "Fog".into(), variable: "share".into(), value: (1.0 / 3.0).into() };
        let others = [
            Input::Pose { agent: "Fog".into(), pose: pose.into() },
            set,
            signal("Fog", "SHARE", &[7.0.into()]),
        ];
        let mut inputs =
            values.iter().map(|it| signal("Fog", "NOISE", std::slice::from_ref(it))).chain(others);
        for _ in 0..40 {
            let inputs = Vec::from_iter(inputs.next());
            recording.add(&inputs, &engine.tick(&inputs));
        }
        let tests = recording.finish(&engine);
        assert_eq!(report(&format!("\n{FOGGY}"), &tests, ""), "", "{tests}");
        for (from, to, says) in [
            ("%log(what);", "%log(what); %log(2);", "this was not recorded: log 2"),
            ("%log(what);", "", "came in this tick"),
            ("%log(what);", "%log(what); location.y++;", "Fog.location eq"),
        ] {
            let report = report(&FOGGY.replace(from, to), &tests, "");
            assert!(report.contains(says), "{to}: {report}");
        }
    }
}

#[test]
fn a_prepared_edit_is_not_compiled_again() {
    let (mut engine, edited) = (Engine::new(compiled(FOGGY), 0), compiled(&format!("{FOGGY} ")));
    let reload = engine.prepare_reload(edited.clone());
    engine.tick(&[reload]);
    assert!(std::sync::Arc::<Show>::ptr_eq(engine.show(), &edited));
}
