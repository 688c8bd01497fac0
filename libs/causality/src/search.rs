//! The search for outcomes.
//!
//! Context events are judged in the order in which they happened, and each by its laws in turn. A law
//! is searched depth first: where a step has several outcomes they are tried from the one nearest to
//! the dial, and the first whose effects can all happen is taken.

use std::collections::{BTreeMap, VecDeque};

use dramaturg_script::Value;

use crate::draft::Draft;
use crate::objects::{ObjectId, Objects, surprise_of_delay};
use crate::{Application, EventId, Recast, Ruling, Sample, Step, TraitId, Unsound, Verdict};

/// Objects weighed and effects edited: in one sample, about a second's work; and for one law and
/// one context event, so that a law with very many outcomes does not starve the others.
const SAMPLE_BUDGET: usize = 20_000_000;
const LAW_BUDGET: usize = 200_000;

/// How many of the context events that follow it one can exchange with.
const EXCHANGE_WINDOW: usize = 32;

/// Whether an event can happen to an object, where effects have made that differ from its traits.
type Changes = BTreeMap<(ObjectId, EventId), bool>;

/// The steps that are left, when those of an option have been taken.
#[derive(Clone, Copy)]
struct Todo<'a, 't> {
    steps: &'a [Step],
    then: Option<&'t Todo<'a, 't>>,
}

/// One law, as it applies to one context event.
#[derive(Clone, Copy)]
struct Case<'a> {
    given: &'a [Value],
    /// The roles of the context event that it exchanges with.
    partner: Option<&'a [Value]>,
}

struct Search<'a> {
    sample: &'a Sample,
    /// Each object's name, for a draft to refer to.
    names: &'a [Value],
    objects: Objects<'a>,
    changes: Changes,
    budget: usize,
}

impl Sample {
    pub fn judge(&self) -> Result<Verdict, Unsound> {
        self.check()?;
        let names: Vec<Value> = self.objects.iter().map(|it| it.name.clone().into()).collect();
        let objects = Objects::new(&self.objects);
        let mut search =
            Search { sample: self, names: &names, objects, changes: Changes::new(), budget: 0 };
        let (partners, mut left, mut judged) = (search.partners(), SAMPLE_BUDGET, Vec::new());
        for (at, occurrence) in self.occurrences.iter().enumerate() {
            let (mut draft, mut laws) = (Draft::ordinary(occurrence), Vec::new());
            for Application { law, given } in &occurrence.laws {
                let partner = partners.get(&(*law, at)).map(|&it| &self.occurrences[it].roles[..]);
                let todo = Todo { steps: &self.laws[*law as usize].steps, then: None };
                let allowed = left.min(LAW_BUDGET);
                search.budget = allowed;
                if let Some(outcome) = search.follow(todo, &draft, Case { given, partner }) {
                    draft = outcome;
                    laws.push(*law);
                }
                left -= allowed - search.budget;
            }
            let changes = search.changes_by(&draft, false).unwrap_or_default();
            search.changes.extend(changes);
            judged.extend((!laws.is_empty()).then_some((at, laws, draft)));
        }
        Ok(self.verdict(judged))
    }

    /// The context events that are reordered come last first, and as far apart as they were.
    fn verdict(&self, mut judged: Vec<(usize, Vec<u32>, Draft)>) -> Verdict {
        let turns: Vec<usize> = (0..judged.len()).filter(|&it| judged[it].2.is_reordered).collect();
        let latest = turns.last().map_or(0.0, |&turn| self.occurrences[judged[turn].0].at);
        (0..turns.len() / 2).for_each(|nth| judged.swap(turns[nth], turns[turns.len() - 1 - nth]));
        let ruling = |(at, laws, draft): (usize, _, Draft)| {
            let delay = if draft.is_reordered { latest - self.occurrences[at].at } else { 0.0 };
            Ruling { occurrence: at as u32, laws, effects: draft.into_effects(delay.max(0.0)) }
        };
        Verdict { rulings: judged.into_iter().map(ruling).collect() }
    }
}

impl<'a> Search<'a> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.saturating_sub(work);
        (self.budget > 0).then_some(())
    }

    /// Each of some alternatives with its surprise, the nearest to the dial first. The dial runs
    /// from the least surprising of them to the most.
    fn by_dial<T>(&self, mut all: Vec<(f64, T)>) -> impl Iterator<Item = (f64, T)> + use<T> {
        let surprises = || all.iter().map(|(surprise, _)| *surprise);
        let (least, most) = (surprises().fold(f64::MAX, f64::min), surprises().fold(0.0, f64::max));
        let wanted = least + self.sample.surprise * (most - least);
        // The first is nearly always taken, so the rest are not sorted.
        std::iter::from_fn(move || {
            let miss = |at: &usize| (all[*at].0 - wanted).abs();
            let nearest = (0..all.len()).min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
            Some(all.remove(nearest))
        })
    }

    fn follow(
        &mut self,
        todo: Todo<'a, '_>,
        draft: &Draft<'a>,
        case: Case<'a>,
    ) -> Option<Draft<'a>> {
        self.spend(1 + draft.effects.len())?;
        let Some((step, steps)) = todo.steps.split_first() else {
            return match todo.then {
                Some(&then) => self.follow(then, draft, case),
                None => self.changes_by(draft, true).map(|_| draft.clone()),
            };
        };
        let rest = Todo { steps, ..todo };
        match *step {
            Step::Swap { recast, among, within } => {
                let stand_ins = self.stand_ins(draft, recast, among, within)?;
                let count = stand_ins.len();
                for (surprise, object) in self.by_dial(stand_ins) {
                    self.spend(count / 8)?;
                    let mut draft = draft.clone();
                    draft.recast(recast, &self.names[object], surprise);
                    if let Some(outcome) = self.follow(rest, &draft, case) {
                        return Some(outcome);
                    }
                }
                None
            }
            Step::Choice { ref options, ref otherwise } => {
                let mut take = |steps: &'a Vec<Step>| {
                    self.follow(Todo { steps, then: Some(&rest) }, draft, case)
                };
                let outcomes: Vec<_> =
                    options.iter().filter_map(&mut take).map(|it| (it.surprise, it)).collect();
                match outcomes.is_empty() {
                    true => take(otherwise.as_ref()?),
                    false => self.by_dial(outcomes).next().map(|(_, outcome)| outcome),
                }
            }
            _ => self.follow(rest, &self.edit(step, draft.clone(), case)?, case),
        }
    }

    /// Takes a step that has one outcome at most.
    fn edit(&self, step: &Step, draft: Draft<'a>, case: Case<'a>) -> Option<Draft<'a>> {
        let given = case.given;
        match *step {
            Step::Trade([one, other]) => {
                let [first, second] = [one, other].map(|it| draft.roles[it.role.0 as usize]);
                self.recast(self.recast(draft, one, second)?, other, first)
            }
            Step::Exchange(recast) => {
                self.recast(draft, recast, &case.partner?[recast.role.0 as usize])
            }
            Step::Move { recast, to } => {
                let to = draft.value(to, given);
                self.recast(draft, recast, to)
            }
            Step::Reorder(ref events) => draft.reorder(events),
            Step::Delay { seconds, only } => {
                draft.seconds(seconds, given).and_then(|seconds| draft.delay(seconds, only))
            }
            Step::Reverse => draft.reverse(),
            Step::Undo { after } => {
                draft.seconds(after, given).and_then(|pause| draft.undo(pause, &self.sample.events))
            }
            Step::Add(ref cue) => draft.add(cue, given),
            Step::Delete { only } => draft.delete(only),
            Step::Swap { .. } | Step::Choice { .. } => unreachable!("these are searched"),
        }
    }

    fn fits(&self, value: &Value, needs: Option<TraitId>) -> bool {
        needs.is_none() || self.objects.named(value).is_some_and(|it| self.objects.has(it, needs))
    }

    fn recast(&self, mut draft: Draft<'a>, recast: Recast, value: &'a Value) -> Option<Draft<'a>> {
        let surprise = self.objects.surprise_of(draft.roles[recast.role.0 as usize], value);
        draft.recast(recast, value, surprise);
        self.fits(value, recast.needs).then_some(draft)
    }

    /// The objects that could play a role, and play none yet, in the sample's order.
    fn stand_ins(
        &mut self,
        draft: &Draft,
        recast: Recast,
        among: TraitId,
        within: f64,
    ) -> Option<Vec<(f64, ObjectId)>> {
        let player = self.objects.named(draft.roles[recast.role.0 as usize])?;
        let mut near = self.objects.around(player, among, within);
        self.spend(near.len())?;
        let cast: Vec<_> = draft.roles.iter().filter_map(|it| self.objects.named(it)).collect();
        near.retain(|&object| self.objects.has(object, recast.needs) && !cast.contains(&object));
        near.sort_unstable();
        Some(near.into_iter().map(|it| (self.objects.surprise(player, it), it)).collect())
    }

    /// What a draft's effects make possible and impossible. If `strictly`, none unless each effect
    /// that a law has changed can happen in its turn.
    fn changes_by(&self, draft: &Draft, strictly: bool) -> Option<Changes> {
        let mut changes = Changes::new();
        for effect in &draft.effects {
            let kind = &self.sample.events[effect.event.0 as usize];
            let able = self.objects.named(effect.to.value).filter(|&object| {
                let key = (object, effect.event);
                let changed = changes.get(&key).or_else(|| self.changes.get(&key));
                changed.copied().unwrap_or_else(|| self.objects.has(object, kind.needs))
            });
            match able {
                Some(object) => {
                    changes.extend(kind.is_once.then_some(((object, effect.event), false)));
                    changes.extend(kind.opposite.map(|opposite| ((object, opposite), true)));
                }
                None if strictly && effect.is_changed && kind.needs.is_some() => return None,
                None => {}
            }
        }
        Some(changes)
    }

    /// For each law that exchanges, pairs off the context events that it applies to.
    fn partners(&self) -> BTreeMap<(u32, usize), usize> {
        let Sample { laws, occurrences, .. } = self.sample;
        let exchange = |step: &Step| if let Step::Exchange(it) = *step { Some(it) } else { None };
        let exchanges: Vec<_> = laws.iter().map(|law| law.all_steps().find_map(exchange)).collect();
        let mut waiting: BTreeMap<u32, VecDeque<usize>> = BTreeMap::new();
        for (at, occurrence) in occurrences.iter().enumerate() {
            for applied in occurrence.laws.iter().filter(|it| exchanges[it.law as usize].is_some())
            {
                waiting.entry(applied.law).or_default().push_back(at);
            }
        }
        let mut partners = BTreeMap::new();
        for (law, mut single) in waiting {
            let Some(Recast { role, .. }) = exchanges[law as usize] else { continue };
            let player = |at: usize| &occurrences[at].roles[role.0 as usize];
            while let Some(one) = single.pop_front() {
                let others = single.iter().take(EXCHANGE_WINDOW).zip(0..);
                let others = others.filter(|&(&other, _)| player(other) != player(one));
                let weighed = others.map(|(&other, place)| {
                    let gap =
                        surprise_of_delay((occurrences[other].at - occurrences[one].at).abs());
                    (self.objects.surprise_of(player(one), player(other)) + gap, place)
                });
                let chosen = self.by_dial(weighed.collect()).next();
                if let Some(other) = chosen.and_then(|(_, place)| single.remove(place)) {
                    partners.extend([((law, one), other), ((law, other), one)]);
                }
            }
        }
        partners
    }
}
