//! `plan`, as an author uses it.

mod service;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::venue::Venue;

/// Nineteen holes for twenty pigeons, which no search gets to the end of.
const PIGEONS: [&str; 2] = [
    "(define (domain d) (:types pigeon hole) (:predicates (home ?p - pigeon) (taken ?h - hole))
       (:action fly :parameters (?p - pigeon ?h - hole)
         :precondition (and (not (home ?p)) (not (taken ?h))) :effect (and (home ?p) (taken ?h))))",
    "(define (problem p) (:objects a b c d e f g h i j k l m n o p q r s t - pigeon
         1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 - hole)
       (:goal (forall (?p - pigeon) (home ?p))))",
];

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")
}

fn story(path: &str) -> String {
    fs::read_to_string(docs().join("plots").join(path)).unwrap()
}

/// With a domain `d` and a problem `p`.
fn venue_with([domain, problem]: [&str; 2]) -> Venue {
    let venue = Venue::new("");
    fs::write(venue.path("d"), domain).unwrap();
    fs::write(venue.path("p"), problem).unwrap();
    venue
}

/// A `lisp` block is part of a file in `docs/plots`, and a `console` block is run there.
/// `UPDATE_DOCS=1` rewrites what the commands print.
#[test]
fn the_manuals_examples_do_what_it_says() {
    let (venue, page) = (Venue::new(""), fs::read_to_string(docs().join("planning.md")).unwrap());
    let files = fs::read_dir(docs().join("plots"))
        .unwrap()
        .flat_map(|story| fs::read_dir(story.unwrap().path()).unwrap());
    let files: String =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut blocks, mut commands) = (page.split("```").map(String::from).collect::<Vec<_>>(), 0);
    for block in blocks.iter_mut().skip(1).step_by(2) {
        if let Some(quoted) = block.strip_prefix("lisp\n") {
            assert!(words(&files).contains(&words(quoted)), "{quoted}");
            continue;
        }
        let line = block.strip_prefix("console\n$ dramaturg ").unwrap().lines().next().unwrap();
        let (command, from) = line.split_once(" | sed -n '/^").unwrap_or((line, ""));
        let output = venue.command(command).current_dir(docs().join("plots")).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let start = printed.find(from.trim_end_matches("/,$p'")).unwrap();
        (*block, commands) =
            (format!("console\n$ dramaturg {line}\n{}", &printed[start..]), commands + 1);
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(docs().join("planning.md"), blocks.join("```")).unwrap();
    } else {
        assert!(
            commands >= 4 && blocks.join("```") == page,
            "UPDATE_DOCS=1 gives:\n{}",
            blocks.join("```")
        );
    }
}

#[test]
fn each_way_of_having_no_plan_has_its_own_status() {
    let pigeons = venue_with(PIGEONS);
    pigeons.fail("plan d p --timeout 0.05", 3, "out of time");
    pigeons.fail("plan d p --work 100000", 3, "out of work");
    pigeons.fail("plan d p --memory 100kB", 3, "out of memory");
    pigeons.fail("plan d p --memory 4000", 2, "with its unit");
    pigeons.fail("plan p d", 2, "the domain comes first");
    pigeons.fail("plan d absent", 2, "there is no file or folder absent");

    let (domain, problem) = (story("vault/domain.hddl"), story("vault/problem.hddl"));
    venue_with([&domain, &problem.replace("(lit)", "")]).fail(
        "plan d p",
        1,
        "nothing can achieve (lit)",
    );
    venue_with([&domain, &problem.replace("(lit)", "(lid)")]).fail(
        "plan d p",
        2,
        "did you mean lit?",
    );
}

#[test]
fn json_and_dot_have_the_links_and_orderings() {
    let venue = venue_with([&story("heist/domain.hddl"), &story("heist/problem.hddl")]);
    let plot: Value = serde_json::from_str(&venue.succeed("plan d p --json")).unwrap();
    assert_eq!(plot["text"], venue.succeed("plan d p"));
    let all = |key: &str| plot[key].as_array().unwrap().iter();
    let id = |action: &str| &all("steps").find(|step| step["action"] == action).unwrap()["id"];
    let (drug, lift) = (id("drug"), id("lift"));
    let asleep = json!({"producer": drug, "consumer": lift, "need": "NEED_PRECONDITION",
        "predicate": "alert", "arguments": ["otto"], "holds": false, "until": []});
    let link = all("links").position(|link| *link == asleep).unwrap();
    let ordering = json!({"before": drug, "after": lift, "reason": "REASON_LINK", "link": link});
    assert!(all("orderings").any(|own| *own == ordering));
    assert!(
        venue
            .succeed("plan d p --dot")
            .contains(&format!("{drug} -> {lift} [label=\"(not (alert otto))\"]"))
    );
    assert_eq!(venue.succeed("plan d p --json --variants 2").lines().count(), 2);
}
