//! `dramaturg schema`.

use std::io::{self, Write};

use dramaturg_editing::Grammar;

use crate::failure::Failure;

pub fn run() -> Result<(), Failure> {
    io::stdout().write_all(Grammar::default().schema().as_bytes()).map_err(Failure::writing)
}
