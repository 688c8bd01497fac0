//! The order in which the grounder takes the parts of a rule.

use crate::search::program::{FREE, Literal, Program, Rule, variables};

#[derive(Clone, Copy, Debug)]
pub(super) enum Leg {
    Literal(usize),
    Clause(usize),
    Call(usize),
    /// Try each object for a variable that nothing else has bound.
    Choose(usize),
}

/// For a rule entered with `binding`: the guard's atoms, with the fewest matches first; then the
/// calls in order. Whatever can only test comes as soon as its variables are bound. `counts` are the
/// initial facts of each predicate.
pub(super) fn route(program: &Program, rule: &Rule, binding: &[u32], counts: &[u32]) -> Vec<Leg> {
    let mut router = Router {
        rule,
        bound: binding.iter().map(|&object| object != FREE).collect(),
        literals: (0..rule.literals.len()).collect(),
        clauses: (0..rule.clauses.len()).collect(),
        legs: Vec::new(),
    };
    router.add_tests();
    loop {
        let matches = |index: usize| router.matches(program, &rule.literals[index], counts);
        let atoms = router.literals.iter().copied().filter(|&index| rule.literals[index].wanted);
        let Some(best) = atoms.min_by(|&a, &b| matches(a).total_cmp(&matches(b))) else { break };
        router.literals.retain(|&index| index != best);
        router.add(Leg::Literal(best), variables(&rule.literals[best].arguments));
    }
    for (index, call) in rule.body.iter().enumerate() {
        router.add(Leg::Call(index), variables(&call.arguments));
    }
    for variable in rule.guard_variables().chain(variables(&rule.head)) {
        if !router.bound[variable] {
            router.add(Leg::Choose(variable), [variable]);
        }
    }
    router.legs
}

struct Router<'a> {
    rule: &'a Rule<'a>,
    bound: Vec<bool>,
    /// Those that have no leg yet.
    literals: Vec<usize>,
    clauses: Vec<usize>,
    legs: Vec<Leg>,
}

impl Router<'_> {
    fn add(&mut self, leg: Leg, binds: impl IntoIterator<Item = usize>) {
        self.legs.push(leg);
        binds.into_iter().for_each(|variable| self.bound[variable] = true);
        self.add_tests();
    }

    fn add_tests(&mut self) {
        let Self { rule, bound, literals, clauses, legs } = self;
        let ready = |&mut at: &mut usize| variables(&rule.literals[at].arguments).all(|v| bound[v]);
        legs.extend(literals.extract_if(.., ready).map(Leg::Literal));
        let ready = |&mut at: &mut usize| rule.clauses[at].variables.iter().all(|&v| bound[v]);
        legs.extend(clauses.extract_if(.., ready).map(Leg::Clause));
    }

    /// A guess at how many facts will fit an atom.
    fn matches(&self, program: &Program, atom: &Literal, counts: &[u32]) -> f64 {
        let combinations = |bound: bool| -> f64 {
            let those = variables(&atom.arguments).filter(|&each| self.bound[each] == bound);
            those.map(|each| program.sorts.members(self.rule.sorts[each]).len() as f64).product()
        };
        if program.fluent[atom.predicate as usize] {
            return combinations(false);
        }
        let spread = f64::from(counts[atom.predicate as usize]) / combinations(true);
        spread.min(combinations(false))
    }
}
