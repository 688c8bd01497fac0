//! A scene's file, for the commands that take one without a show.

use std::io::{self, Read};
use std::path::Path;

use dramaturg_engine::Files;
use dramaturg_geometry::{MAX_MODEL_BYTES, Model};

use crate::failure::Failure;
use crate::load::Folder;

pub fn read(path: &Path) -> Result<Model, Failure> {
    if path.is_dir() {
        let folder = path.display();
        return Err(Failure::bad_input(format!("{folder} is a folder, and not a scene's file")));
    }
    let files = LargeFiles(Folder::of(path)?);
    let model = Model::read(&files, &files.0.main).map_err(|mut error| {
        error.file = path.display().to_string();
        Failure::bad_input(error)
    })?;
    if let skipped @ 1.. = model.skipped() {
        eprintln!("warning: {}: triangles skipped for having no area: {skipped}", path.display());
    }
    Ok(model)
}

/// A scene that is not part of a show does not travel in a journal, so it can be larger.
struct LargeFiles(Folder);

impl Files for LargeFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.open(path)?.take(MAX_MODEL_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
