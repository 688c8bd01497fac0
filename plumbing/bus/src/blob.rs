//! Large values by key: snapshots, bundles, scenes.

use async_trait::async_trait;
use bytes::Bytes;

use crate::{Error, Result, limits};

/// Values of up to [`limits::BLOB_BYTES`], which travel in chunks. A key is any text that is not
/// empty. A reader gets a whole value or an error, never a part.
#[async_trait]
pub trait BlobStore: Send + Sync {
    /// Stores a value, in place of any that the key had. The store needs room for both at once,
    /// or else this fails with [`Error::Full`].
    async fn put(&self, key: &str, value: Bytes) -> Result<()>;

    async fn get(&self, key: &str) -> Result<Option<Bytes>>;

    /// Removes a value, if it is there.
    async fn delete(&self, key: &str) -> Result<()>;

    /// The keys, sorted.
    async fn keys(&self) -> Result<Vec<String>>;
}

pub(crate) fn check_key(key: &str) -> Result<()> {
    if key.is_empty() {
        return Err(Error::Invalid { what: "key", text: key.into() });
    }
    Error::check_size("a key", key.len(), limits::NAME_BYTES)
}

pub(crate) fn check_blob(key: &str, value: &Bytes) -> Result<()> {
    check_key(key)?;
    Error::check_size("a blob", value.len(), limits::BLOB_BYTES)
}
