//! All that an author declares, and the way from it to a first plot.

use dramaturg_planning::Solution;
use dramaturg_planning::model::Model;
use dramaturg_planning::read::{File, Reader};
use dramaturg_source::Report;

use crate::budget::Result;
use crate::narrative::read_history;
use crate::search::{self, World};
use crate::{Budget, Halt, Happening, Narrative, Plot, Words};

/// How much work goes into saying why there is no plot: about a fifth of a second.
const WORK_ON_A_REASON: u64 = 20_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Premise {
    pub model: Model,
    pub narrative: Narrative,
}

#[derive(Clone, Copy, Debug)]
pub struct Texts<'a> {
    pub domain: File<'a>,
    pub problem: File<'a>,
    pub narrative: Option<File<'a>>,
    /// For a repair: the old plan, and the history.
    pub repair: Option<[File<'a>; 2]>,
}

/// What a repair starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Course {
    /// A plot's solution, which may be that of an earlier repair.
    pub plan: Solution,
    /// All that has happened since the first state.
    pub history: Vec<Happening>,
}

impl Premise {
    /// The premise, with a course if the texts have one, unless the report has an error.
    pub fn read(texts: Texts<'_>) -> (Option<(Premise, Option<Course>)>, Report) {
        let mut reader = Reader::default();
        let has_names = reader.domain_and_problem(texts.domain, texts.problem);
        let narrative = texts.narrative.filter(|_| has_names);
        let narrative =
            narrative.and_then(|file| Narrative::read(&mut reader, file)).unwrap_or_default();
        let course = texts.repair.filter(|_| has_names).and_then(|[plan, history]| {
            let (plan, history) = (reader.plan(plan), read_history(&mut reader, history));
            Some(Course { plan: plan?, history: history? })
        });
        let (model, report) = reader.finish();
        (model.map(|model| (Premise { model, narrative }, course)), report)
    }

    pub fn plot(&self, budget: &Budget<'_>) -> Result<Plot> {
        self.any_plot(budget)?.map_or_else(|| Err(Halt::Impossible(self.reason(budget)?)), Ok)
    }

    /// `None` if the narrative's search proves that there is none.
    pub(crate) fn any_plot(&self, budget: &Budget<'_>) -> Result<Option<Plot>> {
        if self.narrative.is_empty() {
            return Ok(Some(Plot { solution: budget.solve(&self.model)?, ..Plot::default() }));
        }
        budget.part(u64::MAX, |budget| search::afresh(self, budget))
    }

    /// Takes the narrative away a part at a time, to see which is in the way.
    fn reason(&self, budget: &Budget<'_>) -> Result<String> {
        let words = Words(&self.model);
        let bare = match budget.part(WORK_ON_A_REASON, |budget| budget.solve(&self.model)) {
            Err(Halt::Impossible(reason)) => return Ok(reason),
            found => found.ok(),
        };
        let is_impossible = |narrative| {
            let premise = Premise { model: self.model.clone(), narrative };
            matches!(budget.part(WORK_ON_A_REASON, |budget| premise.any_plot(budget)), Ok(None))
        };
        let with = |demands| Narrative { demands, ..self.narrative.clone() };
        if !self.narrative.consents.is_empty() && is_impossible(with(Vec::new())) {
            let steps = bare.map_or(Vec::new(), |solution| solution.steps);
            let unwanted = budget.part(WORK_ON_A_REASON, |budget| {
                let world = World::new(self, &[], budget)?;
                Ok(steps.iter().find_map(|step| Some((step, world.unwilling(step)?))))
            });
            let example = unwanted.ok().flatten().map_or(String::new(), |(step, character)| {
                format!(", as {} has none for {}", words.object(character), words.step(step))
            });
            return Ok(format!(
                "every way has a step that a character has no reason to take{example}"
            ));
        }
        for events in &self.narrative.demands {
            let unmet = (1..=events.len())
                .find(|&count| is_impossible(with(vec![events[..count].to_vec()])));
            if let Some(count) = unmet {
                let place = if count > 1 { ", after the events before it" } else { "" };
                return Ok(format!(
                    "no way meets the demand {}{place}",
                    words.event(&events[count - 1])
                ));
            }
        }
        Ok("no way meets all of the narrative at once".into())
    }
}
