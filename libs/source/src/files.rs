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
/// taken, and `.` and `..` are folded, so that one file has one path. An absolute path of any system
/// stays one, so that a bundle has the same paths wherever it is compiled again.
pub fn sibling(from: &str, relative: &str) -> String {
    let relative = relative.replace('\\', "/");
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    if relative.starts_with("//") {
        parts = vec!["", ""];
    } else if relative.starts_with('/') {
        parts = vec![""];
    } else if relative.split('/').next().is_some_and(is_drive) {
        parts.clear();
    }
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if matches!(parts[..], [root] if is_drive(root)) => {}
            ".." if parts.last().is_some_and(|last| !["..", ""].contains(last)) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn is_drive(part: &str) -> bool {
    matches!(part.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic())
}

/// Why a model's or a sound's file has nothing of one in it, if a copy or a checkout left it so.
/// `head` is its first bytes.
pub fn hollowness(head: &[u8]) -> Option<&'static str> {
    if head.starts_with(b"version https://git-lfs") {
        return Some("the file is only a pointer of Git LFS; `git lfs pull` fetches the real one");
    }
    head.is_empty().then_some("the file is empty")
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

    #[test]
    fn a_drive_or_a_share_is_absolute() {
        assert_eq!(sibling("parts/fish.xml", "C:/lib/a.xml"), "C:/lib/a.xml");
        assert_eq!(sibling("parts/fish.xml", r"d:\lib\..\a.xml"), "d:/a.xml");
        assert_eq!(sibling("C:/lib/a.xml", "../../b.xml"), "C:/b.xml");
        assert_eq!(sibling("parts/fish.xml", r"\\nas\shows\a.xml"), "//nas/shows/a.xml");
        assert_eq!(sibling("//nas/shows/a.xml", "b.xml"), "//nas/shows/b.xml");
        assert_eq!(sibling("parts/fish.xml", "act:/a.xml"), "parts/act:/a.xml");
    }
}
