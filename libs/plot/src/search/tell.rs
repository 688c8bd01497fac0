//! From the moves that a search found to a plot.

use std::collections::BTreeMap;

use dramaturg_planning::{Child, Decomposition, Solution, Step};

use super::{Agenda, Move, Position, Source, World};
use crate::budget::Result;
use crate::{Intention, Plot, Repair};

/// Where a task of the agenda belongs: which child of a decomposition, or of the root.
type Slot = Option<(Option<usize>, usize)>;

impl World<'_> {
    /// Leaves out each step that a plot with no tasks can do without, with those that then cannot be
    /// done. Even a needless round trip is a chain that leads to a character's goal.
    pub fn tidy(&self, start: &Position, path: &mut Vec<Move>) -> Result<()> {
        let start = Position { agenda: Agenda::default(), ..start.clone() };
        let loose = |next| match next {
            Move::Do { deed, .. } => Some(Move::Do { deed, place: None }),
            _ => None,
        };
        *path = path.drain(..).filter_map(loose).collect();
        let mut left_out = 0;
        while left_out < path.len() {
            self.budget.spend(100 * path.len())?;
            let (mut position, mut shorter) = (start.clone(), Vec::new());
            for (index, &next) in path.iter().enumerate() {
                if let Move::Do { deed, .. } = next
                    && index != left_out
                    && self.can_do(&self.deeds[deed], &position.state)
                    && let Some((after, _)) = self.after(&position, next, 0)?
                {
                    position = after;
                    shorter.push(next);
                }
            }
            if self.is_end(&position) { (*path, left_out) = (shorter, 0) } else { left_out += 1 }
        }
        Ok(())
    }

    /// `past` are the steps that were done before `start`. Of a repair, it says only what is reopened.
    pub fn tell(&self, start: &Position, past: Vec<Step>, path: &[Move]) -> Result<Plot> {
        let done = past.len();
        let (solution, reopened) = self.tree(start, past, path);
        let mut plot = Plot {
            solution,
            done,
            changes: start
                .state
                .differences()
                .map(|literal| self.grounder.meaning(literal))
                .collect(),
            intentions: Vec::new(),
            milestones: start.met.iter().map(|&met| vec![None; met]).collect(),
            repair: (!reopened.is_empty()).then(|| Repair { reopened, ..Repair::default() }),
        };
        let (mut position, mut step) = (start.clone(), done);
        // For each aim that is being pursued, its intention.
        let mut open = BTreeMap::new();
        for &next in path {
            let used;
            (position, used) =
                self.after(&position, next, step)?.expect("the search made this move");
            let Move::Do { deed, .. } = next else { continue };
            for &number in &self.deeds[deed].serves {
                let intention = *open.entry(number).or_insert_with(|| {
                    let aim = &self.aims[number];
                    let (character, goal, arguments) =
                        (aim.character, aim.goal, aim.arguments.clone());
                    let (steps, achieved_by, chain) = Default::default();
                    plot.intentions.push(Intention {
                        character,
                        goal,
                        arguments,
                        steps,
                        achieved_by,
                        chain,
                    });
                    plot.intentions.len() - 1
                });
                plot.intentions[intention].steps.push(step);
            }
            for (aim, earlier) in used {
                plot.intentions[open[&aim]].chain.push((earlier, step));
            }
            open.retain(|&aim, &mut intention| {
                let is_achieved = self.aims[aim].wants.holds(&position.state);
                plot.intentions[intention].achieved_by = is_achieved.then_some(step);
                !is_achieved
            });
            step += 1;
            for (milestones, &met) in plot.milestones.iter_mut().zip(&position.met) {
                milestones.resize(met, Some(step));
            }
        }
        Ok(plot)
    }

    /// The solution, and those of its decompositions that had a penalty.
    fn tree(&self, start: &Position, past: Vec<Step>, path: &[Move]) -> (Solution, Vec<usize>) {
        let (mut solution, mut reopened) =
            (Solution { steps: past, ..Solution::default() }, Vec::new());
        let mut slots: Vec<Slot> = vec![None; start.agenda.items.len()];
        for &next in path {
            let (place, child, inner) = match next {
                Move::Pass { place, step } => (place, Some(Child::Step(step)), Vec::new()),
                Move::Do { deed, place } => {
                    solution.steps.push(self.step(self.deeds[deed].act).clone());
                    let Some(place) = place else { continue };
                    (place, Some(Child::Step(solution.steps.len() - 1)), Vec::new())
                }
                Move::Open { place, task, way } => {
                    let way = &self.tasks.ways[task][way];
                    let (arguments, count) = (way.arguments.clone(), way.subtasks.len());
                    let children = vec![Child::Step(0); count];
                    let slots = |parent| (0..count).map(|index| Some((parent, index))).collect();
                    match way.source {
                        Source::Loose => (place, None, vec![None; count]),
                        Source::Root => {
                            (solution.roots, solution.root_arguments) = (children, arguments);
                            (place, None, slots(None))
                        }
                        Source::Method(method) => {
                            let index = solution.decompositions.len();
                            let at = way.precondition.as_ref().map_or(0, |_| solution.steps.len());
                            solution.decompositions.push(Decomposition {
                                method,
                                arguments,
                                children,
                                at,
                            });
                            reopened.extend((way.penalty > 0).then_some(index));
                            (place, Some(Child::Decomposition(index)), slots(Some(index)))
                        }
                    }
                }
            };
            match (slots[place], child) {
                (Some((Some(parent), index)), Some(child)) => {
                    solution.decompositions[parent].children[index] = child
                }
                (Some((None, index)), Some(child)) => solution.roots[index] = child,
                _ => {}
            }
            slots.splice(place..=place, inner);
        }
        (solution, reopened)
    }
}
