//! Filling the inboxes, and stopping a storm of signals.

use std::collections::BTreeMap;

use dramaturg_script::Text;
use dramaturg_script::program::{AgentId, SignalId};
use foldhash::HashMap;

use super::update::Arrived;
use crate::cast::Address;
use crate::limits::{MAX_COMMUNIQUES, MAX_DELIVERIES};
use crate::mail::{Message, Origin};
use crate::world::World;
use crate::{CauseId, Fault, FaultCode, Signal, Tick};

/// For each group and signal of this tick, the members that have an action for it.
type Audiences = HashMap<(Address, SignalId), Vec<AgentId>>;

impl Message {
    /// Its id, if it is at `at` among the messages of a tick that had this many inputs.
    pub(crate) fn id(&self, tick: u64, inputs: usize, at: usize) -> CauseId {
        match self.origin {
            Origin::Outside(id) => id,
            _ => CauseId { tick: Tick(tick), index: (inputs + at) as u32 },
        }
    }
}

impl World {
    pub(super) fn deliver(&mut self, arrived: Arrived, inputs: usize) {
        let mut audiences = Audiences::default();
        self.calm_storm(&mut audiences);
        let mut delivered = std::mem::take(&mut self.delivered);
        delivered.clear();

        for at in 0..self.listed.len() {
            let agenda = self.agenda(self.listed[at]);
            if agenda.arrival.is_some_and(|arrival| arrival.start) {
                delivered.put(&mut agenda.inbox, 0);
                delivered
                    .messages
                    .resize_with(1, || Message::from_engine("*".into(), "START", vec![], None));
            }
        }
        let addressed = delivered.messages.len();
        delivered.messages.extend(arrived.lifecycle);
        for queue in [&mut self.post.notices, &mut self.post.errors, &mut self.post.communiques] {
            delivered.messages.append(queue);
        }
        delivered.messages.extend(arrived.replies.into_iter().chain(arrived.signals));
        let first = CauseId { tick: self.next_tick(), index: inputs as u32 };
        let messages = &mut delivered.messages;
        self.hooks(|extension, stage| extension.intercept(messages, addressed, first, stage));
        self.vm.out.busy |= !delivered.messages.is_empty();

        for at in addressed..delivered.messages.len() {
            let message = &delivered.messages[at];
            let mut one = None;
            let (audience, is_for_many) = self.audience(message, &mut audiences, &mut one);
            let sender =
                message.sender().filter(|_| is_for_many).and_then(|name| self.view().find(name));
            for &id in audience.iter().filter(|&&id| Some(id) != sender) {
                delivered.put(&mut self.agenda(id).inbox, at);
                self.list(id);
            }
        }
        if self.observing {
            let system = self.view().name(self.system).clone();
            let signals = delivered.messages.iter().enumerate().map(|(at, message)| Signal {
                id: message.id(self.clock.tick, inputs, at),
                cause: message.cause,
                sender: message.sender().unwrap_or(&system).clone(),
                to: message.to.clone(),
                signal: message.signal.clone(),
                args: message.args.clone(),
                reason: message.reason.clone(),
            });
            self.output.signals = signals.collect();
        }
        self.delivered = delivered;
    }

    /// The agents that would act on a message, and whether it is addressed to more than one.
    fn audience<'a>(
        &self,
        message: &Message,
        audiences: &'a mut Audiences,
        one: &'a mut Option<AgentId>,
    ) -> (&'a [AgentId], bool) {
        let Some(signal) = self.program.signals.find(&message.signal).map(SignalId) else {
            return (&[], false);
        };
        let takes = |id: &AgentId| self.view().takes(*id, signal);
        match self.cast.address(&self.program, &message.to) {
            None => (&[], false),
            Some(Address::Agent(id)) => {
                *one = Some(id).filter(takes);
                (one.as_slice(), false)
            }
            Some(many) => {
                let takers = || self.cast.members(&many).iter().copied().filter(takes).collect();
                (audiences.entry((many, signal)).or_insert_with(takers), true)
            }
        }
    }

    /// If there are too many communiques, drops all those of the commonest signal. Dropping only
    /// the excess would leave the storm blowing at the limit for ever, and lose others' signals.
    fn calm_storm(&mut self, audiences: &mut Audiences) {
        let most_sent = MAX_COMMUNIQUES + 10 * self.cast.living.len();
        while !self.post.communiques.is_empty() {
            let communiques = &self.post.communiques;
            let mut reach = |message: &Message| match self.cast.by_hint(&message.to) {
                Some(_) => 1,
                None => self.audience(message, audiences, &mut None).0.len().max(1),
            };
            let over = match communiques.len() > most_sent {
                true => format!("{most_sent} communiques sent"),
                false if communiques.iter().map(&mut reach).sum::<usize>() <= MAX_DELIVERIES => {
                    return;
                }
                false => format!("{MAX_DELIVERIES} communiques received"),
            };
            let mut tally: BTreeMap<&Text, (usize, &Message)> = BTreeMap::new();
            for message in communiques {
                tally.entry(&message.signal).or_insert((0, message)).0 += reach(message);
            }
            // A storm of many names is a storm too: no one of them must be most of it.
            let worst = tally.values().map(|(count, _)| *count).max().unwrap_or(0);
            tally.retain(|_, (count, _)| *count * 2 > worst);
            let Some((_, (_, first))) = tally.first_key_value() else { return };
            let blamed =
                first.sender().and_then(|name| self.view().find(name)).unwrap_or(self.system);
            let message = format!(
                "signal storm: over the limit of {over} in one tick, so every {} was dropped",
                first.signal
            );
            let place = self.taker_of(&first.signal);
            let dropped: std::collections::BTreeSet<Text> = tally.into_keys().cloned().collect();
            self.post.communiques.retain(|message| !dropped.contains(&message.signal));
            self.report(blamed, place, &Fault::new(FaultCode::Limit, message), true);
        }
    }

    /// Where the first action for a signal is written.
    fn taker_of(&self, signal: &Text) -> Text {
        let program = &self.program;
        let signal = program.signals.find(signal).map(SignalId);
        let action = signal.and_then(|signal| {
            program.classes.iter().find_map(|class| class.actions_for(signal).first())
        });
        let span = action.map(|action| program.code(action.behaviour.code).span);
        span.map_or(program.bundle.main.clone(), |span| program.sources.locate(span).to_string())
            .into()
    }
}
