//! What JetStream can leave in a blob store's stream.

use std::sync::Arc;

use async_nats::jetstream::{self, Context, stream::Stream};
use dramaturg_bus::{BlobStore, Bus, Retention};
use dramaturg_testing::NatsServer;
use futures_util::TryStreamExt;

use crate::patterned;

/// A store of a megabyte that holds the blob `kept`, and its stream as NATS's own tools see it.
async fn store(server: &NatsServer) -> (Arc<dyn BlobStore>, Context, Stream) {
    let bus = Bus::connect(server.url()).await.unwrap();
    let store = bus.blobs("s", Retention::bytes(1_000_000)).await.unwrap();
    store.put("kept", patterned(300_000)).await.unwrap();
    let jetstream = jetstream::new(async_nats::connect(server.url()).await.unwrap());
    let name = jetstream.stream_names().try_next().await.unwrap().unwrap();
    let stream = jetstream.get_stream(name).await.unwrap();
    (store, jetstream, stream)
}

#[tokio::test]
async fn the_chunks_of_a_put_that_was_cut_off_make_way() {
    let server = NatsServer::start();
    let (store, jetstream, stream) = store(&server).await;
    let stray = stream.cached_info().config.subjects[0].replace('>', "stray");
    jetstream.publish(stray, patterned(600_000)).await.unwrap().await.unwrap();
    assert_eq!(store.put("next", patterned(300_000)).await, Ok(()));
    assert!(store.get("kept").await == Ok(Some(patterned(300_000))));
}

#[tokio::test]
async fn a_blob_that_has_lost_a_chunk_is_absent_and_can_be_put_again() {
    let server = NatsServer::start();
    let (store, _, stream) = store(&server).await;
    stream.delete_message(1).await.unwrap();
    assert_eq!(store.keys().await, Ok(vec![]));
    assert_eq!(store.get("kept").await, Ok(None));
    store.put("kept", patterned(900_000)).await.unwrap();
    assert!(store.get("kept").await == Ok(Some(patterned(900_000))));
}

#[tokio::test]
async fn a_listing_leaves_no_consumer_behind() {
    let server = NatsServer::start();
    let (store, _, stream) = store(&server).await;
    assert_eq!(store.keys().await.unwrap(), ["kept"]);
    assert_eq!(stream.get_info().await.unwrap().state.consumer_count, 0);
}
