//! Scripts and whole ticks, beside the same in Lua. Each round runs one side and then the others,
//! and checks that all computed the same numbers.
//!
//!     cargo run --release -p dramaturg-bench-tick [ROUNDS [PART]]

#![allow(clippy::print_stdout)]

mod poses;
mod work;

use dramaturg_engine::Engine;

use self::work::{Work, compiled, seconds};

const fn work(name: &'static str, agents: u32, ticks: u32) -> Work {
    Work { name, agents, ticks }
}

const SCRIPTS: [Work; 5] = [
    work("arithmetic", 1, 10),
    work("branches", 1, 10),
    work("calls", 1, 10),
    work("lists", 1, 10),
    work("text", 1, 10),
];
const BOUNCE: Work = work("bounce", 10_000, 100);
const STORM: Work = work("storm", 10_000, 30);
const REFERENCES: Work = work("references", 10_000, 100);
const FLOCK: Work = work("flock", 2_000, 10);
const NEAR: Work = work("near", 2_000, 10);

/// The median of some rounds, and their range.
fn spread(rounds: impl IntoIterator<Item = f64>) -> String {
    let mut all: Vec<f64> = rounds.into_iter().collect();
    all.sort_by(f64::total_cmp);
    let [least, median, most] = [0, all.len() / 2, all.len() - 1].map(|at| {
        let digits = (2.0 - libm::log10(all[at].abs().max(1e-4)).floor()).max(0.0);
        format!("{:.*}", digits as usize, all[at])
    });
    format!("{median} ({least} to {most})")
}

/// Our seconds on one core, and then each peer's.
fn race(work: Work, peers: [&str; 2]) -> [f64; 3] {
    let ours = work.run(work.xml(), 1);
    let [first, second] = peers.map(|peer| work.twin(peer, ours.checksum));
    [ours.seconds, first, second]
}

fn row(name: &str, rounds: &[[f64; 3]]) {
    let speed = |peer: usize| spread(rounds.iter().map(|it| it[peer] / it[0]));
    let ms = spread(rounds.iter().map(|it| it[0] * 1e3));
    println!("{name:<24} {ms:<26} {:<24} {}", speed(1), speed(2));
}

fn heading([first, second]: [&str; 2]) {
    println!("\n{:<24} {:<26} {:<24} {second}", "our speed, as times:", "ms", first);
}

fn scripts(rounds: usize) {
    let peers = ["lua5.4", "luajit -joff"];
    let rounds: Vec<_> = (0..rounds).map(|_| SCRIPTS.map(|work| race(work, peers))).collect();
    heading(peers);
    for (at, work) in SCRIPTS.iter().enumerate() {
        row(work.name, &rounds.iter().map(|round| round[at]).collect::<Vec<_>>());
    }
    let mean = |round: &[[f64; 3]; 5]| {
        [0, 1, 2].map(|side| libm::pow(round.iter().map(|it| it[side]).product(), 0.2))
    };
    row("geometric mean", &rounds.iter().map(mean).collect::<Vec<_>>());
}

fn ticks(rounds: usize) {
    let (peers, all) = (["lua5.4", "luajit"], [BOUNCE, STORM, REFERENCES, FLOCK, NEAR]);
    let rounds: Vec<_> = (0..rounds).map(|_| all.map(|work| race(work, peers))).collect();
    heading(peers);
    for (at, work) in all.iter().enumerate() {
        row(work.name, &rounds.iter().map(|round| round[at]).collect::<Vec<_>>());
    }
    let script = |[.., flock, near]: &[[f64; 3]; 5]| [0, 1, 2].map(|side| flock[side] - near[side]);
    row("flock, less near", &rounds.iter().map(script).collect::<Vec<_>>());
}

fn references(rounds: usize) {
    let fixed = REFERENCES.xml().replace("{@Dot{@target}.height}", "Dot1.height");
    let round = |_| (REFERENCES.run(REFERENCES.xml(), 1), REFERENCES.run(fixed.clone(), 1).seconds);
    let (ratios, caches): (Vec<_>, Vec<_>) =
        (0..rounds).map(round).map(|(it, fixed)| (it.seconds / fixed, it.cache)).unzip();
    let hits = 100.0 * caches[0].hits as f64 / (caches[0].hits + caches[0].misses) as f64;
    println!("\nA tick of dynamic references, as times one of fixed ones: {}", spread(ratios));
    println!("Names found in the cache, from the show's start: {hits:.1}%");
}

fn cores(rounds: usize) {
    println!("\nTwo cores' speed by the clock, as times one's, with the same state after");
    println!("{:<24} {:<26} {:<26} two runs at once", "", "ms on one", "one run on two");
    let large = |work| Work { agents: 100_000, ticks: 20, ..work };
    for work in [FLOCK, Work { ticks: 3, agents: 10_000, ..FLOCK }]
        .into_iter()
        .chain([STORM, REFERENCES, BOUNCE].map(large))
    {
        let round = |_| {
            let [one, two] = [1, 2].map(|cores| work.run(work.xml(), cores));
            assert_eq!(one.engine.snapshot().hash(), two.engine.snapshot().hash());
            [one.elapsed * 1e3, one.elapsed / two.elapsed, 2.0 * one.elapsed / work.twice()]
        };
        let rounds: Vec<_> = (0..rounds).map(round).collect();
        let [ms, shared, apart] = [0, 1, 2].map(|at| spread(rounds.iter().map(|it| it[at])));
        println!("{:<24} {ms:<26} {shared:<26} {apart}", format!("{} {}", work.agents, work.name));
    }
}

/// A show of agents that are each written out, and so share no code.
fn written_out(agents: u32) -> String {
    let agent = |n| {
        format!(
            "<agent name='Prop{n}'><var name='presses' value='0'/><action signal='PRESS'>
             <asl>presses += {n};</asl><gfxcommand>glow {{@presses}}</gfxcommand></action></agent>"
        )
    };
    (0..agents).map(agent).collect()
}

fn growth(rounds: usize) {
    let sizes = |scale: u32| {
        let work = Work { agents: scale * BOUNCE.agents, ticks: 20, ..BOUNCE };
        let (xml, ran) = (written_out(scale * 1_000), work.run(work.xml(), 1));
        let idle = Work { name: "idle", ..work };
        [
            ran.seconds * 1e3,
            idle.run(idle.xml(), 1).seconds * 1e6,
            seconds(|| compiled(xml)) * 1e3,
            seconds(|| Engine::new(compiled(work.xml()), 0)) * 1e3,
            seconds(|| ran.engine.snapshot()) * 1e3,
        ]
    };
    let rounds: Vec<_> = (0..rounds).map(|_| [1, 10].map(sizes)).collect();
    println!("\n{:<48} {:<26} at ten times that", "", "at the usual size");
    let rows = [
        "a tick of 10,000 bouncing agents, ms",
        "a tick of 10,000 idle agents, µs",
        "checking 1,000 agents that are written out, ms",
        "loading 10,000 of one template, ms",
        "their snapshot, ms",
    ];
    for (at, what) in rows.into_iter().enumerate() {
        let usual = spread(rounds.iter().map(|it| it[0][at]));
        println!(
            "{what:<48} {usual:<26} × {}",
            spread(rounds.iter().map(|it| it[1][at] / it[0][at]))
        );
    }
}

fn main() {
    let mut args = std::env::args().skip(1);
    let rounds = args.next().map_or(11, |n| n.parse().expect("ROUNDS is a number"));
    let only = args.next();
    let parts: [(_, fn(usize)); 6] = [
        ("scripts", scripts),
        ("ticks", ticks),
        ("references", references),
        ("cores", cores),
        ("growth", growth),
        ("poses", poses::poses),
    ];
    println!("The median of {rounds} rounds, and their range.");
    for (_, part) in parts.iter().filter(|(name, _)| only.as_ref().is_none_or(|it| it == name)) {
        part(rounds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_show_computes_what_its_twin_in_lua_does() {
        for work in SCRIPTS.into_iter().chain([BOUNCE, STORM, REFERENCES, FLOCK, NEAR]) {
            let work = Work { ticks: 2, ..work };
            let checksum = work.run(work.xml(), 2).checksum;
            assert_ne!(checksum, 0.0);
            work.twin("lua5.4", checksum);
        }
    }
}
