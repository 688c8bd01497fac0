//! What `check` says of layouts and commands.

use crate::rig::compile;

/// Each message, with its hints.
fn said(xml: &str) -> String {
    let (_, report) = compile(xml);
    let parts = report.diagnostics.iter().flat_map(|it| [&it.message].into_iter().chain(&it.hints));
    parts.cloned().collect::<Vec<_>>().join("; ")
}

fn saying(commands: &str) -> String {
    format!(
        r#"<sound name="s"/><agent name="Rover"><var name="n" value="1"/><init>{commands}</init></agent>"#
    )
}

#[test]
fn a_bad_layout_is_an_error() {
    let many = r#"<speaker location="0 0 0"/>"#.repeat(65);
    for (attributes, parts, expected) in [
        ("", r#"<speaker location="1 2"/>"#, "expected three numbers"),
        ("", r#"<speaker location="1e13 0 0"/>"#, "past the limit"),
        ("", r#"<speaker location="9 0 0" channel="0"/>"#, "from 1 to 64"),
        (
            "",
            r#"<speaker location="9 0 0"/><speaker location="0 0 9" channel="1"/>"#,
            "has a speaker already",
        ),
        ("", r#"<speaker location="9 0 0"/><speaker location="9 0 0"/>"#, "where the listener is"),
        (
            r#"listener="0 0 0""#,
            r#"<speaker location="9 0 0"/><speaker location="99 1 0"/>"#,
            "2 degrees",
        ),
        ("", &many, "at most 64 speakers"),
        (r#"rate="48""#, "", "from 22050 to 192000"),
        (r#"reach="0""#, "", "at least 1 mm"),
        (r#"rolloff="-1""#, "", "from 0 to 10"),
        ("", r#"<asset name="a" file="a" volume="80"/>"#, "write it as 80%"),
        ("", r#"<asset name="a" file="a"/><asset name="a" file="b"/>"#, "already an asset"),
    ] {
        let said = said(&format!(r#"<sound name="s" {attributes}>{parts}</sound>"#));
        assert!(said.contains(expected), "{parts}: {said}");
    }
    assert!(said(r#"<client name="s" kind="gfx"/><sound name="s"/>"#).contains("already a client"));
    assert!(said(r#"<sound name="s"/><sound name="s"/>"#).contains("already a sound"));
}

#[test]
fn a_command_is_checked_as_far_as_it_is_written_out() {
    for (command, expected) in [
        ("Rover paly a.wav", "did you mean play?"),
        ("Rover", "needs a source and a verb"),
        ("Rover play", "write SOURCE play ASSET"),
        ("Rover loop a.wav overlap", "write SOURCE loop ASSET"),
        ("{@SELF} play {@n}.wav fade soon", "write it as 2s"),
        ("Rover fade 500% {@n}s", "from 0% to 400%"),
        ("Rover at 1 2", "write SOURCE at X Y Z"),
        ("Rover play ../secret.wav", "no file in the folder"),
        ("Rovr stop", "did you mean Rover?"),
    ] {
        let said = said(&saying(&format!("<audcommand>{command}</audcommand>")));
        assert!(said.contains(expected), "{command}: {said}");
    }
    let good = [
        "system make Music",
        "Music LOOP a.wav volume -3dB fade {@n}",
        "Rover {@n} 1",
        "Rover at {@location}",
    ];
    assert_eq!(
        said(&saying(&good.map(|it| format!("<audcommand>{it}</audcommand>")).concat())),
        ""
    );
}

#[test]
fn only_the_commands_that_reach_a_room_are_its_to_judge() {
    let clients = r#"<client name="s" kind="aud" group="all"/><client name="voice" kind="aud"/>"#;
    let to = |to: &str| {
        said(&(saying(&format!(r#"<audcommand to="{to}">say hi</audcommand>"#)) + clients))
    };
    assert_eq!(to("voice"), "");
    assert!(["s", "all", "*"].iter().all(|name| to(name).contains("no command hi")));
}

#[test]
fn a_missing_file_is_reported_where_it_is_named() {
    let table = r#"<sound name="s" folder="media\"><asset name="motor" file="./m.ogg"/></sound>"#;
    let commands =
        "<audcommand>Rover loop moter</audcommand><audcommand>Rover loop motor</audcommand>";
    let (rooms, report) = compile(&saying(commands).replace(r#"<sound name="s"/>"#, table));
    let errors = rooms[0].check_files(|file| Some(format!("no {file}")));
    let told =
        errors.iter().map(|it| (&*it.message, &report.sources.text(it.span.file)[it.span.range()]));
    assert_eq!(
        told.collect::<Vec<_>>(),
        [("no media/m.ogg", "./m.ogg"), ("no media/moter", "audcommand")]
    );
    assert_eq!(errors[1].hints, ["did you mean motor?"]);
}
