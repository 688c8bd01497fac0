//! The latest things that the show has said, for consoles.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dramaturg_engine::{Event, Tick};
use dramaturg_wire::v1::Line;

use crate::Report;

/// Of commands, and of each other kind of line, so that a flood of one does not hide the rest.
const KEPT: usize = 500;

#[derive(Default)]
pub(crate) struct Recent(Mutex<Lines>);

#[derive(Default)]
struct Lines {
    serial: u64,
    tick: Tick,
    by_kind: BTreeMap<&'static str, VecDeque<Arc<Line>>>,
}

fn kind(event: &Event) -> &'static str {
    match event {
        Event::Command(_) => "command",
        Event::Note { kind, .. } => kind,
        Event::Error { .. } => "error",
        Event::Record { .. } => "record",
    }
}

impl Lines {
    fn push(&mut self, kind: &'static str, line: Line) {
        self.serial += 1;
        let lines = self.by_kind.entry(kind).or_default();
        if lines.len() == KEPT {
            lines.pop_front();
        }
        lines.push_back(Arc::new(Line { serial: self.serial, ..line }));
    }
}

impl Recent {
    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, report: &Report) {
        let mut lines = self.lines();
        let (kind, text) = match report {
            Report::Info(text) => ("news", text),
            Report::Warning(text) => ("warning", text),
            Report::Output(output) => {
                // This runs between ticks, so what would be pushed out at once is not copied.
                let mut left: BTreeMap<&str, usize> = BTreeMap::new();
                output.events.iter().for_each(|event| *left.entry(kind(event)).or_default() += 1);
                for event in &output.events {
                    let left = left.entry(kind(event)).or_default();
                    *left -= 1;
                    if *left < KEPT {
                        lines.push(kind(event), Line::of(output.tick, event));
                    }
                }
                lines.tick = output.tick;
                return;
            }
        };
        let line = Line::plain(lines.tick, "", kind, text);
        lines.push(kind, line);
    }

    /// In the order said.
    pub fn after(&self, serial: u64) -> Vec<Line> {
        let is_new = |line: &&Arc<Line>| line.serial > serial;
        let mut new: Vec<Arc<Line>> = {
            let lines = self.lines();
            let kinds = lines.by_kind.values();
            kinds.flat_map(|lines| lines.iter().rev().take_while(is_new)).cloned().collect()
        };
        new.sort_by_key(|line| line.serial);
        new.into_iter().map(Arc::unwrap_or_clone).collect()
    }
}
