//! The machine's sound cards and MIDI ports.
//!
//! On Linux these are ALSA's, whose library is loaded when one is first opened. So a build needs no
//! headers, and the same binary runs on a machine that has no sound at all. Every call has a
//! deadline, but may block until then, so each card or port wants a thread of its own.

#[cfg_attr(not(any(windows, target_os = "macos")), path = "alsa/mod.rs")]
#[cfg_attr(any(windows, target_os = "macos"), path = "portable.rs")]
mod system;

use std::time::Duration;

pub use system::{MidiIn, MidiOut, SoundCard};

/// The name of the card that the system would use.
pub const DEFAULT_CARD: &str = "default";

/// How much sound a card is given ahead of time.
const LATENCY: Duration = Duration::from_millis(50);

/// A card or a port that takes nothing for this long is dead.
const STALL: Duration = Duration::from_secs(2);
