//! Bytes to text, whichever editor saved them.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::MAX_FILE_BYTES;

/// Why a file is not text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DecodeError {
    /// The text that came before the trouble, which gives its line and column.
    pub before: String,
    pub message: String,
    pub hint: &'static str,
}

/// The text of a file, with `\n` line ends.
///
/// A byte-order mark decides the encoding, then the zero bytes of UTF-16, then an XML declaration.
/// Otherwise it is UTF-8: a guess at anything else could misread silently.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let refuse = |message, hint| DecodeError { before: String::new(), message, hint };
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(refuse(message, "split it into smaller files"));
    }
    let (encoding, mark) = match (Encoding::for_bom(bytes), bytes) {
        (_, [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..]) => {
            return Err(refuse("UTF-32 is not read".into(), "save the file as UTF-8"));
        }
        (Some(found), _) => found,
        (None, [1..=255, 0, ..]) => (UTF_16LE, 0),
        (None, [0, 1..=255, ..]) => (UTF_16BE, 0),
        (None, _) => match declared(bytes) {
            None => (UTF_8, 0),
            // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
            Some(label) => match Encoding::for_label_no_replacement(label.as_bytes()) {
                Some(encoding) => (encoding.output_encoding(), 0),
                None => {
                    let message = format!("unknown encoding {label}");
                    return Err(refuse(message, "save the file as UTF-8"));
                }
            },
        },
    };
    let mut text = String::with_capacity(bytes.len() * 3 + 4);
    let (result, _) = encoding
        .new_decoder_without_bom_handling()
        .decode_to_string_without_replacement(&bytes[mark..], &mut text, true);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match result {
        DecoderResult::InputEmpty => Ok(text),
        _ => Err(DecodeError {
            before: text,
            message: format!("this is not valid {}", encoding.name()),
            hint: "save the file as UTF-8; an XML file can instead name its encoding on its first \
                   line, as in <?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>",
        }),
    }
}

/// The text of a table. A spreadsheet's plain "CSV" is in the system's code page and does not say
/// so, so what is not UTF-8 is taken for Windows-1252, and the flag tells of that guess.
pub fn decode_table(bytes: &[u8]) -> Result<(String, bool), String> {
    let is_unmarked = Encoding::for_bom(bytes).is_none() && !bytes.contains(&0);
    match decode(bytes) {
        Ok(text) => Ok((text, false)),
        Err(_) if is_unmarked && bytes.len() <= MAX_FILE_BYTES => {
            let (text, _) = WINDOWS_1252.decode_without_bom_handling(bytes);
            Ok((text.replace("\r\n", "\n").replace('\r', "\n"), true))
        }
        Err(error) => Err(error.message),
    }
}

/// The encoding that an XML declaration names.
fn declared(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]).to_ascii_lowercase();
    let declaration = head.trim_start().strip_prefix("<?xml")?.split("?>").next()?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Some(label.replace("latin-1", "latin1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let clean = "<a>\né 🐟\n</a>";
        let crlf = clean.replace('\n', "\r\n");
        let marked = format!("\u{feff}{crlf}");
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for saved in [
            crlf.clone().into_bytes(),
            marked.clone().into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            wide(&crlf, u16::to_le_bytes),
            wide(&crlf, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&saved).unwrap(), clean);
        }
    }

    #[test]
    fn a_declaration_names_the_encoding() {
        let text = decode(b"<?xml version='1.0' encoding='ISO-8859-1'?>\xe9").unwrap();
        assert!(text.ends_with("?>é"));
        let text = decode("<?xml version='1.0' encoding='UTF-16'?>é".as_bytes()).unwrap();
        assert!(text.ends_with("?>é"));
    }

    #[test]
    fn undeclared_latin_1_is_refused_where_it_shows() {
        let error = decode(b"one\r\ncaf\xe9 noir").unwrap_err();
        assert_eq!((&*error.before, &*error.message), ("one\ncaf", "this is not valid UTF-8"));
    }
}
