//! Finds context events and laws that could feed each other for ever.

use std::collections::{BTreeMap, VecDeque};

use dramaturg_causality::{EventId, Step};
use dramaturg_source::{Diagnostic, Diagnostics};

use super::super::book::Book;

/// A way for one context event to lead to another.
#[derive(Clone, Copy)]
struct Link {
    from: usize,
    event: EventId,
    law: Option<usize>,
    to: usize,
}

/// The links out of a context. An effect can complete any context that ends with its event.
fn links(book: &Book, from: usize) -> Vec<Link> {
    let kind = &book.contexts[from];
    let mut effects: Vec<_> = kind.thens.iter().map(|cue| (cue.event, None)).collect();
    for &law in &kind.laws {
        for step in book.laws[law].all_steps() {
            match step {
                Step::Add(cue) => effects.push((cue.event, Some(law))),
                Step::Undo { .. } => {
                    let opposites =
                        effects.iter().map(|(it, _)| book.events[it.0 as usize].opposite);
                    let undone: Vec<_> = opposites.flatten().map(|it| (it, Some(law))).collect();
                    effects.extend(undone);
                    effects.sort();
                    effects.dedup_by_key(|(event, _)| *event);
                }
                _ => {}
            }
        }
    }
    // One with a guard cannot happen to the same object again, so a chain of it runs out.
    let repeats = |(event, _): &(EventId, _)| {
        let kind = &book.events[event.0 as usize];
        !kind.is_once
            || kind.opposite.is_some_and(|it| effects.iter().any(|(other, _)| *other == it))
    };
    let onward = effects.iter().copied().filter(repeats).flat_map(|(event, law)| {
        let listeners = book.listeners[event.0 as usize].iter();
        let completed = listeners.filter(|it| it.when + 1 == book.contexts[it.context].whens.len());
        completed.map(move |it| Link { from, event, law, to: it.context })
    });
    onward.collect()
}

/// The shortest way round from a context, through later ones only, so that each is named once.
fn round(links: &[Vec<Link>], start: usize) -> Option<Vec<Link>> {
    let (mut came_by, mut todo) = (BTreeMap::new(), VecDeque::from([start]));
    while !came_by.contains_key(&start) {
        for link in links[todo.pop_front()?].iter().filter(|link| link.to >= start) {
            came_by.entry(link.to).or_insert_with(|| {
                todo.push_back(link.to);
                *link
            });
        }
    }
    let back = |link: &Link| (link.from != start).then(|| came_by[&link.from]);
    let mut round: Vec<Link> = std::iter::successors(Some(came_by[&start]), back).collect();
    round.reverse();
    Some(round)
}

pub(super) fn warn(book: &Book, diagnostics: &mut Diagnostics) {
    let links: Vec<_> = (0..book.contexts.len()).map(|from| links(book, from)).collect();
    for (start, kind) in book.contexts.iter().enumerate() {
        if diagnostics.is_full() {
            return;
        }
        let Some(round) = round(&links, start) else { continue };
        let told = round.iter().map(|&Link { event, law, to, .. }| {
            let by = law.map(|law| format!(" by the law {}", book.laws[law].name));
            let event = &book.events[event.0 as usize].name;
            format!(" → {event}{} → {}", by.unwrap_or_default(), book.contexts[to].name)
        });
        let message =
            format!("this can feed itself for ever: {}{}", kind.name, told.collect::<String>());
        let hint = format!("a chain is stopped after {} context events", book.settings.chain);
        diagnostics.push(Diagnostic::warning(kind.span, message).hint(hint));
    }
}
