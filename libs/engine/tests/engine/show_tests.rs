//! The runner of shows' own tests: each kind of step passes when it should, and fails when it should.

use dramaturg_engine::Bundle;
use dramaturg_engine::testing::Suite;

const SHOW: &str = r#"
<show rate="10" timezone="Europe/Berlin">
  <agent name="Bell">
    <var name="rings" value="0"/>
    <action signal="RING" params="who">
      <asl>rings++;</asl>
      <communique to="Bell" signal="ECHO" args="who"/>
      <wait time="2"/>
      <audcommand done="RUNG" timeout="5">play bell for {@who}</audcommand>
    </action>
    <action signal="ECHO"><request service="oracle" reply="RUNG"/></action>
    <action signal="RUNG" params="how"><syscommand>log rung {@how}</syscommand></action>
    <action signal="BREAK"><asl>rings = 1 / rings;</asl></action>
    <action signal="STOP"><syscommand>record days {@rings}</syscommand></action>
  </agent>
</show>"#;

const RING: &str = r#"<send to="Bell" signal="RING" args="'Ada'"/>"#;

/// What a test with these steps reports: nothing, if it passes.
fn report(steps: &str) -> String {
    let mut bundle = Bundle::single(SHOW);
    let test = format!(
        "<function name='twice' params='n'>return n * 2;</function><test name='t' start='2027-03-27T13:00'>\n{}\n</test>",
        steps.replace("RING!", RING).replace("/><", "/>\n<")
    );
    bundle.files.insert("show.test.xml".into(), test.into());
    match Suite::compile(&bundle, "show.xml", &["show.test.xml".into()]) {
        (Some(suite), _) => {
            suite.run(&suite.tests[0]).err().map_or(String::new(), |failure| failure.to_string())
        }
        (None, report) => report.to_string(),
    }
}

#[test]
fn steps_that_hold_pass() {
    for steps in [
        "RING!<expect command='play * Ada' kind='aud' from='Bell' after='2' within='2'/><expect log='rung ok'/>",
        "RING!<expect signal='ECHO' args=\"'Ada'\" to='Bell'/><expect request='oracle' within='0'/><expect log='rung failed'/>",
        "RING!<never command='*' for='1.9'/><expect command='*' within='0.1'/>",
        "<answer request='oracle' after='1'/>RING!<expect log='rung ok' after='1.1' within='1.1'/>",
        "<answer command='play*' after='60'/>RING!<expect log='rung timeout' after='7' within='7'/>",
        "<together>RING!RING!</together><expect command='*' within='2'/><expect command='*' within='0'/>",
        "<repeat times='3'>RING!</repeat><expect that='Bell.rings eq 3' within='0'/><stop/><expect record='days 3'/>",
        "<repeat times='1'><never log='*'/></repeat>RING!<wait time='9'/>",
        "<never command='*'>RING!<expect log='rung failed'/></never><expect command='*' within='2'/>",
        "RING!<expect that='twice(Bell.rings) eq 2'/>",
        "<set agent='Bell' variable='rings' value='8'/><expect that='Bell.rings eq 8'/><restart/><expect that='Bell.rings eq 0'/>",
        "<client name='dome' online='y'/><expect that=\"%online('dome')\"/>",
        "<send to='Bell' signal='BREAK'/><expect error='*division by zero'/>",
        "<expect that='CLOCK ge 5' after='5' within='5'/>",
        // The clocks go forward in this night.
        "<wait until='13:00'/><expect that=\"NOW.date eq '2027-03-28' and NOW.time eq '13:00' and %floor(CLOCK) eq 23 * 3600\" within='0'/>",
    ] {
        assert_eq!(report(steps), "", "{steps}");
    }
}

#[test]
fn steps_that_do_not_hold_say_what_happened_instead() {
    for (steps, says) in [
        (
            "RING!<expect command='play * Grace' within='3'/>",
            &[
                "no command \"play * Grace\" came within 3 s",
                "2.100 s  aud play bell for Ada  (from Bell)",
            ][..],
        ),
        (
            "RING!<expect command='play*' within='1.9'/>",
            &["within 1.9 s", "at 2 s (tick 20, 2027-03-27 13:00)"],
        ),
        ("RING!<expect command='play*' kind='gfx' within='3'/>", &["no command"]),
        ("RING!<expect command='play*' after='3'/>", &["came after 2 s, before its 3 s"]),
        ("RING!<expect command='*' within='2'/><expect command='*'/>", &["show.test.xml:4:2"]),
        (
            "RING!<expect that='Bell.rings + 1 eq 3'/>",
            &["Bell.rings + 1 eq 3 did not hold within 1 s", "Bell.rings is 1"],
        ),
        (
            "<never command='play*'/>RING!<wait time='9'/>",
            &["this should never happen: aud play bell for Ada", "show.test.xml:2:2"],
        ),
        (
            "<never that='Bell.rings gt 1'/><repeat times='5'>RING!</repeat>",
            &["Bell.rings is 2", "in turn 2 of 5"],
        ),
        ("<never that='CLOCK gt 3 and CLOCK lt 3.2' for='9'/>", &["CLOCK is 3.1"]),
        ("<send to='Bell' signal='BREAK'/>", &["the show raised an exception: show.xml:13:"]),
        ("<never command='*'>RING!<wait time='9'/></never>", &["this should never happen"]),
        ("<stop/><expect log='*' within='9'/>", &["before the show stopped"]),
        ("<wait until='2027-01-01T10:00'/>", &["has already passed"]),
        ("<send to='Bel' signal='RING'/>", &["did you mean Bell?"]),
        ("<expect that='Bell.ring eq 1'/>", &["did you mean rings?"]),
        ("<never command='*' from='Bel'/>", &["no agent named Bel"]),
        ("<expect command='a' log='b'/>", &["exactly one of"]),
        ("<send to='Bell' signal='RING' args='1 2'/>", &["expected a comma, found 2"]),
        ("<send to='Bell' signal='RING' args='Ada'/>", &["put text in quotes"]),
        ("<wait time='0,5'/>", &["as in 0.5"]),
    ] {
        let report = report(steps);
        assert!(says.iter().all(|part| report.contains(part)), "{steps}\n{report}");
    }
}
