//! End to end, through the binary: a module for each topic.

mod authoring;
mod running;
mod venue;
