//! Who is alive, where each agent's variables are, and those variables as the others see them.
//! It changes only in Update and Merge.

use dramaturg_script::Text;
use dramaturg_script::names::normalized;
use dramaturg_script::program::{
    AgentId, ClassId, FieldId, GroupId, Program, STATE_COLUMN, StateId, TemplateId,
};
use foldhash::HashMap;

use crate::block::{Block, LANES};
use crate::columns::Columns;
use crate::physics;
use crate::seating::{Seat, Seating};

/// A class with fewer agents than this is kept in narrow blocks, and run an agent at a time.
const CROWD: u32 = 16;

#[derive(Clone, Debug)]
pub(crate) struct Agent {
    /// Its hint is its id.
    pub name: Text,
    pub template: TemplateId,
    pub class: ClassId,
    pub seat: Seat,
    /// Its row in its class's columns.
    pub row: u32,
    pub alive: bool,
    /// Its place in agent order.
    pub order: u64,
    /// A hash of its name, from which its random numbers come.
    pub stream: u64,
    /// The variable with the same name, if any agent has one.
    pub namesake: Option<FieldId>,
}

#[derive(Debug, Default)]
pub(crate) struct Cast {
    pub agents: Vec<Agent>,
    /// The living agents that were spawned. The declared ones are in the program's table.
    spawned: HashMap<Text, AgentId>,
    free_ids: Vec<AgentId>,
    next_order: u64,
    /// In agent order, as each group is.
    pub living: Vec<AgentId>,
    pub groups: Vec<Vec<AgentId>>,
    pub troupes: Vec<Troupe>,
    pub seating: Seating,
}

/// The agents of one class.
#[derive(Clone, Debug, Default)]
pub(crate) struct Troupe {
    pub population: u32,
    /// Their variables as they were when the tick began.
    pub seen: Columns,
    pub blocks: Vec<u32>,
    /// The lanes that nobody is in, with the next to be used last.
    vacant: Vec<Seat>,
    /// How many the show starts with.
    declared: u32,
}

/// Whom a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Address {
    Agent(AgentId),
    Group(GroupId),
    All,
}

impl Cast {
    pub fn new(program: &Program) -> Self {
        let mut troupes = vec![Troupe::default(); program.classes.len()];
        for agent in &program.agents {
            troupes[program.template(agent.template).class.index()].declared += 1;
        }
        let agents = Vec::with_capacity(program.agents.len());
        Cast {
            agents,
            troupes,
            groups: vec![Vec::new(); program.groups.count()],
            ..Cast::default()
        }
    }

    #[inline]
    pub fn agent(&self, id: AgentId) -> &Agent {
        &self.agents[id.index()]
    }

    pub fn spawned(&self) -> usize {
        self.spawned.len()
    }

    /// The living agent that a name's hint points to, if the hint is right.
    #[inline]
    pub fn by_hint(&self, name: &Text) -> Option<AgentId> {
        self.seating.by_hint(name).map(|(id, _)| id)
    }

    /// The seat of the living agent whose name is just this, to the byte.
    #[inline(always)]
    pub fn seat_named(&self, program: &Program, name: &Text) -> Option<Seat> {
        match self.seating.by_hint(name) {
            Some((_, seat)) => Some(seat),
            None => self.seat_spelled(program, name),
        }
    }

    #[inline(never)]
    fn seat_spelled(&self, program: &Program, name: &Text) -> Option<Seat> {
        let agent = self.agent(self.by_name(program, name)?);
        (agent.name == *name).then_some(agent.seat)
    }

    #[inline]
    pub fn seated(&self, seat: Seat) -> &Agent {
        self.agent(self.seating.agent(seat))
    }

    pub fn by_name(&self, program: &Program, name: &str) -> Option<AgentId> {
        let declared = program.agent_names.get(name).map(AgentId);
        let declared =
            declared.filter(|id| self.agents.get(id.index()).is_some_and(|agent| agent.alive));
        declared.or_else(|| self.spawned.get(&*normalized(name)).copied())
    }

    #[inline]
    pub fn find(&self, program: &Program, name: &Text) -> Option<AgentId> {
        self.by_hint(name).or_else(|| self.by_name(program, name))
    }

    pub fn address(&self, program: &Program, name: &Text) -> Option<Address> {
        if let Some(group) = program.groups.by_hint(name) {
            return Some(Address::Group(GroupId(group)));
        }
        let group = || program.groups.get(name).map(|group| Address::Group(GroupId(group)));
        self.find(program, name)
            .map(Address::Agent)
            .or_else(group)
            .or((**name == *"*").then_some(Address::All))
    }

    pub fn members<'a>(&'a self, address: &'a Address) -> &'a [AgentId] {
        match address {
            Address::Agent(id) => std::slice::from_ref(id),
            Address::Group(group) => &self.groups[group.index()],
            Address::All => &self.living,
        }
    }

    /// An agent's variables as the others see them, and its row in them.
    #[inline]
    pub fn seen(&self, id: AgentId) -> (&Columns, usize) {
        let agent = self.agent(id);
        (&self.troupes[agent.class.index()].seen, agent.row as usize)
    }

    pub fn location(&self, id: AgentId) -> [f64; 3] {
        let (columns, row) = self.seen(id);
        columns.vector(0, row)
    }

    pub fn state(&self, program: &Program, id: AgentId) -> Option<StateId> {
        let (columns, row) = self.seen(id);
        let has_states = !program.class(self.agent(id).class).states.is_empty();
        has_states.then(|| StateId(columns.number(STATE_COLUMN, row) as u16))
    }

    /// Gives a new agent an id, a lane and the last place in the order. The declared agents are
    /// added first, in their order, so that their ids are the program's.
    pub fn add(
        &mut self,
        program: &Program,
        blocks: &mut Vec<Block>,
        name: &Text,
        template: TemplateId,
    ) -> AgentId {
        let is_declared = self.agents.len() < program.agents.len();
        let id = self.free_ids.pop().unwrap_or(AgentId(self.agents.len() as u32));
        let name = if is_declared { name.clone() } else { Text::with_hint(name.as_str(), id.0) };
        let class = program.template(template).class;
        let seat = self.vacancy(program, blocks, class);
        let block = &mut blocks[seat.block() as usize];
        block.alive |= 1 << seat.lane();
        block.agents[seat.lane()] = id;
        if !is_declared {
            self.spawned.insert(name.clone(), id);
        }
        let (stream, namesake) =
            (xxhash_rust::xxh3::xxh3_64(name.as_bytes()), program.fields.get(&name).map(FieldId));
        let agent = Agent {
            name,
            template,
            class,
            seat,
            row: (block.rows.start + seat.lane()) as u32,
            alive: true,
            order: self.next_order,
            stream,
            namesake,
        };
        self.seating.seat(id, &agent);
        match self.agents.get_mut(id.index()) {
            Some(reused) => *reused = agent,
            None => self.agents.push(agent),
        }
        self.next_order += 1;
        self.living.push(id);
        program
            .template(template)
            .groups
            .iter()
            .for_each(|group| self.groups[group.index()].push(id));
        id
    }

    fn vacancy(&mut self, program: &Program, blocks: &mut Vec<Block>, class: ClassId) -> Seat {
        let troupe = &mut self.troupes[class.index()];
        troupe.population += 1;
        troupe.vacant.pop().unwrap_or_else(|| {
            let wanted = troupe.declared.max(troupe.population);
            let (block, width) =
                (blocks.len() as u32, if wanted < CROWD { wanted as usize } else { LANES });
            let first = troupe.blocks.last().map_or(0, |&last| blocks[last as usize].rows.end);
            let declared = (troupe.declared as usize).next_multiple_of(width);
            troupe.seen.reserve(program.class(class), declared.max(first + width));
            self.seating.add_block(class, &(first..first + width));
            blocks.push(Block::new(block, class, program.class(class), first..first + width));
            troupe.blocks.push(block);
            troupe.vacant.extend((1..width).rev().map(|lane| Seat::new(block, lane)));
            Seat::new(block, 0)
        })
    }

    /// Takes an agent out of its lane. It stays in the lists until [`Cast::sweep`].
    pub fn remove(&mut self, blocks: &mut [Block], id: AgentId) {
        let agent = &mut self.agents[id.index()];
        let (block, lane) = (&mut blocks[agent.seat.block() as usize], agent.seat.lane());
        self.seating.unseat(id);
        agent.alive = false;
        block.alive &= !(1 << lane);
        (block.agendas[lane], block.tallies[lane]) = Default::default();
        let troupe = &mut self.troupes[agent.class.index()];
        troupe.seen.clear_row(agent.row as usize);
        block.motion = physics::motion(0, block.motion, &troupe.seen, &block.rows);
        troupe.population -= 1;
        troupe.vacant.push(agent.seat);
        if self.spawned.remove(&agent.name).is_some() {
            self.free_ids.push(id);
        }
    }

    /// Drops the dead from the lists. It must come before the next [`Cast::add`], which reuses ids.
    pub fn sweep(&mut self, program: &Program, dead: &[AgentId]) {
        let templates = dead.iter().map(|&id| program.template(self.agent(id).template));
        let mut groups: Vec<GroupId> =
            templates.flat_map(|template| template.groups.iter().copied()).collect();
        groups.sort_unstable();
        groups.dedup();
        let agents = &self.agents;
        self.living.retain(|id| agents[id.index()].alive);
        groups
            .iter()
            .for_each(|group| self.groups[group.index()].retain(|id| agents[id.index()].alive));
    }
}
