//! A tick: Update, Operate, Merge.
//!
//! Pending values are made current as soon as all agents have operated, instead of at the next
//! Update. No script can tell the difference; physics can then work in place, and between ticks each
//! variable has just one value.

/// What a world's agents share. It borrows only those fields, so the rest can change meanwhile.
macro_rules! scene {
    ($world:ident) => {
        Scene {
            program: &$world.program,
            cast: &$world.cast,
            clock: &$world.clock,
            online: &$world.online,
            spatial: &$world.spatial,
            extensions: &$world.extensions,
            system: $world.system,
            debug: $world.debug,
            observing: $world.observing,
            routines: &$world.routines,
            schedule: $world.schedule,
        }
    };
}

mod commit;
mod deliver;
mod life;
mod merge;
mod operate;
mod share;
mod update;

pub(crate) use life::{INDEX, STATE};
pub(crate) use share::SHARES;

use crate::world::{Phase, World};
use crate::{Input, Output, Tick};

impl World {
    /// Runs one tick. A stopped show does nothing.
    pub fn tick(&mut self, inputs: &[Input]) -> Output {
        match self.phase {
            Phase::Stopped => return Output { tick: self.next_tick(), ..Output::default() },
            Phase::Restarting => self.restart(),
            _ => {}
        }
        self.output.tick = Tick(self.clock.tick);
        self.output.started = self.clock.elapsed == 0;
        (self.vm.out.busy, self.vm.out.read_clock) = (!inputs.is_empty(), false);

        self.update(inputs);
        self.operate();
        self.merge();

        self.phase = match self.phase {
            Phase::Stopping { ticks: ..=1, restart: true } => Phase::Restarting,
            Phase::Stopping { ticks: ..=1, .. } => Phase::Stopped,
            Phase::Stopping { ticks, restart } => Phase::Stopping { ticks: ticks - 1, restart },
            phase => phase,
        };
        self.output.stopped = self.is_stopped();
        self.quiet = !self.vm.out.busy && !self.vm.out.read_clock;
        self.clock.tick += 1;
        self.clock.elapsed += 1;
        std::mem::take(&mut self.output)
    }

    /// A stop overrules a restart, whichever was asked for first.
    fn ask_to_stop(&mut self, then_restart: bool) {
        match &mut self.phase {
            Phase::Asked { restart } | Phase::Stopping { restart, .. } => *restart &= then_restart,
            phase => *phase = Phase::Asked { restart: then_restart },
        }
    }
}
