//! Sea Creatures for days on end in virtual time, with visitors, spawning and reconnecting, and no
//! restart. It fails if memory, handles or the disk are still growing in the last quarter.
//!
//!     cargo run --release -p dramaturg-bench-endurance -- HOURS FISH
//!
//! With `seeking MINUTES FISH`, it keeps the whole journal, and seeks in that.

#![allow(clippy::print_stdout, reason = "a benchmark's job is to print its figures")]

mod crowd;
mod exhibit;
mod folder;
mod seeking;

use std::{fs, io};

use exhibit::Exhibit;
use folder::Folder;

/// Small enough to be reached in the first hours, so that most of a run is at the bound.
const KEPT: u64 = 32 << 20;

const SAMPLES: u64 = 200;
const PRINTED: u64 = 10;

/// How much higher the last quarter's peak may be than the second's; the first is for filling up. It
/// is a share, and for each measure an amount: the commands that are kept depend on the latest visitors.
const TOLERANCE: f64 = 1.05;
const SLACK: Sample = [512, 512, 0, 512];

const MEASURES: [&str; 4] = ["heap KiB", "resident KiB", "open files", "disk KiB"];
type Sample = [u64; MEASURES.len()];

/// Resident memory and open files are known only on Linux, and are otherwise 0.
fn sample(exhibit: &Exhibit, heap: i64) -> io::Result<Sample> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let resident = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
    let files = fs::read_dir("/proc/self/fd").map_or(0, Iterator::count);
    Ok([heap as u64 >> 10, resident.unwrap_or(0), files as u64, exhibit.folder.bytes()? >> 10])
}

/// Each measure's peak in the second quarter of a run, and in the last.
fn peaks(samples: &[Sample]) -> impl Iterator<Item = (&'static str, u64, u64)> {
    let quarter = samples.len() / 4;
    let peak = |part: &[Sample], which: usize| part.iter().map(|it| it[which]).max().unwrap_or(0);
    MEASURES.into_iter().enumerate().map(move |(which, name)| {
        let (second, last) = (&samples[quarter..2 * quarter], &samples[samples.len() - quarter..]);
        (name, peak(second, which), peak(last, which))
    })
}

fn growing(samples: &[Sample]) -> Vec<&'static str> {
    let grown = peaks(samples).zip(SLACK);
    let grown =
        grown.filter(|&((_, was, is), slack)| is as f64 > TOLERANCE * was as f64 + slack as f64);
    grown.map(|((name, ..), _)| name).collect()
}

/// Calls `each` after each of so many stretches of so many seconds.
fn endure(
    fish: u32,
    (stretches, seconds): (u64, u64),
    mut each: impl FnMut(&Exhibit, Sample),
) -> io::Result<Exhibit> {
    let (mut opened, folder) = (None, Folder::keeping(KEPT)?);
    let open = || opened = Some(Exhibit::open(fish, folder));
    let mut heap = allocation_counter::measure(open).bytes_current;
    let mut exhibit = opened.expect("it has been measured")?;
    for _ in 0..stretches {
        let mut played = Ok(());
        heap += allocation_counter::measure(|| played = exhibit.play(seconds)).bytes_current;
        played?;
        each(&exhibit, sample(&exhibit, heap)?);
    }
    Ok(exhibit)
}

fn main() -> io::Result<()> {
    let mut args = std::env::args().skip(1).peekable();
    let seeks = args.next_if_eq("seeking").is_some();
    let numbers: Result<Vec<u32>, _> = args.map(|it| it.parse()).collect();
    match numbers.as_deref() {
        Ok(&[minutes @ (1..), fish @ (1..)]) if seeks => seeking::report(minutes, fish),
        Ok(&[hours @ (1..), fish @ (1..)]) => report(hours, fish),
        _ => Err(io::Error::other("give HOURS FISH, or seeking MINUTES FISH")),
    }
}

fn report(hours: u32, fish: u32) -> io::Result<()> {
    let (seconds, mut samples) = (u64::from(hours) * 3600 / SAMPLES, Vec::new());
    println!("{:>8}{}{:>14}", "hours", MEASURES.map(|it| format!("{it:>14}")).concat(), "agents");
    let exhibit = endure(fish, (SAMPLES, seconds), |exhibit, sample| {
        samples.push(sample);
        if (samples.len() as u64).is_multiple_of(SAMPLES / PRINTED) {
            let hour = (samples.len() as u64 * seconds) as f64 / 3600.0;
            let agents = exhibit.live.engine().agents().count();
            println!("{hour:8.1}{}{agents:14}", sample.map(|it| format!("{it:14}")).concat());
        }
    })?;
    let (ticks, counts) = (exhibit.live.engine().next_tick(), exhibit.crowd.counts);
    println!("{ticks} ticks, {} agents spawned, {counts:?}", exhibit.spawned);
    for (name, was, is) in peaks(&samples) {
        println!("{name}: at most {was} in the second quarter, and {is} in the last");
    }
    match growing(&samples)[..] {
        _ if !exhibit.can_resume() => Err(io::Error::other("its journal cannot be resumed")),
        [] => Ok(()),
        ref names => Err(io::Error::other(format!("still growing: {}", names.join(", ")))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_minutes_have_visitors_and_fry_and_leave_a_journal_that_resumes() {
        let mut samples = Vec::new();
        let exhibit = endure(3, (4, 60), |_, sample| samples.push(sample)).unwrap();
        let counts = exhibit.crowd.counts;
        assert!(counts.visitors > 0 && counts.links > 2 + counts.visitors, "{counts:?}");
        assert!(exhibit.spawned > 20 && exhibit.live.engine().agents().count() < 25);
        assert!(exhibit.can_resume());
        let ([heap, .., first], [.., last]) = (samples[0], samples[3]);
        assert!(heap > 0 && last > first, "{samples:?}");
    }

    #[test]
    fn a_leak_is_told_from_a_filling_up_and_from_a_saw() {
        let samples: Vec<Sample> =
            (0..200).map(|n| [1000 + 10 * n, 99 * n.min(40), 5, n % 30 * 99]).collect();
        assert_eq!(growing(&samples), ["heap KiB"]);
    }
}
