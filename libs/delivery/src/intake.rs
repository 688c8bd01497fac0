//! The inputs that wait for the next tick.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use dramaturg_engine::Input;
use dramaturg_journal::{Ledger, Source};

/// How many inputs, and how many bytes of them, may wait from one sender and from all. The first
/// is a minute of a tracker at 60 Hz in a paused show.
const EACH: Load = Load { inputs: 4096, bytes: 4 << 20 };
const ALL: Load = Load { inputs: 8 * EACH.inputs, bytes: 4 * EACH.bytes };

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("too many inputs are waiting for a tick")]
pub struct QueueFull;

#[derive(Clone, Copy, Default)]
struct Load {
    inputs: usize,
    bytes: usize,
}

impl Load {
    fn with(self, bytes: usize, limit: Load) -> Result<Load, QueueFull> {
        let load = Load { inputs: self.inputs + 1, bytes: self.bytes + bytes };
        if load.inputs > limit.inputs || load.bytes > limit.bytes {
            Err(QueueFull)
        } else {
            Ok(load)
        }
    }
}

#[derive(Default)]
pub(crate) struct Intake {
    pub queue: Vec<Input>,
    receipts: BTreeMap<Source, u64>,
    each: HashMap<String, Load>,
    all: Load,
}

impl Intake {
    /// Gives input `number` of `source` a receipt in the next tick, and says whether it is new.
    /// Number 0 has no receipt, and is always new. A new one counts against `sender`.
    pub fn admit(
        &mut self,
        ledger: &Ledger,
        (sender, source): (&str, &Source),
        number: u64,
        bytes: usize,
    ) -> Result<bool, QueueFull> {
        let queued = self.receipts.get(source).copied().unwrap_or(0);
        let is_new = number == 0 || number > queued.max(ledger.taken(source));
        if is_new {
            let all = self.all.with(bytes, ALL)?;
            let each = self.each.entry(sender.to_owned()).or_default();
            (*each, self.all) = (each.with(bytes, EACH)?, all);
        }
        if number > queued {
            self.receipts.insert(source.clone(), number);
        }
        Ok(is_new)
    }

    pub fn take(&mut self) -> (Vec<Input>, BTreeMap<Source, u64>) {
        let Intake { queue, receipts, .. } = mem::take(self);
        (queue, receipts)
    }
}
