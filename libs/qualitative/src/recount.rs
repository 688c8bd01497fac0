//! Keeping the islands true to the agents, as they come, go and move.
//!
//! An island that the change does not touch is kept as it is. That cannot show, since one that is
//! built afresh from the variables and the memory behaves the same, as it must after a restore.

use dramaturg_script::program::AgentId;
use dramaturg_world::Stage;
use foldhash::{HashMap, HashSet};

use crate::island::{Island, Side};
use crate::matching::Census;
use crate::memory::Instance;
use crate::network;
use crate::processes::{Processes, tell};

/// What has been announced of some instances: that they are active, or a landmark's side.
#[derive(Default)]
struct Announced {
    active: HashSet<Instance>,
    sides: HashMap<Instance, Side>,
}

impl Processes {
    /// Finds the instances again, if they could have changed.
    pub(crate) fn recount(&mut self, stage: &mut Stage) {
        let view = stage.view();
        let Some(census) = &mut self.census else {
            let census = Census::take(&self.model, view);
            let mut islands = network::islands(&self.model, &census, 0.., view);
            islands.push(network::unrelated(&self.model, &islands, census.cast.iter(), view));
            let active = self.memory.active(&[]).cloned().collect();
            let announced = Announced { active, sides: self.memory.take_sides().collect() };
            (self.enabled, self.census) = (self.enabled(), Some(census));
            return self.recall(islands, announced, stage);
        };
        if census.gone.is_empty()
            && !census.has_newcomers(&self.model, view)
            && !census.has_moved(view)
        {
            return;
        }
        let old = std::mem::replace(census, Census::take(&self.model, view));
        let difference = census.since(&old, view);
        if difference.agents.is_clear() {
            return;
        }
        let is_touched = |agent: AgentId| difference.agents.contains(agent.index());
        let is_lost = |island: &Island| {
            island.cells[..island.changing].iter().any(|cell| is_touched(cell.agent))
                || island.members.iter().any(|it| difference.now[it.id as usize].is_none())
        };
        let lost: Vec<Island> = self.islands.extract_if(.., |island| is_lost(island)).collect();
        for member in self.islands.iter_mut().flat_map(|island| &mut island.members) {
            member.id = difference.now[member.id as usize].expect("its island is not lost");
        }

        let (mut announced, mut homeless) = (Announced::default(), difference.added);
        for member in lost.iter().flat_map(|island| &island.members) {
            homeless.extend(difference.now[member.id as usize]);
            let Some(side) = member.announced else { continue };
            let instance = old.instance(member.id, &self.model);
            if self.model.rules[member.rule as usize].is_landmark() {
                self.memory.forget_side(&instance);
                announced.sides.insert(instance, side);
            } else {
                announced.active.insert(instance);
            }
        }
        homeless.sort_unstable();
        let mut islands = network::islands(&self.model, census, homeless, view);

        // The lost islands' agents may have quantities that only those decided.
        let mut agents = difference.agents;
        let cells = lost.iter().flat_map(|island| &island.cells[..island.changing]);
        cells.for_each(|cell| agents.grow_and_insert(cell.agent.index()));
        let agents = census.cast.iter().filter(|agent| agents.contains(agent.index()));
        let all = self.islands.iter().chain(&islands);
        islands.push(network::unrelated(&self.model, all, agents, view));
        self.recall(islands, announced, stage);
    }

    /// Tells new islands what has been announced, and ends the instances that are in none of them.
    fn recall(&mut self, mut islands: Vec<Island>, mut announced: Announced, stage: &mut Stage) {
        let census = self.census.as_ref().expect("it has just been taken");
        let forgotten = std::mem::take(&mut self.memory.forgotten);
        for member in islands.iter_mut().flat_map(|island| &mut island.members) {
            let instance = census.instance(member.id, &self.model);
            if instance.agents.iter().any(|agent| forgotten.contains(agent)) {
                continue;
            }
            if !self.model.rules[member.rule as usize].is_landmark() {
                member.announced = announced.active.remove(&instance).then_some(Side::Above);
            } else if let Some(&side) = announced.sides.get(&instance) {
                member.announced = Some(side);
                self.memory.note_side(instance, side);
            }
        }
        self.islands.extend(islands.into_iter().filter(|island| !island.is_empty()));
        self.islands.sort_by_cached_key(|island| island.members.first().map(|member| member.id));

        let mut gone: Vec<Instance> = announced.active.into_iter().collect();
        gone.sort();
        for instance in gone {
            self.memory.stop(&instance);
            let rule = self.rule_named(&instance.name, stage.view());
            let Some(rule) = rule.map(|at| &self.model.rules[at]) else { continue };
            tell(rule, &instance, false, stage, |agent| !forgotten.contains(agent));
        }
    }
}
