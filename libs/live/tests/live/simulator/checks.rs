//! What must hold once the faults have healed. The journal is the truth that all is compared with.

use std::collections::BTreeMap;
use std::fmt::Debug;

use dramaturg_engine::{Command, Input, Value};
use dramaturg_journal::{Entry, Records, Sequence, TickEntry, recover};
use dramaturg_live::Ending;

use super::{Client, Host};
use crate::rig::{Disk, replayed};

#[derive(Debug)]
pub struct Violation {
    pub checker: &'static str,
    #[expect(dead_code, reason = "it is read in a failure's message")]
    detail: String,
}

pub type Verdict = Result<(), Violation>;

pub fn same<T: PartialEq + Debug>(checker: &'static str, got: T, wanted: T) -> Verdict {
    if got == wanted {
        return Ok(());
    }
    Err(Violation { checker, detail: format!("got {got:?}, wanted {wanted:?}") })
}

pub fn check(host: &Host, clients: &[Client]) -> Verdict {
    let ticks = chain(&host.disk);
    let ending = host.process.as_ref().and_then(|process| process.live.ending());
    same("liveness", ending, Some(Ending::Stopped))?;
    delivery(&ticks, clients)?;
    keepsakes(&host.table, &host.disk, clients)?;
    replay(&ticks, &host.disk)
}

pub fn delivery(ticks: &[TickEntry], clients: &[Client]) -> Verdict {
    clients.iter().try_for_each(|client| inputs(ticks, client))?;
    clients.iter().try_for_each(|client| commands(ticks, client))?;
    replies(ticks)
}

pub fn replay(ticks: &[TickEntry], disk: &Disk) -> Verdict {
    let said = ticks.iter().flat_map(|tick| &tick.commands).map(|command| command.text.clone());
    same("replay", replayed(disk).map(|(said, _)| said), Ok(said.collect()))
}

fn chain(disk: &Disk) -> Vec<TickEntry> {
    let (mut head, mut ticks) = (None, Vec::new());
    for (link, record) in Records::around(disk, Sequence(0)).flatten() {
        if record.follows(head) {
            head = Some(link);
            if let Entry::Tick(tick) = record.entry {
                ticks.push(tick);
            }
        }
    }
    ticks
}

/// Each of a client's signals was acted on once, in order, and acknowledged.
fn inputs(ticks: &[TickEntry], client: &Client) -> Verdict {
    let numbers = ticks.iter().flat_map(|tick| &tick.inputs).filter_map(|input| match input {
        Input::Signal { args, .. } if args[0] == client.name.into() => args[1].to_number(),
        _ => None,
    });
    same("inputs", numbers.map(|n| n as u64).collect(), Vec::from_iter(1..=client.said))?;
    same("inputs", client.unacknowledged.len(), 0)
}

/// A client had each of its commands once, in order. One that came late had the `<init>` command,
/// and then all from some point on.
fn commands(ticks: &[TickEntry], client: &Client) -> Verdict {
    let all = ticks.iter().flat_map(|tick| &tick.commands);
    let mut wanted: Vec<&Command> = all.filter(|command| *command.kind == *client.kind).collect();
    let got: Vec<&Command> = client.commands.iter().map(|command| &**command).collect();
    let texts = |commands: &[&Command]| Vec::from_iter(commands.iter().map(|it| it.text.clone()));
    if client.name == "late" {
        wanted.drain(1..=wanted.len().saturating_sub(got.len().max(2)));
        return same("commands", texts(&got), texts(&wanted));
    }
    same("commands", client.resets, 1)?;
    same("commands", texts(&got), texts(&wanted))?;
    same("commands", got, wanted)
}

/// Each command with `done=` had one reply.
fn replies(ticks: &[TickEntry]) -> Verdict {
    let mut owed = BTreeMap::new();
    for tick in ticks {
        for input in &tick.inputs {
            if let Input::Reply { request, .. } = input {
                *owed.entry(*request).or_insert(0) -= 1;
            }
        }
        owed.extend(tick.commands.iter().filter_map(|command| Some((command.done?, 1))));
    }
    owed.retain(|_, count| *count != 0);
    same("replies", owed, BTreeMap::new())
}

/// The table has a row for each signal, and the store has their count.
pub fn keepsakes(table: &[u8], disk: &Disk, clients: &[Client]) -> Verdict {
    let signals: u64 = clients.iter().map(|client| client.said).sum();
    let table = String::from_utf8_lossy(table);
    let totals = table.lines().map(|line| line.splitn(3, ',').last()?.parse().ok());
    same("keepsakes", totals.collect(), Vec::from_iter((1..=signals).map(Some)))?;
    let store =
        Disk::from_iter(disk.clone().into_iter().filter(|(name, _)| name.sequence().is_none()));
    let values = recover(&store, |_| Ok(())).unwrap().store.values;
    let total = values.get("A").map_or(Value::Number(0.0), |agent| agent["total"].clone());
    same("keepsakes", total, Value::Number(signals as f64))
}
