//! What every command has in common, as its `--help` gives it.

use std::collections::{BTreeMap, BTreeSet};

use crate::venue::Venue;

struct Flag {
    name: String,
    value: Option<String>,
    variable: Option<String>,
}

fn between(text: &str, open: &str, close: char) -> Option<String> {
    Some(text.split_once(open)?.1.split(close).next()?.to_owned())
}

/// Those of a command, and of the commands in it.
fn flags(venue: &Venue, command: &str) -> Vec<Flag> {
    let (help, mut found) = (venue.succeed(&format!("{command} --help")), Vec::new());
    for entry in help.split("\n      --").skip(1) {
        let usage = entry.split("  ").next().unwrap();
        found.push(Flag {
            name: usage.split_whitespace().next().unwrap().into(),
            value: between(usage, "<", '>'),
            variable: between(entry, "[env: ", ']').map(|it| it.split('=').next().unwrap().into()),
        });
    }
    let listed = help.split_once("Commands:\n").map_or("", |(_, rest)| rest);
    let names = listed.lines().map_while(|line| line.split_whitespace().next());
    for name in names.filter(|&name| name != "help") {
        found.extend(flags(venue, &format!("{command} {name}")));
    }
    found
}

#[test]
fn a_flag_has_the_same_variable_and_value_in_every_command() {
    let flags = flags(&Venue::new(""), "");
    let odd: BTreeSet<_> = (flags.iter())
        .filter_map(|flag| Some((&*flag.name, flag.variable.as_deref()?)))
        .filter(|(name, it)| *it != format!("DRAMATURG_{}", name.to_uppercase().replace('-', "_")))
        .collect();
    // A variable must mean one thing to every command that sees it.
    let known = [
        ("folder", "DRAMATURG_BACKLOT"),
        ("show", "DRAMATURG_SHOW_NAME"),
        ("sound", "DRAMATURG_SOUND_FILE"),
    ];
    assert_eq!(odd, known.into());

    let mut values: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Flag { variable, value, .. } in flags.iter().filter(|flag| flag.variable.is_some()) {
        values.entry(variable).or_default().insert(value);
    }
    assert!(values.len() > 50, "{values:?}");
    values.retain(|_, names| names.len() > 1);
    assert_eq!(values, BTreeMap::new());
}

const CLOCK: &str = r#"<agent name="A">
  <action signal="START"><guard>NOW.hour eq 9</guard><communique to="SELF" signal="OPEN"/></action>
  <action signal="OPEN"/>
</agent>"#;

#[test]
fn the_show_may_come_from_its_variable() {
    let venue = Venue::new(CLOCK);
    for command in ["check", "sim --ticks 1"] {
        let output = venue.command(command).env("DRAMATURG_SHOW", ".").output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
    }
}

#[test]
fn why_runs_a_show_with_the_flags_of_sim() {
    let venue = Venue::new(CLOCK);
    venue.fail("why . A OPEN --ticks 3", 1, "A never got OPEN");
    let chain = venue.succeed("why . A OPEN --ticks 3 --start 2027-01-04T09:30 --delay 500ms");
    assert!(chain.contains("START"), "{chain}");
}
