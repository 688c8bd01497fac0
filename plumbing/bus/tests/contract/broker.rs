//! A broker that is missing, unfit, restarted or cut off.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dramaturg_bus::{Bus, ConnectError, Error, Message, Retention, Sequence};
use dramaturg_testing::NatsServer;
use futures_util::StreamExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use crate::log::{entry, fill};
use crate::{patiently, patterned, roomy, subject, until};

async fn refusal(url: &str) -> ConnectError {
    Bus::connect(url).await.err().expect("a refusal")
}

/// Stands between one client and a real server, and may change or drop what the server says.
async fn relay(
    server: &NatsServer,
    mut edit: impl FnMut(&[u8]) -> Vec<u8> + Send + 'static,
) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("nats://{}", listener.local_addr().unwrap());
    let upstream = TcpStream::connect(server.url().trim_start_matches("nats://")).await.unwrap();
    let (mut from_server, mut to_server) = upstream.into_split();
    tokio::spawn(async move {
        let (mut from_client, mut to_client) = listener.accept().await.unwrap().0.into_split();
        tokio::spawn(async move { tokio::io::copy(&mut from_client, &mut to_server).await });
        let mut buffer = vec![0; 1 << 16];
        while let Ok(size @ 1..) = from_server.read(&mut buffer).await {
            let _ = to_client.write_all(&edit(&buffer[..size])).await;
        }
    });
    url
}

#[tokio::test]
async fn a_server_that_is_not_there_is_named_without_its_password() {
    // A port that is ours, and on which nothing listens.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    let message = refusal(&format!("nats://me:secret@{address}")).await.to_string();
    assert!(message.starts_with(&format!("no NATS server answers at {address}")), "{message}");
    assert!(!message.contains("secret"), "{message}");
}

#[tokio::test]
async fn an_address_that_is_not_of_nats_is_refused() {
    for url in ["", "nats://", "http://127.0.0.1", "ws://127.0.0.1:1", "nats://127.0.0.1:port"] {
        assert!(matches!(refusal(url).await, ConnectError::BadUrl { .. }), "{url}");
    }
}

#[tokio::test]
async fn a_server_that_is_too_old_is_refused() {
    let server = NatsServer::start();
    let backdate = |said: &[u8]| {
        let said = String::from_utf8_lossy(said);
        said.replace(r#""version":"#, r#""version":"2.10.22","was":"#).into_bytes()
    };
    let message = refusal(&relay(&server, backdate).await).await.to_string();
    assert!(message.contains("is too old: it is 2.10.22, and before 2.10.23"), "{message}");
}

#[tokio::test]
async fn a_server_with_small_payloads_is_refused() {
    let server = NatsServer::with_config("max_payload: 65536");
    assert!(matches!(
        refusal(server.url()).await,
        ConnectError::SmallPayloads { limit: 65536, .. }
    ));
}

#[tokio::test]
async fn a_server_without_jetstream_says_so() {
    let server = NatsServer::with_config("");
    let bus = Bus::connect(server.url()).await.unwrap();
    assert_eq!(bus.log("show", roomy()).await.err(), Some(Error::NoJetStream));
    assert_eq!(bus.blobs("show", roomy()).await.err(), Some(Error::NoJetStream));
}

#[tokio::test]
async fn a_server_without_the_room_says_so() {
    let server = NatsServer::with_config("jetstream { store_dir: store, max_file_store: 1MB }");
    let bus = Bus::connect(server.url()).await.unwrap();
    assert_eq!(bus.log("show", Retention::bytes(2 << 20)).await.err(), Some(Error::Full));
}

#[tokio::test]
async fn credentials_come_from_the_url() {
    for (config, credentials) in [
        ("authorization { token: sesame }", "sesame"),
        ("authorization { user: me, password: 'p@ss' }", "me:p%40ss"),
    ] {
        let server = NatsServer::with_config(config);
        assert!(matches!(refusal(server.url()).await, ConnectError::Unauthorized { .. }));
        let url = server.url().replace("//", &format!("//{credentials}@"));
        assert_eq!(Bus::connect(&url).await.err(), None);
    }
}

#[tokio::test]
async fn an_append_whose_answer_is_lost_is_read_back() {
    let server = NatsServer::start();
    let lost = Arc::new(AtomicBool::new(false));
    let losing = lost.clone();
    let lose_first_answer = move |said: &[u8]| {
        let text = String::from_utf8_lossy(said);
        let is_answer = text.contains(r#"{"stream":"#) && text.contains(r#""seq":"#);
        if is_answer && !losing.swap(true, Ordering::Relaxed) { vec![] } else { said.to_vec() }
    };
    let bus = Bus::connect(&relay(&server, lose_first_answer).await).await.unwrap();
    let log = bus.log("show", roomy()).await.unwrap();
    fill(&*log, 1..=2).await;
    assert!(lost.load(Ordering::Relaxed));
    assert_eq!(log.read(Sequence::FIRST).await, Ok(vec![entry(1), entry(2)]));
}

#[tokio::test]
async fn everything_works_again_after_a_restart() {
    let mut server = NatsServer::start();
    let bus = Bus::connect(server.url()).await.unwrap();
    let mut news = bus.subscribe(subject("news").into(), None).await.unwrap();
    let log = bus.log("show", roomy()).await.unwrap();
    let blobs = bus.blobs("show", roomy()).await.unwrap();
    fill(&*log, 1..=2).await;
    blobs.put("snapshot", patterned(300_000)).await.unwrap();

    patiently(async {
        server.kill();
        let publish = async |text| bus.publish(Message::new(subject("news"), text)).await;
        until(async || bus.flush().await == Err(Error::Disconnected)).await;
        assert_eq!(publish("stale").await, Err(Error::Disconnected));
        assert_eq!(log.append(Sequence(2), entry(3).payload).await, Err(Error::Disconnected));

        server.restart();
        until(async || log.append(Sequence(2), entry(3).payload).await == Ok(Sequence(3))).await;
        assert_eq!(log.read(Sequence::FIRST).await, Ok([1, 2, 3].map(entry).into()));
        assert!(blobs.get("snapshot").await == Ok(Some(patterned(300_000))));
        publish("fresh").await.unwrap();
        assert_eq!(news.next().await.unwrap().payload, "fresh");
    })
    .await;
}
