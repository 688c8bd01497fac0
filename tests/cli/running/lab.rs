//! Shows on a real NATS server.

use dramaturg_bus::{Bus, Message};
use dramaturg_testing::NatsServer;
use dramaturg_wire::{subject, v1};
use futures_util::StreamExt;
use prost::Message as _;

use super::COUNTER;
use super::venue::{PATIENCE, Venue};

fn replicated(broker: &NatsServer) -> String {
    format!("--bus {} --level replicated --keep-bytes 64MiB", broker.url())
}

#[test]
fn shows_share_a_broker_under_their_own_names() {
    let broker = NatsServer::start();
    let bus = format!("--bus {}", broker.url());
    let (one, other) = (Venue::new(COUNTER), Venue::new(&COUNTER.replace("Counter", "a.*.>")));
    one.fail(&format!("send {bus} A ADD"), 3, "no show is running");
    let first = one.run(&bus);
    one.succeed(&format!("send {bus} --show Counter A ADD"));
    one.fail(&format!("send {bus} --show Counter Nobody ADD"), 2, "Nobody");
    one.fail(&format!("run . --journal second {bus}"), 2, "already running on this bus");

    let second = other.run(&bus);
    other.succeed(&format!("send {bus} --show a.*.> A SAY 1 2"));
    assert!(!second.stdout.wait_for("2 3").contains("count"));
    assert!(!first.send("A ADD").stdout.wait_for("count 2 of 2").contains("2 3"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_state_larger_than_a_message_comes_in_chunks_and_nonsense_gets_a_goodbye() {
    let broker = NatsServer::start();
    let variable = format!(r#"<var name="story" value="{}"/>"#, "x".repeat(9000));
    let venue = Venue::new(&format!(
        r#"<show name="Big"><agent name="F" count="300">{variable}</agent></show>"#
    ));
    let _show = venue.run(&replicated(&broker));
    let (bus, subjects) = (Bus::connect(broker.url()).await.unwrap(), subject::Story::new("Big"));
    let reply = dramaturg_service::call(&bus, Message::new(subjects.read_state(), ""), PATIENCE);
    let state = v1::ReadStateResponse::decode(reply.await.unwrap().payload).unwrap();
    assert_eq!(state.agents.iter().filter(|agent| agent.name.starts_with('F')).count(), 300);

    let mut down = bus.subscribe(subjects.down().child("x").into(), None).await.unwrap();
    bus.publish(Message::new(subjects.up().child("x"), &b"\xff\xff"[..])).await.unwrap();
    let answer = v1::ConnectResponse::decode(down.next().await.unwrap().payload).unwrap();
    let Some(v1::connect_response::Message::Goodbye(goodbye)) = answer.message else { panic!() };
    assert_eq!(goodbye.reason(), v1::GoodbyeReason::Refused);
}

#[test]
fn a_replicated_show_goes_on_from_another_machine_and_then_from_the_first() {
    let broker = NatsServer::start();
    // The edit makes a record that is larger than a message.
    let padded = COUNTER.replace("<agent", &format!("<!-- {} --><agent", "x".repeat(2 << 20)));
    let (here, there) = (Venue::new(COUNTER), Venue::new(&padded));
    here.fail("run . --level replicated", 2, "needs --bus");
    for (n, venue) in [&here, &there, &here, &here].into_iter().enumerate() {
        let count = format!("count {0} of {0}", n + 1);
        venue.run(&replicated(&broker)).send("A ADD").stdout.wait_for(&count);
    }
    assert_eq!(here.succeed("replay journal").lines().filter(|it| it.contains("count")).count(), 4);
}

#[test]
fn without_its_broker_a_replicated_show_plays_on_and_then_catches_up() {
    let mut broker = NatsServer::start();
    let (here, there) = (Venue::new(COUNTER), Venue::new(COUNTER));
    let show = here.run(&replicated(&broker));
    show.send("A ADD");
    broker.kill();
    here.fail(&format!("send --connect {} A ADD", show.address), 0, "its journal is failing");
    broker.restart();
    show.stderr.wait_for("the journal is being written again");
    show.send("A ADD");
    drop(show);
    there.run(&replicated(&broker)).send("A ADD").stdout.wait_for("count 4 of 4");
}

#[cfg(unix)]
#[test]
fn an_engine_that_froze_is_fenced_out_when_it_wakes() {
    use rustix::process::Signal;
    let broker = NatsServer::start();
    let (here, there) = (Venue::new(COUNTER), Venue::new(COUNTER));
    let frozen = here.run(&replicated(&broker));
    frozen.send("A ADD").signal(Signal::STOP);
    let successor = there.run(&replicated(&broker));
    successor.send("A ADD");
    frozen.signal(Signal::CONT);
    frozen.stderr.wait_for("another engine has taken over");
    frozen.ended(1);
    successor.send("A ADD").stdout.wait_for("count 3 of 3");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_command_too_large_for_the_bus_is_left_out_and_the_next_still_comes() {
    let broker = NatsServer::start();
    let venue = Venue::new(&format!(
        r#"<show name="Big"><client name="c" required="y"/><agent name="A">
          <var name="x" value="{}"/>
          <action signal="START">
            <gfxcommand>before</gfxcommand><gfxcommand>{{@x}}</gfxcommand><gfxcommand>after</gfxcommand>
          </action>
        </agent></show>"#,
        "x".repeat(524_280)
    ));
    let show = venue.run(&format!("--bus {}", broker.url()));
    let (bus, subjects) = (Bus::connect(broker.url()).await.unwrap(), subject::Story::new("Big"));
    let mut down = bus.subscribe(subjects.down().child("x").into(), None).await.unwrap();
    let hello = v1::Hello { name: "c".into(), ..Default::default() };
    let hello = v1::ConnectRequest { message: Some(v1::connect_request::Message::Hello(hello)) };
    bus.publish(Message::new(subjects.up().child("x"), hello.encode_to_vec())).await.unwrap();

    let (mut texts, mut position) = (Vec::new(), String::new());
    while texts.len() < 2 {
        let message = tokio::time::timeout(PATIENCE, down.next()).await.unwrap().unwrap();
        let response = v1::ConnectResponse::decode(message.payload).unwrap();
        if let Some(v1::connect_response::Message::Batch(batch)) = response.message {
            assert_eq!(batch.previous, std::mem::replace(&mut position, batch.position));
            texts.extend(batch.commands.into_iter().map(|command| command.text));
        }
    }
    assert_eq!(texts, ["before", "after"]);
    show.stderr.wait_for("too large for a client on the bus");
}

#[test]
fn send_goes_where_its_flag_says_and_not_where_the_environment_does() {
    let (broker, here, there) = (NatsServer::start(), Venue::new(COUNTER), Venue::new(COUNTER));
    let (direct, on_bus) = (here.run(""), there.run(&format!("--bus {}", broker.url())));
    let send = |line: String, variable, value: &str| {
        assert!(here.command(&line).env(variable, value).status().unwrap().success());
    };
    let bus = format!("--bus {} --show Counter", broker.url());
    send(format!("send {bus} A SAY 1 2"), "DRAMATURG_CONNECT", &direct.address);
    send(format!("send --connect {} A ADD", direct.address), "DRAMATURG_BUS", broker.url());
    assert!(!direct.stdout.wait_for("count 1").contains("2 3"));
    assert!(!on_bus.stdout.wait_for("2 3").contains("count"));
}
