//! `serve planner`, over gRPC and on a real NATS server.

use std::time::Duration;

use dramaturg_bus::{Bus, Message};
use dramaturg_service::{CALL_HEADER, TIMEOUT_HEADER, call, call_subject, cancel_subject};
use dramaturg_testing::NatsServer;
use dramaturg_wire::v1::no_plot::Cause;
use dramaturg_wire::v1::planner_service_client::PlannerServiceClient;
use dramaturg_wire::v1::planner_service_server::SERVICE_NAME;
use dramaturg_wire::v1::{self, repair_response};
use futures_util::stream;
use prost::Message as _;
use tonic::Code;
use tonic::transport::Channel;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;

use super::{PIGEONS, story};
use crate::venue::{PATIENCE, Venue};

type Client = PlannerServiceClient<Channel>;

fn request([domain, problem]: [&str; 2], effort: v1::Effort) -> v1::PlanRequest {
    let premise =
        v1::Premise { domain: domain.into(), problem: problem.into(), narrative: String::new() };
    v1::PlanRequest { premise: Some(premise), effort: Some(effort), variants: 0 }
}

fn vault() -> v1::PlanRequest {
    request([&story("vault/domain.hddl"), &story("vault/problem.hddl")], v1::Effort::default())
}

fn endless() -> v1::PlanRequest {
    request(PIGEONS, v1::Effort::default())
}

/// The calls for plans that it has had, and has in hand.
async fn load(client: &Client) -> (u64, u64) {
    let described =
        client.clone().describe(v1::PlannerServiceDescribeRequest {}).await.unwrap().into_inner();
    (described.services[0].requests, described.services[0].outstanding)
}

async fn until_busy(client: &Client) {
    let busy = async {
        while load(client).await.1 == 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(PATIENCE, busy).await.unwrap();
}

/// A replica with one thread can answer only once its last search has really stopped.
async fn assert_free(client: &Client) {
    let answer = tokio::time::timeout(PATIENCE, client.clone().plan(vault())).await;
    assert_eq!(answer.unwrap().unwrap().into_inner().plots.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn it_plans_repairs_and_describes_itself_over_grpc() {
    let venue = Venue::new("");
    let planner = venue.spawn("serve planner", true);
    let channel = planner.channel().await;
    let mut client = Client::new(channel.clone());
    let plan = client.plan(vault()).await.unwrap().into_inner().plots.remove(0).text;
    let history = story("vault/key-gone.history");
    let repair = v1::RepairRequest { premise: vault().premise, effort: None, plan, history };
    let outcome = client.repair(repair.clone()).await.unwrap().into_inner().outcome;
    let Some(repair_response::Outcome::Plot(plot)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(plot.repair.unwrap().dropped, ["(take ada key hall)", "(unlock ada vault)"]);

    let refusal = client
        .repair(v1::RepairRequest { history: "\n(do (dance))".into(), ..repair })
        .await
        .unwrap_err();
    assert_eq!(
        (refusal.code(), refusal.message()),
        (Code::InvalidArgument, "history:2:6: unknown task or action dance")
    );
    let none = v1::Effort::default();
    for (request, cause) in [
        (
            request([&story("vault/domain.hddl"), "(define (problem p) (:goal (lit)))"], none),
            Cause::Impossible,
        ),
        (request(PIGEONS, v1::Effort { timeout_ms: 20, ..none }), Cause::OutOfTime),
        (request(PIGEONS, v1::Effort { work: 100_000, ..none }), Cause::OutOfWork),
        (request(PIGEONS, v1::Effort { memory_bytes: 100_000, ..none }), Cause::OutOfMemory),
    ] {
        assert_eq!(
            client.plan(request).await.unwrap().into_inner().no_plot.unwrap().cause(),
            cause
        );
    }
    assert_eq!(load(&client).await, (5, 0));

    let health = HealthClient::new(channel.clone())
        .check(HealthCheckRequest { service: SERVICE_NAME.into() })
        .await;
    assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
    let message_request = Some(MessageRequest::ListServices(String::new()));
    let asked = stream::iter([ServerReflectionRequest { host: String::new(), message_request }]);
    let listed = ServerReflectionClient::new(channel).server_reflection_info(asked).await;
    assert!(format!("{:?}", listed.unwrap().into_inner().message().await).contains(SERVICE_NAME));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deadline_or_a_cancellation_frees_the_thread_on_either_transport() {
    let (broker, venue) = (NatsServer::start(), Venue::new(""));
    let planner = venue
        .spawn(&format!("serve planner --threads 1 --timeout 1h --bus {}", broker.url()), true);
    let (client, bus) =
        (Client::new(planner.channel().await), Bus::connect(broker.url()).await.unwrap());

    let mut hurried = tonic::Request::new(endless());
    hurried.set_timeout(Duration::from_millis(100));
    client.clone().plan(hurried).await.unwrap_err();
    assert_free(&client).await;

    let mut caller = client.clone();
    tokio::select! {
        answer = caller.plan(endless()) => panic!("{answer:?}"),
        () = until_busy(&client) => {}
    }
    assert_free(&client).await;

    let with = |header, value| {
        let mut message = Message::new(call_subject("plan"), endless().encode_to_vec());
        message.headers.insert(header, value).unwrap();
        message
    };
    let late = call(&bus, with(TIMEOUT_HEADER, "100"), PATIENCE).await.unwrap_err();
    assert!(late.to_string().contains("deadline passed"), "{late}");
    assert_free(&client).await;

    let _replies = bus.request_many(with(CALL_HEADER, "mine")).await.unwrap();
    until_busy(&client).await;
    bus.publish(Message::new(cancel_subject(), "mine")).await.unwrap();
    assert_free(&client).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn replicas_share_the_calls_and_give_the_same_answer() {
    let (broker, venue) = (NatsServer::start(), Venue::new(""));
    let replicas =
        [(); 2].map(|()| venue.spawn(&format!("serve planner --bus {}", broker.url()), true));
    let bus = Bus::connect(broker.url()).await.unwrap();
    let clients =
        [Client::new(replicas[0].channel().await), Client::new(replicas[1].channel().await)];
    let expected = clients[0].clone().plan(vault()).await.unwrap().into_inner();
    for _ in 0..40 {
        let reply =
            call(&bus, Message::new(call_subject("plan"), vault().encode_to_vec()), PATIENCE).await;
        assert_eq!(v1::PlanResponse::decode(reply.unwrap().payload).unwrap(), expected);
    }
    let (first, second) = (load(&clients[0]).await.0, load(&clients[1]).await.0);
    assert!(first > 1 && second > 0 && first + second == 41, "{first} and {second}");
}
