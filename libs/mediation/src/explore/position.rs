//! The game that visitors play against a story: its positions, and the moves between them.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::{Act, Case, Course, Facts, Policy, Rules, Story};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    Done(Act),
    Failed(Act),
    Visitor(Act),
}

impl Move {
    /// How many of these the plan did not ask for.
    pub fn acts(moves: &[Move]) -> usize {
        moves.iter().filter(|it| !matches!(it, Move::Done(_))).count()
    }
}

/// Its course holds, so the story ends well from here if it is left alone.
#[derive(Clone)]
pub(super) struct Position {
    pub facts: Facts,
    pub course: Course,
    /// As in the director, a response is used again for as long as its links hold.
    prepared: BTreeMap<Move, Option<Course>>,
    is_untouched: bool,
}

pub(super) struct Game<'a> {
    story: &'a Story,
    rules: &'a Rules,
    first: Facts,
    /// How many searches have been made.
    pub searches: Cell<usize>,
}

impl<'a> Game<'a> {
    pub fn new(story: &'a Story, rules: &'a Rules, first: Facts) -> Self {
        Game { story, rules, first, searches: Cell::new(0) }
    }

    /// None if the story has no plan to begin with.
    pub fn start(&self) -> Option<Position> {
        let course = self.replan(self.first.clone(), None, Vec::new())?;
        let (facts, prepared) = (self.first.clone(), BTreeMap::new());
        Some(Position { facts, course, prepared, is_untouched: true })
    }

    fn replan(&self, now: Facts, course: Option<&Course>, avoided: Vec<Act>) -> Option<Course> {
        if course.is_some() && self.rules.policy == Policy::Off {
            return None;
        }
        self.searches.set(self.searches.get() + 1);
        let (numbering, past) = (self.story.numbering(), course.map(Course::past));
        let case = Case { numbering, first: self.first.clone(), now, past, avoided };
        self.story.replan(&case, &|| false).ok().flatten().map(Course::new)
    }

    /// The steps that may end come last. There is no move once the story has ended.
    pub fn moves(&self, at: &Position) -> Vec<Move> {
        let (story, rules) = (self.story, self.rules);
        if at.course.left().next().is_none() {
            return Vec::new();
        }
        let acts = rules.visits(story);
        let acts = acts.filter(|&act| story.allows(act, &at.facts) && !at.course.is_due(act));
        let can_fail =
            |&act: &Act| rules.role(story, act).step.as_ref().is_some_and(|step| !step.is_timed);
        acts.map(Move::Visitor)
            .chain(at.course.due().filter(can_fail).map(Move::Failed))
            .chain(at.course.due().map(Move::Done))
            .collect()
    }

    /// Where a move leads, by each response that some policy, history or lateness could give it.
    /// `None` is a dead end. The one that lets the move happen is last.
    pub fn outcomes(&self, at: &mut Position, by: Move) -> Vec<Option<Position>> {
        let disturbed = |facts, course| Position {
            facts,
            course,
            prepared: BTreeMap::new(),
            is_untouched: false,
        };
        let act = match by {
            Move::Done(act) => return vec![Some(self.after_step(at, act))],
            Move::Failed(_) => {
                let course = self.response(at, by, at.facts.clone(), false);
                return vec![course.map(|course| disturbed(at.facts.clone(), course))];
            }
            Move::Visitor(act) => act,
        };
        let (story, after) = (self.story, self.story.after(act, &at.facts));
        if at.course.holds(&after) {
            return vec![Some(disturbed(after, at.course.clone()))];
        }
        let (mut outcomes, mut is_stopped_blind) = (Vec::new(), false);
        for failure in self.rules.failures(story, act).filter(|_| self.rules.policy != Policy::Off)
        {
            let instead = story.after(failure, &at.facts);
            if story.allows(failure, &at.facts) && at.course.holds(&instead) {
                is_stopped_blind |= story.changes_nothing(failure, &at.facts);
                outcomes.push(Some(disturbed(instead, at.course.clone())));
            }
        }
        // While a new plan is awaited, only a failure mode that changes nothing is safe.
        let is_sure_to_be_stopped = is_stopped_blind || !outcomes.is_empty() && at.is_untouched;
        let course = self.response(at, by, after.clone(), is_sure_to_be_stopped);
        if course.is_some() || !is_sure_to_be_stopped {
            outcomes.push(course.map(|course| disturbed(after, course)));
        }
        outcomes
    }

    fn after_step(&self, at: &Position, act: Act) -> Position {
        let mut next = Position { facts: self.story.after(act, &at.facts), ..at.clone() };
        next.prepared.remove(&Move::Failed(act));
        next.course.note(act);
        next.prepared.values_mut().flatten().for_each(|course| course.note(act));
        next
    }

    /// That there was no plan a few steps ago is taken as still so only if the move `is_stopped`.
    fn response(
        &self,
        at: &mut Position,
        by: Move,
        now: Facts,
        is_stopped: bool,
    ) -> Option<Course> {
        match at.prepared.get(&by) {
            Some(Some(course)) if course.holds(&now) => return Some(course.clone()),
            Some(None) if is_stopped => return None,
            _ => {}
        }
        let avoided = if let Move::Failed(act) = by { vec![act] } else { Vec::new() };
        let course = self.replan(now, Some(&at.course), avoided);
        at.prepared.insert(by, course.clone());
        course
    }
}
