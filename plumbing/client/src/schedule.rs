//! Commands, and the order in which their holds let them start.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use dramaturg_wire::v1;

const LONGEST_TIMEOUT: f64 = 365.0 * 86_400.0;

/// A command's tick and index, which the generated type cannot be sorted by.
type Key = (u64, u32);

fn key(id: v1::CommandId) -> Key {
    (id.tick, id.index)
}

/// A command is known by its turn, which counts those that have been added.
#[derive(Default)]
pub struct Schedule {
    turns: u64,
    queued: BTreeMap<u64, v1::Command>,
    running: BTreeMap<Key, (v1::Command, Instant)>,
    deadlines: BTreeSet<(Instant, Key)>,
    /// For each agent, the turns not yet started, behind any that is running and holds.
    lanes: HashMap<String, VecDeque<u64>>,
    /// The turns that are first in their lanes, and not yet started.
    ready: BTreeSet<u64>,
    /// Unfinished `<init>` commands that hold: no later turn passes the first.
    barriers: VecDeque<u64>,
}

impl Schedule {
    pub fn add(&mut self, command: v1::Command) {
        self.turns += 1;
        let lane = self.lanes.entry(command.agent.clone()).or_default();
        lane.push_back(self.turns);
        self.ready.extend((lane.len() == 1).then_some(self.turns));
        self.barriers.extend((command.init && command.hold).then_some(self.turns));
        self.queued.insert(self.turns, command);
    }

    pub fn queued(&self) -> usize {
        self.queued.len()
    }

    /// Starts the first command that may start.
    pub fn start(&mut self, now: Instant) -> Option<v1::Command> {
        let turn = *self
            .ready
            .first()
            .filter(|&turn| self.barriers.front().is_none_or(|it| turn <= it))?;
        self.ready.remove(&turn);
        let command = self.queued.remove(&turn)?;
        if !command.hold {
            self.release(&command.agent);
        }
        let timeout = Duration::try_from_secs_f64(command.timeout.min(LONGEST_TIMEOUT));
        let (key, deadline) =
            (key(command.id.unwrap_or_default()), now + timeout.unwrap_or_default());
        self.deadlines.insert((deadline, key));
        self.running.insert(key, (command.clone(), deadline));
        Some(command)
    }

    /// Gives whether the show waits to hear of it: not if it had ended already.
    pub fn end(&mut self, id: v1::CommandId) -> bool {
        let Some((command, deadline)) = self.running.remove(&key(id)) else { return false };
        self.deadlines.remove(&(deadline, key(id)));
        if command.hold {
            self.release(&command.agent);
            if command.init {
                self.barriers.pop_front();
            }
        }
        command.report
    }

    fn release(&mut self, agent: &str) {
        let Some(lane) = self.lanes.get_mut(agent) else { return };
        lane.pop_front();
        match lane.front() {
            Some(&next) => _ = self.ready.insert(next),
            None => _ = self.lanes.remove(agent),
        }
    }

    /// Takes a command whose time is up off the clock. It is still to be ended.
    pub fn overdue(&mut self, now: Instant) -> Option<v1::CommandId> {
        self.deadline().filter(|&due| due <= now)?;
        self.deadlines.pop_first().map(|(_, (tick, index))| v1::CommandId { tick, index })
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadlines.first().map(|&(due, _)| due)
    }

    /// The commands that the script waits for, and that wait behind others.
    pub fn waiting(&self) -> impl Iterator<Item = v1::CommandId> {
        self.queued.values().filter(|command| command.report).filter_map(|command| command.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hold_keeps_back_its_own_agent_and_that_of_an_init_keeps_back_all() {
        let (mut schedule, now) = (Schedule::default(), Instant::now());
        let id = |index| v1::CommandId { tick: 0, index };
        let commands =
            [("A", true, true), ("B", true, false), ("B", false, false), ("A", false, false)];
        for ((agent, hold, init), index) in commands.into_iter().zip(0..) {
            let (agent, id) = (agent.into(), Some(id(index)));
            schedule.add(v1::Command { id, agent, hold, init, timeout: 1.0, ..Default::default() });
        }
        let started = |schedule: &mut Schedule| -> Vec<u32> {
            std::iter::from_fn(|| schedule.start(now)).map(|it| it.id.unwrap().index).collect()
        };
        assert_eq!(started(&mut schedule), [0]);
        schedule.end(id(0));
        assert_eq!(started(&mut schedule), [1, 3]);
        assert_eq!(schedule.overdue(now), None);
        assert_eq!(schedule.overdue(now + Duration::from_secs(1)), Some(id(1)));
        schedule.end(id(1));
        assert_eq!(started(&mut schedule), [2]);
    }
}
