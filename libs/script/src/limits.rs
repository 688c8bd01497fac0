//! The limits on what a script may be, each with the reason for its size.

/// Bytes in one text: a long book chapter, and half of what one message on the bus can carry.
pub const MAX_TEXT_BYTES: usize = 1 << 19;

/// Items in one list, at every depth together, where sixteen bytes of text count as one more item.
pub const MAX_LIST_ITEMS: usize = 1_000_000;

/// Lists inside lists. JSON readers stop at 128 levels, and a snapshot adds some of its own.
pub const MAX_LIST_DEPTH: usize = 32;
