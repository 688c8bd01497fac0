//! The processor time that the manual's stories take, from text to a plot with its structure.

#![allow(clippy::print_stdout)]

use cpu_time::ThreadTime;
use dramaturg_planning::Options;
use dramaturg_planning::read::File;
use dramaturg_plot::{Budget, Premise, Texts, Words};

const RUNS: u64 = 101;

macro_rules! story {
    ($path:literal) => {
        File { path: $path, bytes: include_bytes!(concat!("../../../docs/plots/", $path)) }
    };
}

/// Finds or repairs a plot, and gives the milliseconds that it took.
fn time(texts: Texts<'_>, seed: u64) -> f64 {
    let (started, budget) =
        (ThreadTime::now(), Budget::new(Options { seed, ..Options::default() }, &|| false));
    let (premise, course) = Premise::read(texts).0.unwrap();
    let plot =
        course.map_or_else(|| premise.plot(&budget), |course| premise.repair(&course, &budget));
    assert!(!premise.structure(&plot.unwrap(), &budget).unwrap().links.is_empty());
    started.elapsed().as_secs_f64() * 1000.0
}

fn report(name: &str, run: impl FnMut(u64) -> f64) {
    let mut times: Vec<_> = (0..RUNS).map(run).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "{name}: median {:.1} ms, most {:.1} ms",
        times[times.len() / 2],
        times[times.len() - 1]
    );
}

fn main() {
    let (domain, problem) = (story!("heist/domain.hddl"), story!("heist/problem.hddl"));
    let heist = Texts { domain, problem, narrative: None, repair: None };
    let (domain, problem) = (story!("aladdin/domain.pddl"), story!("aladdin/problem.pddl"));
    let aladdin = Texts {
        domain,
        problem,
        narrative: Some(story!("aladdin/wedding.narrative")),
        repair: None,
    };
    report("heist", |seed| time(heist, seed));
    report("aladdin", |seed| time(aladdin, seed));

    let (premise, _) = Premise::read(heist).0.unwrap();
    let plan = premise.plot(&Budget::new(Options::default(), &|| false)).unwrap().solution;
    let text = plan.display(&premise.model).to_string();
    let rooms = [
        "van",
        "yard",
        "lobby",
        "cellar",
        "workshop",
        "kitchen",
        "office",
        "stairs",
        "gallery",
        "strongroom",
    ];
    report("heist, repaired after a thief is led to a random room", |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let done = plan.steps[..random.usize(..plan.steps.len())].iter();
        let mut history: String =
            done.map(|step| format!("(do {})", Words(&premise.model).step(step))).collect();
        let who = random.choice(["ada", "ben", "cleo"]).unwrap();
        history.extend(rooms.map(|room| format!("(now (not (at {who} {room})))")));
        history += &format!("(now (at {who} {}))", random.choice(rooms).unwrap());
        let repair = Some([&text, &history].map(|own| File { path: "", bytes: own.as_bytes() }));
        time(Texts { repair, ..heist }, seed)
    });
}
