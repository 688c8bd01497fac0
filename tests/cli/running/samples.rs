//! Journals that earlier releases wrote, kept as they were. Never change one; when a format or the
//! engine's semantics get a new version, add another beside it.
//!
//! Each is of a show that counts `ADD`s and was killed after its third. `lines.jsonl` is what it
//! printed. `scripts/keep_journal.py` records those of the examples.

use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use dramaturg_bus::{Bus, Retention, Sequence};
use dramaturg_testing::NatsServer;

use super::COUNTER;
use super::venue::Venue;

/// However old the sample is, it is to be resumed.
const RESUME: &str = "--resume-within 36500d";

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn samples() -> Vec<PathBuf> {
    entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples"))
}

/// A venue with those of the sample's files whose names start with `prefix`.
fn venue_with(sample: &Path, prefixes: &[&str]) -> Venue {
    let venue = Venue::new(COUNTER);
    fs::create_dir(venue.path("journal")).unwrap();
    for file in entries(&sample.join("journal")) {
        let name = file.file_name().unwrap().to_str().unwrap();
        if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            fs::copy(&file, venue.path("journal").join(name)).unwrap();
        }
    }
    venue
}

fn goes_on(venue: &Venue, flags: &str, count: &str) {
    let show = venue.run(&format!("{RESUME} {flags}"));
    show.send("A ADD").stdout.wait_for(count);
    assert!(!show.stderr.wait_for("running").contains("damaged"));
}

#[test]
fn the_newest_replays_to_the_same_bytes() {
    let sample = samples().pop().unwrap();
    let replayed = venue_with(&sample, &[""]).succeed("replay journal");
    assert_eq!(replayed, fs::read_to_string(sample.join("lines.jsonl")).unwrap());
}

/// `replay` fails at the first tick or checkpoint that differs from the record.
#[test]
fn a_kept_journal_of_each_example_replays_as_it_was_recorded() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for example in entries(&root.join("examples")) {
        let journal = root.join("tests/journals").join(example.file_name().unwrap());
        let replayed = Venue::new("").command("replay --state").arg(&journal).output().unwrap();
        let said = String::from_utf8_lossy(&replayed.stderr);
        assert!(replayed.status.success() && !said.contains("warning"), "{journal:?}: {said}");
        assert!(replayed.stdout.lines().count() > 1, "{journal:?} has no line");
    }
}

#[test]
fn each_is_resumed_and_its_store_is_read_alone() {
    for sample in samples() {
        goes_on(&venue_with(&sample, &[""]), "", "count 4 of 4");
        goes_on(&venue_with(&sample, &["persistent"]), "", "count 1 of 4");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_is_resumed_from_jetstream_in_the_first_format_of_its_entries() {
    for sample in samples() {
        let broker = NatsServer::start();
        let (bus, size) = (Bus::connect(broker.url()).await.unwrap(), Retention::bytes(16 << 20));
        let log = bus.log("journal Counter", size).await.unwrap();
        let blobs = bus.blobs("checkpoints Counter", size).await.unwrap();
        let mut end = Sequence::NONE;
        for file in entries(&sample.join("journal")) {
            let (name, bytes) =
                (file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap());
            if let Some(first) = name.strip_prefix("journal-") {
                let line = format!("piece/1 {} 0\n", first.trim_start_matches('0'));
                end = log.append(end, [line.into(), bytes].concat().into()).await.unwrap();
            } else if name != "persistent" {
                blobs.put(name, bytes.into()).await.unwrap();
            }
        }
        let flags = format!("--bus {} --level replicated --keep-bytes 64MiB", broker.url());
        goes_on(&Venue::new(COUNTER), &flags, "count 4 of 4");
    }
}
