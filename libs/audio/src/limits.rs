//! Each limit is well above real use.

use std::ops::RangeInclusive;

/// The channels of one sound card, and so its speakers. MADI and most Dante cards carry 64.
pub const MAX_CHANNELS: usize = 64;

/// Each `<sound>` takes a thread and a card.
pub const MAX_ROOMS: usize = 32;

/// Sounds that play at once in a room. Nobody can tell a tenth as many apart.
pub const MAX_VOICES: usize = 256;

/// Sources that a room remembers: as many as a show can have agents.
pub const MAX_SOURCES: usize = 250_000;

/// Frames a second that a room can be mixed at.
pub const MIX_RATES: RangeInclusive<u32> = 22_050..=192_000;

/// Frames a second that a file can have.
pub const FILE_RATES: RangeInclusive<u32> = 4_000..=384_000;

/// 400%, or about 12 dB.
pub const MAX_GAIN: f64 = 4.0;

/// A day.
pub const MAX_FADE_SECONDS: f64 = 86_400.0;

/// How far from the origin a speaker or a fixed source can be, in mm.
pub const FURTHEST: f64 = 1e12;

/// Two speakers that are closer than this, as the listener sees them, cannot be panned between.
pub const LEAST_DEGREES_APART: f64 = 2.0;

/// Characters of one `say`: four minutes of speech.
pub const MAX_SPEECH_CHARS: usize = 4_000;

/// Times a voice's usual pace. espeak-ng is no slower, and nothing is understood that is faster.
pub const SPEECH_SPEEDS: RangeInclusive<f64> = 0.5..=2.5;
