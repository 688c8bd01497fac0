//! A blob store as a bucket of JetStream's object store, which NATS's own tools can read.
//!
//! A blob is its chunks, and then a record that names them. JetStream knows nothing of that: a put
//! that is cut off leaves chunks with no record, and age or damage can leave a record that lacks
//! chunks. Such a blob counts as absent, and what is left of it makes way when room is short.

use std::collections::HashMap;

use async_nats::jetstream::object_store::{GetErrorKind, InfoErrorKind, ObjectInfo, ObjectStore};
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

    fn chunks_subject(&self, nuid: &str) -> String {
        format!("$O.{}.C.{nuid}", self.name)
    }

    /// How many messages each matching subject has.
    async fn count(&self, filter: &str) -> Result<HashMap<String, usize>> {
        let counted = self.nats.connection.call(async {
            let subjects = self.stream.info_with_subjects(filter).await.map_err(broker)?;
            subjects.try_collect().await.map_err(broker)
        });
        counted.await
    }

    async fn purge(&self, subject: String) -> Result<()> {
        let purge = async { self.stream.purge().filter(subject).await.map_err(broker) };
        self.nats.connection.call(purge).await.map(drop)
    }

    async fn record(&self, key: &str) -> Result<Option<ObjectInfo>> {
        let found = self.nats.connection.call(async {
            match self.bucket.info(key).await {
                Ok(record) => Ok(Some(record)),
                Err(error) if error.kind() == InfoErrorKind::NotFound => Ok(None),
                Err(error) => Err(broker(error)),
            }
        });
        found.await
    }

    /// The record of a blob that has all its chunks.
    async fn whole(&self, key: &str) -> Result<Option<ObjectInfo>> {
        let Some(record) = self.record(key).await?.filter(|it| !it.deleted) else {
            return Ok(None);
        };
        let chunks = self.count(&self.chunks_subject(&record.nuid)).await?;
        if chunks.values().sum::<usize>() == record.chunks {
            return Ok(Some(record));
        }
        match self.record(key).await? {
            Some(newer) if newer.nuid != record.nuid => Ok(Some(newer)),
            _ => Ok(None),
        }
    }

    /// The client's own listing makes a consumer, which outlives it by half a minute, and in a
    /// cluster may be put on a server that lags or has died.
    async fn list(&self) -> Result<Vec<ObjectInfo>> {
        let mut records = Vec::new();
        for subject in self.count(&format!("$O.{}.M.>", self.name)).await?.keys() {
            let key = subject.rsplit('.').next().and_then(|it| URL_SAFE.decode(it).ok());
            if let Some(key) = key.and_then(|key| String::from_utf8(key).ok()) {
                records.extend(self.whole(&key).await?);
            }
        }
        Ok(records)
    }

    async fn has_room(&self, size: usize) -> Result<bool> {
        let info =
            self.nats.connection.call(async { self.stream.get_info().await.map_err(broker) });
        let info = info.await?;
        // Allows for the bookkeeping of each chunk, and for the record that describes the blob.
        let needed = (size + size / 64 + 8192) as u64;
        Ok(needed <= (info.config.max_bytes as u64).saturating_sub(info.state.bytes))
    }

    /// Drops the chunks of no whole blob. Another writer's put that is under way is lost with them.
    async fn sweep(&self) -> Result<()> {
        let mut strays = self.count(&self.chunks_subject(">")).await?;
        for record in self.list().await? {
            strays.remove(&self.chunks_subject(&record.nuid));
        }
        for subject in strays.into_keys() {
            self.purge(subject).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl BlobStore for Store {
    async fn put(&self, key: &str, value: Bytes) -> Result<()> {
        check_blob(key, &value)?;
        if !self.has_room(value.len()).await? {
            self.sweep().await?;
            if !self.has_room(value.len()).await? {
                return Err(Error::Full);
            }
        }
        let put = async { self.bucket.put(key, &mut &value[..]).await.map_err(broker) };
        self.nats.connection.call_within(BLOB_TIMEOUT, put).await.map(drop)
    }

    async fn get(&self, key: &str) -> Result<Option<Bytes>> {
        check_key(key)?;
        if self.whole(key).await?.is_none() {
            return Ok(None);
        }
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

    /// The client's own deletion stores a record of it, for which a full store has no room.
    async fn delete(&self, key: &str) -> Result<()> {
        check_key(key)?;
        let Some(record) = self.record(key).await? else { return Ok(()) };
        self.purge(format!("$O.{}.M.{}", self.name, URL_SAFE.encode(key))).await?;
        self.purge(self.chunks_subject(&record.nuid)).await
    }

    async fn keys(&self) -> Result<Vec<String>> {
        let mut keys: Vec<_> = self.list().await?.into_iter().map(|record| record.name).collect();
        keys.sort();
        Ok(keys)
    }
}
