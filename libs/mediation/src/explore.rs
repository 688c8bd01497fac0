//! Looking for a way to strand a story, in its model.
//!
//! From each position, any step that is due may end or keep failing, and a visitor may take any act.
//! An exception is followed through every response that some policy, history or lateness could give
//! it. Positions are taken in order of the visitors' acts that lead to them, so the first dead end
//! has the fewest.

use std::collections::{BTreeSet, VecDeque};

use crate::{Act, Case, Course, Facts, Plan, Policy, Rules, Story, Truth};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Done(Act),
    Failed(Act),
    Visitor(Act),
}

#[derive(Debug, Default)]
pub struct Exploration {
    pub positions: usize,
    /// Every run with fewer acts and failed steps than this has been followed to its end.
    pub acts: Option<usize>,
    pub is_exhaustive: bool,
    /// The dead end that was confirmed.
    pub stranding: Option<Vec<Move>>,
    /// The first of those that were not.
    pub unconfirmed: Option<Vec<Move>>,
}

#[derive(Clone)]
struct Position {
    facts: Facts,
    course: Course,
    /// The last of the moves that lead here.
    trail: Option<usize>,
    acts: usize,
}

struct Explorer<'a> {
    story: &'a Story,
    rules: &'a Rules,
    first: Facts,
    moves: Vec<(Option<usize>, Move)>,
    /// Those with the present number of acts, and those with one more.
    open: [VecDeque<Position>; 2],
    dead_ends: Vec<Option<usize>>,
}

/// `confirm` says whether the show itself is stranded by some moves, and `goes_on` is told how many
/// positions have been seen.
pub fn explore(
    (story, rules): (&Story, &Rules),
    first: Facts,
    mut confirm: impl FnMut(&[Move]) -> bool,
    mut goes_on: impl FnMut(usize) -> bool,
) -> Exploration {
    let (moves, open, dead_ends) = Default::default();
    let mut explorer = Explorer { story, rules, first, moves, open, dead_ends };
    match explorer.replan(explorer.first.clone(), None, Vec::new()) {
        Some(course) => explorer.open[0].push_back(Position {
            facts: explorer.first.clone(),
            course,
            trail: None,
            acts: 0,
        }),
        None => explorer.dead_ends.push(None),
    }
    let (mut found, mut seen) = (Exploration::default(), BTreeSet::new());
    loop {
        for trail in std::mem::take(&mut explorer.dead_ends) {
            let moves = explorer.moves_to(trail);
            if confirm(&moves) {
                return Exploration { stranding: Some(moves), ..found };
            }
            found.unconfirmed.get_or_insert(moves);
        }
        if explorer.open[0].is_empty() {
            explorer.open.swap(0, 1);
        }
        let Some(position) = explorer.open[0].pop_front() else {
            return Exploration { is_exhaustive: true, ..found };
        };
        found.acts = Some(position.acts);
        if seen.insert((Vec::<Truth>::from(position.facts.clone()), position.course.remainder())) {
            if !goes_on(found.positions) {
                return found;
            }
            found.positions += 1;
            explorer.expand(&position);
        }
    }
}

impl Explorer<'_> {
    fn replan(&self, now: Facts, course: Option<&Course>, avoided: Vec<Act>) -> Option<Course> {
        let (numbering, past) = (self.story.numbering(), course.map(Course::past));
        let case = Case { numbering, first: self.first.clone(), now, past, avoided };
        let plan: Option<Plan> = self.story.replan(&case, &|| false).ok().flatten();
        plan.filter(|_| course.is_none() || self.rules.policy != Policy::Off).map(Course::new)
    }

    fn moves_to(&self, trail: Option<usize>) -> Vec<Move> {
        let back = std::iter::successors(trail, |&at| self.moves[at].0);
        let mut moves: Vec<_> = back.map(|at| self.moves[at].1).collect();
        moves.reverse();
        moves
    }

    fn reach(&mut self, from: &Position, by: Move, facts: Facts, course: Option<Course>) {
        self.moves.push((from.trail, by));
        let (trail, cost) = (Some(self.moves.len() - 1), usize::from(!matches!(by, Move::Done(_))));
        match course {
            Some(course) => {
                self.open[cost].push_back(Position { facts, course, trail, acts: from.acts + cost })
            }
            None => self.dead_ends.push(trail),
        }
    }

    fn expand(&mut self, at: &Position) {
        let (story, rules) = (self.story, self.rules);
        for act in at.course.due() {
            let mut course = at.course.clone();
            course.note(act);
            self.reach(at, Move::Done(act), story.after(act, &at.facts), Some(course));
            if rules.role(story, act).step.as_ref().is_some_and(|step| !step.is_timed) {
                let course = self.replan(at.facts.clone(), Some(&at.course), vec![act]);
                self.reach(at, Move::Failed(act), at.facts.clone(), course);
            }
        }
        if at.course.left().next().is_none() {
            return;
        }
        for act in rules
            .visits(story)
            .filter(|&act| story.allows(act, &at.facts) && !at.course.is_due(act))
        {
            let (by, after) = (Move::Visitor(act), story.after(act, &at.facts));
            if at.course.broken(&after).next().is_none() {
                self.reach(at, by, after, Some(at.course.clone()));
                continue;
            }
            let (mut is_stopped, mut is_stopped_blind) = (false, false);
            for failure in rules.failures(story, act).filter(|_| rules.policy != Policy::Off) {
                let instead = story.after(failure, &at.facts);
                if story.allows(failure, &at.facts) && at.course.broken(&instead).next().is_none() {
                    is_stopped = true;
                    is_stopped_blind |=
                        story.effects(failure, &at.facts).iter().all(|&it| at.facts.has(it));
                    self.reach(at, by, instead, Some(at.course.clone()));
                }
            }
            let course = self.replan(after.clone(), Some(&at.course), Vec::new());
            // While a new plan is awaited, only a failure mode that changes nothing is safe.
            if course.is_some() || !is_stopped || !is_stopped_blind && at.acts > 0 {
                self.reach(at, by, after, course);
            }
        }
    }
}
