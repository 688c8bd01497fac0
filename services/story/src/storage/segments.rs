//! Appends records to the files of a folder.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use dramaturg_journal::{Append, Name, Sequence};

use super::{Folder, Piece};

/// The files that have been written since they were last synced.
#[derive(Default)]
pub(super) struct Unsynced(Mutex<Vec<Arc<File>>>);

impl Unsynced {
    pub fn sync(&self, folder: &Folder) -> io::Result<()> {
        let files = std::mem::take(&mut *self.0.lock().expect("nothing panics with it"));
        files.iter().try_for_each(|file| file.sync_data())?;
        if files.is_empty() { Ok(()) } else { folder.sync() }
    }

    fn add(&self, file: &Arc<File>) {
        let mut files = self.0.lock().expect("nothing panics with it");
        if !files.last().is_some_and(|last| Arc::ptr_eq(last, file)) {
            files.push(file.clone());
        }
    }
}

pub(super) struct Segments {
    folder: Arc<Folder>,
    /// Whoever has the other end syncs in the background. Without it, each append is synced.
    unsynced: Option<Arc<Unsynced>>,
    /// The open segment, and how much of it is whole records.
    open: Option<(Sequence, Arc<File>, u64)>,
}

impl Segments {
    pub fn new(folder: Arc<Folder>, unsynced: Option<Arc<Unsynced>>) -> Self {
        Segments { folder, unsynced, open: None }
    }

    /// Adds what another engine has appended. A segment that lacks a piece takes no later ones.
    pub fn copy(&mut self, piece: &Piece) -> io::Result<()> {
        self.folder.check_held()?;
        let (_, file, length) = match &mut self.open {
            Some(open) if open.0 == piece.segment => open,
            closed => {
                let path = self.folder.path(Name::Segment(piece.segment));
                let file = File::options().write(true).create(true).truncate(false).open(path)?;
                let length = file.metadata()?.len();
                closed.insert((piece.segment, Arc::new(file), length))
            }
        };
        if *length != piece.offset as u64 {
            return Err(io::Error::other("a part of this segment is missing from it"));
        }
        (&**file).seek(SeekFrom::Start(*length))?;
        (&**file).write_all(&piece.bytes)?;
        self.unsynced.iter().for_each(|unsynced| unsynced.add(file));
        *length += piece.bytes.len() as u64;
        Ok(())
    }

    pub fn append(&mut self, append: &Append) -> io::Result<()> {
        self.folder.check_held()?;
        let (_, file, length) = match &mut self.open {
            Some(open) if open.0 == append.segment => open,
            closed => {
                let file = File::create_new(self.folder.path(Name::Segment(append.segment)))?;
                closed.insert((append.segment, Arc::new(file), 0))
            }
        };
        // A retry has the same bytes, and so writes over whatever a failure left.
        (&**file).seek(SeekFrom::Start(*length))?;
        (&**file).write_all(&append.bytes)?;
        match &self.unsynced {
            Some(unsynced) => unsynced.add(file),
            None if *length == 0 => file.sync_data().and_then(|()| self.folder.sync())?,
            None => file.sync_data()?,
        }
        *length += append.bytes.len() as u64;
        Ok(())
    }
}
