//! The memory of an agent. Counting slows every allocation, so it is apart from what is timed.
//!
//!     scripts/bench growth

#![allow(clippy::print_stdout)]

use dramaturg_engine::{Bundle, Engine, Show};

fn main() {
    for agents in [10_000, 100_000] {
        let xml = include_str!("../shows/bounce.xml").replace("10000\"", &format!("{agents}\""));
        let show = Show::compile(&Bundle::single(xml), "show.xml").show.expect("it has no error");
        let mut kept = None;
        let started = || kept.insert(Engine::new(show, 0)).tick(&[]).events.clear();
        let bytes = allocation_counter::measure(started).bytes_current;
        println!("each of {agents} bouncing agents takes {} bytes", bytes / agents);
    }
}
