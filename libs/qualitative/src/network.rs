//! Sorting instances into islands: sets that share no quantity that a process changes.

use dramaturg_script::program::AgentId;
use dramaturg_world::View;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::island::{Cell, Island};
use crate::matching::Census;
use crate::model::{Model, Quantity, Role, VariableId};

/// Every quantity that an instance uses, numbered.
struct Quantities<'a> {
    model: &'a Model,
    view: View<'a>,
    all: IndexMap<(AgentId, VariableId), &'a Quantity, RandomState>,
}

impl Quantities<'_> {
    fn number(&mut self, agent: AgentId, variable: VariableId) -> u32 {
        let entry = self.all.entry((agent, variable));
        let number = entry.index() as u32;
        entry.or_insert_with(|| self.model.quantity(agent, variable, self.view));
        number
    }

    fn role(&self, number: u32) -> Role {
        self.all[number as usize].role
    }

    fn cell(&self, number: u32) -> Cell {
        let (&(agent, variable), quantity) =
            self.all.get_index(number as usize).expect("it has been numbered");
        Cell { agent, variable, quantity: Quantity::clone(quantity) }
    }
}

/// The islands of some of a census's instances, both in order.
pub(crate) fn islands(
    model: &Model,
    census: &Census,
    ids: impl IntoIterator<Item = u32>,
    view: View,
) -> Vec<Island> {
    let mut quantities = Quantities { model, view, all: IndexMap::default() };
    let ids: Vec<u32> = ids.into_iter().take(census.matches.len()).collect();
    let (mut slots, mut starts) = (Vec::new(), vec![0]);
    for found in ids.iter().map(|&id| &census.matches[id as usize]) {
        let references = model.rules[found.rule as usize].slots.iter();
        slots.extend(
            references.map(|it| quantities.number(found.agents[it.individual], it.variable)),
        );
        starts.push(slots.len());
    }
    let slots_of = |instance: u32| &slots[starts[instance as usize]..starts[instance as usize + 1]];

    let mut sets = Sets((0..ids.len() as u32).collect());
    let mut first_user = vec![None; quantities.all.len()];
    for instance in 0..ids.len() as u32 {
        for &number in slots_of(instance).iter().filter(|&&it| quantities.role(it) != Role::Given) {
            sets.join(*first_user[number as usize].get_or_insert(instance), instance);
        }
    }
    let mut sorted: Vec<(u32, u32)> =
        (0..sets.0.len() as u32).map(|it| (sets.first(it), it)).collect();
    sorted.sort_unstable();

    // A given quantity can be in several islands, so its place is noted with the island's number.
    let mut places = vec![(u32::MAX, 0); quantities.all.len()];
    let (mut islands, mut numbers) = (Vec::new(), Vec::new());
    for members in sorted.chunk_by(|a, b| a.0 == b.0) {
        numbers.clear();
        for &(set, instance) in members {
            let is_new = |&&it: &&u32| std::mem::replace(&mut places[it as usize].0, set) != set;
            numbers.extend(slots_of(instance).iter().filter(is_new));
        }
        numbers.sort_by_key(|&number| quantities.role(number));
        numbers.iter().zip(0..).for_each(|(&number, place)| places[number as usize].1 = place);
        let instances = members.iter().map(|&(_, instance)| {
            let cells = slots_of(instance).iter().map(|&number| places[number as usize].1);
            let id = ids[instance as usize];
            (id, census.matches[id as usize].rule, cells)
        });
        let cells = numbers.iter().map(|&number| quantities.cell(number)).collect();
        islands.push(Island::new(cells, instances, &model.rules, view));
    }
    islands
}

/// What relations could decide of these agents, but none in the islands does, has its first value.
pub(crate) fn unrelated<'a>(
    model: &Model,
    islands: impl IntoIterator<Item = &'a Island>,
    agents: impl Iterator<Item = &'a AgentId>,
    view: View,
) -> Island {
    let own = |&agent| model.cast[&view.template(agent)].iter().map(move |&it| (agent, it));
    let mut left: IndexSet<_, RandomState> = agents.flat_map(own).collect();
    for island in islands {
        for cell in &island.cells[island.direct..island.changing] {
            left.swap_remove(&(cell.agent, cell.variable));
        }
    }
    let cell = |(agent, variable)| Cell {
        agent,
        variable,
        quantity: model.quantity(agent, variable, view).clone(),
    };
    let nothing = std::iter::empty::<(u32, u32, std::iter::Empty<u32>)>();
    Island::new(left.into_iter().map(cell).collect(), nothing, &model.rules, view)
}

/// Disjoint sets, each known by its least member.
struct Sets(Vec<u32>);

impl Sets {
    fn first(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
