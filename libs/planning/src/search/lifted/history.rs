//! How the lifted search came to each frame, from which the plan is read back.

use crate::Solution;
use crate::search::derivation::Derivation;
use crate::search::meter::{Halt, Meter};
use crate::search::program::{Program, Rule, RuleId};
use crate::search::store::{Chain, Chains, Lists};

#[derive(Clone, Copy)]
pub(super) enum Event {
    Begin,
    /// A rule's binding is known only at its end.
    End(RuleId, u32),
    Step(RuleId, u32),
    /// A call was answered, with this history of its own.
    Called(Chain),
}

#[derive(Default)]
pub(super) struct History(Chains<Event>);

impl History {
    pub(super) fn add(&mut self, before: Chain, event: Event) -> Chain {
        self.0.push(before, event)
    }

    pub(super) fn plan(
        &self,
        last: Chain,
        program: &Program,
        rules: &[Rule],
        bindings: &Lists,
        meter: &Meter,
    ) -> Result<Solution, Halt> {
        let (mut backwards, mut ended, mut chains) = (Vec::new(), Vec::new(), vec![last]);
        while let Some(chain) = chains.pop() {
            let Some((event, earlier)) = self.0.split(chain) else { continue };
            // Histories are shared, so a plan can be far longer than the search for it.
            meter.spend(2)?;
            meter.hold(size_of::<Event>())?;
            chains.push(earlier);
            match event {
                Event::Begin => backwards.extend(ended.pop()),
                Event::End(rule, binding) => ended.push((rule, binding)),
                Event::Step(rule, binding) => backwards.push((rule, binding)),
                Event::Called(inner) => chains.push(inner),
            }
        }
        let mut derivation = Derivation::new(program, meter);
        for &(rule, binding) in backwards.iter().rev() {
            derivation.apply(0, &rules[rule.index()], &bindings[binding])?;
        }
        Ok(derivation.finish())
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.bytes()
    }
}
