//! What a console shows of a show: functions from an engine, or a journal, to what a page draws.
//!
//! They work on a copy of the state, so the present and the past are looked at in the same way, and
//! nothing here can touch a running show. What they give is bounded however large the show is, but
//! for the floor plan, which has a few numbers for each agent.

mod agents;
mod desk;
mod excerpt;
mod floor;
mod programme;
mod why;
mod workings;

pub use agents::{Query, agent, literal, roster};
pub use desk::Readings;
pub use excerpt::SourceLines;
pub use floor::{Floor, floor, walls};
pub use programme::programme;
pub use why::why;
pub use workings::{laws, plot};

/// The start of a text that may be as long as a book.
fn shortened(mut text: String, chars: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(chars) {
        text.replace_range(end.., "…");
    }
    text
}
