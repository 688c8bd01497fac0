//! A journal's files, which age by the show's clock and are never synced.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::time::{Duration, Instant};

use dramaturg_journal::{Append, Archive, Listed, Name, Retention, Sequence};
use dramaturg_live::Growing;
use tempfile::TempDir;

pub struct Folder {
    place: TempDir,
    retention: Retention,
    /// Each file's size, and when it was last written.
    files: BTreeMap<Name, (u64, Instant)>,
    segment: Option<(Sequence, File)>,
}

impl Folder {
    pub fn keeping(bytes: u64) -> io::Result<Self> {
        let retention = Retention { bytes, age: Duration::from_secs(7 * 86_400) };
        Ok(Folder { place: TempDir::new()?, retention, files: BTreeMap::new(), segment: None })
    }

    fn path(&self, name: Name) -> std::path::PathBuf {
        self.place.path().join(name.to_string())
    }

    pub fn append(&mut self, now: Instant, append: &Append) -> io::Result<()> {
        let name = Name::Segment(append.segment);
        let (first, mut file) = match self.segment.take() {
            Some(open) if open.0 == append.segment => open,
            _ => (append.segment, File::create_new(self.path(name))?),
        };
        file.write_all(&append.bytes)?;
        self.segment = Some((first, file));
        let noted = self.files.entry(name).or_insert((0, now));
        *noted = (noted.0 + append.bytes.len() as u64, now);
        Ok(())
    }

    pub fn ensure(&mut self, now: Instant, name: Name, bytes: &[u8]) -> io::Result<()> {
        match self.files.insert(name, (bytes.len() as u64, now)) {
            Some(_) => Ok(()),
            None => fs::write(self.path(name), bytes),
        }
    }

    pub fn prune(&mut self, now: Instant) -> io::Result<()> {
        let listed =
            self.files.iter().map(|(&name, &(bytes, at))| Listed { name, bytes, age: now - at });
        for name in self.retention.surplus(listed.collect()) {
            self.files.remove(&name);
            fs::remove_file(self.path(name))?;
        }
        Ok(())
    }

    pub fn checkpoint_bytes(&self) -> u64 {
        let checkpoints =
            self.files.iter().filter(|(name, _)| matches!(name, Name::Checkpoint(..)));
        checkpoints.map(|(_, (bytes, _))| bytes).sum()
    }

    /// As the file system has it.
    pub fn bytes(&self) -> io::Result<u64> {
        fs::read_dir(self.place.path())?.map(|file| Ok(file?.metadata()?.len())).sum()
    }
}

impl Archive for Folder {
    fn names(&self) -> Vec<Name> {
        self.files.keys().copied().collect()
    }

    fn read(&self, name: Name) -> io::Result<Vec<u8>> {
        fs::read(self.path(name))
    }
}

impl Growing for Folder {}
