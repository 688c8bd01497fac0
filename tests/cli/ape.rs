//! `dramaturg ape`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::venue::Venue;

const MANUAL: &str = include_str!("../../docs/ape.md");

/// The text of each block of the manual that is in this language.
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = MANUAL.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// A folder with the manual's room: a floor, a wall at x = 2.5, and a screen at x = 4.
fn room() -> Venue {
    let venue = Venue::new("");
    fs::write(venue.path("room.obj"), blocks("obj").next().unwrap()).unwrap();
    venue
}

fn ask(venue: &Venue, line: &str) -> Value {
    serde_json::from_str(&venue.succeed(&format!("ape {line} --scene room.obj --json"))).unwrap()
}

#[test]
fn the_manual_s_commands_print_what_it_says() {
    let venue = room();
    let commands =
        Vec::from_iter(blocks("console").flat_map(|block| block.split("$ dramaturg ").skip(1)));
    assert!(commands.len() >= 4);
    for (line, printed) in commands.iter().map(|command| command.split_once('\n').unwrap()) {
        assert_eq!(venue.succeed(line), printed, "{line}");
    }
}

#[test]
fn a_ray_takes_a_radius_a_limit_and_objects_to_ignore() {
    let venue = room();
    let ray = |flags| ask(&venue, &format!("ray --from -1,1,0 --to 9,1,0 {flags}"))["hits"].take();
    assert_eq!(
        ray("--radius 0.5 --hits 1"),
        json!([{"object": "wall", "distance": 3.0, "point": [2.5, 1.0, 0.0], "normal": [-1.0, 0.0, 0.0]}])
    );
    assert_eq!(ray("--ignore wall")[0]["object"], "screen");
    assert_eq!(ray("--ignore wall --ignore screen"), json!([]));
}

#[test]
fn a_throw_takes_gravity_drag_and_a_duration() {
    let venue = room();
    let throw =
        |flags| ask(&venue, &format!("ray --from 0,4,0 --velocity -1,0,0 {flags}"))["hits"].take();
    let time = |flags| throw(flags)[0]["time"].as_f64().unwrap();
    assert!((time("--gravity 0,-2,0") - 2.0).abs() < 1e-9);
    assert!(time("--gravity 0,-2,0 --drag 0.5") > 2.3);
    assert_eq!(throw("--time 0.5"), json!([]));
}

#[test]
fn sight_says_why_a_point_is_not_seen() {
    let venue = room();
    let look = |flags| ask(&venue, &format!("los --from 0,1,0 --to -3,1,0 {flags}"));
    assert_eq!(look("--fov 10 --facing -1,0,0 --range 3"), json!({"visible": true}));
    assert_eq!(look("--fov 170 --facing 0,0,1"), json!({"visible": false, "outside": "view"}));
    assert_eq!(look("--range 2"), json!({"visible": false, "outside": "range"}));
}

#[test]
fn a_file_of_queries_reads_however_it_was_saved() {
    let venue = room();
    let clean = "{\"from\":[0,1,0],\"to\":[9,1,0]}\n{\"from\":[0,1,0],\"to\":[1,1,0]}\n";
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n \r\n").trim_end());
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [Vec::from(clean), marked.into(), wide] {
        fs::write(venue.path("q.jsonl"), bytes).unwrap();
        assert_eq!(
            venue.succeed("ape los --scene room.obj --queries q.jsonl --json"),
            "{\"visible\":false,\"blocker\":\"wall\"}\n{\"visible\":true}\n"
        );
    }
}

#[test]
fn a_bad_line_is_named_and_the_other_answers_stay_in_step() {
    let venue = room();
    let lines = [
        r#"{"from":[0,1,0],"to":[0,1,0]}"#,
        "",
        r#"{"from":[0,1],"to":[9,1,0]}"#,
        r#"{"from":[0,1,0],"too":[9,1,0]}"#,
        r#"{"from":[0,1,0],"to":[NaN,1,0]}"#,
        r#"{"from":[0,1,0],"velocity":[0,0,1]}"#,
    ];
    fs::write(venue.path("q.jsonl"), lines.join("\n")).unwrap();
    let line = "ape ray --scene room.obj --queries q.jsonl --json";
    for why in [
        "error: q.jsonl:1: the ray has no length",
        "error: q.jsonl:3: invalid length 2, expected an array of length 3 at column 13",
        "warning: q.jsonl:4: \"too\" is not part of a query",
        "error: q.jsonl:4: there is no end",
        "error: q.jsonl:5: expected value at column 23",
    ] {
        venue.fail(line, 2, why);
    }
    let printed = venue.command(line).output().unwrap().stdout;
    let answers =
        printed.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let errors = Vec::from_iter(answers.map(|answer| answer["error"].is_string()));
    assert_eq!(errors, [true, true, true, true, false]);
    fs::write(venue.path("q.jsonl"), "[".repeat(70_000)).unwrap();
    venue.fail(line, 2, "q.jsonl:1: the line is over the limit of 64 KiB");
}

#[test]
fn a_program_can_ask_through_a_pipe_and_wait_for_each_answer() {
    let venue = room();
    let mut command = venue.command("ape los --scene room.obj --queries -");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(child.stdin.as_mut().unwrap(), r#"{{"from":[0,1,0],"to":[1,1,0]}}"#).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "visible");
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_scenes_and_bad_flags_are_refused_clearly() {
    let venue = room();
    fs::write(venue.path("bad.obj"), "v 0 0 0\nv 1 nan 0\n").unwrap();
    for (flags, why) in [
        ("--scene ./bad.obj --from 0,0,0 --to 1,1,1", "./bad.obj:2: the coordinate nan is not"),
        ("--scene gone.glb --from 0,0,0 --to 1,1,1", "there is no file or folder gone.glb"),
        ("--scene . --from 0,0,0 --to 1,1,1", ". is a folder"),
        ("--scene room.obj --from 0,nan,0 --to 1,1,1", "three finite numbers"),
        ("--scene room.obj --from 0,0 --to 1,1,1", "three finite numbers"),
        ("--scene room.obj --from 1,1,1 --to 1,1,1", "the ray has no length"),
        ("--scene room.obj --from 1,1,1", "there is no end"),
        ("--scene room.obj --from 0,0,0 --to 1,1,1 --radius -1", "the radius must be 0 or more"),
        ("--scene room.obj --from 0,0,0 --to 1,1,1 --ignore wal", "no object named wal"),
        ("--scene room.obj --queries gone.jsonl", "there is no file or folder gone.jsonl"),
    ] {
        venue.fail(&format!("ape ray {flags}"), 2, why);
    }
}

#[test]
fn a_scene_may_be_larger_than_a_file_of_a_show() {
    let venue = room();
    let padding = "-".repeat(dramaturg_engine::MAX_FILE_BYTES + 2);
    fs::write(venue.path("room.obj"), format!("#{padding}\n{}", blocks("obj").next().unwrap()))
        .unwrap();
    assert_eq!(ask(&venue, "los --from 0,1,0 --to 9,1,0")["blocker"], "wall");
}

fn path(venue: &Venue, flags: &str) -> (Vec<[f64; 3]>, f64, bool) {
    let answer = ask(venue, &format!("path {flags}"));
    assert_eq!(answer.as_object().unwrap().len(), 3, "{answer}");
    serde_json::from_value(json!([answer["points"], answer["length"], answer["complete"]])).unwrap()
}

#[test]
fn a_walker_goes_round_the_wall_by_its_radius_and_a_flier_stays_in_the_air() {
    let venue = room();
    for radius in [0.3, 1.0] {
        let (points, length, complete) =
            path(&venue, &format!("--from 0,0,0 --to 8,0,0 --radius {radius}"));
        let widest = points.iter().map(|point| point[2].abs()).fold(0.0, f64::max);
        assert!(complete && (9.0..11.0).contains(&length), "{points:?}");
        assert!((1.9 + radius..2.4 + radius).contains(&widest), "{points:?}");
    }
    let (points, length, complete) =
        path(&venue, "--from 2,2.8,0 --to 3,2.8,0 --radius 0.1 --flies");
    assert!(complete && (4.2..5.0).contains(&length), "{points:?}");
    assert!(points.iter().all(|point| point[1] > 2.0), "{points:?}");
}

#[test]
fn a_goal_off_the_floor_gives_a_partial_path_and_a_start_off_it_an_error() {
    let venue = room();
    let (points, _, complete) = path(&venue, "--from 0,0,0 --to -50,0,0");
    assert!(!complete && points.last().unwrap()[0] < -9.0, "{points:?}");
    for (flags, why) in [
        ("--from -50,0,0", "the start is nowhere near a floor"),
        ("--from 0,0,0 --slope 90", "slope must be"),
        ("--from 0,0,0 --height 1 --climb 2", "climb must be"),
        ("--from 0,0,0 --radius 300 --height 1800", "in the same unit?"),
    ] {
        venue.fail(&format!("ape path --scene room.obj --to 1,0,0 {flags}"), 2, why);
    }
}
