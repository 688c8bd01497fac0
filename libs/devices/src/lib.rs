//! Devices: their part of the language, their protocols, and what each should be doing.
//!
//! There are no sockets, clocks or threads here. [`DeviceDialect`] reads `<device>`s; the engine
//! runs [`Wanted`], so that each device's state is in the snapshot; and a bridge runs a [`Board`]
//! between the show and the codecs of [`protocol`].
//!
//! - A state is given again to a device that comes back. An event or a pulse never is.
//! - What comes from a device is never trusted: garbage is counted and dropped, and nothing grows
//!   without a bound.
//! - A venue's addresses and secrets are read only for a bridge, and never reach a show's bundle.

mod board;
mod course;
mod device;
mod dialect;
pub mod limits;
mod order;
pub mod protocol;
mod space;
mod wanted;

pub use board::{Action, Board, Health, Phase, Ticket, UniverseId, Write};
pub use device::{
    DEFAULT_BRIDGE, Device, DeviceId, Devices, Inlet, Kind, Outlet, Target, Tracking,
};
pub use dialect::{DeviceDialect, VENUE, Venue};
pub use order::BadCommand;
pub use wanted::Wanted;
