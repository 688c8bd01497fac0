//! What callers who are not authors may do.

use dramaturg_delivery::{FromClient, Hello, Item};
use dramaturg_engine::{Input, Show};
use dramaturg_journal::Checksum;
use dramaturg_service::Role;
use tonic::Status;

/// What is kept of a watcher's own name. With its mark, that is still within the limit of a name.
const NAME_BYTES: usize = 200;

pub(crate) fn permit(role: Role, input: &Input, show: &Show) -> Result<(), Status> {
    match input {
        _ if show.desk().allows(input) => role.require(Role::Operator, "send this signal"),
        Input::Signal { .. } => role.require(Role::Author, "send a signal that no <allow> names"),
        _ => role.require(Role::Author, "set a variable or a pose, or give a command"),
    }
}

/// Makes a link's message into one that its role may send.
pub(crate) fn restrict(role: Role, message: &mut FromClient, show: &Show) {
    match message {
        FromClient::Hello(hello) => {
            if role == Role::Viewer || !show.desk().allows_client(&hello.name) {
                only_watch(hello, role);
            }
        }
        FromClient::Input { item, .. } => {
            if let Ok(Item::Input(input)) = item
                && let Err(denied) = permit(role, input, show)
            {
                *item = Err(denied.message().into());
            }
        }
        FromClient::Alive { waiting, .. } if role == Role::Viewer => waiting.clear(),
        FromClient::Alive { .. } | FromClient::Leave | FromClient::Malformed(_) => {}
    }
}

/// A name has one link, so a watcher that kept its own could throw a real client out.
fn only_watch(hello: &mut Hello, role: Role) {
    let mark = match hello.instance.as_str() {
        "" => Checksum::of(dramaturg_bus::unique_id().as_bytes()),
        instance => Checksum::of(instance.as_bytes()),
    };
    let name = &hello.name[..hello.name.floor_char_boundary(NAME_BYTES)];
    hello.name = format!("{name} ({} {:.8})", role.name(), mark.to_string());
    hello.observer = true;
}
