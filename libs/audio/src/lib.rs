//! Spatial sound: what a show declares about its speakers, the commands that it can send them, and
//! the mixer that carries those out.
//!
//! There is no file, clock or thread here. Decoded sound comes in through a [`Feed`], and time is
//! the count of frames that a [`Player`] has rendered. The gains of one sound's speakers always
//! have the same power, wherever it is, and neither a gain nor a waveform ever jumps.

mod command;
mod declare;
mod feed;
mod limiter;
pub mod limits;
mod pan;
mod player;
mod ramp;
mod reel;
mod resample;
mod source;
mod space;
mod voice;

pub use declare::{KIND, Room, SoundDialect};
pub use feed::{Feed, Format, Library, Next, Piece, Utterance};
pub use pan::{LayoutError, Panner};
pub use player::{BLOCK_FRAMES, Ending, Player};
pub use source::Motion;
