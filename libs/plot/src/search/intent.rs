//! Intentions: a step that a character must want has to lead to one of that character's goals.
//!
//! It leads there if something that it changed is used by a later step for the same goal, or makes
//! the goal hold, or is another character's motive for a step that leads there. Until then the step
//! is a debt, and debts are part of a search's state. A debt that can no longer be paid ends the
//! path at once, and the heuristic heads for the goals that have debts.

use std::collections::BTreeMap;

use dramaturg_planning::model::ObjectId;

use super::world::{Deed, World};
use crate::IndexSet;
use crate::budget::Result;
use crate::grounder::{Test, value};
use crate::logic::{Act, Formula, Literal, State};

/// One of the narrative's goals, with values for its parameters.
pub(super) struct Aim {
    pub goal: usize,
    pub arguments: Vec<ObjectId>,
    pub character: ObjectId,
    pub motive: Formula,
    pub wants: Formula,
    pub may_fail: bool,
    /// By literal, the fewest steps in which it could lead to what is wanted, if it could at all.
    distances: Vec<Option<u8>>,
}

impl Aim {
    fn is_helped_by(&self, literal: Literal) -> bool {
        self.distances[literal.index()].is_some()
    }

    /// The fewest steps that could follow the act on the way to what is wanted.
    pub fn distance(&self, act: &Act) -> Option<u8> {
        act.changes.iter().filter_map(|change| self.distances[change.literal.index()]).min()
    }

    fn is_pursued(&self, state: &State) -> bool {
        self.motive.holds(state) && !self.wants.holds(state)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Debt {
    pub aim: usize,
    /// What the step brought about that still holds, in order.
    pub live: Vec<Literal>,
    /// The step's number. A search gives 0 for all, so that its states can be the same.
    pub step: usize,
}

impl Debt {
    fn is_used(&self, by: &[Literal]) -> bool {
        by.iter().any(|literal| self.live.binary_search(literal).is_ok())
    }
}

/// The aims and steps of the debts that a deed made use of.
pub(super) type Used = Vec<(usize, usize)>;

/// What comes of a deed.
pub(super) struct Sequel {
    pub state: State,
    pub debts: Vec<Debt>,
    pub used: Used,
}

impl World<'_> {
    pub(super) fn find_aims(&mut self) -> Result<()> {
        for (goal, declared) in self.premise.narrative.goals.iter().enumerate() {
            let free = vec![None; declared.parameters.len()];
            let tests = vec![Test::Condition(&declared.motive), Test::Condition(&declared.wants)];
            for arguments in self.grounder.bindings(&declared.parameters, &free, tests)? {
                self.aims.push(Aim {
                    goal,
                    character: value(declared.character, &arguments),
                    motive: self.grounder.formula(&declared.motive, &arguments)?,
                    wants: self.grounder.formula(&declared.wants, &arguments)?,
                    arguments,
                    may_fail: declared.may_fail,
                    distances: Vec::new(),
                });
            }
        }
        let mut own: BTreeMap<ObjectId, Vec<&Act>> = BTreeMap::new();
        for (step, act) in &self.acts {
            self.consenting(step).into_iter().for_each(|who| own.entry(who).or_default().push(act));
        }
        let literals = 2 * self.grounder.fact_count();
        for index in 0..self.aims.len() {
            self.budget.hold(2 * literals)?;
            let (mut reached, mut distance) = (Vec::new(), 0u8);
            self.aims[index].distances = vec![None; literals];
            self.aims[index].wants.each_literal(&mut |literal| reached.push(literal));
            while !reached.is_empty() {
                self.budget.spend(self.acts.len() + self.aims.len())?;
                reached
                    .iter()
                    .for_each(|own| self.aims[index].distances[own.index()] = Some(distance));
                (reached, distance) =
                    (self.further_back(&self.aims[index], &own), distance.saturating_add(1));
            }
        }
        Ok(())
    }

    /// The literals that are one step behind those known to help. `own` has each character's acts.
    fn further_back(&self, aim: &Aim, own: &BTreeMap<ObjectId, Vec<&Act>>) -> Vec<Literal> {
        let mut found = Vec::new();
        let mut add = |formula: &Formula| formula.each_literal(&mut |literal| found.push(literal));
        for (&character, acts) in own {
            let mut helping = acts.iter().filter(|act| aim.distance(act).is_some());
            if character == aim.character {
                for act in helping {
                    add(&act.precondition);
                    act.changes.iter().for_each(|change| add(&change.when));
                }
            } else if helping.next().is_some() {
                self.aims
                    .iter()
                    .filter(|other| other.character == character)
                    .for_each(|other| add(&other.motive));
            }
        }
        found.retain(|&literal| !aim.is_helped_by(literal));
        found
    }

    /// Visits each aim and literal for which the deed could make use of a debt.
    pub(super) fn each_use(&self, deed: &Deed, mut visit: impl FnMut(usize, Literal)) {
        let act = &self.acts[deed.act];
        for &served in &deed.serves {
            let needs = act.changes.iter().map(|change| &change.when).chain([&act.precondition]);
            needs.for_each(|formula| formula.each_literal(&mut |literal| visit(served, literal)));
            let Aim { character, motive, .. } = &self.aims[served];
            for (index, aim) in self.aims.iter().enumerate() {
                if aim.character != *character {
                    motive.each_literal(&mut |literal| {
                        if aim.is_helped_by(literal) {
                            visit(index, literal);
                        }
                    });
                }
            }
        }
    }

    pub(super) fn can_do(&self, deed: &Deed, state: &State) -> bool {
        self.acts[deed.act].precondition.holds(state)
            && deed.serves.iter().all(|&aim| self.aims[aim].is_pursued(state))
    }

    /// `None` if it would leave a debt that can never be paid.
    pub(super) fn sequel(
        &self,
        deed: &Deed,
        state: &State,
        debts: &[Debt],
        step: usize,
    ) -> Result<Option<Sequel>> {
        let mut sequel = self.take(deed.act, &deed.serves, state, debts, step);
        for &aim in deed.serves.iter().filter(|&&aim| self.aims[aim].may_fail) {
            if let Some(sequel) = &mut sequel
                && self.could_finish(aim, sequel)?
            {
                sequel.debts.retain(|debt| debt.aim != aim);
            }
        }
        Ok(sequel)
    }

    fn take(
        &self,
        act: usize,
        serves: &[usize],
        before: &State,
        debts: &[Debt],
        step: usize,
    ) -> Option<Sequel> {
        let act = &self.acts[act];
        let (mut changed, mut needed) = (Vec::new(), act.precondition.reasons(before));
        for change in act.fired(before).filter(|change| !before.has(change.literal)) {
            changed.push(change.literal);
            needed.extend(change.when.reasons(before));
        }
        let helpful = |aim: usize| {
            changed.iter().copied().filter(move |&literal| self.aims[aim].is_helped_by(literal))
        };
        let mut sequel = Sequel { state: act.after(before), debts: Vec::new(), used: Vec::new() };
        let mut owed: Vec<_> =
            serves.iter().map(|&aim| Debt { aim, live: helpful(aim).collect(), step }).collect();
        for debt in debts {
            // The new debt stands for this one too: if it is paid, the chain is whole.
            let is_carried = serves.contains(&debt.aim) && debt.is_used(&needed);
            let is_motive = serves.iter().map(|&aim| &self.aims[aim]).any(|other| {
                other.character != self.aims[debt.aim].character
                    && debt.is_used(&other.motive.reasons(before))
            });
            if is_carried || is_motive {
                sequel.used.push((debt.aim, debt.step));
            }
            if !is_carried {
                let live = debt.live.iter().copied().filter(|&literal| sequel.state.has(literal));
                let live = live.chain(helpful(debt.aim).filter(|_| is_motive)).collect();
                owed.push(Debt { live, ..*debt });
            }
        }
        for mut debt in owed {
            let aim = &self.aims[debt.aim];
            debt.live.sort();
            if aim.is_pursued(&sequel.state) && !debt.live.is_empty() {
                sequel.debts.push(debt);
            } else if debt.is_used(&aim.wants.reasons(&sequel.state)) {
                sequel.used.extend((debt.step != step).then_some((debt.aim, debt.step)));
            } else {
                return None;
            }
        }
        sequel.debts.sort();
        sequel.debts.dedup();
        Some(sequel)
    }

    /// Whether the character could pay an aim's debts, if nobody else did anything and all agreed.
    fn could_finish(&self, aim: usize, from: &Sequel) -> Result<bool> {
        let debts = from.debts.iter().filter(|debt| debt.aim == aim);
        let debts: Vec<_> = debts.map(|debt| Debt { step: 0, ..debt.clone() }).collect();
        if debts.is_empty() {
            return Ok(true);
        }
        let own = self.deeds.iter().filter(|deed| deed.serves.contains(&aim));
        let own: IndexSet<_> = own.map(|deed| deed.act).collect();
        self.budget.part(u64::MAX, |budget| {
            let mut seen = IndexSet::from_iter([(from.state.clone(), debts)]);
            let mut next = 0;
            while let Some((state, debts)) = seen.get_index(next).cloned() {
                next += 1;
                budget.spend(2 * own.len())?;
                for &act in own.iter().filter(|&&act| self.acts[act].precondition.holds(&state)) {
                    budget.spend(50)?;
                    let Some(sequel) = self.take(act, &[aim], &state, &debts, 0) else { continue };
                    if sequel.debts.is_empty() {
                        return Ok(true);
                    }
                    if seen.insert((sequel.state, sequel.debts)) {
                        budget.hold(self.grounder.fact_count() / 8 + 512)?;
                    }
                }
            }
            Ok(false)
        })
    }
}
