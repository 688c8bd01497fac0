//! End to end, through the binary: a module for each topic.

mod ape;
mod authoring;
mod backlot;
mod plan;
mod running;
mod venue;
