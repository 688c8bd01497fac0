//! Whether a problem has a plan, by trying everything, straight from the definitions.

use std::collections::{BTreeSet, VecDeque};

use crate::model::*;

/// The most positions to look at before saying that it does not know.
const POSITIONS: usize = 300;

type Binding = Vec<ObjectId>;
type State = BTreeSet<Fact>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Call(Callee, Binding),
    /// A method's precondition, as a step before all its subtasks.
    Check(usize, Binding),
}

/// Items, each with the places of those that must come before it.
type Open = Vec<(Item, BTreeSet<usize>)>;

pub(super) fn has_plan(model: &Model) -> Option<bool> {
    let judge = Judge { model, members: model.members() };
    let init: State = model.init.iter().cloned().collect();
    let root = model.root.clone().unwrap_or_default();
    let firsts = judge.bindings(&[], &root.parameters).into_iter();
    let mut queue: VecDeque<_> = firsts
        .filter(|binding| judge.holds(&root.network.constraints, binding, &init))
        .map(|binding| (init.clone(), instance(&root.network, &binding)))
        .collect();
    let mut seen = BTreeSet::new();
    while let Some((state, open)) = queue.pop_front() {
        if open.is_empty() && judge.holds(&model.goal, &[], &state) {
            return Some(true);
        } else if seen.len() > POSITIONS {
            return None;
        }
        let next = judge.successors(&state, &open).into_iter();
        queue.extend(next.filter(|position| seen.insert(position.clone())));
    }
    Some(false)
}

struct Judge<'m> {
    model: &'m Model,
    members: Vec<Vec<ObjectId>>,
}

impl Judge<'_> {
    fn successors(&self, state: &State, open: &Open) -> Vec<(State, Open)> {
        let mut next = Vec::new();
        for action in self.model.actions.iter().filter(|_| self.model.root.is_none()) {
            for binding in self.bindings(&[], &action.parameters) {
                next.extend(self.act(action, &binding, state).map(|after| (after, Open::new())));
            }
        }
        for (place, (item, _)) in open.iter().enumerate().filter(|(_, item)| item.1.is_empty()) {
            let mut go = |state: State, with| next.push((state, replace(open, place, with)));
            match item {
                Item::Check(method, binding) => {
                    if self.holds(&self.model.methods[*method].precondition, binding, state) {
                        go(state.clone(), Open::new());
                    }
                }
                Item::Call(callee, objects) if !self.fit(*callee, objects) => {}
                Item::Call(Callee::Action(action), objects) => {
                    if let Some(after) =
                        self.act(&self.model.actions[action.index()], objects, state)
                    {
                        go(after, Open::new());
                    }
                }
                Item::Call(Callee::Task(task), objects) => {
                    self.ways(*task, objects, state)
                        .into_iter()
                        .for_each(|way| go(state.clone(), way));
                }
            }
        }
        next
    }

    fn fit(&self, callee: Callee, objects: &[ObjectId]) -> bool {
        let mut pairs = self.model.parameters(callee).iter().zip(objects);
        pairs.all(|(parameter, object)| self.members[parameter.ty.index()].contains(object))
    }

    fn ways(&self, task: TaskId, objects: &[ObjectId], state: &State) -> Vec<Open> {
        let mut ways = Vec::new();
        for (index, method) in
            self.model.methods.iter().enumerate().filter(|each| each.1.task == task)
        {
            for binding in self.bindings(&[], &method.parameters) {
                if values(&method.task_arguments, &binding) == objects
                    && self.holds(&method.network.constraints, &binding, state)
                {
                    let mut way = instance(&method.network, &binding);
                    let check = way.len();
                    way.iter_mut().for_each(|(_, before)| before.extend([check]));
                    way.push((Item::Check(index, binding), BTreeSet::new()));
                    ways.push(way);
                }
            }
        }
        ways
    }

    fn act(&self, action: &Action, binding: &[ObjectId], state: &State) -> Option<State> {
        let mut changes = Vec::new();
        for effect in &action.effects {
            for binding in self.quantify(binding, &effect.variables) {
                if self.holds(&effect.condition, &binding, state) {
                    changes.push((effect.adds, fact(&effect.atom, &binding)));
                }
            }
        }
        let kept = state.iter().filter(|&fact| !changes.contains(&(false, fact.clone())));
        let added = changes.iter().filter(|change| change.0).map(|change| &change.1);
        self.holds(&action.precondition, binding, state)
            .then(|| kept.chain(added).cloned().collect())
    }

    fn holds(&self, condition: &Condition, binding: &[ObjectId], state: &State) -> bool {
        let holds = |inner: &Condition| self.holds(inner, binding, state);
        match condition {
            Condition::Atom(atom) => state.contains(&fact(atom, binding)),
            &Condition::Equal(a, b) => values(&[a], binding) == values(&[b], binding),
            &Condition::OfType(term, ty) => {
                self.members[ty.index()].contains(&values(&[term], binding)[0])
            }
            Condition::Not(inner) => !holds(inner),
            Condition::And(parts) => parts.iter().all(holds),
            Condition::Or(parts) => parts.iter().any(holds),
            Condition::Imply(premise, conclusion) => !holds(premise) || holds(conclusion),
            Condition::Forall(variables, inner) => {
                self.quantify(binding, variables).iter().all(|each| self.holds(inner, each, state))
            }
            Condition::Exists(variables, inner) => {
                self.quantify(binding, variables).iter().any(|each| self.holds(inner, each, state))
            }
        }
    }

    fn quantify(&self, binding: &[ObjectId], variables: &[Quantified]) -> Vec<Binding> {
        self.bindings(binding, variables.iter().map(|variable| &variable.parameter))
    }

    /// Every way to add values for some more variables to a binding.
    fn bindings<'p>(
        &self,
        start: &[ObjectId],
        more: impl IntoIterator<Item = &'p Parameter>,
    ) -> Vec<Binding> {
        more.into_iter().fold(vec![start.to_vec()], |bindings, parameter| {
            let objects = &self.members[parameter.ty.index()];
            bindings
                .iter()
                .flat_map(|each| objects.iter().map(|&next| [&each[..], &[next]].concat()))
                .collect()
        })
    }
}

fn values(terms: &[Term], binding: &[ObjectId]) -> Binding {
    let value = |term: &Term| match *term {
        Term::Variable(variable) => binding[variable.index()],
        Term::Object(object) => object,
    };
    terms.iter().map(value).collect()
}

fn fact(atom: &Atom, binding: &[ObjectId]) -> Fact {
    Fact { predicate: atom.predicate, arguments: values(&atom.arguments, binding) }
}

fn instance(network: &Network, binding: &[ObjectId]) -> Open {
    let item = |(place, subtask): (usize, &Subtask)| {
        let before = network.orderings.iter().filter(|pair| pair.1 == place).map(|pair| pair.0);
        (Item::Call(subtask.callee, values(&subtask.arguments, binding)), before.collect())
    };
    network.subtasks.iter().enumerate().map(item).collect()
}

/// Whatever waited for the item at `place` waits for all that replaces it.
fn replace(open: &Open, place: usize, with: Open) -> Open {
    let count = with.len();
    let moved = |&old: &usize| match old.cmp(&place) {
        std::cmp::Ordering::Less => old..old + 1,
        std::cmp::Ordering::Equal => place..place + count,
        std::cmp::Ordering::Greater => old + count - 1..old + count,
    };
    let mut next: Open = open
        .iter()
        .map(|(item, before)| (item.clone(), before.iter().flat_map(moved).collect()))
        .collect();
    let inner = with
        .into_iter()
        .map(|(item, before)| (item, before.iter().map(|old| old + place).collect()));
    next.splice(place..=place, inner);
    next
}
