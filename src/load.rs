//! Shows and other inputs from the disk.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dramaturg_engine::{Files, MAX_FILE_BYTES, Report, Show};

use crate::failure::Failure;

/// The file that a folder's show starts from.
pub const MAIN_FILE: &str = "show.xml";

/// A show's folder, and its first file.
#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    pub main: String,
}

impl Folder {
    /// `path` is a show's file, or a folder with `show.xml`.
    pub fn of(path: &Path) -> Result<Self, Failure> {
        let is_folder = fs::metadata(path).map_err(|error| cannot_read(path, &error))?.is_dir();
        let folder = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !is_folder => {
                Folder { path: parent.join("."), main: name.to_string_lossy().into() }
            }
            _ => Folder { path: path.into(), main: MAIN_FILE.into() },
        };
        match folder.find(&folder.main) {
            Some(_) => Ok(folder),
            None => {
                Err(Failure::bad_input(format!("there is no {MAIN_FILE} in {}", path.display())))
            }
        }
    }

    /// A show that was written where letter case does not matter must run where it does.
    pub fn find(&self, relative: &str) -> Option<PathBuf> {
        Path::new(relative).iter().try_fold(self.path.clone(), |folder, part| {
            let exact = Some(folder.join(part)).filter(|exact| exact.exists());
            let wanted = part.to_string_lossy().to_lowercase();
            exact.or_else(|| {
                let entries = fs::read_dir(&folder).ok()?.flatten();
                entries
                    .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)
                    .map(|entry| entry.path())
                    .min()
            })
        })
    }

    pub fn open(&self, relative: &str) -> io::Result<File> {
        let path = self.find(relative).ok_or(io::ErrorKind::NotFound)?;
        // Opening a pipe or a device could wait for ever.
        if !path.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        File::open(path)
    }

    /// The files of tests: each `*.test.xml` beside `show.xml` or in `tests/`, or for a show of any
    /// other name, those that start with that name.
    pub fn tests(&self) -> Vec<String> {
        let main = self.main.to_lowercase();
        let stem = if main == MAIN_FILE { "" } else { main.strip_suffix("xml").unwrap_or(&main) };
        let mut paths = Vec::new();
        for folder in ["", "tests/"] {
            let entries = self.find(folder).and_then(|found| fs::read_dir(found).ok());
            for name in entries
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name().to_string_lossy().into_owned())
            {
                let folded = name.to_lowercase();
                // Editors and other systems leave hidden copies, such as `._show.test.xml`.
                let is_test = folded.ends_with(".test.xml")
                    && folded.starts_with(stem)
                    && !name.starts_with('.');
                paths.extend(is_test.then(|| format!("{folder}{name}")));
            }
        }
        paths.sort();
        paths
    }
}

impl Files for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        bytes(self.open(path)?)
    }
}

/// As much as any reader needs to see that a file is too large.
pub fn bytes(from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::NotFound => {
            Failure::bad_input(format!("there is no file or folder {}", path.display()))
        }
        _ => Failure::bad_input(format!("cannot read {}: {error}", path.display())),
    }
}

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Prints a report's diagnostics, and fails if any is an error.
pub fn reported(report: &Report) -> Result<(), Failure> {
    eprint!("{}", report.render(wants_colour(&io::stderr())));
    if report.has_errors() { Err(Failure::NOT_LOADED) } else { Ok(()) }
}

/// Compiles the show in a file or folder, and prints what the compiler has to say.
pub fn show(path: &Path) -> Result<Arc<Show>, Failure> {
    let folder = Folder::of(path)?;
    let compiled = Show::compile(&folder, &folder.main);
    reported(&compiled.report)?;
    compiled.show.ok_or(Failure::NOT_LOADED)
}
