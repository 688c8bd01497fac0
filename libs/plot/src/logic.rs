//! Conditions, effects and states with no variables.
//!
//! A fact's value is kept as whether it differs from the problem's first state. So that state is
//! empty, and a state stays right when more facts are given numbers.

use std::ops::Not;

use fixedbitset::FixedBitSet;

/// A fact's number, and a value for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub fn new(fact: usize, differs: bool) -> Self {
        Literal(fact as u32 * 2 + u32::from(differs))
    }

    pub fn fact(self) -> usize {
        self.index() / 2
    }

    pub fn differs(self) -> bool {
        self.0 % 2 == 1
    }

    /// Below twice the number of facts.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// Two states can be compared once they have room for the same facts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(FixedBitSet);

impl State {
    pub fn make_room(&mut self, facts: usize) {
        self.0.grow(facts);
    }

    pub fn has(&self, literal: Literal) -> bool {
        self.0.contains(literal.fact()) == literal.differs()
    }

    pub fn set(&mut self, literal: Literal) {
        self.0.grow(literal.fact() + 1);
        self.0.set(literal.fact(), literal.differs());
    }

    /// What holds here and did not at first.
    pub fn differences(&self) -> impl Iterator<Item = Literal> {
        self.0.ones().map(|fact| Literal::new(fact, true))
    }
}

/// Negation is only in the literals.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula {
    Is(Literal),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub const TRUE: Formula = Formula::All(Vec::new());
    pub const FALSE: Formula = Formula::Any(Vec::new());

    pub fn constant(value: bool) -> Formula {
        if value { Formula::TRUE } else { Formula::FALSE }
    }

    /// All of `parts` or any of them, with constants folded and like joined to like.
    pub fn join(needs_all: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut flat = Vec::new();
        for part in parts {
            match (part, needs_all) {
                (Formula::All(inner), true) | (Formula::Any(inner), false) => flat.extend(inner),
                (part, _) if part == Formula::constant(!needs_all) => return part,
                (part, _) => flat.push(part),
            }
        }
        match flat.len() {
            1 => flat.swap_remove(0),
            _ if needs_all => Formula::All(flat),
            _ => Formula::Any(flat),
        }
    }

    pub fn negated(&self) -> Formula {
        match self {
            Formula::Is(literal) => Formula::Is(!*literal),
            Formula::All(parts) => Formula::Any(parts.iter().map(Formula::negated).collect()),
            Formula::Any(parts) => Formula::All(parts.iter().map(Formula::negated).collect()),
        }
    }

    pub fn holds(&self, state: &State) -> bool {
        match self {
            Formula::Is(literal) => state.has(*literal),
            Formula::All(parts) => parts.iter().all(|part| part.holds(state)),
            Formula::Any(parts) => parts.iter().any(|part| part.holds(state)),
        }
    }

    /// Adds literals that `can_use` allows and that together give it the value `wanted`, taking the
    /// first of any alternatives. If there are none, it adds nothing and gives false.
    pub fn support(
        &self,
        wanted: bool,
        can_use: &impl Fn(Literal) -> bool,
        found: &mut Vec<Literal>,
    ) -> bool {
        let mark = found.len();
        let is_supported = match (self, wanted) {
            (Formula::Is(literal), _) => {
                found.push(if wanted { *literal } else { !*literal });
                can_use(found[mark])
            }
            (Formula::All(parts), true) | (Formula::Any(parts), false) => {
                parts.iter().all(|part| part.support(wanted, can_use, found))
            }
            (Formula::All(parts) | Formula::Any(parts), _) => {
                parts.iter().any(|part| part.support(wanted, can_use, found))
            }
        };
        if !is_supported {
            found.truncate(mark);
        }
        is_supported
    }

    /// The literals that make it hold in `state`, if it does.
    pub fn reasons(&self, state: &State) -> Vec<Literal> {
        let mut found = Vec::new();
        self.support(true, &|literal| state.has(literal), &mut found);
        found
    }

    pub fn each_literal(&self, visit: &mut impl FnMut(Literal)) {
        match self {
            Formula::Is(literal) => visit(*literal),
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().for_each(|part| part.each_literal(visit));
            }
        }
    }
}

/// An action with its arguments.
pub(crate) struct Act {
    pub precondition: Formula,
    /// At most one for a literal, and those of a literal and its negation never both fire.
    pub changes: Vec<Change>,
}

pub(crate) struct Change {
    pub literal: Literal,
    pub when: Formula,
}

impl Act {
    pub fn fired<'a>(&'a self, state: &State) -> impl Iterator<Item = &'a Change> {
        self.changes.iter().filter(|change| change.when.holds(state))
    }

    /// The state after it, whether or not its precondition held.
    pub fn after(&self, state: &State) -> State {
        let mut after = state.clone();
        self.fired(state).for_each(|change| after.set(change.literal));
        after
    }
}
