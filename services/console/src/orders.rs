//! What the console does to the show, all of which takes an author.

use std::time::Duration;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use dramaturg_engine::Value;
use dramaturg_service::Role;
use dramaturg_wire::v1;
use dramaturg_wire::v1::send_request::Kind;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;
use tonic::Status;

use crate::Console;
use crate::http::{Answer, json, read};
use crate::present::phase;

/// A show that is not ticking refuses an input within this, or has it in its queue.
const QUEUED: Duration = Duration::from_millis(300);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Start,
    Stop,
    Pause,
    Step,
    Restart,
}

/// Values are as they were typed, and are read as `value="…"` is.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Order {
    Signal {
        to: String,
        name: String,
        #[serde(default)]
        args: Vec<String>,
    },
    Set {
        agent: String,
        variable: String,
        value: String,
        /// It is text, whatever it looks like.
        #[serde(default)]
        text: bool,
    },
    /// Puts an agent down somewhere else on the floor, at the height that it has.
    Place { agent: String, x: f64, z: f64 },
    Command {
        kind: String,
        #[serde(default)]
        to: String,
        text: String,
    },
}

pub(crate) async fn control(
    State(console): State<Console>,
    Extension(role): Extension<Role>,
    body: Bytes,
) -> Answer {
    role.require(Role::Author, "start, stop or pause the show")?;
    let action = match read(&body)? {
        Action::Start => v1::Action::Start,
        Action::Stop => v1::Action::Stop,
        Action::Pause => v1::Action::Pause,
        Action::Step => v1::Action::Step,
        Action::Restart => v1::Action::Restart,
    };
    console.story.control(action).await?;
    Ok(json(&json!({})))
}

pub(crate) async fn send(
    State(console): State<Console>,
    Extension(role): Extension<Role>,
    body: Bytes,
) -> Answer {
    role.require(Role::Author, "send from the console")?;
    let (order, look) = (read(&body)?, console.story.glance().await?);
    let kind = match order {
        Order::Signal { to, name, args } => {
            let args = args.iter().map(|text| (&Value::from_attribute(text)).into()).collect();
            Kind::Signal(v1::Signal { to, name, args })
        }
        Order::Set { agent, variable, value, text } => {
            let value = if text { value.into() } else { Value::from_attribute(&value) };
            Kind::Set(v1::SetVariable { agent, variable, value: Some((&value).into()) })
        }
        Order::Place { agent, x, z } => {
            let moment = console.present.moment(&look).await?;
            let view = moment.engine.view();
            let found = view.find(&agent.as_str().into());
            let found = found.ok_or_else(|| Status::not_found("no living agent has that name"))?;
            let location = vec![x, view.location(found)[1], z];
            Kind::Pose(v1::Pose { agent, location, ..v1::Pose::default() })
        }
        Order::Command { kind, to, text } => {
            // A device that cannot take a command would say so only in its bridge's log.
            let show = console.present.show(&look).await?;
            let first = text.split_whitespace().next().unwrap_or_default();
            if kind == "sfx" && to.is_empty() && show.devices().find(first).is_some() {
                let refusal = |bad: dramaturg_engine::BadCommand| bad.to_string();
                show.devices().command(&text).map_err(refusal).map_err(Status::invalid_argument)?;
            }
            Kind::Command(v1::ManualCommand { kind, to, text })
        }
    };
    let sending = console.story.send(v1::SendRequest { key: String::new(), kind: Some(kind) });
    let sent = match phase(&look) {
        v1::Phase::Running => Some(sending.await?),
        _ => timeout(QUEUED, sending).await.ok().transpose()?,
    };
    Ok(json(&json!({ "tick": sent.map(|sent| sent.tick) })))
}
