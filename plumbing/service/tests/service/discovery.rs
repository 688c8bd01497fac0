use std::time::Duration;

use async_nats::service::{self as micro, ServiceExt};
use dramaturg_bus::limits::CHUNKED_REPLY_BYTES;
use dramaturg_bus::{Bus, Error, Message, Subject};
use dramaturg_service::{CallError, Identity, Instance, Offer, Refusal, Service, call, discover};
use dramaturg_testing::NatsServer;
use futures_util::StreamExt;

use crate::PATIENCE;

fn ray() -> Subject {
    Subject::ROOT.child("ape").child("ray")
}

/// Listens for longer and longer, so that a busy machine makes this slow but not wrong.
async fn find(bus: &Bus, name: Option<&str>, count: usize) -> Vec<Instance> {
    for wait in (4..15).map(|power| Duration::from_millis(1 << power)) {
        let found = discover(bus, name, wait).await.unwrap();
        if found.len() == count && found.iter().all(|instance| instance.started.is_some()) {
            return found;
        }
    }
    panic!("there are not {count} instances");
}

async fn services_come_answer_and_go(bus: Bus) {
    assert_eq!(discover(&bus, None, PATIENCE).await, Ok(vec![]));
    let identity = Identity::new("ape", "Casts rays").with("scene", "reef");
    let ape = Service::announce(&bus, identity).await.unwrap();
    let story = Service::announce(&bus, Identity::new("story", "")).await.unwrap();
    let mut rays = ape.offer(Offer::new("ray", ray()).with("params", "from, to")).await.unwrap();
    rays.gauges().set("triangles", 12.0);

    let ask = || call(&bus, Message::new(ray(), "where"), PATIENCE);
    let large = vec![7; 3 << 20];
    let (reply, sent) =
        tokio::join!(ask(), async { rays.next().await.unwrap().reply(large.clone()).await });
    assert!(sent.is_ok() && reply.unwrap().payload == large);

    let endless = vec![0; CHUNKED_REPLY_BYTES + 1];
    let (reply, sent) =
        tokio::join!(ask(), async { rays.next().await.unwrap().reply(endless).await });
    assert!(matches!(sent, Err(Error::TooLarge { .. })));
    assert!(matches!(reply, Err(CallError::Refused(Refusal { code: 413, .. }))));

    let refusal = |reason: &str| Refusal { code: 400, reason: reason.into() };
    let (reply, sent) = tokio::join!(ask(), async {
        rays.next().await.unwrap().refuse(refusal("no\nscene")).await
    });
    assert_eq!((reply, sent), (Err(refusal("no scene").into()), Ok(())));

    bus.publish(Message::new(ray(), "")).await.unwrap();
    let unanswered = rays.next().await.unwrap();
    let found = find(&bus, None, 2).await;
    assert_eq!([&found[0].id, &found[1].id], [ape.id(), story.id()]);
    assert_eq!((&*found[0].description, &*found[0].metadata["scene"]), ("Casts rays", "reef"));
    let [load] = &found[0].endpoints[..] else { panic!("{found:?}") };
    assert_eq!((&*load.subject, &*load.metadata["params"]), ("dramaturg.v1.ape.ray", "from, to"));
    assert_eq!(
        (load.requests, load.errors, load.last_error.as_deref()),
        (4, 2, Some("400:no scene"))
    );
    assert_eq!((load.gauges["outstanding"], load.gauges["triangles"]), (1.0, 12.0));

    drop((unanswered, rays));
    assert_eq!(find(&bus, Some("ape"), 1).await[0].endpoints, []);
    drop(ape);
    assert_eq!(find(&bus, None, 1).await[0].name, "story");

    let refused = Service::announce(&bus, Identity::new("two words", "")).await;
    assert!(matches!(refused, Err(Error::Invalid { .. })));
}

#[tokio::test]
async fn services_come_answer_and_go_in_process() {
    services_come_answer_and_go(Bus::in_process()).await;
}

#[tokio::test]
async fn services_come_answer_and_go_on_nats() {
    let server = NatsServer::start();
    services_come_answer_and_go(Bus::connect(server.url()).await.unwrap()).await;
}

#[tokio::test]
async fn the_nats_library_reads_what_we_announce() {
    let server = NatsServer::start();
    let bus = Bus::connect(server.url()).await.unwrap();
    let ape = Service::announce(&bus, Identity::new("ape", "Casts rays")).await.unwrap();
    let _rays = ape.offer(Offer::new("ray", ray())).await.unwrap();

    let outsider = async_nats::connect(server.url()).await.unwrap();
    let ask = async |subject: String| outsider.request(subject, "".into()).await.unwrap().payload;
    let ping: micro::PingResponse = serde_json::from_slice(&ask("$SRV.PING".into()).await).unwrap();
    assert_eq!((&*ping.kind, &*ping.id), ("io.nats.micro.v1.ping_response", ape.id()));
    let info: micro::Info = serde_json::from_slice(&ask("$SRV.INFO.ape".into()).await).unwrap();
    assert_eq!(info.endpoints[0].subject, "dramaturg.v1.ape.ray");
    let stats = ask(format!("$SRV.STATS.ape.{}", ape.id())).await;
    let stats: micro::Stats = serde_json::from_slice(&stats).unwrap();
    assert_eq!((&*stats.endpoints[0].name, stats.endpoints[0].requests), ("ray", 0));
}

#[tokio::test]
async fn we_find_and_call_a_service_of_the_nats_library() {
    let server = NatsServer::start();
    let bus = Bus::connect(server.url()).await.unwrap();
    let outsider = async_nats::connect(server.url()).await.unwrap();
    let service = outsider.service_builder().start("weather", "1.2.3").await.unwrap();
    let mut forecasts = service.endpoint("forecast").await.unwrap();
    let mut hecklers = outsider.subscribe("$SRV.INFO").await.unwrap();
    tokio::spawn(async move {
        while let Some(question) = hecklers.next().await {
            outsider.publish(question.reply.unwrap(), "not JSON".into()).await.unwrap();
        }
    });

    let found = find(&bus, None, 1).await;
    assert_eq!((&*found[0].name, &*found[0].version), ("weather", "1.2.3"));
    let subject = Subject::parse(&found[0].endpoints[0].subject).unwrap();
    let (reply, ()) = tokio::join!(call(&bus, Message::new(subject, ""), PATIENCE), async {
        let error = micro::error::Error { status: "no satellite".into(), code: 503 };
        forecasts.next().await.unwrap().respond(Err(error)).await.unwrap();
    });
    assert_eq!(reply, Err(Refusal { code: 503, reason: "no satellite".into() }.into()));
}
