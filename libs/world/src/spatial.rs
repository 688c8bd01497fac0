//! The index behind `%near`: an R-tree for each group, built in a tick only if a script asks.

use std::sync::OnceLock;

use dramaturg_script::program::AgentId;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::cast::{Address, Cast};

/// A location, with its agent's place in its group.
type Point = GeomWithData<[f64; 3], u32>;

#[derive(Debug)]
pub(crate) struct Spatial {
    /// One for each group, and last one for all the agents.
    trees: Vec<OnceLock<RTree<Point>>>,
    any_built: OnceLock<()>,
}

impl Spatial {
    pub fn new(groups: usize) -> Self {
        Spatial {
            trees: (0..=groups).map(|_| OnceLock::new()).collect(),
            any_built: OnceLock::new(),
        }
    }

    /// Somebody has moved, come or gone.
    pub fn invalidate(&mut self) {
        if self.any_built.take().is_some() {
            self.trees.iter_mut().for_each(|tree| _ = tree.take());
        }
    }

    /// The agents of `among` that are within `radius` of `centre`, in agent order.
    pub fn near(&self, cast: &Cast, among: Address, centre: [f64; 3], radius: f64) -> Vec<AgentId> {
        let members = cast.members(&among);
        let build = || {
            self.any_built.get_or_init(|| ());
            RTree::bulk_load(
                members
                    .iter()
                    .zip(0..)
                    .map(|(&id, at)| Point::new(cast.location(id), at))
                    .collect(),
            )
        };
        let alone = OnceLock::new();
        let tree = match among {
            _ if radius < 0.0 => return Vec::new(),
            Address::Agent(_) => &alone,
            Address::Group(group) => &self.trees[group.index()],
            Address::All => &self.trees[self.trees.len() - 1],
        };
        let found = tree.get_or_init(build).locate_within_distance(centre, radius * radius);
        let mut places: Vec<u32> = found.map(|point| point.data).collect();
        places.sort_unstable();
        places.into_iter().map(|at| members[at as usize]).collect()
    }
}
