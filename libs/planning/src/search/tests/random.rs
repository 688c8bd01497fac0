//! Small problems at random, with every feature of the model.

use fastrand::Rng;

use crate::model::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    TotalOrder,
    PartialOrder,
}

const OBJECTS: usize = 3;

pub(super) fn model(seed: u64, kind: Kind) -> Model {
    let mut maker = Maker { rng: Rng::with_seed(seed), kind, model: Model::default() };
    maker.declare();
    for index in 0..4 {
        let parameters = maker.parameters(2);
        let scope = parameters.len();
        let precondition = maker.conjunction(scope);
        let effects = (0..maker.rng.usize(..4)).map(|_| maker.effect(scope)).collect();
        let name = format!("a{index}");
        maker.model.actions.push(Action { name, parameters, precondition, effects });
    }
    if kind != Kind::Plain {
        maker.hierarchy();
    }
    for _ in 0..6 {
        let Atom { predicate, arguments } = maker.atom(0);
        let arguments = arguments.iter().map(|_| maker.object()).collect();
        maker.model.init.push(Fact { predicate, arguments });
    }
    maker.model.goal = maker.conjunction(0);
    maker.model
}

/// A `scope` is how many variables there are.
struct Maker {
    rng: Rng,
    kind: Kind,
    model: Model,
}

impl Maker {
    /// Three types of which two overlap, and are both within the first.
    fn declare(&mut self) {
        for (index, parents) in [vec![], vec![TypeId(0)], vec![TypeId(0)]].into_iter().enumerate() {
            self.model.types.push(Type { name: format!("t{index}"), parents });
        }
        let types: [&[_]; OBJECTS] = [&[TypeId(1)], &[TypeId(1), TypeId(2)], &[TypeId(2)]];
        for (index, types) in types.iter().enumerate() {
            self.model.objects.push(Object { name: format!("o{index}"), types: types.to_vec() });
        }
        for index in 0..4 {
            let parameters = self.parameters(2);
            self.model.predicates.push(Predicate { name: format!("p{index}"), parameters });
        }
    }

    fn hierarchy(&mut self) {
        for index in 0..3 {
            let parameters = self.parameters(2);
            self.model.tasks.push(Task { name: format!("c{index}"), parameters });
        }
        for index in 0..7 {
            let (task, parameters) = (TaskId::new(index % 3), self.parameters(4));
            let scope = parameters.len();
            let method = Method {
                name: format!("m{index}"),
                parameters,
                task,
                task_arguments: self.terms(self.model.tasks[task.index()].parameters.len(), scope),
                precondition: self.conjunction(scope),
                network: self.network(0, scope),
            };
            self.model.methods.push(method);
        }
        let parameters = self.parameters(2);
        let network = self.network(2, parameters.len());
        self.model.root = Some(Root { parameters, network });
    }

    fn network(&mut self, least: usize, scope: usize) -> Network {
        let count = self.rng.usize(least..4);
        let mut order: Vec<_> = (0..count).collect();
        self.rng.shuffle(&mut order);
        let mut orderings: Vec<_> = order.windows(2).map(|pair| (pair[0], pair[1])).collect();
        orderings.retain(|_| self.kind == Kind::TotalOrder || self.rng.bool());
        let constraints = match self.rng.u8(..10) {
            0 => Condition::Not(Box::new(Condition::Equal(self.term(scope), self.term(scope)))),
            1 => Condition::OfType(self.term(scope), TypeId(1)),
            _ => Condition::default(),
        };
        let subtasks = (0..count).map(|_| self.subtask(scope)).collect();
        Network { subtasks, orderings, constraints }
    }

    fn subtask(&mut self, scope: usize) -> Subtask {
        let callee = match self.rng.u32(..7) {
            action @ ..4 => Callee::Action(ActionId(action)),
            task => Callee::Task(TaskId(task - 4)),
        };
        Subtask { callee, arguments: self.terms(self.model.parameters(callee).len(), scope) }
    }

    fn parameters(&mut self, most: usize) -> Vec<Parameter> {
        (0..self.rng.usize(..=most)).map(|index| self.parameter(index)).collect()
    }

    fn parameter(&mut self, index: usize) -> Parameter {
        Parameter { name: format!("?v{index}"), ty: TypeId(self.rng.u32(..6).saturating_sub(3)) }
    }

    fn quantified(&mut self, scope: usize) -> Vec<Quantified> {
        vec![Quantified { variable: VariableId::new(scope), parameter: self.parameter(scope) }]
    }

    fn object(&mut self) -> ObjectId {
        ObjectId::new(self.rng.usize(..OBJECTS))
    }

    fn term(&mut self, scope: usize) -> Term {
        if scope == 0 || self.rng.u8(..8) == 0 {
            return Term::Object(self.object());
        }
        Term::Variable(VariableId::new(self.rng.usize(..scope)))
    }

    fn terms(&mut self, count: usize, scope: usize) -> Vec<Term> {
        (0..count).map(|_| self.term(scope)).collect()
    }

    fn atom(&mut self, scope: usize) -> Atom {
        let predicate = PredicateId(self.rng.u32(..4));
        let arity = self.model.predicates[predicate.index()].parameters.len();
        Atom { predicate, arguments: self.terms(arity, scope) }
    }

    fn conjunction(&mut self, scope: usize) -> Condition {
        Condition::And((0..self.rng.usize(..3)).map(|_| self.condition(scope, 2)).collect())
    }

    fn condition(&mut self, scope: usize, depth: u8) -> Condition {
        let Some(deeper) = depth.checked_sub(1) else { return Condition::Atom(self.atom(scope)) };
        let inner = |maker: &mut Self, scope| Box::new(maker.condition(scope, deeper));
        match self.rng.u8(..18) {
            0 => Condition::Or(vec![*inner(self, scope), *inner(self, scope)]),
            1 => Condition::And(vec![*inner(self, scope), *inner(self, scope)]),
            2 => Condition::Imply(inner(self, scope), inner(self, scope)),
            3 => Condition::Forall(self.quantified(scope), inner(self, scope + 1)),
            4 => Condition::Exists(self.quantified(scope), inner(self, scope + 1)),
            5 => Condition::Equal(self.term(scope), self.term(scope)),
            6..10 => Condition::Not(inner(self, scope)),
            _ => Condition::Atom(self.atom(scope)),
        }
    }

    fn effect(&mut self, scope: usize) -> Effect {
        let variables = if self.rng.u8(..8) == 0 { self.quantified(scope) } else { Vec::new() };
        let scope = scope + variables.len();
        let condition =
            if self.rng.u8(..4) == 0 { self.condition(scope, 2) } else { Condition::default() };
        Effect { variables, condition, atom: self.atom(scope), adds: self.rng.bool() }
    }
}
