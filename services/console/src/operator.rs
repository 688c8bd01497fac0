//! The operator's page. It names a button, and the show's own declaration says what that sends.

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use dramaturg_engine::Input;
use dramaturg_service::Role;
use dramaturg_wire::v1;
use serde::Deserialize;
use serde_json::json;
use tonic::Status;

use crate::Console;
use crate::http::{Answer, json, read};
use crate::present::phase;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Press {
    number: usize,
    label: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    ticked: Vec<usize>,
}

pub(crate) async fn page(State(console): State<Console>) -> Answer {
    let look = console.story.glance().await?;
    let (moment, status) = (console.present.moment(&look).await?, crate::frame::status(&look));
    let v1::Status { devices, clients, .. } = look.status.unwrap_or_default();
    let is_online = |name: &str| {
        devices.iter().any(|device| device == name)
            || clients.iter().any(|client| client.name == name && !client.observer)
    };
    let mut page = moment.readings.page(&is_online);
    page["status"] = status;
    Ok(json(&page))
}

pub(crate) async fn press(
    State(console): State<Console>,
    Extension(role): Extension<Role>,
    body: Bytes,
) -> Answer {
    role.require(Role::Operator, "press this")?;
    let Press { number, label, text, ticked } = read(&body)?;
    let (moment, look) = console.present.copy().await?;
    // It would be acted on at some later time, to everyone's surprise.
    if phase(&look) != v1::Phase::Running {
        return Err(Status::failed_precondition("the show is not running just now").into());
    }
    let input = moment.readings.press((number, &label), &text, &ticked);
    let Input::Signal { to, signal, args } = input.map_err(Status::failed_precondition)? else {
        return Err(Status::internal("a button sends a signal").into());
    };
    let args = args.iter().map(Into::into).collect();
    let signal = v1::Signal { to: to.unwrap_or_default(), name: signal, args };
    let kind = Some(v1::send_request::Kind::Signal(signal));
    let sent = console.story.send(v1::SendRequest { key: String::new(), kind }).await?;
    Ok(json(&json!({ "tick": sent.tick })))
}
