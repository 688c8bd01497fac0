//! Ways to look inside a show, for a console.

use dramaturg_script::program::CodeId;
use dramaturg_script::{Program, Text, Value};
use dramaturg_world::View;

use crate::laws::Laws;
use crate::operator::Desk;
use crate::{Engine, RegionShape, Show};

impl Show {
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn regions(&self) -> impl Iterator<Item = (&Text, &RegionShape)> {
        self.regions.shapes()
    }

    /// What its `<operator>` declares, which is nothing if it has none.
    pub fn desk(&self) -> &Desk {
        &self.desk
    }
}

impl Engine {
    pub fn view(&self) -> View<'_> {
        self.world.view()
    }

    /// How many ticks have run since the last start or restart.
    pub fn elapsed(&self) -> u64 {
        self.world.elapsed()
    }

    /// Each law's name, and whether it is in force.
    pub fn laws(&self) -> impl Iterator<Item = (&Text, bool)> {
        self.world.extension::<Laws>().into_iter().flat_map(Laws::statutes)
    }

    /// The value of one of the desk's expressions. Its functions may have effects, so this is for a
    /// copy that will not be ticked.
    pub fn probe(&mut self, code: CodeId) -> Result<Value, String> {
        self.world.probe(code).0.map_err(|fault| fault.message().into())
    }
}
