//! What each symbol might change, by any of its rules and at any depth.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use crate::model::{ObjectId, Term};
use crate::search::meter::{Halt, Meter};
use crate::search::program::{Call, Literal, Origin, Program, Rule, SortId, Sorts, SymbolId};

/// What an argument of a changed atom might be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Object(ObjectId),
    Any(SortId),
    /// Whatever the symbol is given in this place, if it is of the sort.
    Parameter(usize, SortId),
}

type Pattern = SmallVec<[Reach; 3]>;

/// A symbol, a predicate, and whether it is added.
type Key = (SymbolId, u32, bool);

pub(super) struct Changes {
    patterns: BTreeMap<Key, BTreeSet<Pattern>>,
    pub bytes: usize,
}

impl Changes {
    pub(super) async fn new(program: &Program<'_>, meter: &Meter<'_>) -> Result<Self, Halt> {
        let mut callers = vec![Vec::new(); program.symbols.len()];
        let mut pending = Vec::new();
        for rule in program.rules.iter().filter(|rule| rule.origin != Origin::Root) {
            rule.body.iter().for_each(|call| callers[call.symbol.index()].push((rule, call)));
            let Origin::Action(action) = rule.origin else { continue };
            for effect in &program.model.actions[action.index()].effects {
                let pattern = effect.atom.arguments.iter().map(|&term| {
                    let quantified =
                        effect.variables.iter().find(|each| Term::Variable(each.variable) == term);
                    quantified.map_or_else(
                        || from_outside(rule, term),
                        |each| Reach::Any(each.parameter.ty.into()),
                    )
                });
                let key = (rule.symbol, effect.atom.predicate.0, effect.adds);
                pending.push((key, pattern.collect::<Pattern>()));
            }
        }
        let mut changes = Self { patterns: BTreeMap::new(), bytes: 0 };
        while let Some((key @ (symbol, predicate, adds), pattern)) = pending.pop() {
            meter.spend(15)?;
            meter.pause(|| changes.bytes + size_of_val(&*pending)).await;
            if !changes.patterns.entry(key).or_default().insert(pattern.clone()) {
                continue;
            }
            changes.bytes += 4 * size_of::<Pattern>();
            for &(rule, call) in &callers[symbol.index()] {
                let lifted = pattern.iter().map(|&reach| match reach {
                    Reach::Parameter(place, sort) => {
                        from_outside(rule, call.arguments[place]).within(sort, &program.sorts)
                    }
                    other => Some(other),
                });
                let key = (rule.symbol, predicate, adds);
                pending.extend(lifted.collect::<Option<_>>().map(|pattern| (key, pattern)));
            }
        }
        Ok(changes)
    }

    /// If `call` might give the atom of `literal` this value, in how many arguments it then names that
    /// very object. Both are of `rule`.
    pub(super) fn aim(
        &self,
        sorts: &Sorts,
        rule: &Rule,
        call: &Call,
        literal: &Literal,
        value: bool,
    ) -> Option<usize> {
        let fits = |term: Term, sort| from_outside(rule, term).within(sort, sorts).is_some();
        let meets = |a: Term, b: Term| match (a, b) {
            (Term::Object(a), Term::Object(b)) => (a == b).then_some(1),
            (other, Term::Variable(variable)) | (Term::Variable(variable), other) => {
                fits(other, rule.sorts[variable.index()]).then_some(0)
            }
        };
        let named = |(&reach, &term): (&Reach, &Term)| match reach {
            Reach::Object(object) => meets(term, Term::Object(object)),
            Reach::Any(sort) => fits(term, sort).then_some(0),
            Reach::Parameter(place, sort) => {
                meets(term, call.arguments[place]).filter(|_| fits(term, sort))
            }
        };
        let patterns = self.patterns.get(&(call.symbol, literal.predicate, value))?.iter();
        patterns.filter_map(|pattern| pattern.iter().zip(&literal.arguments).map(named).sum()).max()
    }
}

/// A term of a rule, as the rule's callers see it.
fn from_outside(rule: &Rule, term: Term) -> Reach {
    match term {
        Term::Object(object) => Reach::Object(object),
        Term::Variable(variable) => {
            let sort = rule.sorts[variable.index()];
            let place = rule.head.iter().position(|&other| other == term);
            place.map_or(Reach::Any(sort), |place| Reach::Parameter(place, sort))
        }
    }
}

impl Reach {
    /// The same, narrowed to a sort, unless nothing is left.
    fn within(self, bound: SortId, sorts: &Sorts) -> Option<Self> {
        let narrower = |sort| {
            let smaller = std::cmp::min_by_key(sort, bound, |&sort| sorts.members(sort).len());
            sorts.overlap(sort, bound).then_some(smaller)
        };
        match self {
            Self::Object(object) => sorts.contains(bound, object.0).then_some(self),
            Self::Any(sort) => narrower(sort).map(Self::Any),
            Self::Parameter(place, sort) => narrower(sort).map(|sort| Self::Parameter(place, sort)),
        }
    }
}
