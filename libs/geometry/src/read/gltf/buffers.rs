//! Where glTF keeps its bytes: in a GLB file's own chunk, in a data URI, or in another file.

use std::borrow::Cow;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use dramaturg_source::{Files, sibling};
use percent_encoding::percent_decode_str;

use super::document::{Document, View, item};
use crate::read::{MAX_MODEL_BYTES, load};

/// A file's JSON, and its binary chunk if it has one.
pub(super) fn unpack(file: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let Some(mut rest) = file.strip_prefix(b"glTF") else { return Ok((file, None)) };
    let cut_short = || String::from("the file is cut short");
    let word = |rest: &mut &[u8]| {
        let (word, after) = rest.split_first_chunk().ok_or_else(cut_short)?;
        *rest = after;
        Ok::<_, String>(u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (word(&mut rest)?, word(&mut rest)?);
    if version != 2 {
        return Err(format!("this is version {version} of GLB, and only version 2 is read"));
    }
    rest = file.get(12..length).ok_or_else(cut_short)?;
    let (mut json, mut binary) = (None, None);
    while !rest.is_empty() {
        let (length, kind) = (word(&mut rest)?, word(&mut rest)? as u32);
        let chunk = rest.split_off(..length).ok_or_else(cut_short)?;
        match &kind.to_le_bytes() {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
    }
    // Some exporters pad the JSON with zeros, where the standard asks for spaces.
    let json = json.ok_or("the file has no JSON chunk")?;
    let end = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((&json[..end], binary))
}

/// Each buffer is read when it is first needed, so one that holds only images may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    files: &'a dyn Files,
    path: &'a str,
    chunk: Option<&'a [u8]>,
    loaded: Vec<Option<Cow<'a, [u8]>>>,
    bytes: usize,
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        chunk: Option<&'a [u8]>,
        files: &'a dyn Files,
        path: &'a str,
    ) -> Self {
        Self { document, files, path, chunk, loaded: vec![None; document.buffers.len()], bytes: 0 }
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let &View { buffer, byte_offset, byte_length, byte_stride } =
            item(&self.document.buffer_views, index, "buffer view")?;
        if item(&self.loaded, buffer, "buffer")?.is_none() {
            self.loaded[buffer] = Some(self.load(buffer)?);
        }
        let whole = self.loaded[buffer].as_deref().unwrap_or_default();
        let bytes = whole.get(byte_offset..byte_offset.saturating_add(byte_length));
        let bytes = bytes.ok_or_else(|| {
            format!("buffer view {index} goes past the {} bytes of buffer {buffer}", whole.len())
        })?;
        Ok((bytes, byte_stride))
    }

    fn load(&mut self, index: usize) -> Result<Cow<'a, [u8]>, String> {
        let Some(uri) = &self.document.buffers[index].uri else {
            let chunk = self.chunk.filter(|_| index == 0);
            return chunk.map(Cow::from).ok_or_else(|| format!("buffer {index} has no data"));
        };
        let bytes = match uri.strip_prefix("data:") {
            Some(data) => embedded(data).ok_or_else(|| format!("buffer {index} is not base64"))?,
            None => self.external(uri).map_err(|cause| format!("the buffer {uri}: {cause}"))?,
        };
        self.bytes += bytes.len();
        if self.bytes > MAX_MODEL_BYTES {
            return Err(format!("the buffers are over the limit of {} MiB", MAX_MODEL_BYTES >> 20));
        }
        Ok(bytes.into())
    }

    fn external(&self, uri: &str) -> Result<Vec<u8>, String> {
        if uri.contains("://") {
            return Err("only files are read; put it beside the scene".into());
        }
        let name = percent_decode_str(uri).decode_utf8_lossy();
        load(self.files, &sibling(self.path, &name))
    }
}

fn embedded(data: &str) -> Option<Vec<u8>> {
    let (_, encoded) = data.split_once(";base64,")?;
    STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).ok()
}
