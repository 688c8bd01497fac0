//! Which commands are for a client.

use dramaturg_engine::{Client, Command};

use crate::Hello;

const MAX_NAME_BYTES: usize = 256;
const MAX_NAMES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub hello: Hello,
    /// What the show says of it, which overrides what it says of itself.
    declared: Option<Client>,
}

impl Profile {
    pub fn new(hello: Hello, declared: &[Client]) -> Result<Self, String> {
        let Hello { name, kinds, groups, position, instance, .. } = &hello;
        let names = [name, position, instance].into_iter().chain(kinds).chain(groups);
        if name.is_empty() || name.contains(char::is_control) {
            return Err("a client needs a name, without control characters".into());
        } else if names.map(String::len).max() > Some(MAX_NAME_BYTES) {
            return Err(format!("a name in a hello has at most {MAX_NAME_BYTES} bytes"));
        } else if kinds.len().max(groups.len()) > MAX_NAMES {
            return Err(format!("a client has at most {MAX_NAMES} kinds and {MAX_NAMES} groups"));
        }
        let mut profile = Profile { hello, declared: None };
        profile.declare(declared);
        Ok(profile)
    }

    pub fn declare(&mut self, declared: &[Client]) {
        let is_it = |client: &&Client| client.name == self.hello.name && !self.hello.observer;
        self.declared = declared.iter().find(is_it).cloned();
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
            || match command.to.as_deref() {
                Some(to) => to == self.hello.name || groups.iter().any(|group| group == to),
                None => kinds.is_empty() || kinds.iter().any(|kind| *kind == *command.kind),
            }
    }
}
