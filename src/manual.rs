//! `dramaturg completions` and `dramaturg man`: the command line describes itself.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that is to read it
    shell: Shell,
}

#[derive(clap::Args)]
pub struct Man {
    /// The folder to write a page for each command in, such as ~/.local/share/man/man1
    dir: PathBuf,
}

pub fn completions(args: &Completions, mut command: Command) -> Result<(), Failure> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "dramaturg", &mut script);
    io::stdout().write_all(&script).map_err(Failure::writing)
}

pub fn man(args: &Man, command: Command) -> Result<(), Failure> {
    let written =
        fs::create_dir_all(&args.dir).and_then(|()| clap_mangen::generate_to(command, &args.dir));
    written
        .map_err(|why| Failure::bad_input(format!("cannot write to {}: {why}", args.dir.display())))
}
