//! Finding the instances of the rules among the living agents.
//!
//! An individual that is `named` is looked up by its name, and one that is `near` in a tree of
//! places, so the work grows with the instances and not with the pairs of agents.

use dramaturg_script::program::{AgentId, Slot, TemplateId};
use dramaturg_script::{Text, Type, Value};
use dramaturg_world::View;
use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use smallvec::SmallVec;

use crate::limits::{MAX_INSTANCES, MAX_TRIALS};
use crate::memory::Instance;
use crate::model::{Link, Members, Model, Reach, Reference, Rule, Source};

/// Locations are brought within this many mm of the origin, so that their squares stay finite.
const FURTHEST: f64 = 1e100;

type Agents = SmallVec<[AgentId; 4]>;

/// A rule, with an agent for each of its individuals.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Match {
    pub rule: u32,
    pub agents: Agents,
}

/// The instances at one moment, and what would have to change for there to be others.
#[derive(Clone, Default)]
pub(crate) struct Census {
    /// In the order of the rules, and then in agent order.
    pub matches: Vec<Match>,
    /// The first rule that had too many. None that did has any.
    pub excessive: Option<u32>,
    /// The agents that could have a part, in agent order.
    pub cast: Vec<AgentId>,
    /// Their names, by their ids; and those that have been reset or destroyed since.
    names: Vec<Option<Text>>,
    pub gone: HashSet<AgentId>,
    /// The place in agent order that the next to be born will be at or after.
    next_order: u64,
    read: Vec<(AgentId, Slot, Value)>,
}

/// How one census differs from an earlier one.
#[derive(Default)]
pub(crate) struct Difference {
    /// For each of the earlier matches, its place now, unless it has gone.
    pub now: Vec<Option<u32>>,
    pub added: Vec<u32>,
    /// The agents that have come, gone or been reset, and those of the matches that have.
    pub agents: FixedBitSet,
}

impl Census {
    pub fn take(model: &Model, view: View) -> Self {
        let mut census = Census::default();
        let mut by_template: HashMap<TemplateId, Vec<AgentId>> = HashMap::default();
        for &agent in
            view.living().iter().filter(|&&it| model.cast.contains_key(&view.template(it)))
        {
            by_template.entry(view.template(agent)).or_default().push(agent);
            census.cast.push(agent);
            census.names.resize(census.names.len().max(agent.index() + 1), None);
            census.names[agent.index()] = Some(view.name(agent).clone());
        }
        census.next_order = next_order(view);
        let mut trials = 0;
        for (rule, id) in model.rules.iter().zip(0..) {
            let before = census.matches.len();
            let individuals = rule.individuals.iter();
            let pools: Vec<_> = individuals
                .map(|it| census.pool(&it.members, &it.link, &by_template, view))
                .collect();
            let mut search =
                Search { model, view, rule, id, pools: &pools, census: &mut census, trials };
            if search.extend(&mut Agents::new()).is_some() {
                trials = search.trials;
            } else {
                census.matches.truncate(before);
                census.excessive.get_or_insert(id);
            }
        }
        census
    }

    pub fn instance(&self, id: u32, model: &Model) -> Instance {
        let found = &self.matches[id as usize];
        let rule = &model.rules[found.rule as usize];
        let names = found.agents[..rule.declared].iter().flat_map(|it| &self.names[it.index()]);
        Instance { name: rule.name.clone(), agents: names.cloned().collect() }
    }

    /// Gives the agent's name, if it could have a part. Its id may be another's by the next time.
    pub fn forget(&mut self, agent: AgentId) -> Option<&Text> {
        self.names.get(agent.index())?.as_ref().filter(|_| self.gone.insert(agent))
    }

    pub fn since(&self, old: &Census, view: View) -> Difference {
        let (mut difference, mut next) = (Difference::default(), 0);
        let is_new = |agent: &&AgentId| old.names.get(agent.index()).is_none_or(Option::is_none);
        let mut agents: Vec<_> = self.cast.iter().filter(is_new).chain(&old.gone).collect();
        let key = |found: &Match| {
            (
                found.rule,
                found.agents.iter().map(|&it| view.order(it)).collect::<SmallVec<[_; 4]>>(),
            )
        };
        for was in &old.matches {
            let mut now = None;
            if !was.agents.iter().any(|agent| old.gone.contains(agent)) {
                while self.matches.get(next).is_some_and(|it| it != was && key(it) < key(was)) {
                    difference.added.push(next as u32);
                    next += 1;
                }
                now = (self.matches.get(next) == Some(was)).then_some(next as u32);
            }
            match now {
                Some(_) => next += 1,
                None => agents.extend(&was.agents),
            }
            difference.now.push(now);
        }
        difference.added.extend(next as u32..self.matches.len() as u32);
        agents.extend(difference.added.iter().flat_map(|&id| &self.matches[id as usize].agents));
        agents.into_iter().for_each(|agent| difference.agents.grow_and_insert(agent.index()));
        difference
    }

    /// Whether an agent that could have a part has been born since this was last asked.
    pub fn has_newcomers(&mut self, model: &Model, view: View) -> bool {
        let since = std::mem::replace(&mut self.next_order, next_order(view));
        let mut born = view.living().iter().rev().take_while(|&&agent| view.order(agent) >= since);
        born.any(|&agent| model.cast.contains_key(&view.template(agent)))
    }

    /// Whether a name, a place or a reach by which individuals were found has changed.
    pub fn has_moved(&self, view: View) -> bool {
        self.read.iter().any(|(agent, slot, value)| view.read(*agent, *slot) != *value)
    }

    fn pool(
        &mut self,
        members: &Members,
        link: &Link,
        by_template: &HashMap<TemplateId, Vec<AgentId>>,
        view: View,
    ) -> Pool {
        let agents = members.templates.iter().filter_map(|it| by_template.get(it)).flatten();
        let agents = agents.copied().filter(|&agent| members.has(agent, view));
        match link {
            Link::Named(_) => Pool::default(),
            Link::None => {
                let mut all: Vec<AgentId> = agents.collect();
                all.sort_by_key(|&agent| view.order(agent));
                Pool { all, ..Pool::default() }
            }
            Link::Near { .. } => {
                let places = agents.map(|it| GeomWithData::new(self.location(it, view), it));
                Pool { places: RTree::bulk_load(places.collect()), ..Pool::default() }
            }
        }
    }

    fn location(&mut self, agent: AgentId, view: View) -> [f64; 3] {
        let location = view.location(agent);
        self.read.push((agent, Slot { ty: Type::Vector, column: 0 }, Value::Vector(location)));
        location.map(|mm| mm.clamp(-FURTHEST, FURTHEST))
    }
}

fn next_order(view: View) -> u64 {
    view.living().last().map_or(0, |&last| view.order(last) + 1)
}

/// The agents that could take one part, in the form in which they are looked for.
#[derive(Default)]
struct Pool {
    all: Vec<AgentId>,
    places: RTree<GeomWithData<[f64; 3], AgentId>>,
}

struct Search<'a> {
    model: &'a Model,
    view: View<'a>,
    rule: &'a Rule,
    id: u32,
    pools: &'a [Pool],
    census: &'a mut Census,
    trials: usize,
}

impl Search<'_> {
    /// Adds every instance that starts with these agents, unless that is over a limit.
    fn extend(&mut self, agents: &mut Agents) -> Option<()> {
        let (at, pools) = (agents.len(), self.pools);
        let Some(individual) = self.rule.individuals.get(at) else {
            self.census.matches.push(Match { rule: self.id, agents: agents.clone() });
            return (self.census.matches.len() <= MAX_INSTANCES).then_some(());
        };
        let mut linked = self.linked(&individual.link, &pools[at], agents);
        linked.retain(|agent| individual.members.has(*agent, self.view));
        linked.sort_by_key(|&agent| self.view.order(agent));
        linked.dedup();
        for &agent in pools[at].all.iter().chain(&linked) {
            self.trials += 1;
            if self.trials > MAX_TRIALS {
                return None;
            }
            if at >= self.rule.declared || !agents.contains(&agent) {
                agents.push(agent);
                self.extend(agents)?;
                agents.pop();
            }
        }
        Some(())
    }

    fn linked(&mut self, link: &Link, pool: &Pool, agents: &Agents) -> Agents {
        let (view, mut found) = (self.view, Agents::new());
        match link {
            Link::None => {}
            Link::Named(references) => {
                for &reference in references {
                    let value = self.read(reference, agents);
                    let names = match &value {
                        Value::List(names) => &names[..],
                        name => std::slice::from_ref(name),
                    };
                    found.extend(names.iter().filter_map(|name| match name {
                        Value::Text(name) => view.find(name),
                        _ => None,
                    }));
                }
            }
            Link::Near { individual, within } => {
                let reach = match within {
                    Reach::Fixed(mm) => *mm,
                    Reach::Variable(it) => self.read(*it, agents).to_number().unwrap_or(0.0),
                };
                if reach > 0.0 {
                    let centre = self.census.location(agents[*individual], view);
                    let near = pool.places.locate_within_distance(centre, reach * reach);
                    found.extend(near.map(|place| place.data));
                }
            }
        }
        found
    }

    fn read(&mut self, reference: Reference, agents: &Agents) -> Value {
        let agent = agents[reference.individual];
        let source = &self.model.quantity(agent, reference.variable, self.view).source;
        let value = source.read(agent, self.view);
        if let Source::Slot(slot) = source {
            self.census.read.push((agent, *slot, value.clone()));
        }
        value
    }
}
