//! `run` and `send`, and the service over gRPC.

use dramaturg_wire::v1::connect_request::Message as Up;
use dramaturg_wire::v1::connect_response::Message as Down;
use dramaturg_wire::v1::{self, Action, Phase};
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tonic::{Code, Streaming};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::COUNTER;
use super::venue::{PATIENCE, Running, Venue};

struct Link(mpsc::UnboundedSender<Up>, Streaming<v1::ConnectResponse>);

impl Link {
    async fn open(show: &Running<'_>, name: &str) -> Link {
        let (up, mut sent) = mpsc::unbounded_channel();
        up.send(Up::Hello(v1::Hello { name: name.into(), ..Default::default() })).unwrap();
        let requests = stream::poll_fn(move |context| sent.poll_recv(context));
        let requests = requests.map(|message| v1::ConnectRequest { message: Some(message) });
        Link(up, show.client().await.connect(requests).await.unwrap().into_inner())
    }

    async fn find<T>(&mut self, pick: impl Fn(Down) -> Option<T>) -> T {
        let found = async {
            loop {
                let message = self.1.message().await.unwrap().expect("the link has ended");
                if let Some(found) = pick(message.message.unwrap()) {
                    return found;
                }
            }
        };
        tokio::time::timeout(PATIENCE, found).await.unwrap()
    }

    async fn command(&mut self) -> v1::Command {
        self.find(|message| match message {
            Down::Batch(mut batch) => batch.commands.pop(),
            _ => None,
        })
        .await
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn it_prints_readably_and_send_reads_its_arguments_as_values() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("");
    show.send("A SAY -3 0451").stdout.wait_for("-2 04511");
    let printed = show.stop().await;
    assert!(printed.starts_with("       0  A              gfx    make A\n"), "{printed}");
}

#[test]
fn a_visitors_text_cannot_give_the_terminal_orders() {
    let venue = Venue::new(COUNTER);
    venue.run("").send("A SAY \x1b[2J x").stdout.wait_for(r"\u{1b}[2J1 x1");
}

#[test]
fn send_says_why_it_failed() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("--wait-for dome");
    let send = format!("send --connect {}", show.address);
    venue.fail(&format!("{send} Nobody ADD"), 2, "Nobody");
    venue.fail(&format!("{send} A ADD --timeout 0.2"), 3, "waiting for clients");
    drop(show);
    venue.fail(&format!("{send} A ADD"), 3, "no show is running");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_starts_the_show_finishes_a_command_and_is_told_of_the_end() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("--wait-for dome");
    show.stderr.wait_for("waiting for dome");
    let mut link = Link::open(&show, "dome").await;
    assert_eq!(link.command().await.words, ["make", "A"]);

    show.send("A PLAY");
    let play = link.command().await;
    assert!(play.report);
    let finish = v1::input::Kind::Finish(v1::Finish { command: play.id, ..Default::default() });
    link.0
        .send(Up::Input(v1::Input { number: 1, kind: Some(finish), ..Default::default() }))
        .unwrap();
    link.find(|it| matches!(it, Down::Ack(v1::Ack { number: 1, .. })).then_some(())).await;
    show.stdout.wait_for("done ok");

    show.control(Action::Stop).await.unwrap();
    assert_eq!(link.command().await.text, "bye");
    let is_ended = |it| matches!(it, Down::Goodbye(it) if it.reason() == v1::GoodbyeReason::Ended);
    link.find(|it| is_ended(it).then_some(())).await;
    show.ended(0);
}

#[tokio::test(flavor = "multi_thread")]
async fn poses_move_and_are_numbered() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("");
    let frames = show.client().await.watch_poses(v1::WatchPosesRequest::default()).await.unwrap();
    let frames = frames.into_inner().take(9).map(|frame| frame.unwrap().frame().clone());
    let (frames, mut reader) =
        (frames.collect::<Vec<_>>().await, dramaturg_wire::PoseReader::default());
    assert!(frames.is_sorted_by(|first, second| first.number < second.number));
    assert!(frames.iter().any(|frame| !frame.moved.is_empty()));
    for frame in frames.into_iter().map(|frame| reader.expand(frame)) {
        let pose = frame.poses.iter().find(|pose| pose.agent == "A").unwrap();
        assert_eq!(pose.linear_velocity, [1000.0, 0.0, 0.0]);
        assert_eq!(pose.location[0].round(), 20.0 * (frame.tick + 1) as f64);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_service_pauses_steps_stops_and_starts_again() {
    let venue = Venue::new(COUNTER);
    let show = venue.spawn("serve story .", true);
    show.send("A ADD");
    let paused = show.control(Action::Pause).await.unwrap();
    let stepped = show.control(Action::Step).await.unwrap();
    assert_eq!((stepped.phase(), stepped.next_tick), (Phase::Paused, paused.next_tick + 1));

    let mut client = show.client().await;
    let read = |agent: &str| v1::ReadStateRequest { agents: vec![agent.into()] };
    let state = client.read_state(read("A")).await.unwrap().into_inner();
    assert_eq!(state.status.unwrap().next_tick, stepped.next_tick);
    assert_eq!(state.agents[0].variables["n"].kind, Some(v1::value::Kind::Number(1.0)));
    assert_eq!(client.read_state(read("B")).await.unwrap_err().code(), Code::NotFound);

    show.control(Action::Restart).await.unwrap();
    show.stdout.wait_for("start 1");
    show.send("A ADD").control(Action::Stop).await.unwrap();
    show.stderr.wait_for("stopped");
    assert_eq!(show.control(Action::Pause).await.unwrap_err().code(), Code::FailedPrecondition);
    show.control(Action::Start).await.unwrap();
    show.send("A ADD").stdout.wait_for("count 1 of 3");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_guards_all_but_health() {
    let venue = Venue::new(COUNTER);
    venue.fail("run . --listen 0.0.0.0:0", 2, "needs a token");
    let show = venue.run("--token sesame\r");
    assert_eq!(show.control(Action::Stop).await.unwrap_err().code(), Code::Unauthenticated);
    venue.fail(&format!("send --connect {} --token sesam A ADD", show.address), 2, "token");
    venue.fail("run . --token sésame", 2, "plain ASCII");
    show.send("--token sesame A ADD").stdout.wait_for("count 1 of 1");
    let service = "dramaturg.v1.StoryService".into();
    let health =
        HealthClient::new(show.channel().await).check(HealthCheckRequest { service }).await;
    assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
}

#[tokio::test(flavor = "multi_thread")]
async fn reflection_describes_the_service() {
    use tonic_reflection::pb::v1::ServerReflectionRequest;
    use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
    use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
    use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;

    let venue = Venue::new(COUNTER);
    let show = venue.run("");
    let asked = MessageRequest::FileContainingSymbol("dramaturg.v1.StoryService".into());
    let request = ServerReflectionRequest { message_request: Some(asked), ..Default::default() };
    let mut client = ServerReflectionClient::new(show.channel().await);
    let mut answers = client.server_reflection_info(stream::iter([request])).await.unwrap();
    let answer = answers.get_mut().message().await.unwrap().unwrap().message_response;
    let Some(MessageResponse::FileDescriptorResponse(files)) = answer else { panic!("{answer:?}") };
    assert!(String::from_utf8_lossy(&files.file_descriptor_proto[0]).contains("WatchPoses"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_stop_it_in_order() {
    use rustix::process::Signal;
    let venue = Venue::new(COUNTER);
    for signal in [Signal::INT, Signal::TERM] {
        let show = venue.run("");
        show.stdout.wait_for("start");
        show.signal(signal);
        assert!(show.ended(0).ends_with("bye\n"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn neither_a_blocked_stdout_nor_a_client_that_never_reads_holds_up_the_show() {
    let chatter =
        format!("<reflex><gfxcommand>{}</gfxcommand></reflex></agent>", "x".repeat(200_000));
    let venue = Venue::new(&COUNTER.replace("</agent>", &chatter).replace("\"50\"", "\"500\""));
    let show = venue.spawn("run . --wait-for deaf", false);
    let _deaf = Link::open(&show, "deaf").await;
    show.stderr.wait_for("stdout is not being read");
    show.send("A ADD");
    show.stop().await;
}

#[test]
fn watch_takes_up_an_edit_and_outlasts_a_broken_one() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("--watch");
    show.send("A ADD");
    venue.edit("<show");
    show.stderr.wait_for("error");
    venue.edit(&COUNTER.replace(" of ", " out of "));
    show.stderr.wait_for("the edited show runs");
    show.send("A ADD").stdout.wait_for("count 2 out of 2");
}

#[test]
fn a_negative_argument_is_not_taken_for_a_flag() {
    let venue = Venue::new(&COUNTER.replace("{= b + 1}", "{= b.x * 2}"));
    let show = venue.run("--headless");
    let mut send = venue.command("send A SAY -.5");
    assert!(send.args(["-4 0 0", "--connect", &show.address]).status().unwrap().success());
    show.stdout.wait_for("0.5 -8");
    venue.fail(&format!("send --connect {} A SAY 1 --nonsense", show.address), 2, "--nonsense");
}

#[test]
fn it_does_not_wait_for_a_client_with_no_name() {
    let venue = Venue::new(COUNTER);
    venue.run("--wait-for b,,a,").stderr.wait_for("waiting for a, b\n");
    venue.run("--wait-for=").stdout.wait_for("start 0");
}
