//! The bus on NATS and JetStream.

mod blobs;
mod connect;
mod connection;
mod log;

use std::fmt::Display;
use std::time::Duration;

use async_nats::jetstream::context::{CreateStreamErrorKind, GetStreamErrorKind};
use async_nats::jetstream::{self, ErrorCode, stream};
use xxhash_rust::xxh3::xxh3_128;

use crate::limits::BROKER_TIMEOUT;
use crate::{ConnectError, Error, Result, Retention};

#[derive(Clone)]
pub struct Nats {
    pub connection: connection::Connection,
    jetstream: jetstream::Context,
}

impl Nats {
    pub async fn connect(urls: &str) -> Result<Self, ConnectError> {
        let client = connect::connect(urls).await?;
        let mut jetstream = jetstream::new(client.clone());
        // Longer than our own deadline, so that it is ours that is reported.
        jetstream.set_timeout(2 * BROKER_TIMEOUT);
        Ok(Nats { connection: connection::Connection(client), jetstream })
    }

    pub async fn log(&self, name: &str, retention: Retention) -> Result<log::Writer> {
        log::Writer::open(self.clone(), name, retention).await
    }

    pub async fn blobs(&self, name: &str, retention: Retention) -> Result<blobs::Store> {
        blobs::Store::open(self.clone(), name, retention).await
    }

    pub async fn find_log(&self, name: &str) -> Result<Option<log::Writer>> {
        Ok(self.find(storage_name(name)).await?.map(|stream| log::Writer::of(self.clone(), stream)))
    }

    pub async fn find_blobs(&self, name: &str) -> Result<Option<blobs::Store>> {
        let name = storage_name(name);
        let Some(stream) = self.find(blobs::stream_name(&name)).await? else { return Ok(None) };
        blobs::Store::of(self.clone(), name, stream).await.map(Some)
    }

    async fn find(&self, name: String) -> Result<Option<stream::Stream>> {
        let found = self.connection.call(async {
            self.jetstream.get_stream(name).await.map(Some).or_else(|error| match error.kind() {
                GetStreamErrorKind::JetStream(it)
                    if it.error_code() == ErrorCode::STREAM_NOT_FOUND =>
                {
                    Ok(None)
                }
                _ if !self.connection.0.server_info().jetstream => Err(Error::NoJetStream),
                _ => Err(broker(error)),
            })
        });
        found.await
    }

    /// Makes a stream, or brings its configuration up to date.
    async fn declare(
        &self,
        config: stream::Config,
        retention: Retention,
    ) -> Result<stream::Stream> {
        let config = stream::Config {
            // To JetStream, zero means no limit.
            max_bytes: retention.max_bytes.max(1).try_into().unwrap_or(i64::MAX),
            max_age: retention.max_age.unwrap_or(Duration::ZERO),
            num_replicas: retention.replicas,
            ..config
        };
        let name = config.name.clone();
        let declared = self.connection.call(async {
            self.jetstream.create_or_update_stream(config).await.map_err(|error| {
                match error.kind() {
                    CreateStreamErrorKind::JetStream(error) => refusal(&error),
                    _ if !self.connection.0.server_info().jetstream => Error::NoJetStream,
                    _ => broker(error),
                }
            })?;
            self.jetstream.get_stream(name).await.map_err(broker)
        });
        declared.await
    }
}

/// JetStream's names are short, and become those of folders. This one is still recognisable, and
/// its hash keeps it apart from every other, even on a disk that ignores letter case.
fn storage_name(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    let readable: String = name.chars().take(48).map(plain).collect();
    format!("dramaturg_v1_{readable}_{:032x}", xxh3_128(name.as_bytes()))
}

fn broker(error: impl Display) -> Error {
    Error::Broker(error.to_string())
}

fn refusal(error: &jetstream::Error) -> Error {
    match error.error_code() {
        ErrorCode::JETSTREAM_NOT_ENABLED | ErrorCode::JETSTREAM_NOT_ENABLED_FOR_ACCOUNT => {
            Error::NoJetStream
        }
        ErrorCode::STORAGE_RESOURCES_EXCEEDED | ErrorCode::ACCOUNT_RESOURCES_EXCEEDED => {
            Error::Full
        }
        ErrorCode::STREAM_WRONG_LAST_SEQUENCE => Error::Fenced,
        _ => broker(error),
    }
}
