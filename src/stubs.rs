//! `dramaturg stubs`: a show to fill in, for a domain and its problem.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use dramaturg_engine::{Bundle, Files, stubs};

use crate::failure::Failure;
use crate::load::{self, Folder};

#[derive(clap::Args)]
pub struct Args {
    /// The HDDL domain. The stubs are written beside it, and no file that is there is changed
    domain: PathBuf,
    /// Its problem, in the same folder
    problem: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (domain, problem) = (Folder::of(&args.domain)?, Folder::of(&args.problem)?);
    if domain.path.canonicalize().ok() != problem.path.canonicalize().ok()
        || domain.main == problem.main
    {
        return Err(Failure::bad_input(
            "the domain and the problem must be two files in one folder",
        ));
    }
    let mut files = Bundle { main: domain.main.clone(), ..Bundle::default() };
    for (name, path) in [(&domain.main, &args.domain), (&problem.main, &args.problem)] {
        files.files.insert(
            name.clone(),
            domain.read(name).map_err(|error| load::cannot_read(path, &error))?,
        );
    }
    let (stubs, report) = stubs(&files);
    load::reported(&report)?;
    for (name, text) in stubs {
        let path = domain.find(&name).unwrap_or_else(|| domain.path.join(&name));
        match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => eprintln!("wrote {name}"),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                eprintln!("kept {name} as it is")
            }
            Err(error) => {
                return Err(Failure::bad_input(format!(
                    "cannot write {}: {error}",
                    path.display()
                )));
            }
        }
    }
    Ok(())
}
