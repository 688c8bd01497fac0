//! The envelope of all that is stored: `CHECKSUM KIND/VERSION PAYLOAD`.
//!
//! The checksum covers the version, so a flipped bit is never taken for a newer format.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// XXH3, 64 bits: a guard against damage, not against an attacker.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub struct Checksum(pub u64);

const DIGITS: usize = 16;

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        Checksum(xxh3_64(bytes))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<Checksum> for String {
    fn from(checksum: Checksum) -> String {
        checksum.to_string()
    }
}

impl TryFrom<String> for Checksum {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&hex, 16).map(Checksum)
    }
}

/// Why stored bytes were not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("it is empty")]
    Empty,
    #[error("it does not match its checksum")]
    Checksum,
    #[error("it has format {0}, from a later release")]
    Newer(String),
    #[error("{0}")]
    Unreadable(String),
}

impl FormatError {
    pub fn unreadable(why: impl fmt::Display) -> Self {
        FormatError::Unreadable(why.to_string())
    }
}

/// A kind of stored thing, with the version that this release writes.
#[derive(Clone, Copy)]
pub(crate) struct Format(pub &'static str, pub u32);

impl Format {
    /// One line of JSON, then `rest` if there is any.
    pub fn seal(self, head: &impl Serialize, rest: &[u8]) -> (Checksum, Vec<u8>) {
        let mut bytes = format!("{:DIGITS$} {}/{} ", "", self.0, self.1).into_bytes();
        serde_json::to_writer(&mut bytes, head).expect("stored types have only texts for keys");
        if !rest.is_empty() {
            bytes.push(b'\n');
            bytes.extend_from_slice(rest);
        }
        let checksum = Checksum::of(&bytes[DIGITS..]);
        bytes[..DIGITS].copy_from_slice(checksum.to_string().as_bytes());
        bytes.push(b'\n');
        (checksum, bytes)
    }

    pub fn open<T: DeserializeOwned>(
        self,
        bytes: &[u8],
    ) -> Result<(Checksum, T, &[u8]), FormatError> {
        if bytes.is_empty() {
            return Err(FormatError::Empty);
        }
        let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let (stated, body) = bytes.split_at_checked(DIGITS).ok_or(FormatError::Checksum)?;
        let checksum = Checksum::of(body);
        if stated != checksum.to_string().as_bytes() {
            return Err(FormatError::Checksum);
        }
        let (label, payload) = split(body.trim_ascii_start(), b' ');
        let label = String::from_utf8_lossy(label);
        match label.split_once('/').map(|(kind, version)| (kind, version.parse::<u32>())) {
            Some((kind, Ok(version))) if kind == self.0 && version <= self.1 => {}
            Some((kind, Ok(_))) if kind == self.0 => return Err(FormatError::Newer(label.into())),
            _ => return Err(FormatError::Unreadable(format!("it is not a {}", self.0))),
        }
        let (head, rest) = split(payload, b'\n');
        Ok((checksum, serde_json::from_slice(head).map_err(FormatError::unreadable)?, rest))
    }
}

fn split(bytes: &[u8], at: u8) -> (&[u8], &[u8]) {
    match bytes.iter().position(|&byte| byte == at) {
        Some(i) => (&bytes[..i], &bytes[i + 1..]),
        None => (bytes, &[]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Format = Format("note", 1);

    #[test]
    fn every_flipped_bit_and_every_cut_is_noticed() {
        let (checksum, bytes) = NOTE.seal(&"a\nb", b"rest\n");
        assert_eq!(NOTE.open(&bytes), Ok((checksum, "a\nb".to_owned(), &b"rest\n"[..])));
        for bit in 0..bytes.len() * 8 {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(NOTE.open::<String>(&flipped), Err(FormatError::Checksum), "bit {bit}");
        }
        for length in 1..bytes.len() - 1 {
            assert_eq!(NOTE.open::<String>(&bytes[..length]), Err(FormatError::Checksum));
        }
    }

    #[test]
    fn a_later_format_is_not_damage() {
        let (_, bytes) = Format("note", 2).seal(&0, b"");
        assert_eq!(NOTE.open::<u8>(&bytes), Err(FormatError::Newer("note/2".into())));
    }
}
