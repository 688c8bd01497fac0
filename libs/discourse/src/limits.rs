//! Each limit is well above real use.

/// Rows of all a show's tables: a long game's script.
pub(crate) const MAX_LINES: usize = 100_000;

/// Columns of one table.
pub(crate) const MAX_COLUMNS: usize = 1_000;

/// Characters of one line that is said: four minutes of speech.
pub(crate) const MAX_SAID_CHARS: usize = 4_000;

/// Subtitles and speeches that are playing or waiting. Each tick looks through them.
pub(crate) const MAX_PARTS: usize = 10_000;

/// Each asks an APE ten times a second.
pub(crate) const MAX_CAMERAS: usize = 64;
