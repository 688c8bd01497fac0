//! Machine code, by Cranelift, for the scripts that a show spends its time in.
//!
//! It knows arithmetic, items of lists, jumps and calls, and asks its [`Host`] to do the rest. It has
//! no state and no exception of its own. Each result is written to the interpreter's registers, and
//! before an instruction that would raise, wait or end a case, it hands its frames back to the
//! interpreter, which goes on as if it had done all the work itself.

mod arithmetic;
mod boxed;
mod lists;
mod loops;
mod routine;
mod translate;

pub use routine::{Frame, Gauges, Host, REGISTERS, Registers, Routine};
