//! How fast a journal grows, and how long it takes to reach any tick of it.

use std::collections::BTreeSet;
use std::io;

use cpu_time::ProcessTime;
use dramaturg_live::Rewind;

use crate::exhibit::Exhibit;
use crate::folder::Folder;

/// The exhibit after so many seconds, and the seconds that some seeks took, from the quickest. Each
/// starts with nothing read, and must reach the state that the show had then.
fn seek(seconds: u32, fish: u32, seeks: usize) -> io::Result<(Exhibit, Vec<f64>)> {
    let mut random = fastrand::Rng::with_seed(1);
    let goals: BTreeSet<u32> = (0..seeks).map(|_| random.u32(..seconds - 2)).collect();
    let (mut exhibit, mut states) = (Exhibit::open(fish, Folder::keeping(u64::MAX)?)?, Vec::new());
    for second in 0..seconds {
        exhibit.play(1)?;
        let engine = exhibit.live.engine();
        states.extend(
            goals.contains(&second).then(|| (engine.next_tick(), engine.snapshot().hash())),
        );
    }
    let mut times = Vec::new();
    for (tick, hash) in states {
        let (mut rewind, began) = (Rewind::default(), ProcessTime::now());
        let reached = rewind.seek(&exhibit.folder, tick, &|| false).map_err(io::Error::other)?;
        times.push(began.elapsed().as_secs_f64());
        if reached.engine.snapshot().hash() != hash {
            return Err(io::Error::other(format!("the seek to tick {tick} reached another state")));
        }
    }
    times.sort_by(f64::total_cmp);
    Ok((exhibit, times))
}

pub fn report(minutes: u32, fish: u32) -> io::Result<()> {
    let (exhibit, times) = seek(60 * minutes, fish, 100)?;
    let (all, checkpoints) = (exhibit.folder.bytes()?, exhibit.folder.checkpoint_bytes());
    let [records, checkpoints] = [all - checkpoints, checkpoints]
        .map(|bytes| bytes as f64 / 1e6 * 60.0 / f64::from(minutes));
    println!("{fish} fish for {minutes} minutes");
    println!("  in an hour: {records:.1} MB of records, and {checkpoints:.1} MB of checkpoints");
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    println!("  {} seeks: {median:.2} s at the median, and {worst:.2} s at worst", times.len());
    Ok(())
}

#[test]
fn a_seek_reaches_the_state_that_the_show_had() {
    assert_eq!(seek(70, 3, 3).unwrap().1.len(), 3);
}
