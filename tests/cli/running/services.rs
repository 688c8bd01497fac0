//! `dramaturg services`, on a real NATS server.

use dramaturg_bus::Bus;
use dramaturg_service::{Identity, Service};
use dramaturg_testing::NatsServer;
use serde_json::Value;

use super::COUNTER;
use super::venue::{Venue, eventually};

/// Asks until the listing has that text, since a busy machine may answer late.
fn listing(venue: &Venue, line: &str, awaited: &str) -> String {
    let mut listed = String::new();
    eventually(|| {
        listed = venue.succeed(line);
        listed.contains(awaited)
    });
    listed
}

#[test]
fn a_show_is_listed_with_its_endpoints_and_their_load() {
    let (mut broker, venue) = (NatsServer::start(), Venue::new(COUNTER));
    let bus = format!("--bus {}", broker.url());
    venue.fail(&format!("services {bus}"), 0, "no service answers");

    let _show = venue.run(&bus);
    venue.succeed(&format!("send {bus} --show Counter A ADD"));
    let listed = listing(&venue, &format!("services {bus}"), "requests 1, errors 0");
    assert!(listed.starts_with("story "), "{listed}");
    assert!(listed.contains("show: Counter\n") && listed.contains(".Counter.send\n"), "{listed}");

    let listed = listing(&venue, &format!("services story --json {bus}"), r#""clients":"#);
    let story: Value = serde_json::from_str(&listed).unwrap();
    assert_eq!(story["metadata"]["show"], "Counter");
    assert_eq!(story["endpoints"][0]["name"], "send");
    assert_eq!(venue.succeed(&format!("services ape --json {bus}")), "");

    broker.kill();
    venue.fail(&format!("services {bus}"), 3, "no NATS server answers at 127.0.0.1:");
    venue.fail("services --bus http://127.0.0.1", 2, "should look like nats://");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_service_cannot_give_the_terminal_orders() {
    let (broker, venue) = (NatsServer::start(), Venue::new(COUNTER));
    let bus = Bus::connect(broker.url()).await.unwrap();
    let _rude = Service::announce(&bus, Identity::new("rude", "\x1b[2J\nstory")).await.unwrap();
    let listed = listing(&venue, &format!("services --bus {}", broker.url()), "rude");
    assert!(listed.ends_with("\\u{1b}[2J\\nstory\n"), "{listed}");
}
