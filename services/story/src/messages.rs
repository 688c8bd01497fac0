//! Between the wire's messages and the live show's.

use dramaturg_delivery::{Farewell, FromClient, Hello, Item, Phase, ToClient};
use dramaturg_engine::Input;
use dramaturg_journal::Durability;
use dramaturg_live::{Action, Status};
use dramaturg_service::telemetry::Trace;
use dramaturg_wire::{Malformed, v1};
use prost::Message;

use crate::tracer::Crossing;

/// More than a client can have been sent in the five minutes that it may be behind.
const MAX_WAITING: usize = 4096;

pub(crate) fn from_client(request: v1::ConnectRequest, crossing: &Crossing) -> FromClient {
    use v1::connect_request::Message::*;
    let bytes = request.encoded_len();
    match request.message {
        Some(Hello(hello)) => FromClient::Hello(from_hello(hello)),
        Some(Input(v1::Input { number, kind, traceparent })) => {
            let item = item(kind).map_err(|why| why.to_string());
            if let (Ok(Item::Input(input)), false) = (&item, traceparent.is_empty()) {
                crossing.expect(input, Trace::from_traceparent(&traceparent));
            }
            FromClient::Input { number, item, bytes }
        }
        Some(Alive(alive)) => {
            let waiting = alive.waiting.into_iter().take(MAX_WAITING).map(Into::into).collect();
            FromClient::Alive { waiting, devices: alive.devices }
        }
        Some(Leave(_)) => FromClient::Leave,
        None => FromClient::Malformed("a message is a hello, an input, alive or leave".into()),
    }
}

fn from_hello(hello: v1::Hello) -> Hello {
    let v1::Hello { name, kinds, groups, observer, position, instance, next_input, devices } =
        hello;
    Hello { name, kinds, groups, observer, position, instance, next_input, devices }
}

fn item(kind: Option<v1::input::Kind>) -> Result<Item, Malformed> {
    use v1::input::Kind;
    match kind.ok_or(Malformed::Missing("the input's kind"))? {
        Kind::Signal(signal) => signal.try_into().map(Item::Input),
        Kind::Set(set) => set.try_into().map(Item::Input),
        Kind::Pose(pose) => pose.try_into().map(Item::Input),
        Kind::Finish(finish) => finish.try_into().map(|(id, outcome)| Item::Finish(id, outcome)),
    }
}

pub(crate) fn sent(kind: Option<v1::send_request::Kind>) -> Result<Input, Malformed> {
    use v1::send_request::Kind;
    match kind.ok_or(Malformed::Missing("the input"))? {
        Kind::Signal(signal) => signal.try_into(),
        Kind::Set(set) => set.try_into(),
        Kind::Pose(pose) => pose.try_into(),
        Kind::Command(command) => Ok(command.into()),
    }
}

/// `welcome` has the show's name and rate.
pub(crate) fn to_client(
    message: ToClient,
    welcome: &v1::Welcome,
    crossing: &Crossing,
) -> v1::ConnectResponse {
    use v1::connect_response::Message::*;
    let message = match message {
        ToClient::Welcome { resumed } => Welcome(v1::Welcome { resumed, ..welcome.clone() }),
        ToClient::Batch(batch) => Batch(v1::Batch {
            previous: batch.previous,
            position: batch.position,
            reset: batch.reset,
            commands: batch
                .commands
                .iter()
                .map(|command| v1::Command {
                    traceparent: crossing.traceparent(command.id),
                    ..command.as_ref().into()
                })
                .collect(),
            phase: phase(batch.phase).into(),
            held: batch.held,
        }),
        ToClient::Ack { number, durability } => {
            Ack(v1::Ack { number, unjournaled: durability == Durability::Unjournaled })
        }
        ToClient::Refusal { number, reason } => Refusal(v1::Refusal { number, reason }),
        ToClient::Goodbye(farewell, text) => {
            let reason = match farewell {
                Farewell::Refused => v1::GoodbyeReason::Refused,
                Farewell::Replaced => v1::GoodbyeReason::Replaced,
                Farewell::Ended => v1::GoodbyeReason::Ended,
                Farewell::Retry => v1::GoodbyeReason::Retry,
            };
            Goodbye(v1::Goodbye { reason: reason.into(), text })
        }
    };
    v1::ConnectResponse { message: Some(message) }
}

fn phase(phase: Phase) -> v1::Phase {
    match phase {
        Phase::Waiting => v1::Phase::Waiting,
        Phase::Running => v1::Phase::Running,
        Phase::Paused => v1::Phase::Paused,
        Phase::Stopped => v1::Phase::Stopped,
    }
}

pub(crate) fn action(action: v1::Action) -> Option<Action> {
    match action {
        v1::Action::Unspecified => None,
        v1::Action::Start => Some(Action::Start),
        v1::Action::Stop => Some(Action::Stop),
        v1::Action::Pause => Some(Action::Pause),
        v1::Action::Step => Some(Action::Step),
        v1::Action::Restart => Some(Action::Restart),
    }
}

pub(crate) fn status(status: Status<'_>) -> v1::Status {
    let clients = status.clients.iter().map(|client| v1::ClientStatus {
        name: client.name.into(),
        observer: client.observer,
        held: client.held,
    });
    v1::Status {
        show: status.show.into(),
        phase: phase(status.phase).into(),
        next_tick: status.next_tick.0,
        epoch: status.epoch.0,
        clients: clients.collect(),
        waiting_for: status.waiting_for,
        journal_alarm: status.journal_alarm.unwrap_or_default().into(),
        slipped_ticks: status.slipped_ticks,
        devices: status.devices.into_iter().map(String::from).collect(),
    }
}
