//! A plot in the order that was found: what each moment needs, and what each step does.

use dramaturg_planning::model::{Condition, Model, ObjectId};
use dramaturg_planning::{Child, Solution};
use fixedbitset::FixedBitSet;

use super::Consumer;
use super::proof::Need;
use crate::budget::Result;
use crate::grounder::Grounder;
use crate::logic::{Formula, Literal, State};
use crate::{Budget, Event, Plot, Premise};

/// A step, or a point at which something only has to hold. Moments are named by their places.
pub(super) struct Moment {
    pub step: Option<usize>,
    /// Never empty.
    pub needs: Vec<(Consumer, Formula)>,
}

/// A moment that gives a literal, when a condition holds.
pub(super) struct Setter {
    pub moment: usize,
    pub when: Formula,
}

pub(super) struct Timeline<'a> {
    pub grounder: Grounder<'a>,
    /// The goal's is the last.
    pub moments: Vec<Moment>,
    /// The moments that are steps.
    pub steps: FixedBitSet,
    /// By its number, the moment of each step to come and of each method that has one.
    pub of_number: Vec<Option<usize>>,
    pub narrative_orderings: Vec<(usize, usize)>,
    present: State,
    /// By literal, in order.
    setters: Vec<Vec<Setter>>,
    /// By fact, the moments at which its value changes, in order.
    flips: Vec<Vec<usize>>,
}

/// After how many steps something must hold, and with what values for its variables.
type Check<'a> = (usize, Consumer, &'a Condition, &'a [ObjectId]);

impl<'a> Timeline<'a> {
    pub fn new(premise: &'a Premise, plot: &Plot, budget: &'a Budget<'a>) -> Result<Self> {
        let (solution, mut grounder) = (&plot.solution, Grounder::new(&premise.model, budget));
        let mut state = State::default();
        plot.changes
            .iter()
            .for_each(|(fact, holds)| state.set(grounder.literal(fact.clone(), *holds)));
        let of_number = vec![None; solution.steps.len() + solution.decompositions.len()];
        let (moments, steps, narrative_orderings, setters, flips) = Default::default();
        let present = state.clone();
        let mut timeline = Timeline {
            grounder,
            moments,
            steps,
            of_number,
            narrative_orderings,
            present,
            setters,
            flips,
        };
        let mut checks = checks(premise, plot).into_iter().peekable();
        for index in plot.done..=solution.steps.len() {
            while let Some((_, consumer, condition, arguments)) =
                checks.next_if(|check| check.0 == index)
            {
                let formula = timeline.grounder.formula(condition, arguments)?;
                if let Consumer::Method(decomposition) = consumer {
                    if formula == Formula::TRUE {
                        continue;
                    }
                    timeline.of_number[solution.steps.len() + decomposition] =
                        Some(timeline.moments.len());
                }
                timeline.moments.push(Moment { step: None, needs: vec![(consumer, formula)] });
            }
            if index < solution.steps.len() {
                budget.hold(512)?;
                timeline.add_step(solution, index, &mut state)?;
            }
        }
        timeline.add_narrative(premise, plot)?;
        Ok(timeline)
    }

    fn add_step(&mut self, solution: &Solution, index: usize, state: &mut State) -> Result<()> {
        let (act, moment) = (self.grounder.act(&solution.steps[index])?, self.moments.len());
        self.flips.resize_with(self.grounder.fact_count(), Vec::new);
        self.setters.resize_with(2 * self.grounder.fact_count(), Vec::new);
        let fired: Vec<_> = act.fired(state).map(|change| change.literal).collect();
        for literal in fired {
            self.flips[literal.fact()].extend((!state.has(literal)).then_some(moment));
            state.set(literal);
        }
        for change in act.changes {
            self.setters[change.literal.index()].push(Setter { moment, when: change.when });
        }
        self.of_number[index] = Some(moment);
        self.steps.grow_and_insert(moment);
        self.moments.push(Moment {
            step: Some(index),
            needs: vec![(Consumer::Step(index), act.precondition)],
        });
        Ok(())
    }

    fn add_narrative(&mut self, premise: &Premise, plot: &Plot) -> Result<()> {
        let check = |moments: &[Moment], consumer| {
            moments.iter().position(|own| own.needs[0].0 == consumer)
        };
        for (index, intention) in plot.intentions.iter().enumerate() {
            let goal = &premise.narrative.goals[intention.goal];
            let motive = self.grounder.formula(&goal.motive, &intention.arguments)?;
            let wants = self.grounder.formula(&goal.wants, &intention.arguments)?;
            let reason = Formula::join(true, [motive, wants.negated()]);
            for &step in &intention.steps {
                let moment = self.of_number[step].expect("an intention's steps are to come");
                self.moments[moment].needs.push((Consumer::Motive(step), reason.clone()));
            }
            let chain = intention
                .chain
                .iter()
                .filter_map(|&(a, b)| self.of_number[a].zip(self.of_number[b]));
            self.narrative_orderings.extend(chain);
            let last = intention.achieved_by.and_then(|step| self.of_number[step]);
            self.narrative_orderings
                .extend(last.zip(check(&self.moments, Consumer::Intention(index))));
        }
        for (demand, milestones) in plot.milestones.iter().enumerate() {
            let moments = milestones.iter().enumerate().filter_map(|(index, &at)| {
                check(&self.moments, Consumer::Demand(demand, index))
                    .or_else(|| self.of_number[at? - 1])
            });
            let moments: Vec<_> = moments.collect();
            self.narrative_orderings.extend(moments.windows(2).map(|pair| (pair[0], pair[1])));
        }
        Ok(())
    }

    /// All that must hold, and when.
    pub fn needs(&self) -> impl Iterator<Item = (usize, &Formula)> + Clone {
        let moments = self.moments.iter().enumerate();
        moments.flat_map(|(place, moment)| {
            moment.needs.iter().map(move |(_, formula)| (place, formula))
        })
    }

    pub fn consumer(&self, need: Need) -> Consumer {
        let moment = &self.moments[need.moment];
        let Some(step) = moment.step else { return moment.needs[0].0 };
        let mut found = None;
        for (consumer, formula) in &moment.needs {
            formula.each_literal(&mut |literal| {
                found = found.or((literal == need.literal).then_some(*consumer))
            });
        }
        found.unwrap_or(Consumer::Effect(step))
    }

    pub fn setters(&self, literal: Literal) -> &[Setter] {
        self.setters.get(literal.index()).map_or(&[], Vec::as_slice)
    }

    /// The moments before that of the need at which its fact changed.
    pub fn flips(&self, need: Need) -> &[usize] {
        let flips = self.flips.get(need.literal.fact()).map_or(&[][..], Vec::as_slice);
        &flips[..flips.partition_point(|&flip| flip < need.moment)]
    }

    pub fn is_met(&self, need: Need) -> bool {
        self.present.has(need.literal) == self.flips(need).len().is_multiple_of(2)
    }
}

/// In an order that the methods and the demands allow.
fn checks<'a>(premise: &'a Premise, plot: &'a Plot) -> Vec<Check<'a>> {
    let (model, solution) = (&premise.model, &plot.solution);
    let mut checks: Vec<Check<'a>> = Vec::new();
    for index in depth_first(model, solution) {
        let own = &solution.decompositions[index];
        let precondition = &model.methods[own.method.index()].precondition;
        checks.push((own.at, Consumer::Method(index), precondition, &own.arguments));
    }
    for (index, intention) in plot.intentions.iter().enumerate() {
        let wants = &premise.narrative.goals[intention.goal].wants;
        let check = |step| (step + 1, Consumer::Intention(index), wants, &intention.arguments[..]);
        checks.extend(intention.achieved_by.map(check));
    }
    for (demand, (events, milestones)) in
        premise.narrative.demands.iter().zip(&plot.milestones).enumerate()
    {
        for (index, (event, at)) in events.iter().zip(milestones).enumerate() {
            if let (Event::Holds(condition), Some(at)) = (event, *at) {
                checks.push((at, Consumer::Demand(demand, index), condition, &[]));
            }
        }
    }
    checks.push((solution.steps.len(), Consumer::Goal, &model.goal, &[]));
    checks.retain(|check| check.0 >= plot.done);
    checks.sort_by_key(|check| check.0);
    checks
}

/// The decompositions, each after its parent and after all that its parent's method puts first.
fn depth_first(model: &Model, solution: &Solution) -> Vec<usize> {
    let Some(root) = &model.root else { return Vec::new() };
    let orders: Vec<_> = model.methods.iter().map(|method| method.network.sorted()).collect();
    let mut open: Vec<_> =
        root.network.sorted().iter().rev().map(|&index| solution.roots[index]).collect();
    let mut found = Vec::new();
    while let Some(child) = open.pop() {
        if let Child::Decomposition(index) = child {
            let own = &solution.decompositions[index];
            open.extend(orders[own.method.index()].iter().rev().map(|&index| own.children[index]));
            found.push(index);
        }
    }
    found
}
