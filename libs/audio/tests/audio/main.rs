//! The audio library, with sounds that are made in memory.

mod checks;
mod mixing;
mod panning;
mod rig;
