//! Every stored file, cut, emptied, zeroed or with a bit flipped.

use dramaturg_journal::{Name, Sequence};
use dramaturg_live::Start;

use crate::resume::SHOW;
use crate::rig::{Rig, TICK, compile, later, options, replayed};

const ADDS: usize = 6;

/// Two epochs, each with a checkpoint, and inputs after the last.
fn journal() -> Rig {
    let mut rig = Rig::start(SHOW);
    rig.run(1).send("ADD", &[]).send("ADD", &[]).send("ADD", &[]);
    let mut rig = rig.crash(SHOW, 1);
    rig.run(1).send("ADD", &[]).send("ADD", &[]).send("ADD", &[]);
    rig
}

fn harms(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let cuts = (0..bytes.len()).rev().take(700).chain([0]).map(|length| bytes[..length].to_vec());
    let zeroed = |from: usize| [&bytes[..from], &vec![0; bytes.len() - from]].concat();
    let flipped = |at: usize| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= 1 << (at % 8);
        bytes
    };
    cuts.chain([0, bytes.len() / 2].map(zeroed)).chain((0..bytes.len()).step_by(7).map(flipped))
}

/// How many inputs the newest segment still vouches for. Its lines are a begin and the tick that
/// the checkpoint follows, which are not needed; a hash; and then an input each.
fn last_good(whole: &[u8], harmed: &[u8]) -> usize {
    let is_there = |line: &&[u8]| harmed.split(|&byte| byte == b'\n').any(|other| other == *line);
    let chain = whole.trim_ascii_end().split(|&byte| byte == b'\n').skip(2).take_while(is_there);
    ADDS / 2 + chain.count().saturating_sub(1)
}

#[test]
fn whatever_is_done_to_one_file_the_show_goes_on_from_the_last_good_state() {
    let (whole, show) = (journal(), compile(SHOW));
    let is_segment = |name: &&Name| matches!(name, Name::Segment(_));
    let newest = *whole.disk.keys().rfind(is_segment).unwrap();
    assert_eq!(whole.disk.len(), 6);
    for (&name, bytes) in &whole.disk {
        for harmed in harms(bytes) {
            // Nothing can tell a file that ends with a whole record from one that had no more.
            let rest = bytes.strip_prefix(&harmed[..]).filter(|_| !harmed.is_empty());
            let looks_whole = rest.is_some_and(|rest| {
                rest[0] == b'\n' || is_segment(&&name) && harmed.ends_with(b"\n")
            });
            let case = format!("{name}: {:?}", String::from_utf8_lossy(&harmed));
            let n = 1 + if name == newest { last_good(bytes, &harmed) } else { ADDS };
            let mut disk = whole.disk.clone();
            disk.insert(name, harmed);

            let mut rig = Rig::open(show.clone(), disk, options(), later(whole.now, TICK));
            assert!(matches!(rig.opening.start, Start::Resumed { .. }), "{case}");
            let is_read = match name {
                Name::Checkpoint(..) => {
                    Some(&name) == whole.disk.keys().rfind(|it| matches!(it, Name::Checkpoint(..)))
                }
                Name::Show(_) => false,
                Name::Segment(_) | Name::Persistent => true,
            };
            let blamed: Vec<Name> = rig.opening.damage.iter().map(|damage| damage.name).collect();
            assert_eq!(blamed, Vec::from_iter((is_read && !looks_whole).then_some(name)), "{case}");
            assert_eq!(rig.send("ADD", &[]).said[1], format!("{n} of {}", ADDS + 1), "{case}");
            let (said, _) = replayed(&rig.run(6).send("ADD", &[]).disk).unwrap();
            assert_eq!(said.last(), rig.said.last(), "{case}");
        }
    }
}

#[test]
fn with_every_file_zeroed_it_starts_afresh_and_overwrites_none() {
    let mut rig = journal();
    rig.disk.values_mut().for_each(|bytes| bytes.fill(0));
    let before = rig.disk.clone();
    let mut rig = rig.crash(SHOW, 1);
    assert_eq!(rig.run(1).said, ["start 0"]);
    assert_eq!(rig.opening.damage.len(), 5);
    assert!(
        before.iter().all(|(name, bytes)| name.sequence().is_none() || rig.disk[name] == *bytes)
    );
}

#[test]
fn a_journal_from_a_later_release_is_left_alone() {
    let Rig { mut disk, now, .. } = journal();
    let body = " record/2 {}";
    let line = format!("{}{body}\n", dramaturg_journal::Checksum::of(body.as_bytes()));
    disk.insert(Name::Segment(Sequence(99)), line.into());
    let error = dramaturg_live::Live::open(compile(SHOW), &disk, options(), || now).err().unwrap();
    assert_eq!(
        error.to_string(),
        "journal-000000000099: it has format record/2, from a later release"
    );
}
