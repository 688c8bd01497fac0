//! How files reach a compiler, and the bundle that remembers what it read.

use std::collections::BTreeMap;
use std::io;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The largest file that is read. A show of ten thousand agents, each written out, is about 5 MiB.
pub const MAX_FILE_BYTES: usize = 32 << 20;

/// The one way in for files.
pub trait Files {
    /// The bytes at `path`, which is relative to the show's folder and has `/` between its parts.
    /// There is no need to return more than [`MAX_FILE_BYTES`] and one.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
}

/// Everything that the compiler read, so that a show can be compiled again without its folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bundle {
    /// The path of the file to start from.
    pub main: String,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Bundle {
    /// A show of one file, `show.xml`.
    pub fn single(text: impl Into<Vec<u8>>) -> Self {
        let main = String::from("show.xml");
        Self { files: BTreeMap::from([(main.clone(), text.into())]), main }
    }
}

impl Files for Bundle {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

fn to_base64<S: Serializer>(files: &BTreeMap<String, Vec<u8>>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(files.iter().map(|(path, bytes)| (path, STANDARD.encode(bytes))))
}

fn from_base64<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Vec<u8>>, D::Error> {
    BTreeMap::<String, String>::deserialize(from)?
        .into_iter()
        .map(|(path, text)| Ok((path, STANDARD.decode(text).map_err(serde::de::Error::custom)?)))
        .collect()
}

/// The path that `relative` names when it is written in the file `from`. Either kind of slash is
/// taken, and `.` and `..` are folded, so that one file has one path.
pub fn sibling(from: &str, relative: &str) -> String {
    let relative = relative.replace('\\', "/");
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    if relative.starts_with('/') {
        parts = vec![""];
    }
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !["..", ""].contains(last)) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_has_one_path() {
        assert_eq!(sibling("show.xml", "./parts/fish.xml"), "parts/fish.xml");
        assert_eq!(sibling("parts/fish.xml", "..\\show.xml"), "show.xml");
        assert_eq!(sibling("show.xml", "../../lib/a.xml"), "../../lib/a.xml");
        assert_eq!(sibling("parts/fish.xml", "/lib/a.xml"), "/lib/a.xml");
    }
}
