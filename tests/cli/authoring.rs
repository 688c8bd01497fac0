//! `new`, `check`, `test` and `sim`, as an author uses them.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::venue::Venue;

const GREETER: &str = r#"<show rate="10" timezone="Europe/Berlin">
  <agent name="Café">
    <var name="price" value="2.5"/>
    <action signal="ORDER" params="who, cups">
      <gfxcommand hold="n">greet {@who} "für   {= cups * price} €"</gfxcommand>
      <syscommand>log {@NOW.date} {@NOW.time}</syscommand>
    </action>
  </agent>
</show>
"#;

const ORDER: &str = r#"{"tick":2,"to":"Café","signal":"ORDER","args":["Ann Lee 🐟",3]}"#;

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn write(venue: &Venue, path: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(venue.path(path).parent().unwrap()).unwrap();
    fs::write(venue.path(path), contents).unwrap();
}

#[test]
fn every_example_is_shipped_has_no_warning_and_passes_its_tests() {
    let venue = Venue::new("");
    let examples = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap();
    for name in examples.map(|example| example.unwrap().file_name().into_string().unwrap()) {
        venue.succeed(&format!("new {name} --example {name}"));
        assert_eq!(venue.succeed(&format!("check {name} --json")), "", "{name}");
        assert!(venue.succeed(&format!("test {name}")).ends_with(" passed, 0 failed\n"), "{name}");
    }
}

#[test]
fn new_never_overwrites() {
    let venue = Venue::new("mine");
    venue.fail("new .", 2, "is not empty");
    venue.fail("new other --example kiosc", 2, "kiosk");
    assert_eq!(fs::read_to_string(venue.path("show.xml")).unwrap(), "mine");
}

#[test]
fn check_shows_all_errors_at_once_each_underlined() {
    let venue = Venue::new(
        "<agent name='A'>\n  <var name='depth' value='0'/>\n  <trigger time='0,5'>\n    <guard>1 &lt; dpeth</guard>\n  </trigger>\n</agent>",
    );
    let output = venue.command("check .").output().unwrap();
    let expected = "\
error: 0,5 is not a number
 --> show.xml:3:18
  |
3 |   <trigger time='0,5'>
  |                  ^^^
  = help: a number has a point before its fraction, as in 0.5, and no commas

error: no variable named dpeth
 --> show.xml:4:19
  |
4 |     <guard>1 &lt; dpeth</guard>
  |                   ^^^^^
  = help: did you mean depth?

.: 2 errors
";
    let said = String::from_utf8(output.stderr).unwrap().replace("  |\n  = ", "  = ");
    assert_eq!((output.status.code(), &*said, &*output.stdout), (Some(2), expected, &[][..]));
    let listed = json_lines(
        str::from_utf8(&venue.command("check show.xml --json").output().unwrap().stdout).unwrap(),
    );
    let second = json!({"severity": "error", "file": "show.xml", "line": 4, "column": 19, "message": "no variable named dpeth", "hints": ["did you mean depth?"]});
    assert_eq!((listed.len(), &listed[1]), (2, &second));
}

#[test]
fn what_is_not_a_show_is_named() {
    let venue = Venue::new("");
    write(&venue, "empty/notes.txt", "");
    write(&venue, "latin.xml", b"<agent name='A'>\n<!-- caf\xe9 -->");
    write(&venue, "folder.xml", "<include file='empty'/>");
    venue.fail("check nowhere", 2, "there is no file or folder nowhere");
    venue.fail("check empty", 2, "there is no show.xml in empty");
    venue.fail("check .", 2, "show.xml has no elements");
    venue.fail("sim latin.xml --ticks 1", 2, "latin.xml:2:9");
    venue.fail("check folder.xml", 2, "cannot read empty: it is not a file");
}

#[test]
fn test_says_which_failed_and_what_happened_instead() {
    let venue = Venue::new(GREETER);
    venue.fail("test .", 2, "there are no tests; write them in show.test.xml");
    let test = |name, who| {
        format!(
            r#"<test name="{name}"><send to="Café" signal="ORDER" args="'Ann', 1"/><expect command="greet {who} *"/></test>"#
        )
    };
    write(&venue, "show.test.xml", test("Ann is greeted", "Ann"));
    write(&venue, "tests/more.test.xml", test("Bob is greeted", "Bob"));
    let output = venue.command("test .").output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    for part in [
        "Ann is greeted ... ok",
        "Bob is greeted ... FAILED",
        "tests/more.test.xml:1:",
        "gfx greet Ann \"für 2.5 €\"",
        "1 passed, 1 failed",
    ] {
        assert!(printed.contains(part), "{part}: {printed}");
    }
    let listed = json_lines(&venue.succeed("test . --filter Ann --json"));
    assert_eq!(
        listed,
        [
            json!({"test": "Ann is greeted", "file": "show.test.xml", "passed": true, "failure": null})
        ]
    );
}

#[test]
fn sim_prints_json_lines_and_the_state() {
    let venue = Venue::new(GREETER);
    write(&venue, "in", ORDER);
    let printed = venue.succeed("sim . --ticks 3 --input in --state --start 2027-03-28T00:30");
    let [command, log, state] = printed.lines().collect::<Vec<_>>()[..] else {
        panic!("{printed}")
    };
    assert_eq!(
        command,
        r#"{"tick":2,"agent":"Café","kind":"gfx","to":"*","hold":false,"text":"greet Ann Lee 🐟 \"für 7.5 €\"","words":["greet","Ann Lee 🐟","für 7.5 €"]}"#
    );
    assert_eq!(log, r#"{"tick":2,"agent":"Café","kind":"log","text":"2027-03-28 00:30"}"#);
    let state = &json_lines(state)[0];
    assert_eq!(
        [&state["kind"], &state["agents"]["Café"]["price"], &state["agents"]["SYSTEM"]["location"]],
        [&json!("state"), &json!(2.5), &json!([0, 0, 0])]
    );
    assert_eq!(venue.succeed("sim . --ticks 2 --input in"), "");
}

#[test]
fn flags_have_variables() {
    let venue = Venue::new(GREETER);
    for (state, lines) in [("1", 1), ("yes", 1), ("true", 1), ("0", 0)] {
        let output = venue
            .command("sim .")
            .env("DRAMATURG_TICKS", "1")
            .env("DRAMATURG_STATE", state)
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), json_lines(str::from_utf8(&output.stdout).unwrap()).len()),
            (Some(0), lines)
        );
    }
}

#[test]
fn sims_exit_status_tells_an_exception_from_bad_input() {
    let venue = Venue::new(GREETER);
    write(&venue, "in", ORDER.replace(",3]", r#","many"]"#));
    venue.fail("sim . --ticks 3 --input in", 1, "");
    for (line, why) in [
        ("{\"tick\":2,\"to\":\"Caf", "EOF while parsing"),
        (r#"{"tick":2,"to":"Cafe","signal":"ORDER"}"#, "did you mean Café?"),
        (r#"{"tick":-1,"signal":"ORDER"}"#, "whole number"),
        (r#"{"tick":2,"signal":"ORDER","arg":[1]}"#, "unknown field `arg`"),
        (r#"{"tick":2,"signal":"ORDER","args":[null]}"#, "invalid type: null"),
        (r#"{"tick":2}"#, "one of \"signal\""),
        (r#"[2,"Café","ORDER"]"#, "one input on each line"),
    ] {
        write(&venue, "in", format!("{ORDER}\n\n{line}\n"));
        venue.fail("sim . --ticks 3 --input in", 2, why);
        venue.fail("sim . --ticks 3 --input in", 2, "in:3:1");
    }
    venue.fail("sim . --ticks 3 --start 28.03.2027", 2, "is not a date and time");
    venue.fail("sim . --ticks 3 --start 2027-03-28T00:30+05:00", 2, "is not a date and time");
}

#[test]
fn seeded_delays_and_losses_end_each_command_once() {
    let venue = Venue::new(
        r#"<agent name="A" count="40">
             <action signal="START"><audcommand done="DONE" timeout="3">play</audcommand></action>
             <action signal="DONE" params="how"><asl>%log(how);</asl></action>
           </agent>"#,
    );
    let ends = |flags: &str| {
        json_lines(&venue.succeed(&format!("sim . --ticks 400 {flags}"))).split_off(40)
    };
    assert!(ends("").iter().all(|end| end["tick"] == 1 && end["text"] == "ok"));
    let troubled = ends("--delay 2 --loss 0.5");
    let lost = troubled.iter().filter(|end| end["text"] == "timeout" && end["tick"] == 180).count();
    let late = troubled
        .iter()
        .filter(|end| end["text"] == "ok" && end["tick"].as_u64() <= Some(120))
        .count();
    assert!(lost > 5 && late > 5 && lost + late == 40 && troubled.len() == 40);
    assert_eq!(troubled, ends("--delay 2 --loss 0.5"));
    assert_ne!(troubled, ends("--delay 2 --loss 0.5 --seed 1"));
}

#[test]
fn how_the_files_are_saved_and_the_locale_change_no_byte() {
    let venue = Venue::new(GREETER);
    write(&venue, "in", ORDER);
    let sim = "sim . --ticks 3 --input in --state";
    let clean = venue.succeed(sim);
    let as_windows = |text: &str| format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    let saves: [&dyn Fn(&str) -> _; 3] = [
        &|text| as_windows(text).into_bytes(),
        &|text| as_windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        &|text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in saves {
        write(&venue, "show.xml", save(GREETER));
        write(&venue, "in", save(ORDER));
        assert_eq!(venue.succeed(sim), clean);
    }
    let declared = format!(
        r#"<?xml version="1.0" encoding="ISO-8859-1"?>{}"#,
        GREETER.replace('€', "&#x20AC;")
    );
    write(&venue, "show.xml", declared.chars().map(|c| c as u8).collect::<Vec<u8>>());
    assert_eq!(venue.succeed(sim), clean);

    // The show was written where letter case does not matter, and accents are stored apart.
    write(
        &venue,
        "Parts/Cafe.XML",
        GREETER.replace("Café", "Cafe\u{301}").replace("agent", "AGENT"),
    );
    venue.edit(r#"<show rate="10"><include file="parts\cafe.xml"/></show>"#);
    assert_eq!(venue.succeed(sim), clean);

    let in_german = |mut command: Command| {
        command.env("LC_ALL", "de_DE.UTF-8").env("TZ", "Asia/Tokyo").output().unwrap().stdout
    };
    assert_eq!(in_german(venue.command(sim)), clean.as_bytes());
}
