//! `--watch`: reloads a running show when one of its files changes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{io, thread};

use dramaturg_engine::{Files, Show};
use dramaturg_story::Handle;

use crate::load::{self, Folder};

/// Looking, rather than being told, works on network drives and with editors that save by rename.
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// An editor may empty a file before it fills it, and an empty include would end all its agents. So
/// files are read only once they have been left alone for so long.
const SETTLE: Duration = Duration::from_millis(100);

/// When a file was changed, and its size; none if it is not there.
type Stamp = Option<(SystemTime, u64)>;

/// A show's folder, and each file that the compiler last asked it for, found or not.
struct Watched {
    folder: Folder,
    asked: RefCell<BTreeMap<String, Stamp>>,
}

impl Watched {
    fn stamp(&self, path: &str) -> Stamp {
        let metadata = self.folder.find(path)?.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    fn settle(&self) {
        while self.has_changed() {
            self.asked.borrow_mut().iter_mut().for_each(|(path, was)| *was = self.stamp(path));
            thread::sleep(SETTLE);
        }
    }

    fn has_changed(&self) -> bool {
        self.asked.borrow().iter().any(|(path, was)| self.stamp(path) != *was)
    }
}

impl Files for Watched {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.asked.borrow_mut().insert(path.into(), self.stamp(path));
        self.folder.read(path)
    }
}

pub fn start(
    folder: Folder,
    mut show: Arc<Show>,
    running: Handle,
    also: impl Fn(&Show) + Send + 'static,
) -> io::Result<()> {
    let watched = Watched { folder, asked: RefCell::default() };
    let watch = move || {
        loop {
            watched.asked.take();
            let compiled = Show::compile(&watched, &watched.folder.main);
            let is_news = compiled.show.as_ref().is_none_or(|it| it.bundle() != show.bundle());
            if is_news && !watched.has_changed() {
                // If it has errors, the show goes on as it was.
                let _ = load::reported(&compiled.report);
                if let Some(edited) = compiled.show {
                    show = edited;
                    running.reload(show.clone());
                    also(&show);
                }
            }
            while !watched.has_changed() {
                thread::sleep(LOOK_EVERY);
            }
            watched.settle();
        }
    };
    thread::Builder::new().name("watch".into()).spawn(watch).map(drop)
}
