//! A live show on a clock, a disk and a network that are all the tests' own.

mod clients;
mod damage;
mod resume;
mod rewind;
mod rig;
mod simulator;
mod standby;
