//! The commands with `done=` that are out with clients, and the one reply that each gets.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{Duration, Instant};

use dramaturg_engine::{CommandId, Input, Outcome};
use dramaturg_journal::Awaited;

/// Lets a client's own report of a timeout arrive first.
const MARGIN: Duration = Duration::from_millis(500);

/// How often a client says that a command is still waiting.
const REMINDER: Duration = Duration::from_secs(1);

struct Open {
    awaited: Awaited,
    /// Those who have yet to finish it. After a crash that is not known, and one report will do.
    takers: Option<BTreeSet<String>>,
    /// None while an earlier command of its agent holds it up.
    deadline: Option<Instant>,
}

impl Open {
    fn deadline_from(&self, start: Instant) -> Instant {
        const YEAR: f64 = 365.0 * 86_400.0;
        let timeout = Duration::try_from_secs_f64(self.awaited.timeout.min(YEAR));
        start + timeout.unwrap_or_default() + MARGIN
    }

    fn is_for(&self, client: &str) -> bool {
        self.takers.as_ref().is_none_or(|takers| takers.contains(client))
    }

    fn reply(self, outcome: Outcome) -> Input {
        Input::Reply { request: self.awaited.request, outcome }
    }
}

#[derive(Default)]
pub(crate) struct Finishes {
    open: BTreeMap<CommandId, Open>,
    /// No deadline passes before this. None if the table has changed since that was worked out.
    quiet_until: Option<Instant>,
}

impl Finishes {
    pub fn open(&mut self, awaited: Awaited, takers: Option<BTreeSet<String>>) -> Option<Input> {
        let open = Open { awaited, takers, deadline: None };
        if open.takers.as_ref().is_some_and(BTreeSet::is_empty) {
            return Some(open.reply(Outcome::Failed("no client takes this command".into())));
        }
        self.open.insert(open.awaited.command, open);
        self.quiet_until = None;
        None
    }

    pub fn report(&mut self, client: &str, command: CommandId, outcome: Outcome) -> Option<Input> {
        let open = self.open.get_mut(&command).filter(|open| open.is_for(client))?;
        if let (Some(takers), Outcome::Ok(_)) = (&mut open.takers, &outcome) {
            takers.remove(client);
            if !takers.is_empty() {
                return None;
            }
        }
        self.quiet_until = None;
        Some(self.open.remove(&command)?.reply(outcome))
    }

    pub fn still_waiting(&mut self, now: Instant, client: &str, command: CommandId) {
        if let Some(open) = self.open.get_mut(&command).filter(|open| open.is_for(client)) {
            open.deadline = open.deadline.map(|_| open.deadline_from(now + REMINDER));
        }
    }

    /// Fails all that `client` was known to have and had not finished.
    pub fn abandon(&mut self, client: &str, replies: &mut Vec<Input>) {
        self.quiet_until = None;
        let had = |_: &CommandId, open: &mut Open| open.takers.is_some() && open.is_for(client);
        let failed = Outcome::Failed(format!("the client {client} has gone"));
        replies.extend(self.open.extract_if(.., had).map(|(_, open)| open.reply(failed.clone())));
    }

    /// Times out what is overdue, and starts the clock of what is no longer held up.
    pub fn review(&mut self, now: Instant, replies: &mut Vec<Input>) {
        if self.quiet_until.is_some_and(|until| now < until) {
            return;
        }
        let overdue = |_: &CommandId, open: &mut Open| open.deadline.is_some_and(|at| at <= now);
        replies.extend(self.open.extract_if(.., overdue).map(|(_, it)| it.reply(Outcome::Timeout)));
        let mut holding = HashSet::new();
        for open in self.open.values_mut() {
            if open.deadline.is_none() && !holding.contains(&open.awaited.agent) {
                open.deadline = Some(open.deadline_from(now));
            }
            if open.awaited.hold {
                holding.insert(open.awaited.agent.clone());
            }
        }
        self.quiet_until = self.open.values().filter_map(|open| open.deadline).min();
    }
}
