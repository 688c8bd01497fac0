//! `backlot add`. It never overwrites a file, and changes the show's first file by one line.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use dramaturg_engine::part::OWN_FOLDER;
use dramaturg_engine::{Files, Show};

use super::{Found, Home};
use crate::failure::Failure;
use crate::load::{self, Folder};

pub fn run(found: &Found, show: &Folder, copies: bool) -> Result<(), Failure> {
    let name = &found.part.name;
    let failed = |path: &Path, error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Failure::bad_input(format!("{} is there already, so nothing was added", path.display()))
        }
        _ => Failure::bad_input(format!("cannot write {}: {error}", path.display())),
    };
    let main = show.find(&show.main).unwrap_or_default();
    let before = show.read(&show.main).map_err(|error| load::cannot_read(&main, &error))?;
    let mut files =
        (1..).map(|n| if n == 1 { format!("{name}.xml") } else { format!("{name}-{n}.xml") });
    let file = files.find(|file| show.find(file).is_none()).unwrap_or_default();

    let mut contents = String::new();
    if copies {
        let own = show.find(OWN_FOLDER).unwrap_or(show.path.join(OWN_FOLDER));
        let copy = own.join(format!("{name}.xml"));
        let copied = fs::create_dir_all(own).and_then(|()| create(&copy, &found.bytes));
        copied.map_err(|error| failed(&copy, error))?;
    } else if let Home::File { path, is_known: false } = &found.home {
        let way = way(&show.path, &path.with_file_name("."));
        let way = way.map_err(|error| load::cannot_read(path, &error))?;
        let way = way.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        contents = format!("<backlot folder=\"{way}\"/>\n\n");
    }
    let path = show.path.join(&file);
    let taken = Show::compile(show, &show.main).show;
    let example =
        renamed(found.example(), |name| taken.as_ref().is_some_and(|it| it.has_name(name)));
    contents +=
        &format!("<!-- To see what it takes: dramaturg backlot describe {name} -->\n{example}\n");
    create(&path, contents.as_bytes()).map_err(|error| failed(&path, error))?;
    fs::write(&main, with_include(&before, &file)).map_err(|error| failed(&main, error))?;

    eprintln!("Added {file} to {}. Change its names and values to suit.", show.main);
    // What is left to fill in is shown, but the part has been added all the same.
    let _ = load::reported(&Show::compile(show, &show.main).report);
    Ok(())
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::create_new(path)?.write_all(bytes)
}

/// An example in which no agent has a name that is taken, so that a part can be added twice.
fn renamed(example: String, is_taken: impl Fn(&str) -> bool) -> String {
    let names = example.split("<agent name=\"").skip(1).filter_map(|rest| rest.split('"').next());
    names.filter(|name| is_taken(name)).fold(example.clone(), |example, name| {
        let free = (2..).map(|n| format!("{name}_{n}")).find(|name| !is_taken(name));
        example.replace(&format!("\"{name}\""), &format!("\"{}\"", free.unwrap_or_default()))
    })
}

/// From one folder to another, so that the two can be moved together.
fn way(from: &Path, to: &Path) -> io::Result<String> {
    let (from, to) = (from.canonicalize()?, to.canonicalize()?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    Ok(way.to_string_lossy().replace('\\', "/"))
}

/// A show's first file with an `<include>` at its end, in the file's own encoding and line ends.
fn with_include(bytes: &[u8], file: &str) -> Vec<u8> {
    let encode = |text: &str| -> Vec<u8> {
        match bytes {
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.into(),
        }
    };
    let last = |text: &str| {
        let wanted = encode(text);
        bytes.windows(wanted.len()).rposition(|found| found.eq_ignore_ascii_case(&wanted))
    };
    let newline = if last("\r\n").is_some() { "\r\n" } else { "\n" };
    // A file can hold a show's contents with no <show> round them, or beside it.
    let is_comment = |at: &usize| last("<!--") < Some(*at) && last("-->") > Some(*at);
    let end = last("</show").filter(|at| !is_comment(at));
    let (head, tail) = bytes.split_at(end.unwrap_or(bytes.len()));
    let start = if head.ends_with(&encode("\n")) { "" } else { newline };
    let indent = if end.is_some() { "  " } else { "" };
    [head, &encode(&format!("{start}{indent}<include file=\"{file}\"/>{newline}")), tail].concat()
}
