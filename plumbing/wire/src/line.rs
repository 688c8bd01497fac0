//! What a show has said, as a console lists it.

use dramaturg_engine::{Command, Event, Tick};

use crate::v1::Line;

const MAX_CHARS: usize = 2000;

impl Line {
    pub fn plain(tick: Tick, agent: &str, kind: &str, text: &str) -> Line {
        let text = text.char_indices().nth(MAX_CHARS).map_or(text, |(end, _)| &text[..end]).into();
        Line { tick: tick.0, agent: agent.into(), kind: kind.into(), text, ..Line::default() }
    }

    pub fn of(tick: Tick, event: &Event) -> Line {
        match event {
            Event::Command(command) => command.as_ref().into(),
            Event::Note { agent, kind, text } => Line::plain(tick, agent, kind, text),
            Event::Error { agent, text } => Line::plain(tick, agent, "error", text),
            Event::Record { agent, table, values } => {
                Line::plain(tick, agent, "record", &format!("{table} {}", values.join(" ")))
            }
        }
    }
}

impl From<&Command> for Line {
    fn from(command: &Command) -> Line {
        Line {
            to: command.to.as_deref().unwrap_or_default().into(),
            index: Some(command.id.index),
            ..Line::plain(command.id.tick, &command.agent, &command.kind, &command.text)
        }
    }
}
