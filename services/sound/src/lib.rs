//! The audio engine's shell: files in, and a sound card or a WAV file out.
//!
//! A live room is a client of its show, and is in the show only while its output works. Its mixer
//! has a thread of its own, which never waits for a disk or for the network, and nothing that goes
//! wrong here stops a show.

mod decode;
mod header;
mod live;
mod media;
mod mixer;
mod output;
mod prefetch;
mod recording;
mod speech;
mod wav;

pub use live::{Live, Stage, StartError, Warn};
pub use media::Media;
pub use output::Output;
pub use recording::Recording;
