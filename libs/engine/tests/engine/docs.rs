//! The manual's examples do what it says, and its tables are those of the code.

use std::fs;
use std::path::PathBuf;

use dramaturg_engine::testing::Suite;
use dramaturg_engine::{Bundle, Show, Tick, lines};
use dramaturg_script::vocabulary::core_calls;

use crate::harness::{Run, compare, compiled, play_every_way, signal};

fn path(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}

fn read(relative: &str) -> String {
    fs::read_to_string(path(relative)).unwrap().replace("\r\n", "\n")
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

#[test]
fn the_language_pages_shows_print_what_follows_them() {
    let page = read("docs/language.md");
    let blocks = blocks(&page);
    assert!(blocks.len() >= 12);
    assert_shows_print_what_follows(&blocks);
}

#[test]
fn the_process_pages_shows_print_what_follows_them() {
    assert_shows_print_what_follows(&blocks(&read("docs/processes.md"))[..4]);
}

#[test]
fn the_mind_pages_shows_print_what_follows_them() {
    assert_shows_print_what_follows(
        &blocks(&read("docs/minds.md"))
            .into_iter()
            .filter(|it| it.0 != "sh")
            .take(10)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn the_backlot_pages_shows_print_what_follows_them() {
    let page = read("docs/backlot.md");
    let blocks = blocks(&page);
    assert_shows_print_what_follows(&blocks[..2]);
    let mut bundle = Bundle::single(blocks[3].1);
    bundle.files.insert("backlot/blink.xml".into(), blocks[2].1.into());
    let show = Show::compile(&bundle, "show.xml").show.unwrap();
    let printed = play_every_way(&show, &Run { ticks: 240, ..Run::default() });
    assert_eq!(compare(&printed.unwrap(), blocks[4].1), Ok(()));
}

fn assert_shows_print_what_follows(blocks: &[(&str, &str)]) {
    for pair in blocks.chunks(2) {
        let [("xml", xml), ("text", expected)] = pair else {
            panic!("a show without its output: {pair:?}")
        };
        let report = Show::compile(&Bundle::single(*xml), "show.xml").report;
        assert_eq!(report.to_string(), "");
        let printed = play_every_way(&compiled(xml), &Run { ticks: 240, ..Run::default() });
        printed
            .and_then(|printed| compare(&printed, expected))
            .unwrap_or_else(|reason| panic!("{xml}{reason}"));
    }
}

#[test]
fn the_scene_pages_shows_print_what_follows_them() {
    let page = read("docs/scenes.md");
    let blocks = blocks(&page);
    let shows = blocks.windows(2).filter(|pair| pair[0].0 == "xml");
    assert_eq!(shows.clone().count(), 3);
    for pair in shows {
        let mut bundle = Bundle::single(pair[0].1);
        bundle.files.insert("room.obj".into(), blocks[0].1.into());
        let compiled = Show::compile(&bundle, "show.xml");
        assert_eq!(compiled.report.to_string(), "");
        let printed = play_every_way(&compiled.show.unwrap(), &Run { ticks: 90, ..Run::default() });
        assert_eq!(compare(&printed.unwrap(), pair[1].1), Ok(()));
    }
}

#[test]
fn the_discourse_and_translation_pages_shows_print_what_follows_them() {
    for (page, count) in [("docs/discourse.md", 2), ("docs/translation.md", 1)] {
        let page = read(page);
        let blocks = blocks(&page);
        let shows = blocks.windows(2).filter(|pair| pair[0].1.starts_with("<show"));
        assert_eq!(shows.clone().count(), count);
        for pair in shows {
            let mut bundle = Bundle::single(pair[0].1);
            bundle.files.insert("lines.csv".into(), blocks[0].1.into());
            let compiled = Show::compile(&bundle, "show.xml");
            assert_eq!(compiled.report.to_string(), "");
            let run = Run { ticks: 30, ..Run::default() };
            let printed = play_every_way(&compiled.show.unwrap(), &run).unwrap();
            assert_eq!(compare(&printed, pair[1].1), Ok(()));
        }
    }
}

#[test]
fn the_law_pages_shows_print_what_follows_them() {
    let page = read("docs/laws.md");
    let blocks = blocks(&page);
    let shows = blocks.windows(2).filter(|pair| pair[0].0 == "xml");
    assert_eq!(shows.clone().count(), 3);
    for pair in shows {
        assert_eq!(Show::compile(&Bundle::single(pair[0].1), "show.xml").report.to_string(), "");
        let printed = play_every_way(&compiled(pair[0].1), &Run { ticks: 90, ..Run::default() });
        assert_eq!(compare(&printed.unwrap(), pair[1].1), Ok(()));
    }
}

#[test]
fn the_testing_pages_examples_work_on_the_starter() {
    let (page, starter) = (read("docs/testing.md"), read("examples/starter/show.xml"));
    let [("xml", tests), ("xml", wild), ("sh", _), ("json", first_line), ("jsonl", input)] =
        blocks(&page)[..]
    else {
        panic!("the page has other blocks")
    };
    let mut bundle = Bundle::single(starter.as_str());
    bundle.files.insert("show.test.xml".into(), tests.into());
    bundle.files.insert("wild.test.xml".into(), wild.into());
    let paths = ["show.test.xml", "wild.test.xml"].map(String::from);
    let (suite, report) = Suite::compile(&bundle, "show.xml", &paths);
    assert_eq!(report.to_string(), "");
    let suite = suite.unwrap();
    suite.run(&suite.tests[0]).unwrap_or_else(|failure| panic!("{failure}"));
    let found = suite.unleash(&suite.monkeys[0], 0..20, &mut || ()).unwrap();
    assert!(found.report.to_string().contains("more than a minute"), "{}", found.report);

    let show = compiled(&starter);
    let (inputs, report) = lines::read_inputs(&show, "input", input.as_bytes());
    assert_eq!((inputs.len(), report.to_string()), (6, String::new()));
    let inputs = crate::harness::inputs_among(inputs);
    let printed = play_every_way(&show, &Run { ticks: 100, inputs, ..Run::default() }).unwrap();
    assert!(printed.starts_with(first_line), "{printed}");
}

#[test]
fn the_readmes_show_greets_a_visitor() {
    let page = read("README.md");
    let (_, xml) = blocks(&page).into_iter().find(|(language, _)| *language == "xml").unwrap();
    let inputs = vec![(Tick(1), signal("Door", "RING", &["Ada".into()]))];
    let printed = play_every_way(&compiled(xml), &Run { ticks: 400, inputs, ..Run::default() });
    let expected = r#"1 Door gfx hud text "Welcome, Ada. You are visitor 1."
                      1 Door sfx lamp set 100%
                      301 Door sfx lamp fade 0% 2s"#;
    assert_eq!(compare(&printed.unwrap(), expected), Ok(()));
}

/// `UPDATE_DOCS=1` rewrites the table.
#[test]
fn the_table_of_system_calls_is_current() {
    let rows = core_calls()
        .filter(|call| call.gives.is_some())
        .map(|call| format!("| `{}` | {} |\n", call.signature(), call.doc));
    let table = format!(
        "<!-- calls -->\n| call | gives |\n|---|---|\n{}<!-- /calls -->",
        rows.collect::<String>()
    );
    let page = read("docs/language.md");
    let (start, end) = (
        page.find("<!-- calls -->").unwrap(),
        page.find("<!-- /calls -->").unwrap() + "<!-- /calls -->".len(),
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(
            path("docs/language.md"),
            [&page[..start], &table, &page[end..]].concat(),
        )
        .unwrap();
    }
    assert_eq!(page[start..end], table);
}
