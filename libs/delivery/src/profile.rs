//! Which commands are for a client.

use std::sync::Arc;

use dramaturg_engine::{Client, Command, Devices, Show};

use crate::Hello;

const MAX_NAME_BYTES: usize = 256;
const MAX_NAMES: usize = 64;

/// What a show says about its clients.
#[derive(Default)]
pub(crate) struct Declared {
    clients: Vec<Client>,
    devices: Arc<Devices>,
}

impl From<&Show> for Declared {
    fn from(show: &Show) -> Self {
        Declared { clients: show.clients().to_vec(), devices: show.devices().clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub hello: Hello,
    /// What the show says of it, which overrides what it says of itself.
    declared: Option<Client>,
    devices: Arc<Devices>,
    is_bridge: bool,
}

impl Profile {
    pub fn new(hello: Hello, declared: &Declared) -> Result<Self, String> {
        let Hello { name, kinds, groups, position, instance, .. } = &hello;
        let names = [name, position, instance].into_iter().chain(kinds).chain(groups);
        if name.is_empty() || name.contains(char::is_control) {
            return Err("a client needs a name, without control characters".into());
        } else if names.map(String::len).max() > Some(MAX_NAME_BYTES) {
            return Err(format!("a name in a hello has at most {MAX_NAME_BYTES} bytes"));
        } else if kinds.len().max(groups.len()) > MAX_NAMES {
            return Err(format!("a client has at most {MAX_NAMES} kinds and {MAX_NAMES} groups"));
        }
        let mut profile =
            Profile { hello, declared: None, devices: Arc::default(), is_bridge: false };
        profile.declare(declared);
        Ok(profile)
    }

    pub fn declare(&mut self, declared: &Declared) {
        let is_it = |client: &&Client| client.name == self.hello.name && !self.hello.observer;
        self.declared = declared.clients.iter().find(is_it).cloned();
        self.devices = declared.devices.clone();
        self.is_bridge =
            !self.hello.observer && self.devices.iter().any(|(_, it)| it.bridge == self.hello.name);
    }

    pub fn is_bridge(&self) -> bool {
        self.is_bridge
    }

    /// Those that it says are online, if they are its own.
    pub fn online_devices(&self) -> impl Iterator<Item = &str> {
        let is_own = |id| self.is_bridge && self.devices[id].bridge == self.hello.name;
        let names = self.hello.devices.iter().map(String::as_str);
        names.filter(move |name| self.devices.find(name).is_some_and(is_own))
    }

    pub fn joins_at_restart(&self) -> bool {
        self.declared.as_ref().is_some_and(|client| client.joins_at_restart)
    }

    pub fn takes(&self, command: &Command) -> bool {
        let (kinds, groups) = match &self.declared {
            Some(client) => (&client.kinds, &client.groups),
            None => (&self.hello.kinds, &self.hello.groups),
        };
        self.hello.observer
            || match (self.devices.taker(command), command.to.as_deref()) {
                (Some(device), _) => device.bridge == self.hello.name,
                _ if self.is_bridge => false,
                (_, Some(to)) => to == self.hello.name || groups.iter().any(|group| group == to),
                (_, None) => kinds.is_empty() || kinds.iter().any(|kind| *kind == *command.kind),
            }
    }
}
