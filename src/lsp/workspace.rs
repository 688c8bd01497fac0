//! The files that an editor has open, and the shows that they belong to.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use dramaturg_editing::{Document, Grammar, Inquiry, Position};
use dramaturg_engine::part::Part;
use dramaturg_engine::{Files, Report, is_shipped};
use url::Url;

use crate::check;
use crate::load::{Folder, MAIN_FILE};

/// How many folders above a file its show is looked for in.
const REACH: usize = 4;

/// How many of a folder's files are tried, to see whether they are that show.
const MOST_TRIED: usize = 64;

struct Open {
    /// As the editor spells it.
    uri: String,
    text: String,
}

#[derive(Default)]
pub struct Workspace {
    grammar: Grammar,
    open: BTreeMap<PathBuf, Open>,
}

/// A show's files as the editor has them.
struct Unsaved<'a> {
    workspace: &'a Workspace,
    folder: &'a Folder,
    /// Those that were asked for, each with the path by which it was.
    asked: RefCell<BTreeMap<PathBuf, String>>,
}

impl Files for Unsaved<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = whereabouts(self.folder, path);
        let open = self.workspace.open.get(&file);
        self.asked.borrow_mut().insert(file, path.into());
        match open {
            // The mark overrules an XML declaration, which is true only of the saved file.
            Some(open) if is_xml(path.as_ref()) => Ok(format!("\u{feff}{}", open.text).into()),
            Some(open) => Ok(open.text.clone().into()),
            None => self.folder.read(path),
        }
    }
}

fn is_xml(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"))
}

/// The one path that a file has here, whether or not it has been saved yet.
fn canonical(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.into())
}

fn whereabouts(folder: &Folder, path: &str) -> PathBuf {
    canonical(&folder.find(path).unwrap_or_else(|| folder.path.join(path)))
}

fn file_at(uri: &str) -> Option<PathBuf> {
    Some(canonical(&Url::parse(uri).ok()?.to_file_path().ok()?))
}

/// The show whose first file this would be.
fn show_of(main: &Path) -> Option<Folder> {
    Some(Folder { path: main.parent()?.into(), main: main.file_name()?.to_str()?.into() })
}

impl Workspace {
    pub fn open(&mut self, uri: &str, text: &str) {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        self.open.extend(file_at(uri).map(|file| (file, Open { uri: uri.into(), text })));
    }

    pub fn close(&mut self, uri: &str) {
        self.open.retain(|_, open| open.uri != uri);
    }

    pub fn open_addresses(&self) -> impl Iterator<Item = &String> {
        self.open.values().map(|open| &open.uri)
    }

    pub fn address(&self, folder: &Folder, path: &str) -> Option<String> {
        let file = Some(whereabouts(folder, path)).filter(|_| !is_shipped(path))?;
        let known = self.open.get(&file).map(|open| open.uri.clone());
        known.or_else(|| Some(Url::from_file_path(file).ok()?.into()))
    }

    fn files<'a>(&'a self, folder: &'a Folder) -> Unsaved<'a> {
        Unsaved { workspace: self, folder, asked: RefCell::default() }
    }

    /// The path by which a show reads a file of XML or of tests, if it does.
    fn path_in(&self, folder: &Folder, file: &Path) -> Option<String> {
        let files = self.files(folder);
        self.grammar.visit(&files, &folder.main);
        let mut tests = folder.tests().into_iter();
        files.asked.take().remove(file).or_else(|| tests.find(|it| whereabouts(folder, it) == file))
    }

    /// The nearest show that has a file in it, and the file's path there. A file that is in none
    /// is a show of its own.
    fn home(&self, file: &Path) -> Option<(Folder, String)> {
        let folders = || file.ancestors().skip(1).take(REACH);
        let mains = folders().filter_map(|it| Folder::of(it).ok());
        let others = || {
            folders().take(2).flat_map(|folder| {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                let mut paths: Vec<_> =
                    entries.map(|entry| entry.path()).filter(|it| is_xml(it)).collect();
                paths.retain(|path| path != file && !path.ends_with(MAIN_FILE));
                paths.sort();
                paths.into_iter().take(MOST_TRIED).filter_map(|path| show_of(&path))
            })
        };
        // Of two that have it, one may include the other, so those with a <show> come first.
        let has_root = |it: &Folder| {
            let bytes = self.files(it).read(&it.main).unwrap_or_default();
            self.grammar.root_of(&String::from_utf8_lossy(&bytes)) == Some("show")
        };
        let shows = others().filter(has_root).chain(others());
        let found = mains.chain(shows).find_map(|it| Some((self.path_in(&it, file)?, it)));
        found.map(|(path, folder)| (folder, path)).or_else(|| {
            let (folder, text) = (show_of(file)?, &self.open.get(file)?.text);
            let main = folder.main.clone();
            (text.trim().len() <= 1 || self.grammar.root_of(text).is_some())
                .then_some((folder, main))
        })
    }

    /// What `check` says of each show that has a file open, by the path of its first.
    pub fn check(&self) -> BTreeMap<PathBuf, (Report, Folder)> {
        let mut reports = BTreeMap::new();
        for (file, Open { text, .. }) in &self.open {
            // A table or a domain is read by a dialect, so only compiling would say whose it is.
            let home = match is_xml(file) {
                true => self.home(file).map(|(folder, _)| folder),
                false => file.ancestors().skip(1).take(REACH).find_map(|it| Folder::of(it).ok()),
            };
            let Some(folder) = home else { continue };
            let main = whereabouts(&folder, &folder.main);
            let report = match self.grammar.root_of(text).filter(|_| main == *file) {
                _ if reports.contains_key(&main) => None,
                Some("part") => {
                    Part::read("", &folder.main, format!("\u{feff}{text}").as_bytes()).err()
                }
                // These mean nothing without a show.
                Some("venue" | "tests" | "test") => None,
                _ => Some(check::report(&self.files(&folder), &folder)),
            };
            reports.extend(report.map(|report| (main, (report, folder))));
        }
        reports
    }

    /// Also gives the way from the paths in the answer to addresses.
    pub fn inquire(
        &self,
        uri: &str,
        at: Position,
    ) -> Option<(Inquiry, impl Fn(&str) -> Option<String>)> {
        let file = file_at(uri).filter(|file| is_xml(file))?;
        let (text, (folder, path)) = (&self.open.get(&file)?.text, self.home(&file)?);
        let document =
            Document { files: &self.files(&folder), main: &folder.main, path: &path, text };
        Some((document.inquire(at, &self.grammar), move |path: &str| self.address(&folder, path)))
    }
}
