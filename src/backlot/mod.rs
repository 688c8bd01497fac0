//! `dramaturg backlot`.

mod add;
mod describe;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dramaturg_engine::part::{self, Part};
use dramaturg_engine::{BACKLOT, did_you_mean};

use crate::failure::Failure;
use crate::load::{self, Folder};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// A folder of a studio's own parts, which come before the shipped ones
    #[arg(long, global = true, value_name = "DIR", env = "DRAMATURG_BACKLOT")]
    folder: Vec<PathBuf>,
    /// The show to add to, whose own folders of parts come first [default: the one in this folder]
    #[arg(long, global = true, value_name = "SHOW", env = "DRAMATURG_SHOW")]
    show: Option<PathBuf>,
    /// Print a JSON line for each part
    #[arg(long, global = true, env = "DRAMATURG_JSON")]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the parts
    List,
    /// Say what a part does and what it takes, with an example
    Describe {
        /// The part's name
        part: String,
        /// Print its XML instead
        #[arg(long, env = "DRAMATURG_SOURCE")]
        source: bool,
    },
    /// Put a part's example in a new file of a show, and include that
    Add {
        /// The part's name
        part: String,
        /// The show [default: as --show]
        #[arg(value_name = "SHOW")]
        to: Option<PathBuf>,
        /// Copy the part itself too, into the show's backlot folder, to be changed there
        #[arg(long, env = "DRAMATURG_COPY")]
        copy: bool,
    },
}

/// Where a part is kept.
#[derive(Clone)]
enum Home {
    Shipped(&'static str),
    File {
        path: PathBuf,
        /// The show looks in its folder already.
        is_known: bool,
    },
}

struct Found {
    part: Part,
    home: Home,
    bytes: Vec<u8>,
}

impl Found {
    fn read(name: &str, home: Home) -> Result<Found, Failure> {
        let (path, bytes) = match &home {
            Home::Shipped(text) => (name.into(), text.as_bytes().to_vec()),
            Home::File { path, .. } => {
                let bytes = File::open(path).and_then(load::bytes);
                (path.to_string_lossy(), bytes.map_err(|error| load::cannot_read(path, &error))?)
            }
        };
        match Part::read(name, &path, &bytes) {
            Ok(part) => Ok(Found { part, home, bytes }),
            Err(report) => load::reported(&report).and(Err(Failure::NOT_LOADED)),
        }
    }

    fn origin(&self) -> Option<&Path> {
        if let Home::File { path, .. } = &self.home { Some(path) } else { None }
    }
}

/// Each part's home, by its name. Of several with one name, it is the one that a show would use.
fn homes(show: Option<&Folder>, studios: &[PathBuf]) -> Result<BTreeMap<String, Home>, Failure> {
    let own = show.iter().flat_map(|show| {
        let named = part::folders(*show, &show.main);
        named.into_iter().filter_map(|folder| show.find(&folder))
    });
    let folders = own.map(|it| (it, true)).chain(studios.iter().map(|it| (it.clone(), false)));
    let mut homes = BTreeMap::new();
    for (folder, is_known) in folders {
        let entries = fs::read_dir(&folder).map_err(|error| load::cannot_read(&folder, &error))?;
        for path in entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()) {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            // A name has no dot, which leaves out tests and editors' hidden copies.
            if let Some(name) = file.strip_suffix(".xml").filter(|name| !name.contains('.')) {
                homes.entry(name.to_owned()).or_insert(Home::File { path, is_known });
            }
        }
    }
    for &(name, text) in BACKLOT {
        homes.entry(name.to_owned()).or_insert(Home::Shipped(text));
    }
    Ok(homes)
}

fn find(name: &str, homes: &BTreeMap<String, Home>) -> Result<Found, Failure> {
    let name = name.trim().to_lowercase().replace(' ', "-");
    let home = homes.get(&name).ok_or_else(|| {
        let hint = did_you_mean(&name, homes.keys().map(String::as_str));
        let hint = hint.unwrap_or("dramaturg backlot list shows the parts".into());
        Failure::bad_input(format!("no part named {name}; {hint}"))
    })?;
    Found::read(&name, home.clone())
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let given = match &args.command {
        Some(Command::Add { to, .. }) => {
            to.as_deref().or(args.show.as_deref()).or(Some(".".as_ref()))
        }
        _ => args.show.as_deref(),
    };
    let show = given.map(Folder::of).transpose()?.or_else(|| Folder::of(".".as_ref()).ok());
    let homes = homes(show.as_ref(), &args.folder)?;
    let print = |text: &[u8]| io::stdout().write_all(text).map_err(Failure::writing);
    match (&args.command, &show) {
        (Some(Command::Add { part, copy, .. }), Some(show)) => {
            add::run(&find(part, &homes)?, show, *copy)
        }
        (Some(Command::Describe { part, source }), _) => match find(part, &homes)? {
            found if *source => print(&found.bytes),
            found if args.json => print(describe::json(&found).as_bytes()),
            found => print(describe::page(&found).as_bytes()),
        },
        _ => {
            // One broken part does not hide the others.
            let (width, mut outcome) = (homes.keys().map(String::len).max().unwrap_or(0), Ok(()));
            for (name, home) in homes {
                match Found::read(&name, home) {
                    Ok(found) if args.json => print(describe::json(&found).as_bytes())?,
                    Ok(found) => print(describe::line(&found, width).as_bytes())?,
                    Err(failure) => outcome = outcome.and(Err(failure)),
                }
            }
            outcome
        }
    }
}
