//! A client that does what `client.proto` says, and keeps a note of all that it sees.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_delivery::{FromClient, Hello, Item, LinkId, ToClient};
use dramaturg_engine::{Command, Outcome};
use dramaturg_live::Now;

use super::{Fate, Network, Rule};
use crate::rig::signal;

const SILENCE: Duration = Duration::from_millis(1200);
const RESEND: Duration = Duration::from_millis(700);

pub struct Client {
    pub name: &'static str,
    pub kind: &'static str,
    /// The commands since its last reset.
    pub commands: Vec<Arc<Command>>,
    pub resets: u32,
    /// How many signals it has sent.
    pub said: u64,
    pub unacknowledged: VecDeque<(u64, Item)>,
    pub numbered: u64,
    attempts: u64,
    position: String,
    /// With when it last heard anything, and when it last sent its inputs.
    link: Option<(LinkId, Instant, Instant)>,
}

impl Client {
    pub fn new(name: &'static str, kind: &'static str) -> Self {
        Client {
            name,
            kind,
            commands: Vec::new(),
            resets: 0,
            said: 0,
            unacknowledged: VecDeque::new(),
            numbered: 0,
            attempts: 0,
            position: String::new(),
            link: None,
        }
    }

    pub fn step(&mut self, now: Now, talks: bool, network: &mut Network, fate: &mut Fate) {
        let now = now.instant;
        let mut sent = self.numbered;
        if let Some((link, heard, _)) = self.link {
            for (_, message) in network.down.take(now, |to| to == link) {
                self.receive(now, message, fate);
            }
            if now - heard > SILENCE || fate.strikes(|faults| faults.cut) {
                self.link = None;
            }
        }
        if talks && fate.rng.f64() < 0.06 {
            self.said += 1;
            self.queue(Item::Input(signal("SAY", &[self.name.into(), (self.said as f64).into()])));
        }
        let link = match &mut self.link {
            Some((link, _, resent)) => {
                if now - *resent > RESEND {
                    (*resent, sent) = (now, 0);
                }
                *link
            }
            None => {
                sent = 0;
                self.connect(now, network, fate)
            }
        };
        for (number, item) in self.unacknowledged.iter().filter(|&&(number, _)| number > sent) {
            let input = FromClient::Input { number: *number, item: Ok(item.clone()), bytes: 1 };
            network.up.send(now, link, input, fate);
        }
    }

    fn connect(&mut self, now: Instant, network: &mut Network, fate: &mut Fate) -> LinkId {
        if !fate.keeps(Rule::RetryInputs) {
            self.unacknowledged.clear();
        }
        self.attempts += 1;
        let link = network.new_link(self.attempts);
        let hello = Hello {
            name: self.name.into(),
            kinds: vec![self.kind.into()],
            position: self.position.clone(),
            instance: if fate.keeps(Rule::DeduplicateInputs) { "1" } else { "" }.into(),
            next_input: self.unacknowledged.front().map_or(self.numbered + 1, |input| input.0),
            ..Hello::default()
        };
        network.up.send(now, link, FromClient::Hello(hello), fate);
        self.link = Some((link, now, now));
        link
    }

    fn queue(&mut self, item: Item) {
        self.numbered += 1;
        self.unacknowledged.push_back((self.numbered, item));
    }

    fn receive(&mut self, now: Instant, message: ToClient, fate: &Fate) {
        let Some((_, heard, _)) = &mut self.link else { return };
        *heard = now;
        match message {
            ToClient::Batch(batch)
                if batch.previous == self.position || !fate.keeps(Rule::ChainBatches) =>
            {
                self.position = batch.position;
                if batch.reset {
                    self.resets += 1;
                    self.commands.clear();
                }
                for command in batch.commands {
                    if command.done.is_some() {
                        self.queue(Item::Finish(command.id, Outcome::Ok(None)));
                    }
                    self.commands.push(command);
                }
            }
            ToClient::Batch(_) | ToClient::Goodbye(..) => self.link = None,
            ToClient::Ack { number, .. } => self.unacknowledged.retain(|input| input.0 > number),
            ToClient::Refusal { reason, .. } => panic!("a good input was refused: {reason}"),
            ToClient::Welcome { .. } => {}
        }
    }
}
