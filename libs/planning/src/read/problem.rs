//! A problem's first state, first tasks and goal.

use std::collections::BTreeMap;

use dramaturg_source::Diagnostic;

use super::networks::network_fields;
use super::tree::folded;
use super::{Definition, Form, Reader, Scope};
use crate::model::Root;

impl Reader {
    pub(super) fn problem(&mut self, problem: &Definition<'_>, domain: &Definition<'_>) {
        if let Some((head, rest)) = self.single(problem.all(":domain"))
            && let Some([name]) = self.operands(head, rest, "(:domain NAME)")
            && folded(name.text()) != folded(domain.name.text())
        {
            let message = format!("the domain is {}, not {}", domain.name.text(), name.text());
            self.report(Diagnostic::warning(name.span(), message));
        }
        self.init(problem.all(":init").flat_map(|(_, items)| items));
        if let Some((_, rest)) = self.single(problem.all(":htn")) {
            let fields = self.fields(rest, &network_fields(&[]));
            let mut scope = Scope::default();
            let parameters = self.parameters(fields.get(":parameters"), &mut scope);
            self.model.root = Some(Root { parameters, network: self.network(&fields, &scope) });
        }
        match self.single(problem.all(":goal")) {
            Some((head, rest)) => {
                if let Some([goal]) = self.operands(head, rest, "(:goal (and CONDITION…))") {
                    self.model.goal = self.condition(goal, &Scope::default());
                }
            }
            None if self.model.root.is_none() => {
                let message = "the problem asks for nothing: it has no :goal and no :htn";
                self.report(Diagnostic::error(problem.name.span(), message).absence(None));
            }
            None => {}
        }
    }

    /// To say that a fact is false adds nothing, but must not contradict another line.
    fn init<'a>(&mut self, forms: impl Iterator<Item = Form<'a>>) {
        let mut denied = BTreeMap::new();
        for form in forms.flat_map(Form::conjuncts) {
            if let Some((head, rest)) = form.split()
                && head.is("at")
                && rest.last().is_some_and(Form::is_list)
            {
                self.refuse(head, "timed initial literals");
                continue;
            }
            match self.fact(form) {
                Some((fact, true)) => self.model.init.push(fact),
                Some((fact, false)) => _ = denied.insert(fact, form.span()),
                None => {}
            }
        }
        for &span in self.model.init.iter().filter_map(|fact| denied.get(fact)) {
            self.diagnostics.error(span, "this fact is also said to hold");
        }
    }
}
