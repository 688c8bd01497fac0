//! The files of the show's folder: its media, and a designer's own pages.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::{
    ACCEPT_RANGES, CACHE_CONTROL, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_SECURITY_POLICY,
    CONTENT_TYPE, ETAG, IF_NONE_MATCH, IF_RANGE, RANGE,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use futures_util::stream;
use tokio::task::spawn_blocking;

use crate::Console;
use crate::media::{media_type, relative};

const CHUNK_BYTES: u64 = 256 << 10;

/// From a path within the folder to the file that it means.
type Find = dyn Fn(&str) -> Option<PathBuf> + Send + Sync;

pub struct Assets {
    pub folder: PathBuf,
    pub find: Box<Find>,
    /// Files and folders that are never served, whatever they are called.
    pub secrets: Vec<PathBuf>,
}

struct Opened {
    file: File,
    kind: &'static str,
    length: u64,
    tag: String,
}

impl Assets {
    /// Where a path really leads, if that is in the folder and neither hidden nor secret.
    fn resolve(&self, path: &str) -> Option<PathBuf> {
        let real = (self.find)(path)?.canonicalize().ok()?;
        let within = real.strip_prefix(self.folder.canonicalize().ok()?).ok()?;
        let is_hidden = within.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let is_secret = |it: &PathBuf| it.canonicalize().is_ok_and(|it| real.starts_with(it));
        (!is_hidden && !self.secrets.iter().any(is_secret)).then_some(real)
    }

    fn open(&self, path: &str) -> Option<Opened> {
        // Opening a pipe or a device could wait for ever.
        let real = self.resolve(path).filter(|real| real.is_file())?;
        let kind = media_type(&real).and(media_type(Path::new(path)))?;
        let file = File::open(real).ok()?;
        let about = file.metadata().ok()?;
        let age = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let tag = format!("\"{:x}-{:x}\"", about.len(), age.unwrap_or_default().as_nanos());
        Some(Opened { file, kind, length: about.len(), tag })
    }

    /// Whether the show has pages of its own. It may block.
    pub(crate) fn has_pages(&self) -> bool {
        self.open("pages/index.html").is_some()
    }
}

/// An asset that is opened as a page, such as an SVG, runs no script.
pub(crate) async fn asset(State(console): State<Console>, uri: Uri, asked: HeaderMap) -> Response {
    let path = uri.path().strip_prefix("/assets/").unwrap_or_default();
    let policy = [(CONTENT_SECURITY_POLICY, "sandbox")];
    (policy, serve(console, relative(path), &asked).await).into_response()
}

pub(crate) async fn page(State(console): State<Console>, uri: Uri, asked: HeaderMap) -> Response {
    let path = relative(uri.path().trim_start_matches('/'));
    if path.as_ref().is_some_and(|path| Path::new(path).extension().is_none()) {
        return to_folder(uri).await.into_response();
    }
    let policy = [(CONTENT_SECURITY_POLICY, "frame-ancestors 'self'")];
    (policy, serve(console, path, &asked).await).into_response()
}

/// A page's relative addresses work only if its own ends with a slash.
pub(crate) async fn to_folder(uri: Uri) -> Redirect {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("{}/{query}", uri.path()))
}

async fn serve(console: Console, path: Option<String>, asked: &HeaderMap) -> Response {
    let opening = spawn_blocking(move || console.assets.open(&path?));
    let Ok(Some(Opened { file, kind, length, tag })) = opening.await else {
        return (StatusCode::NOT_FOUND, "the show has no such file to serve").into_response();
    };
    let header = |name| asked.get(name).and_then(|value| value.to_str().ok());
    let about =
        [(CONTENT_TYPE, kind), (ETAG, &tag), (ACCEPT_RANGES, "bytes"), (CACHE_CONTROL, "no-cache")];
    if header(IF_NONE_MATCH).is_some_and(|tags| tags.contains(&tag)) {
        return (StatusCode::NOT_MODIFIED, about).into_response();
    }
    let range = header(RANGE).filter(|_| header(IF_RANGE).is_none_or(|it| it == tag));
    let whole = |part: Range<u64>| ([(CONTENT_LENGTH, part.end - part.start)], body(file, part));
    match range.and_then(|range| part(range, length)) {
        None => (about, whole(0..length)).into_response(),
        Some(part) if part.is_empty() => {
            let range = [(CONTENT_RANGE, format!("bytes */{length}"))];
            (StatusCode::RANGE_NOT_SATISFIABLE, range).into_response()
        }
        Some(part) => {
            let range =
                [(CONTENT_RANGE, format!("bytes {}-{}/{length}", part.start, part.end - 1))];
            (StatusCode::PARTIAL_CONTENT, about, range, whole(part)).into_response()
        }
    }
}

/// The one range of bytes that is asked for. Anything else is answered with the whole file.
fn part(range: &str, length: u64) -> Option<Range<u64>> {
    match range.trim().strip_prefix("bytes=")?.split_once('-')? {
        ("", count) => Some(length.saturating_sub(count.parse().ok()?)..length),
        (first, "") => Some(first.parse().ok()?..length),
        (first, last) => {
            let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
            (first <= last).then(|| first..last.saturating_add(1).min(length))
        }
    }
}

/// It is read as fast as it is taken, so a film costs no more memory than a chunk.
fn body(file: File, part: Range<u64>) -> Body {
    let chunks = stream::try_unfold((file, part), async |(mut file, mut left)| {
        let read = move || -> io::Result<_> {
            let mut chunk = vec![0; CHUNK_BYTES.min(left.end - left.start) as usize];
            file.seek(SeekFrom::Start(left.start))?;
            file.read_exact(&mut chunk)?;
            left.start += chunk.len() as u64;
            Ok((!chunk.is_empty()).then_some((chunk, (file, left))))
        };
        spawn_blocking(read).await.map_err(io::Error::other)?
    });
    Body::from_stream(chunks)
}
