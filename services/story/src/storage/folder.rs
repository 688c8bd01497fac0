//! A journal on disk: a folder, with a file for each stored thing.

use std::fs::{self, DirBuilder, File, Metadata, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use dramaturg_journal::{Archive, Checksum, Listed, Name, table};

const LOCK: &str = "lock";
const DAMAGED: &str = "damaged";
const TABLES: &str = "tables";

/// Ends the name of a file until it has been written whole.
const PART: &str = ".part";

pub struct Folder {
    path: PathBuf,
    /// The operating system lets go of it when the process dies, however that happens.
    lock: Option<File>,
}

#[cfg(unix)]
fn identity(file: &Metadata) -> impl Eq + use<> {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> impl Eq + use<> {
    file.created().ok()
}

impl Folder {
    /// For reading alone, which is safe while a show is writing.
    pub fn open(path: &Path) -> io::Result<Self> {
        fs::read_dir(path)?;
        Ok(Folder { path: path.into(), lock: None })
    }

    /// Makes the folder if need be, and keeps any other run out of it. If one is there, the error
    /// is [`io::ErrorKind::WouldBlock`].
    pub(crate) fn lock(path: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        // It holds visitors' names and positions.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => io::Error::other("it is a file, and not a folder"),
            _ => error,
        })?;
        let lock = File::options().append(true).read(true).create(true).open(path.join(LOCK))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::ErrorKind::WouldBlock.into(),
            TryLockError::Error(error) => error,
        })?;
        for entry in fs::read_dir(path)?.flatten() {
            let name = entry.file_name();
            if name.to_str().and_then(|name| Name::parse(name.strip_suffix(PART)?)).is_some() {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(Folder { path: path.into(), lock: Some(lock) })
    }

    /// Makes a journal of these files, in place of any that is there, and of its tables.
    pub fn replace(path: &Path, files: &[(Name, Vec<u8>)]) -> io::Result<()> {
        let folder = Folder::lock(path)?;
        folder.names().into_iter().try_for_each(|name| folder.remove(name))?;
        if path.join(TABLES).exists() {
            fs::remove_dir_all(path.join(TABLES))?;
        }
        files.iter().try_for_each(|(name, bytes)| folder.put(*name, bytes))
    }

    /// Fails once the folder has gone. Open files would go on taking writes that nobody can read,
    /// and a new folder of that name may be another run's.
    pub(crate) fn check_held(&self) -> io::Result<()> {
        let Some(lock) = &self.lock else { return Ok(()) };
        // Counting the lock's links would not do: FUSE and NFS keep one for as long as it is open.
        match fs::metadata(self.path.join(LOCK)) {
            Ok(there) if identity(&there) == identity(&lock.metadata()?) => Ok(()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Err(io::Error::other("its folder or its lock has been moved or deleted")),
        }
    }

    pub(crate) fn path(&self, name: Name) -> PathBuf {
        self.path.join(name.to_string())
    }

    /// Stores `bytes` so that a crash or a power cut leaves either them or what was there before.
    pub(crate) fn put(&self, name: Name, bytes: &[u8]) -> io::Result<()> {
        self.check_held()?;
        let part = self.path.join(format!("{name}{PART}"));
        let written = File::create(&part).and_then(|mut file| {
            file.write_all(bytes)?;
            file.sync_data()
        });
        if let Err(error) = written {
            let _ = fs::remove_file(&part);
            return Err(error);
        }
        fs::rename(part, self.path(name))?;
        self.sync()
    }

    /// Stores `bytes` unless they are there already.
    pub(crate) fn ensure(&self, name: Name, bytes: &[u8]) -> io::Result<()> {
        match self.read(name) {
            Ok(there) if there == bytes => Ok(()),
            _ => self.put(name, bytes),
        }
    }

    /// Makes the folder's list of files survive a power cut, where that has to be asked for.
    pub(crate) fn sync(&self) -> io::Result<()> {
        if cfg!(unix) { File::open(&self.path)?.sync_all() } else { Ok(()) }
    }

    pub(crate) fn remove(&self, name: Name) -> io::Result<()> {
        fs::remove_file(self.path(name))
    }

    pub(crate) fn list(&self) -> Vec<Listed> {
        let listed = |name| {
            let metadata = fs::metadata(self.path(name)).ok()?;
            let age = metadata.modified().ok()?.elapsed().unwrap_or_default();
            Some(Listed { name, bytes: metadata.len(), age })
        };
        self.names().into_iter().filter_map(listed).collect()
    }

    /// Keeps a copy where nothing deletes it. Returns its path, and whether it is new.
    pub(crate) fn keep_copy(&self, name: Name) -> io::Result<(PathBuf, bool)> {
        let bytes = self.read(name)?;
        let copy = self.path.join(DAMAGED).join(format!("{name}.{}", Checksum::of(&bytes)));
        if fs::read(&copy).is_ok_and(|there| there == bytes) {
            return Ok((copy, false));
        }
        fs::create_dir_all(self.path.join(DAMAGED))?;
        fs::write(&copy, bytes)?;
        Ok((copy, true))
    }

    /// Copies the newest checkpoint, the records after it and the shows to where nothing deletes
    /// them. The copy is a journal of its own, and this returns its path.
    pub(crate) fn set_aside(&self, label: &str) -> io::Result<PathBuf> {
        let aside = self.path.join(DAMAGED).join(label);
        fs::create_dir_all(&aside)?;
        let names = self.names();
        let checkpoint = names.iter().rfind(|name| matches!(name, Name::Checkpoint(..)));
        let after = Name::Segment(checkpoint.and_then(|name| name.sequence()).unwrap_or_default());
        let first = names.iter().rfind(|name| matches!(name, Name::Segment(_)) && **name <= after);
        for name in &names {
            let is_needed = match name {
                Name::Checkpoint(..) => Some(name) == checkpoint,
                Name::Segment(_) => Some(name) >= first,
                Name::Persistent | Name::Show(_) => true,
            };
            if is_needed {
                fs::copy(self.path(*name), aside.join(name.to_string()))?;
            }
        }
        Ok(aside)
    }

    /// Makes a table end with `rows`, some of which it may have already.
    pub(crate) fn extend_table(&self, file_name: &str, rows: &[u8]) -> io::Result<()> {
        self.check_held()?;
        let tables = self.path.join(TABLES);
        fs::create_dir_all(&tables)?;
        let path = tables.join(file_name);
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        file.seek(SeekFrom::Start(
            file.metadata()?.len().saturating_sub(table::tail_length(rows) as u64),
        ))?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail)?;
        file.write_all(&table::unwritten(&tail, rows))?;
        file.sync_data()
    }
}

impl Archive for Folder {
    fn names(&self) -> Vec<Name> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.filter_map(|entry| Name::parse(entry.file_name().to_str()?)).collect();
        names.sort();
        names
    }

    fn read(&self, name: Name) -> io::Result<Vec<u8>> {
        fs::read(self.path(name))
    }
}
