//! Request and reply through our bus, beside the bare NATS client, on one real server.
//!
//! The ways take turns in short rounds, so that whatever else the machine does falls on all alike.

#![allow(clippy::print_stdout, reason = "a benchmark's job is to print its figures")]

use std::time::{Duration, Instant};

use dramaturg_bus::{Bus, Bytes, Message, Subject};
use dramaturg_service::{Identity, Offer, Service, call};
use dramaturg_testing::NatsServer;
use futures_util::StreamExt;

const ROUNDS: usize = 200;
const REQUESTS_IN_A_ROUND: usize = 25;
const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug)]
enum Way {
    /// The NATS client at both ends.
    Bare,
    /// Our bus at both ends.
    Bus,
    /// A service's endpoint, which also counts its load and takes replies in chunks.
    Service,
}

/// Starts a responder for each way, each on a connection of its own.
async fn echo(url: &str) -> Result<(), Box<dyn std::error::Error>> {
    let client = async_nats::connect(url).await?;
    let mut requests = client.subscribe("echo.nat").await?;
    client.flush().await?;
    tokio::spawn(async move {
        while let Some(request) = requests.next().await {
            client.publish(request.reply.unwrap(), request.payload).await.unwrap();
        }
    });

    let bus = Bus::connect(url).await?;
    let mut requests = bus.subscribe(Subject::parse("echo.bus")?.into(), None).await?;
    tokio::spawn(async move {
        while let Some(request) = requests.next().await {
            bus.publish(request.reply(request.payload.clone()).unwrap()).await.unwrap();
        }
    });

    let service = Service::announce(&Bus::connect(url).await?, Identity::new("echo", "")).await?;
    let mut calls = service.offer(Offer::new("echo", Subject::parse("echo.srv")?)).await?;
    tokio::spawn(async move {
        while let Some(call) = calls.next().await {
            let payload = call.request.payload.clone();
            call.reply(payload).await.unwrap();
        }
    });
    Ok(())
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = NatsServer::start();
    echo(server.url()).await?;
    let client = async_nats::connect(server.url()).await?;
    let bus = Bus::connect(server.url()).await?;
    let (to_bus, to_service) = (Subject::parse("echo.bus")?, Subject::parse("echo.srv")?);

    println!(
        "{:>8} {:>8} {:>10} {:>10} {:>12}",
        "bytes", "way", "median µs", "p99 µs", "median/bare"
    );
    for size in [64, 4 << 10, 256 << 10] {
        let payload = Bytes::from(vec![7; size]);
        let message = |subject: &Subject| Message::new(subject.clone(), payload.clone());
        let mut ways = [Way::Bare, Way::Bus, Way::Service].map(|way| (way, Vec::new()));
        for _ in 0..ROUNDS {
            for (way, times) in &mut ways {
                for _ in 0..REQUESTS_IN_A_ROUND {
                    let started = Instant::now();
                    let echoed = match way {
                        Way::Bare => client.request("echo.nat", payload.clone()).await?.payload,
                        Way::Bus => bus.request(message(&to_bus), TIMEOUT).await?.payload,
                        Way::Service => call(&bus, message(&to_service), TIMEOUT).await?.payload,
                    };
                    times.push(started.elapsed().as_secs_f64() * 1e6);
                    assert!(echoed == payload);
                }
            }
        }
        let mut bare = None;
        for (way, mut times) in ways {
            times.sort_by(f64::total_cmp);
            let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
            let (way, ratio) = (format!("{way:?}"), median / *bare.get_or_insert(median));
            println!("{size:>8} {way:>8} {median:>10.1} {p99:>10.1} {ratio:>12.2}");
        }
    }
    Ok(())
}
