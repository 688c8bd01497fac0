//! The command line: a file for each subcommand, and no logic.

use clap::Parser;

/// A story engine for interactive spaces.
#[derive(Parser)]
#[command(version)]
struct Cli {}

fn main() {
    Cli::parse();
}
