//! The limits on what a script may be, each with the reason for its size.

/// Bytes in one text: a long book chapter, and half of what one message on the bus can carry.
pub const MAX_TEXT_BYTES: usize = 1 << 19;

/// Items in one list, at every depth together, where sixteen bytes of text count as one more item.
pub const MAX_LIST_ITEMS: usize = 1_000_000;

/// Lists inside lists. JSON readers stop at 128 levels, and a snapshot adds some of its own.
pub const MAX_LIST_DEPTH: usize = 32;

/// Elements inside elements. The language itself needs five levels.
pub const MAX_XML_DEPTH: usize = 32;

/// Files in one show.
pub const MAX_FILES: usize = 2_000;

/// Includes inside includes, and agents `like` agents that are like others.
pub const MAX_CHAIN: usize = 64;

/// Parts inside parts.
pub const MAX_PART_DEPTH: usize = 16;

/// Bytes in a show's parts, counted at each use: some ten thousand uses of the shipped ones.
pub const MAX_PARTS_BYTES: usize = 32 << 20;

/// Brackets, blocks and references inside each other. The parser takes a stack frame for each.
pub const MAX_NESTING: usize = 64;

/// Operators between an expression's result and its furthest operand, as in one long sum. The
/// compiler takes a stack frame for each.
pub const MAX_EXPRESSION_HEIGHT: usize = 256;

/// Characters in a name.
pub const MAX_NAME_CHARS: usize = 200;

/// Agents declared in one show: twenty times the crowd that a laptop can draw.
pub const MAX_AGENTS: usize = 200_000;

/// Variables, states, or behaviours of one agent, each of which has a 16-bit number.
pub const MAX_PARTS: usize = 10_000;

/// Registers, or entries in one table, of one behaviour or function; they have 16-bit numbers.
pub const MAX_SLOTS: usize = 60_000;

/// Instructions and variables in a whole show, which `like` can multiply far beyond its text.
pub const MAX_PROGRAM_SIZE: usize = 5_000_000;

/// Ticks a second. No timer of an ordinary computer keeps a finer beat.
pub const RATES: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

/// Loop turns, calls and elements touched in one run of a case, unless the show gives its own
/// `budget`. An endless loop is stopped in about half of a 60 Hz tick.
pub const DEFAULT_BUDGET: u64 = 2_000_000;

/// The `budget` that a show may ask for.
pub const BUDGETS: std::ops::RangeInclusive<f64> = 1e3..=1e10;

/// Seconds in a wait, a delay or a timeout: about three hundred years.
pub const MAX_SECONDS: f64 = 1e10;

/// What to say of a value that is over a limit.
pub fn value_refusal() -> String {
    format!(
        "this value is over a limit: numbers are finite, a text has at most {MAX_TEXT_BYTES} bytes, \
         and a list at most {MAX_LIST_ITEMS} items, {MAX_LIST_DEPTH} deep"
    )
}
