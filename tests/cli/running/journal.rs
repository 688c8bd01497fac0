//! Resume, replay, tables and damage, with real files and `kill -9`.

use std::fs;
use std::path::Path;
use std::time::Instant;

use dramaturg_engine::Tick;
use dramaturg_journal::{Committer, Entry, Name, Records, Sequence};
use dramaturg_story::Folder;

use super::COUNTER;
use super::venue::{Venue, eventually};

/// The values of each row, less its date and tick.
fn visits(venue: &Venue) -> Vec<String> {
    let table = fs::read_to_string(venue.path("journal/tables/visits.csv")).unwrap();
    let lines = table.strip_prefix('\u{feff}').unwrap().lines();
    lines.map(|line| line.splitn(3, ',').last().unwrap().to_owned()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_show_goes_on_and_its_replay_has_the_same_bytes() {
    let venue = Venue::new(COUNTER);
    let first = venue.run("--json").send("A ADD").stdout.wait_for("count 1 of 1");
    let first =
        first.lines().take_while(|line| !line.contains("count 1")).collect::<Vec<_>>().join("\n");
    venue.edit(&COUNTER.replace(" of ", " in "));
    let show = venue.run("--json --level synced --checkpoint-every 0");
    show.send("A ADD").stdout.wait_for("resumed");
    let second = show.stop().await;
    assert!(second.contains("count 2 in 2"), "{second}");

    fs::remove_file(venue.path("show.xml")).unwrap();
    let replayed = venue.succeed("replay journal");
    assert!(replayed.starts_with(&first) && replayed.ends_with(&second), "{replayed}");
    assert!(venue.succeed("replay journal --to-tick 0 --state").contains(r#""location":[20,0,0]"#));
    venue.fail("replay journal --to-tick 999999 --state", 0, "has no tick 999999");
    venue.fail("replay journal --from-tick 999999", 2, "no tick to replay");
    venue.fail("replay journal --from-tick 2 --to-tick 1", 2, "comes after");
    let last = second.lines().last().unwrap();
    let tick = serde_json::from_str::<serde_json::Value>(last).unwrap()["tick"].clone();
    assert_eq!(venue.succeed(&format!("replay journal --from-tick {tick}")), format!("{last}\n"));
}

#[tokio::test(flavor = "multi_thread")]
async fn variables_and_rows_survive_crashes_stops_and_a_long_time_down() {
    let venue = Venue::new(COUNTER);
    venue.run("").send("A ADD");
    venue.run("").send("A ADD");
    let show = venue.run("--resume-within 0");
    show.stderr.wait_for("too long to resume");
    show.send("A ADD").stdout.wait_for("count 1 of 3");
    show.stop().await;
    fs::remove_file(venue.path("journal/persistent")).unwrap();
    let show = venue.run("");
    show.send("A ADD").stdout.wait_for("count 1 of 4");
    show.stop().await;
    assert_eq!(visits(&venue), [1, 2, 3, 4].map(|n| format!("{n},'=2+2")));
}

#[test]
fn two_runs_cannot_share_a_journal_and_each_show_has_its_own_by_default() {
    let venue = Venue::new(COUNTER);
    let _first = venue.spawn("run .", true);
    venue.fail("run show.xml", 2, "another run is using the journal");
    fs::write(venue.path("copy.xml"), COUNTER).unwrap();
    venue.spawn("run copy.xml", true).stdout.wait_for("start 0");
}

#[test]
fn it_says_what_was_damaged_keeps_the_file_and_goes_on() {
    for prefix in ["journal-", "checkpoint-", "persistent"] {
        let venue = Venue::new(COUNTER);
        let show = venue.run("");
        show.send("A ADD").send("A ADD");
        eventually(|| venue.files(prefix).iter().any(|file| file.extension().is_none()));
        drop(show);
        let file = venue.files(prefix).remove(0);
        let mut bytes = fs::read(&file).unwrap();
        let at = bytes.windows(12).position(|it| it == b"count 2 of 2").unwrap_or(bytes.len() / 2);
        bytes[at] ^= 1;
        fs::write(&file, &bytes).unwrap();

        let show = venue.run("");
        let name = file.file_name().unwrap().to_str().unwrap();
        show.stderr.wait_for(&format!("{name} is damaged"));
        let kept = fs::read_dir(venue.path("journal/damaged")).unwrap().next().unwrap().unwrap();
        assert_eq!(fs::read(kept.path()).unwrap(), bytes);
        show.send("A ADD").stdout.wait_for(if prefix == "journal-" {
            "count 2"
        } else {
            "count 3"
        });
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_oldest_parts_are_deleted_and_the_rest_still_replays() {
    for bound in ["--keep-bytes 1", "--keep-for 0"] {
        let venue = Venue::new(COUNTER);
        for _ in 0..3 {
            venue.run(bound).send("A ADD");
        }
        let show = venue.run(bound);
        eventually(|| venue.files("journal-").len() == 2);
        show.send("A ADD");
        show.stop().await;
        let replayed = venue.succeed("replay journal");
        assert!(replayed.contains("count 4 of 4") && !replayed.contains("count 1"), "{replayed}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn when_no_file_can_grow_it_plays_on_and_then_writes_what_it_owes() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("");
    show.send("A ADD").limit_files(Some(0));
    venue.fail(&format!("send --connect {} A ADD", show.address), 0, "its journal is failing");
    show.stdout.wait_for("count 2 of 2");
    show.limit_files(None);
    show.stderr.wait_for("the journal is being written again");
    show.send("A ADD");
    drop(show);
    venue.run("").send("A ADD").stdout.wait_for("count 4 of 4");
}

#[test]
fn replay_says_when_there_is_no_journal() {
    let venue = Venue::new(COUNTER);
    venue.fail("replay nowhere", 2, "cannot read the journal");
    venue.fail("replay .", 2, "no tick to replay");
}

#[cfg(unix)]
#[test]
fn a_journal_that_is_taken_from_under_a_show_raises_the_alarm() {
    let delete: fn(&Path) = |journal| eventually(|| fs::remove_dir_all(journal).is_ok());
    let replace: fn(&Path) = |journal| {
        fs::rename(journal, journal.with_extension("old")).unwrap();
        fs::create_dir(journal).unwrap();
        fs::write(journal.join("lock"), "").unwrap();
    };
    for take in [delete, replace] {
        let venue = Venue::new(COUNTER);
        venue.fail("run . --journal show.xml", 2, "not a folder");
        let show = venue.run("");
        // A checkpoint that lost its folder halfway would raise the alarm for another reason.
        eventually(|| venue.files("checkpoint-").iter().any(|file| file.extension().is_none()));
        show.send("A ADD");
        take(&venue.path("journal"));
        venue.fail(&format!("send --connect {} A ADD", show.address), 0, "its journal is failing");
        show.stderr.wait_for("moved or deleted); the show plays on");
    }
}

#[test]
fn after_two_deaths_in_one_tick_the_run_is_set_aside() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("");
    eventually(|| venue.files("checkpoint-").iter().any(|file| file.extension().is_none()));
    show.send("A ADD");
    drop(show);
    let folder = Folder::open(&venue.path("journal")).unwrap();
    let (head, last) = Records::around(&folder, Sequence(0)).flatten().last().unwrap();
    let (mut committer, now) = (Committer::new(last.epoch, head), Instant::now());
    for _ in 0..2 {
        committer.push((now, last.time), Entry::Death { tick: Tick(99_999) }, false, ());
    }
    let append = committer.poll_append(now).unwrap();
    let segment = venue.path(&format!("journal/{}", Name::Segment(append.segment)));
    fs::write(segment, append.bytes).unwrap();

    let show = venue.run("");
    show.stderr.wait_for("set aside");
    show.send("A ADD").stdout.wait_for("count 1 of 2");
    let replayed = venue.succeed("replay journal/damaged/died-in-tick-99999");
    assert!(replayed.contains("count 1 of 1") && !replayed.contains("of 2"), "{replayed}");
}
