//! Models from files.

mod gltf;
mod obj;
mod polygon;

use std::borrow::Cow;
use std::{fmt, io};

use dramaturg_source::{Files, MAX_FILE_BYTES, hollowness};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub use self::obj::MAX_CORNERS;
use crate::model::Model;

/// The largest file of a model, where [`Files`] gives more than its usual [`MAX_FILE_BYTES`]. An
/// OBJ file with normals takes about 100 bytes for each triangle.
pub const MAX_MODEL_BYTES: usize = 1 << 30;

/// Why a file gave no model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}: {}", self.file, self.cause),
            None => write!(out, "{}: {}", self.file, self.cause),
        }
    }
}

/// A [`ReadError`] before it has its file.
struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { line: None, cause }
    }
}

impl Model {
    /// Reads a `.gltf`, `.glb` or `.obj` file, and the buffers that it names.
    pub fn read(files: &dyn Files, path: &str) -> Result<Self, ReadError> {
        read(files, path).map_err(|Fault { line, cause }| ReadError {
            file: path.into(),
            line,
            cause,
        })
    }
}

fn read(files: &dyn Files, path: &str) -> Result<Model, Fault> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let model = match extension.to_ascii_lowercase().as_str() {
        "obj" => obj::read(&text(&load(files, path)?), stem)?,
        "gltf" | "glb" => gltf::read(&load(files, path)?, files, path)?,
        _ => return Err(String::from("a scene must be a .gltf, .glb or .obj file").into()),
    };
    match (model.triangle_count(), model.skipped()) {
        (0, 0) => Err(String::from("there are no triangles in it").into()),
        (0, _) => Err(String::from("none of its triangles has an area").into()),
        _ => Ok(model),
    }
}

fn load(files: &dyn Files, path: &str) -> Result<Vec<u8>, String> {
    let bytes = files.read(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => format!("the file cannot be read: {error}"),
    })?;
    // `Files` may stop one byte past its usual limit, and half of an OBJ file would still load.
    let limit = if bytes.len() == MAX_FILE_BYTES + 1 { MAX_FILE_BYTES } else { MAX_MODEL_BYTES };
    if bytes.len() > limit {
        return Err(format!("the file is over the limit of {} MiB", limit >> 20));
    }
    match hollowness(&bytes) {
        Some(why) => Err(why.into()),
        None => Ok(bytes),
    }
}

/// Old exporters write names and comments in Windows' code page, and the numbers mean the same in
/// any of them, so what is not Unicode is read as that.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => marked,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        (None, _) => match str::from_utf8(bytes) {
            Ok(text) => return text.into(),
            Err(_) => WINDOWS_1252,
        },
    };
    encoding.decode(bytes).0
}
