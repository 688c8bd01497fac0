//! For each place in each rule, what to check and what to choose there.
//!
//! Preconditions are pulled up: if a later call needs a literal that no call in between can bring
//! about, it must hold already. The search then fails early, and binds a variable by what the state
//! allows before it plunges into a call. The goal is pulled up through the root in the same way.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::changes::Changes;
use crate::model::{Action, Condition, Effect, Term, VariableId};
use crate::search::meter::{Halt, Meter};
use crate::search::program::{Call, Literal, Origin, Program, Rule, variables};

/// The most literals to pull up in one rule, over all its places. Only a huge root comes near it.
const PULLED: usize = 1 << 21;

/// The most literals that a call is asked to keep, of those that are needed soonest after it.
const KEPT: usize = 16;

pub(super) struct Script<'m> {
    /// With each body in the one order in which it is to be done.
    pub rules: Vec<Rule<'m>>,
    /// For each rule, a stage before each call and one at the end.
    pub stages: Vec<Vec<Stage>>,
    pub bytes: usize,
}

#[derive(Clone, Default)]
pub(super) struct Stage {
    /// Each is tested once its variables are bound.
    pub checks: Vec<Check>,
    /// Variables that cannot stay free any longer.
    pub chosen: Vec<usize>,
    /// Variables that anything reads from here on.
    pub live: Vec<usize>,
    /// Literals that will be needed after the call, and that it might undo.
    pub kept: Vec<Literal>,
    /// Literals that the rule's own actions, from here on, are sure to leave undone.
    pub undone: Vec<Literal>,
}

#[derive(Clone)]
pub(super) struct Check {
    pub literal: Literal,
    /// Whether the facts that fit it are to give its free variables their values.
    pub binds: bool,
}

impl<'m> Script<'m> {
    /// With `shuffle`, calls that are not ordered come in a random order. A hopeful script expects each
    /// part of the goal from the last of the calls that aim at it best, and so can miss a plan.
    pub(super) async fn new(
        program: &Program<'m>,
        changes: &Changes,
        shuffle: Option<&mut Rng>,
        is_hopeful: bool,
        meter: &Meter<'_>,
    ) -> Result<Self, Halt> {
        let mut rules = program.rules.clone();
        if let Some(rng) = shuffle {
            rules.iter_mut().for_each(|rule| reorder(rule, rng));
        }
        let mut puller = Puller {
            program,
            changes,
            meter,
            needs: vec![None; program.symbols.len()],
            hopes: BTreeMap::new(),
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for rule in rules.iter().rev().filter(|rule| rule.symbol != program.root) {
                changed |= puller.narrow_needs(rule)?;
                meter.pause(|| changes.bytes).await;
            }
        }
        let (mut stages, mut bytes) = (Vec::new(), 0);
        for rule in &rules {
            puller.hopes.clear();
            if is_hopeful && rule.symbol == program.root {
                puller.hope(rule)?;
            }
            let staged = puller.stages(rule)?;
            bytes += staged.iter().map(Stage::bytes).sum::<usize>();
            stages.push(staged);
            meter.pause(|| changes.bytes + bytes).await;
        }
        Ok(Self { rules, stages, bytes })
    }
}

impl Stage {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.checks)
            + size_of_val(&*self.live)
            + size_of::<Literal>() * (self.kept.len() + self.undone.len())
    }
}

struct Puller<'a> {
    program: &'a Program<'a>,
    changes: &'a Changes,
    meter: &'a Meter<'a>,
    /// For each symbol, the literals over its parameters that all its rules need at their start.
    /// `None` until one of its rules is seen to come to an end.
    needs: Vec<Option<Vec<Literal>>>,
    /// A literal here is taken to be out of the reach of a call whose aim at it is worse than this.
    hopes: BTreeMap<Literal, Option<usize>>,
}

impl Puller<'_> {
    /// Keeps only those needs of the rule's symbol that the rule has, and says if that changed them.
    fn narrow_needs(&mut self, rule: &Rule) -> Result<bool, Halt> {
        if rule.body.iter().any(|call| self.needs[call.symbol.index()].is_none()) {
            return Ok(false);
        }
        let mut carried = Vec::new();
        for call in rule.body.iter().rev() {
            self.carry(rule, call, &mut carried)?;
        }
        let parameter = |&term: &Term| match rule.head.iter().position(|&other| other == term) {
            Some(place) => Some(Term::Variable(VariableId::new(place))),
            None => matches!(term, Term::Object(_)).then_some(term),
        };
        let over_parameters = rule.literals.iter().chain(&carried).filter_map(|literal| {
            let arguments = literal.arguments.iter().map(parameter).collect::<Option<_>>()?;
            Some(Literal { arguments, ..*literal })
        });
        let mut own: Vec<_> = over_parameters.collect();
        own.sort_unstable();
        own.dedup();
        let needs = &mut self.needs[rule.symbol.index()];
        if let Some(needs) = needs {
            own.retain(|literal| needs.binary_search(literal).is_ok());
        }
        let changed = needs.as_ref() != Some(&own);
        *needs = Some(own);
        Ok(changed)
    }

    /// From the literals needed after a call to those needed before it. Returns how many of them
    /// come first because they were carried through it.
    fn carry(&self, rule: &Rule, call: &Call, carried: &mut Vec<Literal>) -> Result<usize, Halt> {
        let own = self.needs[call.symbol.index()].iter().flatten();
        let mut own: Vec<_> = own.map(|literal| substituted(literal, call)).collect();
        own.sort_unstable();
        self.meter.spend(10 + 5 * (carried.len() + own.len()))?;
        carried.retain(|literal| {
            let least = self.hopes.get(literal).copied().flatten().unwrap_or(0);
            own.binary_search(literal).is_err()
                && self.aim(rule, call, literal, literal.wanted) < Some(least)
        });
        carried.truncate(PULLED / rule.body.len());
        let through = carried.len();
        carried.extend(own);
        Ok(through)
    }

    fn aim(&self, rule: &Rule, call: &Call, literal: &Literal, value: bool) -> Option<usize> {
        self.changes.aim(&self.program.sorts, rule, call, literal, value)
    }

    fn hope(&mut self, root: &Rule) -> Result<(), Halt> {
        for literal in self.program.goal().literals.iter().take(PULLED / root.body.len()) {
            self.meter.spend(5 * root.body.len())?;
            let aims = root.body.iter().map(|call| self.aim(root, call, literal, literal.wanted));
            self.hopes.insert(literal.clone(), aims.max().flatten());
        }
        Ok(())
    }

    fn stages(&self, rule: &Rule) -> Result<Vec<Stage>, Halt> {
        // The position of the call by which each variable is first mentioned.
        let mut first = vec![usize::MAX; rule.sorts.len()];
        for (position, call) in rule.body.iter().enumerate().rev() {
            variables(&call.arguments).for_each(|variable| first[variable] = position);
        }
        variables(&rule.head)
            .chain(rule.guard_variables())
            .for_each(|variable| first[variable] = 0);

        let mut stages = vec![Stage::default(); rule.body.len() + 1];
        stages[rule.body.len()].chosen = variables(&rule.head).collect();
        let mut undone = Vec::new();
        let (mut carried, mut live) = (Vec::new(), stages[rule.body.len()].chosen.clone());
        for (position, call) in rule.body.iter().enumerate().rev() {
            let stage = &mut stages[position];
            let at_risk = |after: &&Literal| self.aim(rule, call, after, !after.wanted).is_some();
            stage.kept = carried.iter().rev().take(KEPT).filter(at_risk).cloned().collect();
            let through = self.carry(rule, call, &mut carried)?;
            for (index, literal) in carried.iter().enumerate().rev() {
                if index >= through || self.is_in_doubt(rule, position, literal) {
                    let due = variables(&literal.arguments).all(|v| first[v] <= position);
                    stage
                        .checks
                        .push(Check { literal: literal.clone(), binds: literal.wanted && due });
                }
            }
            if let Some(primitive) = self.program.primitive(call.symbol) {
                stage.chosen.extend(variables(&call.arguments));
                if let Origin::Action(action) = self.program.rule(primitive).origin {
                    add_undone(&self.program.model.actions[action.index()], call, &mut undone);
                }
            }
            stage.undone = undone.iter().rev().take(KEPT).cloned().collect();
            live.extend(variables(&call.arguments));
            live.sort_unstable();
            live.dedup();
            stage.live.clone_from(&live);
            self.meter.hold(stage.bytes())?;
        }
        let start = &mut stages[0];
        start.checks.retain(|check| !rule.literals.contains(&check.literal));
        let guard = rule.literals.iter().cloned();
        start.checks.splice(..0, guard.map(|literal| Check { binds: literal.wanted, literal }));
        start.chosen.extend(rule.guard_variables());
        Ok(stages)
    }

    /// Whether a literal that was carried to here can say anything that it did not say a call ago.
    fn is_in_doubt(&self, rule: &Rule, position: usize, literal: &Literal) -> bool {
        let Some(before) = position.checked_sub(1).map(|before| &rule.body[before]) else {
            return true;
        };
        let mentions = |call: &Call| {
            variables(&call.arguments).any(|a| variables(&literal.arguments).any(|b| a == b))
        };
        mentions(before)
            || mentions(&rule.body[position])
            || [true, false].iter().any(|&value| self.aim(rule, before, literal, value).is_some())
    }
}

/// Adds what a call to an action makes untrue, unless it or a later one sets the same atom again.
fn add_undone(action: &Action, call: &Call, undone: &mut Vec<Literal>) {
    let is_sure =
        |effect: &&Effect| effect.variables.is_empty() && effect.condition == Condition::default();
    for adds in [true, false] {
        for effect in action.effects.iter().filter(is_sure).filter(|effect| effect.adds == adds) {
            let arguments = effect.atom.arguments[..].into();
            let literal = substituted(
                &Literal { predicate: effect.atom.predicate.0, wanted: !adds, arguments },
                call,
            );
            let is_same = |later: &Literal| {
                later.predicate == literal.predicate && later.arguments == literal.arguments
            };
            if !undone.iter().rev().take(KEPT).any(is_same) {
                undone.push(literal);
            }
        }
    }
}

/// A literal over a symbol's parameters, in the terms of a call to it.
fn substituted(literal: &Literal, call: &Call) -> Literal {
    let arguments = literal.arguments.iter().map(|&term| match term {
        Term::Variable(place) => call.arguments[place.index()],
        Term::Object(_) => term,
    });
    Literal { arguments: arguments.collect(), ..*literal }
}

/// Puts the body in a random order of those that its orderings allow, which are then spent.
fn reorder(rule: &mut Rule, rng: &mut Rng) {
    let orderings = std::mem::take(&mut rule.orderings);
    let mut waits = vec![0; rule.body.len()];
    orderings.iter().for_each(|&(_, later)| waits[later] += 1);
    let mut ready: Vec<_> = (0..waits.len()).filter(|&call| waits[call] == 0).collect();
    let mut body = Vec::new();
    while !ready.is_empty() {
        let next = ready.swap_remove(rng.u32(..ready.len() as u32) as usize);
        body.push(rule.body[next].clone());
        let from = orderings.partition_point(|&(earlier, _)| earlier < next);
        for &(_, later) in orderings[from..].iter().take_while(|pair| pair.0 == next) {
            waits[later] -= 1;
            ready.extend((waits[later] == 0).then_some(later));
        }
    }
    rule.body = body;
}
