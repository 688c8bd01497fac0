//! Making the pending values current, and moving the agents on.

use dramaturg_script::Value;
use dramaturg_script::program::{AgentId, POSE_COLUMNS, Variable};

use crate::block::bits;
use crate::physics::{self, LOCATION_COLUMNS, TRAVEL_COLUMNS};
use crate::world::World;
use crate::{Fault, FaultCode, Persisted};

impl World {
    /// A tick does this with physics, and then once without, for what extensions have written since.
    pub(super) fn commit(&mut self, with_physics: bool) {
        let mut persisted = Vec::new();
        let mut awake = std::mem::take(&mut self.awake);
        awake.retain(|&at| {
            let block = &self.blocks[at as usize];
            if !with_physics && block.next.is_empty() {
                return true;
            }
            if self.traits[block.class.index()].persists {
                let before: Vec<Value> = self.persistent(at).map(|(.., value)| value).collect();
                self.commit_block(at, with_physics);
                let changes =
                    self.persistent(at).zip(before).filter(|((.., value), old)| value != old);
                persisted.extend(changes.map(|((id, variable, value), _)| {
                    let (agent, variable) =
                        (self.view().name(id).to_string(), variable.name.to_string());
                    (self.view().order(id), Persisted { agent, variable, value })
                }));
            } else {
                self.commit_block(at, with_physics);
            }
            let block = &mut self.blocks[at as usize];
            block.awake = block.motion != 0;
            block.awake
        });
        self.awake = awake;
        persisted.sort_by_key(|(order, _)| *order);
        self.output.persisted.extend(persisted.into_iter().map(|(_, stored)| stored));
    }

    fn persistent(&self, at: u32) -> impl Iterator<Item = (AgentId, &Variable, Value)> {
        let block = &self.blocks[at as usize];
        let seen = &self.cast.troupes[block.class.index()].seen;
        let variables =
            self.program.class(block.class).variables.iter().filter(|variable| variable.persist);
        variables.flat_map(move |variable| {
            bits(block.alive).map(move |lane| {
                (block.agents[lane], variable, seen.get(variable.slot, block.rows.start + lane))
            })
        })
    }

    fn commit_block(&mut self, at: u32, with_physics: bool) {
        let block = &mut self.blocks[at as usize];
        let seen = &mut self.cast.troupes[block.class.index()].seen;
        let written = block.next.touched;
        if self.traits[block.class.index()].has_own_triggers
            && (written >> POSE_COLUMNS != 0 || block.next.has_values)
        {
            self.retimed.add(at);
        }
        let changed = block.commit(seen);
        block.motion = physics::motion(block.motion, written, seen, &block.rows);
        self.vm.out.busy |= changed || block.motion != 0;
        if written & LOCATION_COLUMNS != 0 || block.motion & TRAVEL_COLUMNS != 0 {
            self.moved.add(at);
            self.spatial.invalidate();
        }
        if !with_physics || block.motion == 0 {
            return;
        }
        for lane in bits(physics::step(seen, &block.rows, &mut block.motion, 1.0 / self.clock.rate))
        {
            let fault = Fault::new(
                FaultCode::Arithmetic,
                "its motion is no longer finite, so it has been stopped",
            );
            self.with_block(at, |machine, _| {
                machine.select(lane);
                machine.raise_at_declaration(fault);
            });
        }
    }
}
