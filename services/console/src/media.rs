//! The kinds of file that are served. Nothing else is: not XML, tables, keys or journals.

use std::path::Path;

const KINDS: &[(&str, &str)] = &[
    ("html htm", "text/html; charset=utf-8"),
    ("js mjs", "text/javascript; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("json map", "application/json"),
    ("webmanifest", "application/manifest+json"),
    ("wasm", "application/wasm"),
    ("pdf", "application/pdf"),
    ("txt obj mtl glsl srt", "text/plain; charset=utf-8"),
    ("vtt", "text/vtt; charset=utf-8"),
    ("gltf", "model/gltf+json"),
    ("glb", "model/gltf-binary"),
    ("bin glbin glbuf hdr", "application/octet-stream"),
    ("png", "image/png"),
    ("jpg jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("bmp", "image/bmp"),
    ("ktx2", "image/ktx2"),
    ("svg", "image/svg+xml"),
    ("ico", "image/vnd.microsoft.icon"),
    ("wav", "audio/wav"),
    ("mp3", "audio/mpeg"),
    ("ogg oga opus", "audio/ogg"),
    ("flac", "audio/flac"),
    ("m4a", "audio/mp4"),
    ("aac", "audio/aac"),
    ("mp4 m4v", "video/mp4"),
    ("webm", "video/webm"),
    ("ogv", "video/ogg"),
    ("mov", "video/quicktime"),
    ("woff", "font/woff"),
    ("woff2", "font/woff2"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
];

pub(crate) fn media_type(path: &Path) -> Option<&'static str> {
    let ending = path.extension()?.to_str()?.to_ascii_lowercase();
    let found = KINDS.iter().find(|(endings, _)| endings.split(' ').any(|it| it == ending));
    found.map(|&(_, kind)| kind)
}

/// The parts of a URL's path, if none is hidden or could lead out of a folder. A path that ends
/// with a slash means `index.html`.
pub(crate) fn relative(path: &str) -> Option<String> {
    let mut path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?.into_owned();
    if path.is_empty() || path.ends_with('/') {
        path += "index.html";
    }
    let is_plain = |part: &str| {
        !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '\0'])
    };
    path.split('/').all(is_plain).then_some(path)
}
