//! Cuts a rule into parts with fewer variables each.
//!
//! A rule has a ground instance for each combination of its variables. In parts, choices that do not
//! depend on each other add up instead of multiplying, and each is made only when its turn comes.

use std::collections::BTreeSet;

use super::{Call, Origin, Program, Rule, variables};
use crate::model::{Term, VariableId};
use crate::search::meter::{Halt, Meter};

impl<'m> Program<'m> {
    pub(super) fn add_in_parts(&mut self, mut rule: Rule<'m>, meter: &Meter) -> Result<(), Halt> {
        self.hide_private_variables(&mut rule, meter)?;
        while let Some((cut, shared)) = cut(&rule) {
            meter.spend(rule.body.len())?;
            let rest = rule.body.split_off(cut);
            let (call, part) = self.part(&rule, shared, rest);
            rule.body.push(call);
            rule.body.shrink_to_fit();
            rule.orderings = chain(rule.body.len());
            self.add(std::mem::replace(&mut rule, part), meter)?;
        }
        self.add(rule, meter)
    }

    /// Wraps each call that has variables of its own in a part, which chooses them.
    fn hide_private_variables(&mut self, rule: &mut Rule<'m>, meter: &Meter) -> Result<(), Halt> {
        let mut users = vec![0; rule.sorts.len()];
        let in_body = rule.body.iter().flat_map(distinct);
        for variable in variables(&rule.head).chain(rule.guard_variables()).chain(in_body) {
            users[variable] += 1;
        }
        let used = users.iter().filter(|&&count| count > 0).count();
        for index in 0..rule.body.len() {
            let mut shared = distinct(&rule.body[index]);
            let own = shared.len();
            shared.retain(|&variable| users[variable] > 1);
            if shared.len() < own && own < used {
                let (call, part) = self.part(rule, shared, vec![rule.body[index].clone()]);
                rule.body[index] = call;
                self.add(part, meter)?;
            }
        }
        Ok(())
    }

    fn part(&mut self, whole: &Rule, shared: BTreeSet<usize>, body: Vec<Call>) -> (Call, Rule<'m>) {
        let symbol = self.new_symbol();
        let part = Rule {
            head: shared.into_iter().map(|index| Term::Variable(VariableId::new(index))).collect(),
            sorts: whole.sorts.clone(),
            orderings: chain(body.len()),
            body,
            ..Rule::new(Origin::Part, symbol, &[])
        };
        (Call { arguments: part.head.clone(), ..Call::bare(symbol) }, part)
    }
}

/// The first place in an ordered body with variables on each side that the other side lacks, and
/// the variables that cross it.
fn cut(rule: &Rule) -> Option<(usize, BTreeSet<usize>)> {
    if !rule.is_total() {
        return None;
    }
    // The first and last position of each variable, with the head and guard at the first call.
    let mut spans = vec![None; rule.sorts.len()];
    let in_front =
        variables(&rule.head).chain(rule.guard_variables()).map(|variable| (0, variable));
    let calls = rule.body.iter().enumerate();
    let in_body = calls.flat_map(|(at, call)| variables(&call.arguments).map(move |v| (at, v)));
    for (at, variable) in in_front.chain(in_body) {
        spans[variable].get_or_insert((at, at)).1 = at;
    }
    let cut = spans.iter().flatten().map(|&(_, last)| last + 1).min()?;
    let crosses = |&variable: &usize| spans[variable].is_some_and(|(a, b)| a < cut && cut <= b);
    let helps = spans.iter().flatten().any(|&(first, _)| first >= cut);
    helps.then(|| (cut, (0..spans.len()).filter(crosses).collect()))
}

fn distinct(call: &Call) -> BTreeSet<usize> {
    variables(&call.arguments).collect()
}

fn chain(length: usize) -> Vec<(usize, usize)> {
    (1..length).map(|next| (next - 1, next)).collect()
}
