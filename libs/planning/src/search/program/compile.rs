//! From the model to rules.

use super::{
    Call, Clause, Literal, Origin, Program, Rule, RuleId, Sorts, SymbolId, Terms, Words, variables,
};
use crate::model::{
    ActionId, Callee, Condition, MethodId, Model, Network, Parameter, Term, VariableId,
};
use crate::search::meter::{Halt, Meter};
use crate::search::store::Tuples;

impl<'m> Program<'m> {
    pub(in crate::search) fn compile(model: &'m Model, meter: &Meter) -> Result<Self, Halt> {
        let declared = model.actions.len() + model.tasks.len();
        let mut program = Self {
            model,
            sorts: Sorts::new(model, meter)?,
            symbols: vec![Vec::new(); declared + 1],
            rules: Vec::new(),
            root: SymbolId::new(declared),
            fluent: vec![false; model.predicates.len() + 1],
            init: Tuples::default(),
            total: true,
        };
        program.add_init(meter)?;
        program.add_actions(meter)?;
        program.add_methods(meter)?;
        program.add_root(meter)?;
        program.total = program.rules.iter().all(Rule::is_total);
        Ok(program)
    }

    pub(in crate::search) fn equality(&self) -> u32 {
        self.model.predicates.len() as u32
    }

    pub(super) fn new_symbol(&mut self) -> SymbolId {
        self.symbols.push(Vec::new());
        SymbolId::new(self.symbols.len() - 1)
    }

    /// Leaves out a rule that has a variable with no object to stand for.
    pub(super) fn add(&mut self, rule: Rule<'m>, meter: &Meter) -> Result<(), Halt> {
        meter.spend(rule.sorts.len() + rule.body.len())?;
        meter.hold(size_of::<Rule>() + size_of_val(&*rule.sorts) + size_of_val(&*rule.body))?;
        if rule.sorts.iter().all(|&sort| !self.sorts.members(sort).is_empty()) {
            self.symbols[rule.symbol.index()].push(RuleId::new(self.rules.len()));
            self.rules.push(rule);
        }
        Ok(())
    }

    fn add_init(&mut self, meter: &Meter) -> Result<(), Halt> {
        for fact in &self.model.init {
            let objects = fact.arguments.iter().map(|object| object.0);
            self.init.insert(&[fact.predicate.0].into_iter().chain(objects).collect::<Words>());
            meter.spend(4)?;
        }
        for object in 0..self.model.objects.len() as u32 {
            self.init.insert(&[self.equality(), object, object]);
        }
        meter.hold(self.init.bytes())
    }

    fn add_actions(&mut self, meter: &Meter) -> Result<(), Halt> {
        for (index, action) in self.model.actions.iter().enumerate() {
            let id = ActionId::new(index);
            let mut rule = Rule::new(Origin::Action(id), SymbolId(id.0), &action.parameters);
            rule.head = in_order(&action.parameters);
            self.guard(&mut rule, &action.precondition, true);
            self.add(rule, meter)?;
            for effect in &action.effects {
                self.fluent[effect.atom.predicate.index()] = true;
            }
        }
        Ok(())
    }

    fn add_methods(&mut self, meter: &Meter) -> Result<(), Halt> {
        for (index, method) in self.model.methods.iter().enumerate() {
            let (origin, task) = (Origin::Method(MethodId::new(index)), Callee::Task(method.task));
            let mut rule = Rule::new(origin, self.symbol(task), &method.parameters);
            rule.head = Terms::from_slice(&method.task_arguments);
            self.guard(&mut rule, &method.precondition, true);
            if self.narrow(&mut rule, task, &method.task_arguments, meter)? {
                self.add_network(&mut rule, &method.network, meter)?;
                self.add_in_parts(rule, meter)?;
            }
        }
        Ok(())
    }

    fn add_root(&mut self, meter: &Meter) -> Result<(), Halt> {
        let model = self.model;
        let mut goal = Rule::new(Origin::Goal, self.new_symbol(), &[]);
        self.guard(&mut goal, &model.goal, true);
        let parameters = model.root.as_ref().map_or(&[][..], |root| &root.parameters);
        let mut rule = Rule::new(Origin::Root, self.root, parameters);
        match &model.root {
            Some(root) => self.add_network(&mut rule, &root.network, meter)?,
            None => rule.body.push(Call::bare(self.add_any_actions(meter)?)),
        }
        let last = rule.body.len();
        let mut is_last = vec![true; last];
        rule.orderings.iter().for_each(|&(earlier, _)| is_last[earlier] = false);
        rule.orderings.extend((0..last).filter(|&call| is_last[call]).map(|call| (call, last)));
        rule.orderings.sort_unstable();
        rule.body.push(Call::bare(goal.symbol));
        self.add(goal, meter)?;
        self.add_in_parts(rule, meter)
    }

    /// A task that comes to any number of any actions.
    fn add_any_actions(&mut self, meter: &Meter) -> Result<SymbolId, Halt> {
        let any = self.new_symbol();
        self.add(Rule::new(Origin::Part, any, &[]), meter)?;
        for (index, action) in self.model.actions.iter().enumerate() {
            let mut rule = Rule::new(Origin::Part, any, &action.parameters);
            let arguments = in_order(&action.parameters);
            rule.body =
                vec![Call { arguments, ..Call::bare(SymbolId::new(index)) }, Call::bare(any)];
            rule.orderings = vec![(0, 1)];
            self.add(rule, meter)?;
        }
        Ok(any)
    }

    fn add_network(
        &mut self,
        rule: &mut Rule<'m>,
        network: &'m Network,
        meter: &Meter,
    ) -> Result<(), Halt> {
        self.guard(rule, &network.constraints, true);
        let mut positions = vec![0; network.subtasks.len()];
        for place in network.sorted() {
            let subtask = &network.subtasks[place];
            // An object of the wrong type is left to fail when the call is made.
            self.narrow(rule, subtask.callee, &subtask.arguments, meter)?;
            positions[place] = rule.body.len();
            rule.body.push(Call {
                symbol: self.symbol(subtask.callee),
                arguments: Terms::from_slice(&subtask.arguments),
                place: Some(place),
            });
        }
        rule.orderings =
            network.orderings.iter().map(|&(a, b)| (positions[a], positions[b])).collect();
        rule.orderings.sort_unstable();
        rule.orderings.dedup();
        Ok(())
    }

    /// Holds the variables among `arguments` to the callee's types, and says if the objects fit.
    fn narrow(
        &mut self,
        rule: &mut Rule,
        callee: Callee,
        arguments: &[Term],
        meter: &Meter,
    ) -> Result<bool, Halt> {
        let mut fits = true;
        for (term, parameter) in arguments.iter().zip(self.model.parameters(callee)) {
            match term {
                Term::Variable(variable) => {
                    let sort = &mut rule.sorts[variable.index()];
                    *sort = self.sorts.meet(*sort, parameter.ty.into(), meter)?;
                }
                Term::Object(object) => fits &= self.sorts.contains(parameter.ty.into(), object.0),
            }
        }
        Ok(fits)
    }

    fn symbol(&self, callee: Callee) -> SymbolId {
        match callee {
            Callee::Action(action) => SymbolId(action.0),
            Callee::Task(task) => SymbolId::new(self.model.actions.len() + task.index()),
        }
    }

    fn guard(&self, rule: &mut Rule<'m>, condition: &'m Condition, wanted: bool) {
        let mut literal = |predicate, terms: &[Term]| {
            rule.literals.push(Literal { predicate, wanted, arguments: Terms::from_slice(terms) });
        };
        match (condition, wanted) {
            (Condition::Atom(atom), _) => literal(atom.predicate.0, &atom.arguments),
            (&Condition::Equal(a, b), _) => literal(self.equality(), &[a, b]),
            (Condition::Not(inner), _) => self.guard(rule, inner, !wanted),
            (Condition::And(parts), true) | (Condition::Or(parts), false) => {
                parts.iter().for_each(|part| self.guard(rule, part, wanted));
            }
            _ => {
                let mut read = Vec::new();
                read_variables(condition, &mut read);
                read.retain(|&variable| variable < rule.sorts.len());
                rule.clauses.push(Clause { condition, wanted, variables: read });
            }
        }
    }
}

impl Rule<'_> {
    pub(super) fn new(origin: Origin, symbol: SymbolId, parameters: &[Parameter]) -> Self {
        Self {
            origin,
            symbol,
            head: Terms::new(),
            sorts: parameters.iter().map(|parameter| parameter.ty.into()).collect(),
            literals: Vec::new(),
            clauses: Vec::new(),
            body: Vec::new(),
            orderings: Vec::new(),
        }
    }
}

impl Call {
    pub(super) fn bare(symbol: SymbolId) -> Self {
        Self { symbol, arguments: Terms::new(), place: None }
    }
}

fn in_order(parameters: &[Parameter]) -> Terms {
    (0..parameters.len()).map(|index| Term::Variable(VariableId::new(index))).collect()
}

fn read_variables(condition: &Condition, read: &mut Vec<usize>) {
    match condition {
        Condition::Atom(atom) => read.extend(variables(&atom.arguments)),
        &Condition::Equal(a, b) => read.extend(variables(&[a, b])),
        &Condition::OfType(term, _) => read.extend(variables(&[term])),
        Condition::Not(inner) | Condition::Forall(_, inner) | Condition::Exists(_, inner) => {
            read_variables(inner, read);
        }
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter().for_each(|part| read_variables(part, read));
        }
        Condition::Imply(premise, conclusion) => {
            read_variables(premise, read);
            read_variables(conclusion, read);
        }
    }
}
