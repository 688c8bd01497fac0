//! A blob store as a bucket of JetStream's object store, which NATS's own tools can read.

use async_nats::jetstream::object_store::{DeleteErrorKind, GetErrorKind, ObjectStore};
use async_nats::jetstream::stream;
use async_trait::async_trait;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use bytes::Bytes;
use futures_util::TryStreamExt;
use tokio::io::AsyncReadExt;

use super::{Nats, broker, storage_name};
use crate::blob::{check_blob, check_key};
use crate::limits::{BLOB_BYTES, BLOB_TIMEOUT};
use crate::{BlobStore, Error, Result, Retention};

pub struct Store {
    nats: Nats,
    name: String,
    bucket: ObjectStore,
    /// The stream that holds the bucket.
    stream: stream::Stream,
}

pub fn stream_name(bucket: &str) -> String {
    format!("OBJ_{bucket}")
}

impl Store {
    pub async fn open(nats: Nats, name: &str, retention: Retention) -> Result<Self> {
        // The client can make a bucket but not change one's limits, so we declare its stream. It
        // has no direct gets, which a replica that lags could answer.
        let name = storage_name(name);
        let config = stream::Config {
            name: stream_name(&name),
            subjects: vec![format!("$O.{name}.C.>"), format!("$O.{name}.M.>")],
            discard: stream::DiscardPolicy::New,
            allow_rollup: true,
            ..Default::default()
        };
        let stream = nats.declare(config, retention).await?;
        Store::of(nats, name, stream).await
    }

    pub async fn of(nats: Nats, name: String, stream: stream::Stream) -> Result<Self> {
        let bucket = async { nats.jetstream.get_object_store(&name).await.map_err(broker) };
        let bucket = nats.connection.call(bucket).await?;
        Ok(Store { nats, name, bucket, stream })
    }

    /// A put that fails halfway leaves its chunks behind, so one that cannot fit is not begun.
    async fn check_room(&self, size: usize) -> Result<()> {
        let info =
            self.nats.connection.call(async { self.stream.get_info().await.map_err(broker) });
        let info = info.await?;
        // Allows for the bookkeeping of each chunk, and for the record that describes the blob.
        let needed = (size + size / 64 + 8192) as u64;
        let room = (info.config.max_bytes as u64).saturating_sub(info.state.bytes);
        if needed > room { Err(Error::Full) } else { Ok(()) }
    }
}

#[async_trait]
impl BlobStore for Store {
    async fn put(&self, key: &str, value: Bytes) -> Result<()> {
        check_blob(key, &value)?;
        self.check_room(value.len()).await?;
        let put = async { self.bucket.put(key, &mut &value[..]).await.map_err(broker) };
        self.nats.connection.call_within(BLOB_TIMEOUT, put).await.map(drop)
    }

    async fn get(&self, key: &str) -> Result<Option<Bytes>> {
        check_key(key)?;
        let found = self.nats.connection.call(async {
            match self.bucket.get(key).await {
                Ok(object) => Ok(Some(object)),
                Err(error) if error.kind() == GetErrorKind::NotFound => Ok(None),
                Err(error) => Err(broker(error)),
            }
        });
        let Some(mut object) = found.await? else { return Ok(None) };
        Error::check_size("a blob", object.info.size, BLOB_BYTES)?;
        let mut value = Vec::with_capacity(object.info.size);
        // The client checks the digest when it comes to the end. Each read has its own deadline,
        // since chunks that were deleted meanwhile would never come.
        let connection = &self.nats.connection;
        while connection.call(async { object.read_buf(&mut value).await.map_err(broker) }).await?
            > 0
        {}
        Ok(Some(value.into()))
    }

    async fn delete(&self, key: &str) -> Result<()> {
        check_key(key)?;
        let deleted = self.nats.connection.call(async {
            match self.bucket.delete(key).await {
                Err(error) if error.kind() != DeleteErrorKind::NotFound => {
                    return Err(broker(error));
                }
                _ => {}
            }
            // The record of a deletion would stay for ever, and a show deletes snapshots for years.
            let record = format!("$O.{}.M.{}", self.name, URL_SAFE.encode(key));
            self.stream.purge().filter(record).await.map_err(broker)
        });
        deleted.await.map(drop)
    }

    async fn keys(&self) -> Result<Vec<String>> {
        let listed = self.nats.connection.call(async {
            let objects = self.bucket.list().await.map_err(broker)?;
            objects.map_ok(|object| object.name).try_collect::<Vec<_>>().await.map_err(broker)
        });
        let mut keys = listed.await?;
        keys.sort();
        Ok(keys)
    }
}
