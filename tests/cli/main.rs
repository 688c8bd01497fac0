//! End to end, through the binary: a module for each topic.

mod ape;
mod authoring;
mod backlot;
mod conventions;
mod plan;
mod running;
mod venue;
