//! Three real servers, of which one dies.

use std::net::TcpListener;
use std::time::Duration;

use dramaturg_bus::{Bus, Error, Result, Retention, Sequence};
use dramaturg_testing::NatsServer;

use crate::log::entry;
use crate::{PATIENCE, patterned, roomy};

fn cluster() -> Vec<NatsServer> {
    let free = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let addresses = free.map(|listener| listener.local_addr().unwrap());
    let routes = addresses.map(|address| format!("nats://{address}")).join(", ");
    let node = |(index, address)| {
        NatsServer::with_config(&format!(
            "server_name: node{index}, jetstream {{ store_dir: store }}
             cluster {{ name: lab, listen: '{address}', routes: [{routes}] }}"
        ))
    };
    addresses.into_iter().enumerate().map(node).collect()
}

/// Tries for as long as the error is one that says to.
async fn settled<T>(mut call: impl AsyncFnMut() -> Result<T>) -> Result<T> {
    loop {
        match call().await {
            Err(error) if error.is_transient() => {}
            result => return result,
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

#[tokio::test]
async fn three_copies_outlive_the_server_that_we_were_on() {
    let mut servers = cluster();
    let bus = Bus::connect(servers[0].url()).await.unwrap();
    let retention = Retention { replicas: 3, ..roomy() };
    // Each stream, and the cluster itself, elects a leader twice, in up to nine seconds.
    tokio::time::timeout(3 * PATIENCE, async {
        let log = settled(async || bus.log("show", retention).await).await.unwrap();
        let rival = settled(async || bus.log("show", retention).await).await.unwrap();
        let blobs = settled(async || bus.blobs("show", retention).await).await.unwrap();
        settled(async || blobs.put("snapshot", patterned(300_000)).await).await.unwrap();

        for number in 1..=20 {
            if number == 10 {
                servers[0].kill();
            }
            let (after, payload) = (Sequence(number - 1), entry(number).payload);
            let appended = settled(async || log.append(after, payload.clone()).await).await;
            assert_eq!(appended, Ok(Sequence(number)));
            let refused = settled(async || rival.append(after, payload.clone()).await).await;
            assert_eq!(refused, Err(Error::Fenced));
        }
        let read = settled(async || log.read(Sequence::FIRST).await).await;
        assert_eq!(read, Ok((1..=20).map(entry).collect()));
        assert!(
            settled(async || blobs.get("snapshot").await).await == Ok(Some(patterned(300_000)))
        );
    })
    .await
    .expect("the cluster does not recover");
}
