//! The story as discourse sees it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use dramaturg_discourse::{Action, Outline, Step};
use dramaturg_mediation::{Act, Phase};

use super::dialect::bare;
use super::{Script, Teller};

impl Script {
    pub(super) fn actions(&self) -> Vec<Action> {
        let actions = self.story.model().actions.iter().map(|action| Action {
            name: action.name.to_string(),
            parameters: action.parameters.iter().map(|it| bare(it).to_owned()).collect(),
        });
        actions.collect()
    }
}

impl Teller {
    fn is_over(&self) -> bool {
        self.director().is_none_or(|director| director.phase() == Phase::Ended)
    }

    /// The steps that are left, each with whether it is running.
    fn left(&self) -> impl Iterator<Item = (Act, bool)> {
        self.director().into_iter().flat_map(|director| {
            let left = director.course().into_iter().flat_map(|course| course.left());
            // Of two steps that are the same act, it is the first that runs.
            let mut met = BTreeSet::new();
            left.map(move |(_, act)| (act, director.is_running(act) && met.insert(act)))
        })
    }

    /// It only spares work, so it need not be the same on another machine.
    pub fn stamp(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.is_over().hash(&mut hasher);
        self.left().for_each(|step| step.hash(&mut hasher));
        hasher.finish()
    }

    pub fn outline(&self) -> Outline {
        let steps = self.script.iter().flat_map(|script| {
            self.left().map(|(act, is_running)| {
                let step = script.story.step(act);
                Step {
                    action: step.action.index(),
                    arguments: step
                        .arguments
                        .iter()
                        .map(|it| script.names[it.index()].clone())
                        .collect(),
                    words: script.story.say_act(act),
                    is_running,
                }
            })
        });
        Outline { steps: steps.collect(), is_over: self.is_over() }
    }
}
