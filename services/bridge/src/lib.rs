//! The bridge between a show and its devices: sockets, serial ports and a clock, round a
//! [`dramaturg_devices::Board`].
//!
//! A [`Rack`] is the devices alone, and a [`Bridge`] is a rack that is a client of a show. Each
//! has one thread, on which every device has a task of its own, so no device holds up another.

mod bridge;
mod ports;
mod rack;

use std::io;

pub use bridge::{Bridge, Config, Report, site};
pub use rack::{News, Rack};

/// Runs work that uses a [`Rack`], on this thread.
pub fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let done = tokio::task::LocalSet::new().block_on(&runtime, work);
    // A name may still be being looked up.
    runtime.shutdown_background();
    Ok(done)
}
