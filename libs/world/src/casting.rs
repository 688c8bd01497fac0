//! What an extension needs to make agents and unmake them by chance.

use dramaturg_script::Value;
use dramaturg_script::program::{AgentId, Slot, TemplateId};
use dramaturg_source::Span;

use crate::Stage;
use crate::vm::{Emission, Emitted};

impl Stage<'_> {
    /// What random numbers follow from: the show's seed, and the number of its restarts.
    pub fn seed(&self) -> u64 {
        self.world.clock.dice()
    }

    /// Ticks since the last start.
    pub fn elapsed(&self) -> u64 {
        self.world.clock.elapsed
    }

    /// In `update`: sets a slot of the agent's class for this very tick, as an input would. The value
    /// must have the slot's type.
    pub fn assign(&mut self, agent: AgentId, slot: Slot, value: Value) {
        self.world.write(agent, slot, value);
        self.world.list(agent);
    }

    /// Up to `merge`: has an agent `spawn` another, with `values` for some of its first ones.
    pub fn spawn(
        &mut self,
        by: AgentId,
        span: Span,
        template: TemplateId,
        values: Vec<(Slot, Value)>,
    ) {
        self.recast(by, span, Emission::Spawn { template, name: None, values });
    }

    /// Up to `merge`: has an agent `destroy` itself.
    pub fn destroy(&mut self, agent: AgentId, span: Span) {
        self.recast(agent, span, Emission::Destroy(self.view().name(agent).clone()));
    }

    fn recast(&mut self, agent: AgentId, span: Span, what: Emission) {
        let (order, cause) = ((true, self.view().order(agent)), self.cause);
        self.world.vm.out.busy = true;
        self.world.vm.out.emitted.push(Emitted { order, agent, what, span, code: None, cause });
    }
}
