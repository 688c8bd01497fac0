//! Filling the inboxes, and stopping a storm of signals.

use std::collections::BTreeMap;

use dramaturg_script::Text;
use dramaturg_script::program::{AgentId, SignalId};
use foldhash::HashMap;

use super::update::Arrived;
use crate::block::bits;
use crate::cast::Address;
use crate::inboxes::Inboxes;
use crate::letter::{Letter, Mail};
use crate::limits::{MAX_COMMUNIQUES, MAX_DELIVERIES};
use crate::mail::Message;
use crate::seating::Seat;
use crate::world::{Schedule, World};
use crate::{CauseId, Fault, FaultCode, Signal, View};

/// For each group and signal of this tick, the members that have an action for it.
type Audiences = HashMap<(Address, SignalId), Vec<AgentId>>;

impl World {
    pub(super) fn deliver(&mut self, arrived: Arrived, inputs: usize) {
        let mut audiences = Audiences::default();
        self.calm_storm(&mut audiences);
        if self.observing || self.extensions.iter().flatten().any(|it| it.intercepts()) {
            self.spell_out();
        }
        let mut delivered = std::mem::take(&mut self.delivered);
        let starting = self.starting();
        let messages = &mut delivered.messages;
        messages.clear();
        if !starting.is_empty() {
            messages.push(Message::from_engine("*".into(), "START", vec![], None));
        }
        let addressed = messages.len();
        messages.extend(arrived.lifecycle);
        for queue in [&mut self.post.notices, &mut self.post.errors, &mut self.post.communiques] {
            messages.append(queue);
        }
        (delivered.split, delivered.letters) = (messages.len(), std::mem::take(&mut self.letters));
        messages.extend(arrived.replies.into_iter().chain(arrived.signals));
        let first = CauseId { tick: self.next_tick(), index: inputs as u32 };
        delivered.first = first;
        self.hooks(|extension, stage| {
            if extension.intercepts() {
                extension.intercept(messages, addressed, first, stage)
            }
        });
        let count = (messages.len() + delivered.letters.len()) as u32;
        self.vm.out.busy |= count > 0;

        let (mut inboxes, seating) = (std::mem::take(&mut delivered.inboxes), &self.cast.seating);
        inboxes.empty(self.blocks.len(), seating);
        for at in (addressed as u32..count).rev() {
            match delivered.mail(at) {
                Mail::Brief(brief) => inboxes.put(seating, brief.to, at, brief.signal),
                Mail::Full(message) => self.hand_out((message, at), &mut audiences, &mut inboxes),
            }
        }
        for seat in starting {
            let start = self.program.signals.get("START");
            start.into_iter().for_each(|start| inboxes.put(seating, seat, 0, SignalId(start)));
        }
        for &block in &inboxes.blocks {
            // An action may change what the time of such a trigger is worked out from; and the
            // schedule that the others are compared with takes no short cut.
            let block = &mut self.blocks[block as usize];
            if self.traits[block.class.index()].has_own_triggers
                || matches!(self.schedule, Schedule::Shuffled(_))
            {
                block.list(inboxes.lanes(block.number), &mut self.listed);
            }
        }
        delivered.inboxes = inboxes;

        if self.observing {
            let system = self.view().name(self.system).clone();
            let signals = delivered.messages.iter().zip(0..).map(|(message, at)| Signal {
                id: delivered.id(at),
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

    /// Those that `START` is for.
    fn starting(&self) -> Vec<Seat> {
        let blocks = self.listed.iter().map(|&block| &self.blocks[block as usize]);
        let seats = blocks.flat_map(|block| {
            let starts = |&lane: &usize| block.agendas[lane].arrival.is_some_and(|it| it.start);
            bits(block.listed).filter(starts).map(|lane| Seat::new(block.number, lane))
        });
        seats.collect()
    }

    fn spell_out(&mut self) {
        let view = View { program: &self.program, cast: &self.cast };
        self.post.communiques.extend(self.letters.drain(..).map(|sent| sent.into_message(view)));
    }

    fn hand_out(
        &self,
        (message, at): (&Message, u32),
        audiences: &mut Audiences,
        inboxes: &mut Inboxes,
    ) {
        let Some(signal) = self.signal(message) else { return };
        let mut one = None;
        let (audience, is_for_many) = self.audience((&message.to, signal), audiences, &mut one);
        let sender = message.sender().filter(|_| is_for_many).and_then(|it| self.view().find(it));
        for &id in audience.iter().filter(|&&id| Some(id) != sender) {
            inboxes.put(&self.cast.seating, self.cast.agent(id).seat, at, signal);
        }
    }

    /// The agents that would act on a message, and whether it is addressed to more than one.
    fn audience<'a>(
        &self,
        (to, signal): (&Text, SignalId),
        audiences: &'a mut Audiences,
        one: &'a mut Option<AgentId>,
    ) -> (&'a [AgentId], bool) {
        let takes = |id: &AgentId| self.view().takes(*id, signal);
        match self.cast.address(&self.program, to) {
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

    /// How many agents a message counts for.
    fn reach(&self, message: &Message, audiences: &mut Audiences) -> usize {
        let audience = |signal| self.audience((&message.to, signal), audiences, &mut None).0.len();
        self.signal(message).map_or(1, audience).max(1)
    }

    fn signal(&self, message: &Message) -> Option<SignalId> {
        self.program.signals.find(&message.signal).map(SignalId)
    }

    /// The limit that the communiques are over.
    fn excess(&self, audiences: &mut Audiences) -> Option<String> {
        let most_sent = MAX_COMMUNIQUES + 10 * self.cast.living.len();
        if self.post.communiques.len() + self.letters.len() > most_sent {
            return Some(format!("{most_sent} communiques sent"));
        }
        let all = self.post.communiques.iter().map(Mail::Full);
        let reaches = all.chain(self.letters.iter().map(Letter::mail)).map(|mail| match mail {
            Mail::Brief(_) => 1,
            Mail::Full(message) => self.reach(message, audiences),
        });
        (reaches.sum::<usize>() > MAX_DELIVERIES)
            .then(|| format!("{MAX_DELIVERIES} communiques received"))
    }

    /// If there are too many communiques, drops all those of the commonest signal. Dropping only
    /// the excess would leave the storm blowing at the limit for ever, and lose others' signals.
    fn calm_storm(&mut self, audiences: &mut Audiences) {
        while let Some(over) = self.excess(audiences) {
            self.spell_out();
            let mut tally: BTreeMap<&Text, (usize, &Message)> = BTreeMap::new();
            for message in &self.post.communiques {
                tally.entry(&message.signal).or_insert((0, message)).0 +=
                    self.reach(message, audiences);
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
