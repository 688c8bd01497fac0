//! Which of a show's cases have run.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use dramaturg_source::Location;

use super::Suite;

/// A case that several agents share counts once, and is reached if any of them has run it.
pub struct Coverage<'s> {
    pub cases: usize,
    /// Each with its agent, state and behaviour, by file and line.
    pub unreached: Vec<(Location<'s>, &'s str)>,
}

impl Suite {
    /// What has been reached since this was last asked.
    pub fn take_coverage(&self) -> Coverage<'_> {
        let (program, mut by_place) = (&self.show.program, BTreeMap::new());
        for case in &program.cases {
            let at = program.sources.locate(case.span);
            let key = (at.path, at.line, at.column);
            let (.., is_reached) = by_place.entry(key).or_insert((at, &*case.name, false));
            *is_reached |= case.is_reached.swap(false, Ordering::Relaxed);
        }
        let cases = by_place.len();
        let unreached = by_place.into_values().filter(|(.., is_reached)| !is_reached);
        Coverage { cases, unreached: unreached.map(|(at, name, _)| (at, name)).collect() }
    }
}
