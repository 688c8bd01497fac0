//! Running one show, here or in Lua, and timing its ticks.

use std::hint::black_box;
use std::process::Command;
use std::sync::{Arc, Barrier};
use std::time::Instant;

use cpu_time::ProcessTime;
use dramaturg_engine::{Bundle, CacheCounts, Engine, Show, Value};

const SHOWS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shows");

/// A show in the folder, whose twin has the same name.
#[derive(Clone, Copy)]
pub struct Work {
    pub name: &'static str,
    pub agents: u32,
    /// Those that are timed. As many come first, in which both sides compile what they will.
    pub ticks: u32,
}

pub struct Outcome {
    /// For each tick: the processor's seconds, which is what a twin measures too, and the clock's.
    pub seconds: f64,
    pub elapsed: f64,
    pub checksum: f64,
    pub cache: CacheCounts,
    pub engine: Engine,
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = ProcessTime::now();
    black_box(work());
    began.elapsed().as_secs_f64()
}

pub fn compiled(xml: String) -> Arc<Show> {
    let compiled = Show::compile(&Bundle::single(xml), "show.xml");
    compiled.show.unwrap_or_else(|| panic!("{}", compiled.report))
}

impl Work {
    pub fn xml(self) -> String {
        let xml = std::fs::read_to_string(format!("{SHOWS}/{}.xml", self.name));
        let (xml, agents) = (xml.expect("it is in the folder"), self.agents);
        let counted = xml.replace("count=\"2000\"", "count=\"10000\"");
        let counted = counted.replace("count=\"10000\"", &format!("count=\"{agents}\""));
        counted.replace("mod 10000 ", &format!("mod {agents} "))
    }

    pub fn run(self, xml: String, cores: usize) -> Outcome {
        self.run_after(xml, cores, &Barrier::new(1))
    }

    /// The clock's seconds for a tick while another core runs the same show: all that the machine's
    /// second core has to give.
    pub fn twice(self) -> f64 {
        let start = Barrier::new(2);
        let run = || self.run_after(self.xml(), 1, &start).elapsed;
        std::thread::scope(|scope| {
            let other = scope.spawn(run);
            run().max(other.join().expect("it does not panic"))
        })
    }

    fn run_after(self, xml: String, cores: usize, start: &Barrier) -> Outcome {
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(cores).build();
        pool.expect("threads can be started").install(|| {
            let mut engine = Engine::new(compiled(xml), 0);
            let mut ticks =
                || (0..self.ticks).for_each(|_| assert_eq!(engine.tick(&[]).events, []));
            ticks();
            start.wait();
            let began = Instant::now();
            let [seconds, elapsed] = [seconds(ticks), began.elapsed().as_secs_f64()]
                .map(|all| all / f64::from(self.ticks));
            Outcome {
                seconds,
                elapsed,
                checksum: checksum(&engine),
                cache: engine.cache_counts(),
                engine,
            }
        })
    }

    /// Seconds for each tick of the twin, which must come to the same checksum, to the last bit.
    pub fn twin(self, interpreter: &str, checksum: f64) -> f64 {
        let mut words = interpreter.split(' ');
        let output = Command::new(words.next().unwrap_or_default())
            .args(words.chain(["twin.lua", &format!("{}.lua", self.name)]))
            .args([self.agents, self.ticks, self.ticks].map(|n| n.to_string()))
            .current_dir(SHOWS)
            .output()
            .unwrap_or_else(|error| panic!("{interpreter} cannot be run: {error}"));
        let printed = String::from_utf8_lossy(&output.stdout);
        let numbers: Vec<f64> = printed.split_whitespace().flat_map(str::parse).collect();
        let name = self.name;
        assert_eq!(numbers.get(1), Some(&checksum), "{name} differs in {interpreter}: {output:?}");
        numbers[0]
    }
}

fn checksum(engine: &Engine) -> f64 {
    let sums = engine.agents().map(|agent| {
        agent.variables.iter().fold(0.0, |sum, (name, value)| match (name.as_str(), value) {
            ("location", Value::Vector([x, y, z])) => sum + (x + y + z),
            ("sum", Value::Number(n)) => sum + n,
            _ => sum,
        })
    });
    sums.sum()
}
