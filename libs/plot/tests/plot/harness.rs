//! Premises from text, and ways to play a plot in other orders.

use std::collections::BTreeSet;

use dramaturg_planning::read::File;
use dramaturg_planning::verify::verify;
use dramaturg_planning::{Child, Options, Solution};
use dramaturg_plot::{Budget, Course, Plot, Premise, Structure, Texts, Words};
use fastrand::Rng;

macro_rules! story {
    ($($file:literal),*) => { [$(include_str!(concat!("../../../../docs/plots/", $file))),*] };
}

pub const VAULT: [&str; 2] = story!("vault/domain.hddl", "vault/problem.hddl");
pub const HEIST: [&str; 2] = story!("heist/domain.hddl", "heist/problem.hddl");
pub const ALADDIN: [&str; 3] =
    story!("aladdin/domain.pddl", "aladdin/problem.pddl", "aladdin/wedding.narrative");

/// A domain, a problem and perhaps a narrative; and perhaps a plan and a history. An error is given as text.
pub fn try_read(
    texts: &[&str],
    repair: Option<[&str; 2]>,
) -> Result<(Premise, Option<Course>), String> {
    fn file(text: &str) -> File<'_> {
        File { path: "text", bytes: text.as_bytes() }
    }
    let (read, report) = Premise::read(Texts {
        domain: file(texts[0]),
        problem: file(texts[1]),
        narrative: texts.get(2).copied().map(file),
        repair: repair.map(|texts| texts.map(file)),
    });
    read.ok_or(report.to_string())
}

pub fn premise(texts: &[&str]) -> Premise {
    try_read(texts, None).unwrap_or_else(|report| panic!("{report}")).0
}

/// So much work is a bound on time that holds on any machine: 100,000 units are about a millisecond.
pub fn work(work: u64) -> Budget<'static> {
    Budget::new(Options { work, ..Options::default() }, &|| false)
}

pub fn ample() -> Budget<'static> {
    work(200_000_000)
}

/// Those that are still to come.
pub fn steps(premise: &Premise, plot: &Plot) -> Vec<String> {
    plot.solution.steps[plot.done..].iter().map(|step| Words(&premise.model).step(step)).collect()
}

pub fn is_valid(premise: &Premise, solution: &Solution) -> bool {
    verify(&premise.model, &solution.display(&premise.model).to_string()).is_ok()
}

/// Random problems have the facts `(p o0)` to `(p o3)`.
pub const FACTS: usize = 4;

pub type Literal = (usize, bool);

pub fn domain(sections: &str) -> String {
    format!("(define (domain d) (:constants o0 o1 o2 o3) (:predicates (p ?x)) {sections})")
}

pub fn text(literals: &[Literal]) -> String {
    let one = |&(fact, holds): &Literal| {
        if holds { format!("(p o{fact})") } else { format!("(not (p o{fact}))") }
    };
    literals.iter().map(one).collect()
}

/// Up to two literals of different facts, which hold in `state` if there is one.
pub fn some(random: &mut Rng, state: Option<[bool; FACTS]>) -> Vec<Literal> {
    let first = random.usize(..FACTS);
    let mut facts = vec![first, (first + random.usize(1..FACTS)) % FACTS];
    facts.truncate(random.usize(..3));
    facts.into_iter().map(|fact| (fact, state.map_or(random.bool(), |state| state[fact]))).collect()
}

pub type Pairs = BTreeSet<(usize, usize)>;

/// The structure's orderings, and all that follow from them.
pub fn closure(structure: &Structure) -> Pairs {
    let mut pairs = Pairs::new();
    for own in &structure.orderings {
        let earlier = pairs.iter().filter(|pair| pair.1 == own.before).map(|pair| pair.0);
        let earlier: Vec<_> = earlier.chain([own.before]).collect();
        pairs.extend(earlier.into_iter().map(|step| (step, own.after)));
    }
    pairs
}

/// The steps that can come next.
fn ready(count: usize, pairs: &Pairs, done: &[usize]) -> Vec<usize> {
    let is_ready = |step: &usize| pairs.iter().all(|(a, b)| b != step || done.contains(a));
    (0..count).filter(|step| !done.contains(step) && is_ready(step)).collect()
}

pub fn all_orders(count: usize, pairs: &Pairs) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |starts, _| {
        let longer = |start: Vec<usize>| {
            ready(count, pairs, &start).into_iter().map(move |next| [&start[..], &[next]].concat())
        };
        starts.into_iter().flat_map(longer).collect()
    })
}

pub fn random_order(count: usize, pairs: &Pairs, random: &mut Rng) -> Vec<usize> {
    let mut order = Vec::new();
    while let Some(next) = random.choice(ready(count, pairs, &order)) {
        order.push(next);
    }
    order
}

pub fn reordered(solution: &Solution, order: &[usize]) -> Solution {
    let mut solution = Solution {
        steps: order.iter().map(|&old| solution.steps[old].clone()).collect(),
        ..solution.clone()
    };
    let children = solution.decompositions.iter_mut().flat_map(|own| &mut own.children);
    for child in children.chain(&mut solution.roots) {
        if let Child::Step(old) = *child {
            *child = Child::Step(order.iter().position(|&own| own == old).unwrap());
        }
    }
    solution
}
