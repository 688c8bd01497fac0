//! The order in which relations are worked out, or the loop that leaves them without one.

use dramaturg_script::Context;
use dramaturg_source::{Diagnostic, Span};
use indexmap::IndexMap;

use super::quantities::{Key, keys, label};
use crate::model::{Model, Role};

/// Quantities depend on relations and relations on quantities, which keeps the links few however
/// many templates a group has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Quantity(Key),
    Relation(Span),
}

#[derive(Default)]
struct Links {
    needs: Vec<usize>,
    needed_by: Vec<usize>,
    /// How many of its needs are not yet ranked.
    waiting: usize,
}

pub(super) fn rank(model: &mut Model, context: &mut Context) {
    let mut graph = dependencies(model);
    let mut ready: Vec<usize> = (0..graph.len()).filter(|&at| graph[at].waiting == 0).collect();
    let mut next = 0;
    while let Some(at) = ready.pop() {
        if let Some((Node::Quantity(key), _)) = graph.get_index(at)
            && let Some(Role::Indirect { rank }) =
                model.quantities.get_mut(key).map(|it| &mut it.role)
        {
            (*rank, next) = (next, next + 1);
        }
        for other in std::mem::take(&mut graph[at].needed_by) {
            graph[other].waiting -= 1;
            ready.extend((graph[other].waiting == 0).then_some(other));
        }
    }
    let Some(nodes) = a_loop(&graph) else { return };
    let (mut names, mut spans) = (Vec::new(), Vec::new());
    for node in nodes {
        match node {
            Node::Quantity(key) => names.push(label(key, model, context.program())),
            Node::Relation(span) => spans.push(span),
        }
    }
    spans.sort_by_key(|&span| (context.is_from_library(span), span));
    let related = |error: Diagnostic, &span| error.related(span, "this is in the loop too");
    context.diagnostics().push(spans[1..].iter().fold(loop_error(&names, spans[0]), related));
}

/// Each of `names` depends on the next, and the last on the first.
pub(super) fn loop_error(names: &[String], span: Span) -> Diagnostic {
    let message = format!("a loop of proportionalities: {} -> {}", names.join(" -> "), names[0]);
    Diagnostic::error(span, message).hint("make one of them change over time, with an <influence>")
}

fn dependencies(model: &Model) -> IndexMap<Node, Links> {
    let mut graph: IndexMap<Node, Links> = IndexMap::new();
    let mut link = |node: Node, need: Node| {
        let [node, need] = [node, need].map(|it| {
            let entry = graph.entry(it);
            let at = entry.index();
            entry.or_default();
            at
        });
        graph[node].needs.push(need);
        graph[node].waiting += 1;
        graph[need].needed_by.push(node);
    };
    for rule in &model.rules {
        for relation in &rule.relations {
            let node = Node::Relation(relation.span);
            keys(rule, relation.slot).for_each(|key| link(Node::Quantity(key), node));
            // Whether a relation holds at all must be known before it is worked out.
            let compared = rule.conditions.iter().flat_map(|it| [&it.greater, &it.lesser]);
            for term in compared.chain(&rule.preconditions).chain([&relation.term]) {
                term.for_each_slot(&mut |slot| {
                    keys(rule, slot).for_each(|key| link(node, Node::Quantity(key)));
                });
            }
        }
    }
    graph
}

/// Whatever still waits, waits for something that does, so following those must come round.
fn a_loop(graph: &IndexMap<Node, Links>) -> Option<Vec<Node>> {
    let waits = |at: &usize| graph[*at].waiting > 0;
    let (mut path, mut at) = (IndexMap::new(), (0..graph.len()).find(waits)?);
    while path.insert(at, *graph.get_index(at)?.0).is_none() {
        at = graph[at].needs.iter().copied().find(waits)?;
    }
    Some(path.values().skip(path.get_index_of(&at)?).copied().collect())
}
