//! The Backlot: each part's own tests, the command, and a studio's folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::venue::Venue;

const BELL: &str = r#"<part>
  <doc>Rings.</doc>
  <param name="tone" type="text">Which bell.</param>
  <action signal="RING"><sfxcommand>ring {@tone} once</sfxcommand></action>
</part>"#;

fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn names(venue: &Venue) -> Vec<String> {
    let name = |line| serde_json::from_str::<Value>(line).unwrap()["name"].as_str().unwrap().into();
    venue.succeed("backlot list --json").lines().map(name).collect()
}

#[test]
fn every_part_is_shipped_and_passes_its_tests() {
    let venue = Venue::new("<agent name='A'/>");
    let (names, folder) = (names(&venue), repository("libs/engine/backlot"));
    assert_eq!(names.len(), fs::read_dir(&folder).unwrap().count() - 1);
    for name in names {
        for file in [format!("{name}.xml"), format!("{name}.test.xml")] {
            fs::copy(folder.join("tests").join(&file), venue.path(&file)).unwrap();
        }
        assert_eq!(venue.succeed(&format!("check {name}.xml --json")), "", "{name}");
        assert!(venue.succeed(&format!("test {name}.xml")).ends_with(" passed, 0 failed\n"));
    }
}

#[test]
fn every_parts_example_can_be_added_to_one_show_twice() {
    let venue = Venue::new("");
    venue.succeed("new mine");
    for name in names(&venue).iter().flat_map(|name| [name, name]) {
        venue.succeed(&format!("backlot add {name} mine"));
    }
    assert_eq!(venue.succeed("check mine --json"), "");
    assert_eq!(venue.succeed("sim mine --ticks 120").matches("hud clock 10:00").count(), 2);
}

#[test]
fn adding_keeps_a_files_encoding_and_overwrites_nothing() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let venue = Venue::new("");
    fs::write(venue.path("show.xml"), wide("\u{feff}<SHOW name='é'>\r\n</SHOW>\r\n")).unwrap();
    fs::write(venue.path("patrol.xml"), "mine").unwrap();
    venue.succeed("backlot add Patrol --copy");
    let edited = "\u{feff}<SHOW name='é'>\r\n  <include file=\"patrol-2.xml\"/>\r\n</SHOW>\r\n";
    assert_eq!(fs::read(venue.path("show.xml")).unwrap(), wide(edited));
    assert_eq!(fs::read_to_string(venue.path("patrol.xml")).unwrap(), "mine");
    assert!(venue.succeed("backlot describe patrol").contains("backlot/patrol.xml"));
    venue.fail("backlot add patrol --copy", 2, "is there already");
    venue.fail("backlot add petrol", 2, "did you mean patrol?");
    venue.fail("backlot list --folder nowhere", 2, "there is no file or folder nowhere");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_studios_part_is_listed_added_watched_and_kept_in_the_journal() {
    let (venue, studio) = (Venue::new("<agent name='A'/>"), Venue::new(""));
    let (bell, folder) = (studio.path("bell.xml"), studio.path("").display().to_string());
    fs::write(&bell, BELL).unwrap();
    // What is not a part is reported, and hides no other.
    venue.fail(&format!("backlot list --folder {folder}"), 2, "holds one <part>");
    fs::remove_file(studio.path("show.xml")).unwrap();
    assert!(venue.succeed(&format!("backlot list --folder {folder}")).contains("Rings."));
    venue.succeed(&format!("backlot add bell --folder {folder}"));
    assert!(names(&venue).contains(&"bell".into()));
    let added = fs::read_to_string(venue.path("bell.xml")).unwrap();
    assert!(added.starts_with("<backlot folder=\"../"), "{added}");
    fs::write(venue.path("bell.xml"), added.replace("tone=\"\"", "tone=\"low\"")).unwrap();

    let show = venue.run("--json --watch");
    show.send("bell RING").stdout.wait_for("ring low once");
    fs::write(&bell, BELL.replace("once", "twice")).unwrap();
    crate::venue::eventually(|| {
        show.send("bell RING");
        venue.succeed("replay journal").contains("ring low twice")
    });
    show.stop().await;
    drop(studio);
    let replayed = venue.succeed("replay journal");
    assert!(replayed.contains("ring low once") && replayed.contains("ring low twice"));
}

/// `UPDATE_DOCS=1` rewrites it.
#[test]
fn the_manual_describes_each_part_as_the_command_does() {
    let (venue, path) = (Venue::new("<agent name='A'/>"), repository("docs/backlot.md"));
    let pages =
        names(&venue).into_iter().map(|it| venue.succeed(&format!("backlot describe {it}")));
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (head, _) = page.split_once("<!-- parts -->").unwrap();
    let current = format!("{head}<!-- parts -->\n{}", pages.collect::<Vec<_>>().join("\n"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, current).unwrap();
    }
    assert_eq!(page, current);
}
