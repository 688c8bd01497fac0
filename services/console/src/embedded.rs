//! Our own pages, which are in the binary.

use std::borrow::Cow;
use std::path::Path;

use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use crate::media::{media_type, relative};

static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/pages");
static CLIENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../clients/javascript/src");

/// No script runs but ours, whatever a text has in it, and no other site can frame a page.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' blob: data:; media-src 'self' blob: data:; connect-src 'self' blob: data:; \
    object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'";

pub(crate) async fn page(uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    let found = match path.strip_prefix("client/") {
        Some(path) => file(&CLIENT, "../../clients/javascript/src", path),
        None => file(&PAGES, "pages", path),
    };
    let Some((kind, bytes)) = found else { return StatusCode::NOT_FOUND.into_response() };
    let headers =
        [(CONTENT_TYPE, kind), (CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, "no-cache")];
    (headers, bytes).into_response()
}

/// A debug build reads its sources where it can, so that an edit of a page needs no rebuild.
fn file(
    embedded: &'static Dir,
    source: &str,
    path: &str,
) -> Option<(&'static str, Cow<'static, [u8]>)> {
    let path = relative(path)?;
    let kind = media_type(Path::new(&path))?;
    if cfg!(debug_assertions)
        && let Ok(bytes) =
            std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(source).join(&path))
    {
        return Some((kind, bytes.into()));
    }
    Some((kind, embedded.get_file(path)?.contents().into()))
}
