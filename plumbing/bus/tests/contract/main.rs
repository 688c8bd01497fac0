//! What both buses promise, tested on each; and what only a real broker can do wrong.

/// Makes two tests of each function that takes two handles on a bus: one in this process, and one
/// with two connections to a real server.
macro_rules! on_both_buses {
    ($($test:ident),* $(,)?) => {
        mod in_process {$(
            #[tokio::test]
            async fn $test() {
                let bus = dramaturg_bus::Bus::in_process();
                crate::patiently(super::$test(bus.clone(), bus)).await;
            }
        )*}
        mod nats {$(
            #[tokio::test]
            async fn $test() {
                let server = dramaturg_testing::NatsServer::start();
                let connect = async || dramaturg_bus::Bus::connect(server.url()).await.unwrap();
                crate::patiently(super::$test(connect().await, connect().await)).await;
            }
        )*}
    };
}

mod blobs;
mod broker;
mod bucket;
mod cluster;
mod log;
mod messaging;

use std::time::Duration;

use dramaturg_bus::{Bytes, Retention, Subject};

/// Only a test that would hang waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

async fn patiently<T>(test: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, test).await.expect("the test hangs")
}

async fn until(mut condition: impl AsyncFnMut() -> bool) {
    while !condition().await {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

fn subject(text: &str) -> Subject {
    Subject::parse(text).unwrap()
}

fn roomy() -> Retention {
    Retention::bytes(64 << 20)
}

/// Bytes in which a chunk that was lost or misplaced would show.
fn patterned(size: usize) -> Bytes {
    (0..size).map(|index| (index % 251) as u8).collect()
}
