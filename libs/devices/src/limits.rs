//! The limits on devices, each with the reason for its size.

use std::time::Duration;

/// Devices in one show: 64 universes of three-channel pixels, and room to spare.
pub const MAX_DEVICES: usize = 16_384;

/// Inputs, and outputs, of one device: every channel of two universes.
pub const MAX_PARTS: usize = 1024;

/// A packet, a line or a payload. It is the most that UDP carries.
pub const MAX_MESSAGE_BYTES: usize = 64 << 10;

/// Bundles inside bundles, or arrays inside arrays, in OSC. Real senders use one or two.
pub const MAX_NESTING: usize = 16;

/// An OSC address or pattern. Matching one against another costs the product of their lengths.
pub const MAX_ADDRESS_BYTES: usize = 512;

/// Readings of one device that wait for their time tags.
pub const MAX_DELAYED: usize = 1024;

/// How far ahead a time tag may be. Further off, it is the sender's clock that is wrong.
pub const MAX_DELAY: Duration = Duration::from_secs(60);

/// Writes that a device has not yet taken.
pub const MAX_WRITES: usize = 1024;

/// Senders of one universe that are merged: a desk, its backup, and far more than anybody has.
pub const MAX_SOURCES: usize = 16;

/// Any time in a command or a declaration.
pub const MAX_TIME: Duration = Duration::from_secs(24 * 3600);
