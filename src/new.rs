//! `dramaturg new`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use include_dir::{Dir, DirEntry, include_dir};

use crate::failure::Failure;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make. If it is there already, it must be empty
    dir: PathBuf,
    /// The shipped show to copy
    #[arg(long, value_name = "NAME", default_value = "starter", value_parser = examples(), env = "DRAMATURG_EXAMPLE")]
    example: String,
}

fn examples() -> PossibleValuesParser {
    PossibleValuesParser::new(EXAMPLES.dirs().filter_map(|example| example.path().to_str()))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let dir = args.dir.display();
    // A new repository has only hidden files, and none of an example's is hidden.
    let is_visible = |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    if fs::read_dir(&args.dir).is_ok_and(|entries| entries.flatten().any(is_visible)) {
        return Err(Failure::bad_input(format!("{dir} is not empty, so nothing was written")));
    }
    let copied = EXAMPLES.get_dir(&args.example).map_or(Ok(()), |example| copy(example, &args.dir));
    copied.map_err(|error| Failure::bad_input(format!("cannot write to {dir}: {error}")))?;
    eprintln!("Made {dir}. Next:\n\n    dramaturg test {dir}\n    dramaturg run {dir}");
    Ok(())
}

fn copy(from: &Dir, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    from.entries().iter().try_for_each(|entry| {
        let to = to.join(entry.path().file_name().unwrap_or_default());
        match entry {
            DirEntry::Dir(folder) => copy(folder, &to),
            DirEntry::File(file) => fs::write(to, file.contents()),
        }
    })
}
