//! Actions, tasks, methods, and networks of subtasks.

use dramaturg_source::Diagnostic;

use super::names::Names;
use super::{Definition, Fields, Form, Reader, Scope};
use crate::model::{Action, ActionId, Callee, Condition, Method, Network, Subtask, Task, TaskId};

const SUBTASKS: [&str; 4] = [":subtasks", ":tasks", ":ordered-subtasks", ":ordered-tasks"];
const ORDERINGS: [&str; 2] = [":ordering", ":order"];

/// The fields of something that has a network, and those `others`.
pub(super) fn network_fields(others: &[&'static str]) -> Vec<&'static str> {
    [&[":parameters"], others, &SUBTASKS, &ORDERINGS, &[":constraints"]].concat()
}

impl Reader {
    pub(super) fn actions_and_methods(&mut self, domain: &Definition<'_>) {
        let known = [":parameters", ":precondition", ":effect"];
        for section in domain.all(":task") {
            let Some((name, fields)) = self.named(section, &known) else { continue };
            self.refuse_filled(&fields, &known[1..], "conditions and effects of compound tasks");
            let parameters = self.parameters(fields.get(":parameters"), &mut Scope::default());
            let id = Callee::Task(TaskId::new(self.model.tasks.len()));
            let declared = self.callees.declare(name, id);
            if self.is_new(declared) {
                self.model.tasks.push(Task { name: name.text().into(), parameters });
            }
        }
        for section in domain.all(":action") {
            if let Some((name, fields)) = self.named(section, &known) {
                self.action(name, &fields);
            }
        }
        let known = network_fields(&[":task", ":precondition", ":effect"]);
        let mut methods = Names::default();
        for section in domain.all(":method") {
            let Some((name, fields)) = self.named(section, &known) else { continue };
            self.is_new(methods.declare(name, ()));
            let method = self.method(name, &fields);
            self.model.methods.extend(method);
        }
    }

    /// Generated domains write these fields with nothing in them.
    fn refuse_filled(&mut self, fields: &Fields<'_>, keywords: &[&str], feature: &str) {
        for (key, _) in fields.any(keywords).filter(|(_, value)| value.conjuncts().count() > 0) {
            self.refuse(key, feature);
        }
    }

    fn action(&mut self, name: Form<'_>, fields: &Fields<'_>) {
        let mut scope = Scope::default();
        let parameters = self.parameters(fields.get(":parameters"), &mut scope);
        let precondition = self.precondition(fields, &scope);
        let effects = fields.get(":effect").map_or(Vec::new(), |form| self.effects(form, &scope));
        let id = Callee::Action(ActionId::new(self.model.actions.len()));
        let declared = self.callees.declare(name, id);
        if self.is_new(declared) {
            let name = name.text().into();
            self.model.actions.push(Action { name, parameters, precondition, effects });
        }
    }

    fn precondition(&mut self, fields: &Fields<'_>, scope: &Scope) -> Condition {
        fields.get(":precondition").map(|form| self.condition(form, scope)).unwrap_or_default()
    }

    fn method(&mut self, name: Form<'_>, fields: &Fields<'_>) -> Option<Method> {
        self.refuse_filled(fields, &[":effect"], "effects of methods");
        let mut scope = Scope::default();
        let parameters = self.parameters(fields.get(":parameters"), &mut scope);
        let precondition = self.precondition(fields, &scope);
        let network = self.network(fields, &scope);
        let Some(form) = fields.get(":task") else {
            let error = Diagnostic::error(name.span(), format!("{} has no :task", name.text()));
            self.report(error.absence(None));
            return None;
        };
        let Subtask { callee, arguments: task_arguments } = self.call(form, &scope)?;
        let Callee::Task(task) = callee else {
            self.diagnostics.error(form.span(), "this is an action, and only a task has methods");
            return None;
        };
        let name = name.text().into();
        Some(Method { name, parameters, task, task_arguments, precondition, network })
    }

    /// `(NAME ARGUMENT…)`, of a task or an action.
    pub fn call(&mut self, form: Form<'_>, scope: &Scope) -> Option<Subtask> {
        let Some((name, rest)) = form.split() else {
            return self.expected("a task or action and its arguments, in parentheses", form);
        };
        let callee = self.callee(name)?;
        let arguments =
            self.arguments((name, rest), |reader| reader.model.parameters(callee), scope)?;
        Some(Subtask { callee, arguments })
    }

    pub(super) fn network(&mut self, fields: &Fields<'_>, scope: &Scope) -> Network {
        let mut network = Network::default();
        let (mut labels, mut count) = (Names::default(), 0);
        if let Some((key, list)) = self.single(fields.any(&SUBTASKS)) {
            for mut form in list.conjuncts() {
                if let Some([label, call]) = form.items().exactly()
                    && call.is_list()
                {
                    self.is_new(labels.declare(label, count));
                    form = call;
                }
                network.subtasks.extend(self.call(form, scope));
                count += 1;
            }
            if SUBTASKS[2..].iter().any(|ordered| key.is(ordered)) {
                network.orderings.extend((1..count).map(|later| (later - 1, later)));
            }
        }
        if let Some((key, list)) = self.single(fields.any(&ORDERINGS)) {
            network
                .orderings
                .extend(list.conjuncts().filter_map(|form| self.ordering(form, &labels)));
            if network.subtasks.len() == count && network.sorted().len() < count {
                self.diagnostics.error(key.span(), "these orderings go round in a circle");
            }
        }
        if let Some(form) = fields.get(":constraints") {
            network.constraints = self.condition(form, scope);
            if !is_constraint(&network.constraints) {
                let error = Diagnostic::error(form.span(), "a constraint can only be = or sortof");
                self.report(error.hint("a condition on the state goes in :precondition"));
            }
        }
        network
    }

    /// `(< a b)`, or `(a < b)` as the first papers on HDDL had it.
    fn ordering(&mut self, form: Form<'_>, labels: &Names<usize>) -> Option<(usize, usize)> {
        let pair = match form.items().exactly() {
            Some([sign, a, b] | [a, sign, b]) if sign.is("<") => [a, b],
            _ => return self.expected("an ordering, such as (< first second)", form),
        };
        let [a, b] = pair.map(|label| {
            let found = labels.get(label.text());
            if found.is_none() && self.may_suggest() {
                self.report(labels.unknown("subtask", label));
            }
            found
        });
        a.zip(b)
    }
}

fn is_constraint(condition: &Condition) -> bool {
    match condition {
        Condition::Equal(..) | Condition::OfType(..) => true,
        Condition::Not(inner) => is_constraint(inner),
        Condition::And(parts) | Condition::Or(parts) => parts.iter().all(is_constraint),
        _ => false,
    }
}
