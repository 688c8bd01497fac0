//! The time and memory of a tick, beside the same show in Lua. Rounds alternate between the two,
//! and each checks that both computed the same numbers.
//!
//!     cargo run --release -p dramaturg-bench-tick [ROUNDS]

#![allow(clippy::print_stdout)]

use std::hint::black_box;
use std::process::Command;

use cpu_time::ThreadTime;
use dramaturg_engine::{Bundle, Engine, Show, Value};

const BOUNCE: &str = include_str!("../shows/bounce.xml");
const IDLE: &str = include_str!("../shows/idle.xml");
const TWIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shows/bounce.lua");
const AGENTS: u32 = 10_000;
const WARM_UP: u32 = 30;
const TICKS: u32 = 300;

/// An engine that is past its first ticks.
fn warm(xml: &str, agents: u32) -> Engine {
    let xml = xml.replace(r#"count="10000""#, &format!(r#"count="{agents}""#));
    let compiled = Show::compile(&Bundle::single(xml), "show.xml");
    let mut engine = Engine::new(compiled.show.unwrap_or_else(|| panic!("{}", compiled.report)), 0);
    (0..WARM_UP).for_each(|_| assert_eq!(engine.tick(&[]).events, []));
    engine
}

/// Processor time, which is what the twin measures too.
fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = ThreadTime::now();
    black_box(work());
    began.elapsed().as_secs_f64()
}

/// Seconds for each tick, and the checksum.
fn ours(xml: &str, agents: u32) -> (f64, f64) {
    let mut engine = warm(xml, agents);
    let taken = seconds(|| (0..TICKS).for_each(|_| drop(black_box(engine.tick(&[])))));
    let sums = engine.agents().map(|agent| {
        agent.variables.iter().fold(0.0, |sum, (name, value)| match (name.as_str(), value) {
            ("location", Value::Vector([x, y, z])) => sum + (x + y + z),
            ("bounces", Value::Number(n)) => sum + n,
            _ => sum,
        })
    });
    (taken / f64::from(TICKS), sums.sum())
}

/// Seconds for each tick of the twin, if its interpreter is installed.
fn twin(interpreter: &str, agents: u32, checksum: f64) -> Option<f64> {
    let args = [agents, WARM_UP, TICKS].map(|n| n.to_string());
    let output = Command::new(interpreter).arg(TWIN).args(args).output().ok()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let numbers: Vec<f64> = printed.split_whitespace().flat_map(str::parse).collect();
    assert_eq!(
        numbers.get(1),
        Some(&checksum),
        "{interpreter} computed something else: {output:?}"
    );
    Some(numbers[0])
}

fn bytes(agents: u32) -> f64 {
    let mut engine = None;
    allocation_counter::measure(|| engine = Some(warm(BOUNCE, agents))).bytes_current as f64
}

fn row(what: &str, unit: &str, rounds: impl IntoIterator<Item = f64>) {
    let mut rounds: Vec<f64> = rounds.into_iter().collect();
    rounds.sort_by(f64::total_cmp);
    match rounds[..] {
        [] => println!("{what:<44} not installed"),
        [only] => println!("{what:<44} {only:>9.3} {unit}"),
        [least, .., most] => println!(
            "{what:<44} {:>9.3} {unit:<2}  ({least:.3} to {most:.3})",
            rounds[rounds.len() / 2]
        ),
    }
}

struct Round {
    tick: f64,
    lua: f64,
    luajit: Option<f64>,
    tenfold: f64,
    luajit_tenfold: Option<f64>,
    idle: f64,
    snapshot: f64,
}

fn main() {
    let rounds = std::env::args().nth(1).map_or(31, |n| n.parse().expect("ROUNDS is a number"));
    let round = |_| {
        let (tick, checksum) = ours(BOUNCE, AGENTS);
        let lua = twin("lua5.4", AGENTS, checksum).expect("lua5.4 is not installed");
        let engine = warm(BOUNCE, AGENTS);
        let (luajit, snapshot) = (twin("luajit", AGENTS, checksum), seconds(|| engine.snapshot()));
        let (tenfold, checksum) = ours(BOUNCE, 10 * AGENTS);
        Round {
            tick,
            lua,
            luajit,
            snapshot,
            tenfold,
            luajit_tenfold: twin("luajit", 10 * AGENTS, checksum),
            idle: ours(IDLE, AGENTS).0,
        }
    };
    let rounds: Vec<Round> = (0..rounds).map(round).collect();
    let each = |figure: fn(&Round) -> f64| rounds.iter().map(figure);
    println!("The median of {} rounds of {TICKS} ticks, and their range.\n", rounds.len());
    row("a tick of 10,000 bouncing agents", "ms", each(|r| r.tick * 1e3));
    row("  in Lua 5.4", "ms", each(|r| r.lua * 1e3));
    row("  in LuaJIT", "ms", rounds.iter().filter_map(|r| Some(r.luajit? * 1e3)));
    row("  ours / Lua 5.4", "×", each(|r| r.tick / r.lua));
    row("  ours / LuaJIT", "×", rounds.iter().filter_map(|r| Some(r.tick / r.luajit?)));
    row("a tick of 10,000 idle agents", "µs", each(|r| r.idle * 1e6));
    row("ten times the agents: time", "×", each(|r| r.tenfold / r.tick));
    row("  in LuaJIT", "×", rounds.iter().filter_map(|r| Some(r.luajit_tenfold? / r.luajit?)));
    row("ten times the agents: memory", "×", [bytes(10 * AGENTS) / bytes(AGENTS)]);
    row("memory for each agent", "kB", [bytes(AGENTS) / f64::from(AGENTS) / 1e3]);
    row("taking a snapshot of 10,000 agents", "ms", each(|r| r.snapshot * 1e3));
}
