//! A plan as text, in the format of the 2020 International Planning Competition.

use std::fmt::{self, Display, Formatter};

use crate::model::{Model, ObjectId, Term};
use crate::{Child, Decomposition, Solution};

impl Solution {
    /// The steps are numbered first, and then the decompositions. A plain plan has an empty root.
    pub fn display<'a>(&'a self, model: &'a Model) -> impl Display + 'a {
        fmt::from_fn(move |f| self.write(model, f))
    }

    /// What the competition's format calls a step or a decomposition.
    pub fn number(&self, child: Child) -> usize {
        match child {
            Child::Step(index) => index,
            Child::Decomposition(index) => self.steps.len() + index,
        }
    }

    fn write(&self, model: &Model, f: &mut Formatter<'_>) -> fmt::Result {
        let name = |object: ObjectId| &model.objects[object.index()].name;
        let children = |f: &mut Formatter<'_>, children: &[Child], order: &[usize]| {
            order.iter().try_for_each(|&index| write!(f, " {}", self.number(children[index])))?;
            writeln!(f)
        };
        writeln!(f, "==>")?;
        for (number, step) in self.steps.iter().enumerate() {
            write!(f, "{number} {}", model.actions[step.action.index()].name)?;
            step.arguments.iter().try_for_each(|&object| write!(f, " {}", name(object)))?;
            writeln!(f)?;
        }
        write!(f, "root")?;
        let order = model.root.as_ref().map_or(Vec::new(), |root| root.network.sorted());
        children(f, &self.roots, &order)?;
        let orders: Vec<_> = model.methods.iter().map(|own| own.network.sorted()).collect();
        for (number, decomposition) in (self.steps.len()..).zip(&self.decompositions) {
            let method = &model.methods[decomposition.method.index()];
            write!(f, "{number} {}", model.tasks[method.task.index()].name)?;
            decomposition
                .task_arguments(model)
                .try_for_each(|object| write!(f, " {}", name(object)))?;
            write!(f, " -> {}", method.name)?;
            children(f, &decomposition.children, &orders[decomposition.method.index()])?;
        }
        writeln!(f, "<==")
    }
}

impl Decomposition {
    /// The arguments of the task that it does.
    pub fn task_arguments(&self, model: &Model) -> impl Iterator<Item = ObjectId> {
        model.methods[self.method.index()].task_arguments.iter().map(|term| match *term {
            Term::Variable(variable) => self.arguments[variable.index()],
            Term::Object(object) => object,
        })
    }
}
