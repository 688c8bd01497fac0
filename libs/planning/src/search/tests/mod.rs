//! Each search alone, against brute force. In the portfolio the first would answer for them all.

mod random;
mod reference;

use self::random::Kind;
use super::meter::{Halt, Meter};
use super::program::Program;
use super::{Search, grounded, lifted, take_turns};
use crate::model::Model;
use crate::verify::verify;
use crate::{Options, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Which {
    Grounded,
    InOrder,
    WithRestarts,
}

/// Whether the search finds a plan, if it comes to an answer.
fn finds_plan(model: &Model, which: Which, seed: u64, work: u64) -> Option<bool> {
    let meter = Meter::new(&Options { work, ..Options::default() }, &|| false);
    let program = Program::compile(model, &meter).unwrap();
    let search = match which {
        Which::Grounded => Search::new(grounded::search(&program, seed, &meter), true),
        Which::InOrder => Search::new(lifted::in_order(&program, &meter), false),
        Which::WithRestarts => Search::new(lifted::with_restarts(&program, seed, &meter), false),
    };
    match take_turns(vec![search], &meter) {
        Ok(Outcome::Solved(solution)) => {
            let plan = solution.display(model).to_string();
            assert_eq!(verify(model, &plan), Ok(()), "{which:?}, seed {seed}:\n{plan}");
            Some(true)
        }
        Ok(Outcome::NoPlan(_)) => Some(false),
        Err(Halt::OutOfWork | Halt::OutOfMemory) => None,
        other => panic!("{which:?}, seed {seed}: {other:?}"),
    }
}

/// A complete search must answer wherever brute force does. The others must only never be wrong.
fn agree(kind: Kind, complete: &[Which], others: &[Which]) {
    let problems = 300;
    let mut known = [0, 0];
    for seed in 0..problems {
        let model = random::model(seed, kind);
        let truth = reference::has_plan(&model);
        for &which in complete.iter().chain(others) {
            let must_answer = truth.is_some() && complete.contains(&which);
            let found =
                finds_plan(&model, which, seed, if must_answer { 1 << 26 } else { 1 << 15 });
            if must_answer || (truth.is_some() && found.is_some()) {
                assert_eq!(found, truth, "{which:?}, seed {seed}");
            }
        }
        truth.inspect(|&truth| known[usize::from(truth)] += 1);
    }
    assert!(known.iter().all(|&count| count > problems / 10), "too few of one answer: {known:?}");
}

#[test]
fn plain_problems() {
    agree(Kind::Plain, &[Which::Grounded], &[]);
}

#[test]
fn total_order() {
    agree(Kind::TotalOrder, &[Which::Grounded, Which::InOrder, Which::WithRestarts], &[]);
}

#[test]
fn partial_order() {
    agree(Kind::PartialOrder, &[Which::Grounded], &[Which::InOrder, Which::WithRestarts]);
}
