//! Plots are checked by the verifier and by trying every order, never by the code that made them.

mod harness;
mod intentions;
mod narrative;
mod repair;
mod structure;
mod variants;
