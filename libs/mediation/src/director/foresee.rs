//! Preparing a step ahead. The end of a step makes new exceptions possible and old responses stale,
//! and a visitor may act in that very tick. So they are asked for while the step is still running.

use serde::{Deserialize, Serialize};

use super::Director;
use super::prepare::MAX_PREPARED;
use crate::{Act, Course, Rules, Story};

/// A response to an act, for when a step is done.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Foreseen {
    pub step: Act,
    pub act: Act,
    pub response: Option<Course>,
}

impl Director {
    pub(super) fn foresee(&mut self, story: &Story, rules: &Rules) {
        let steps: Vec<Act> = self.running.iter().map(|running| running.act).collect();
        self.foreseen.retain(|it| steps.contains(&it.step));
        let Some(present) = self.course().cloned() else { return };
        for step in steps {
            let (facts, course) = (story.after(step, &self.facts), present.after(step));
            for act in
                rules.visits(story).filter(|&it| story.allows(it, &facts) && !course.is_due(it))
            {
                let after = story.after(act, &facts);
                if course.holds(&after) || !self.can_ask() || self.foreseen.len() >= MAX_PREPARED {
                    continue;
                }
                let foreseen = self.foreseen.iter().find(|it| (it.step, it.act) == (step, act));
                let is_ready = match (foreseen.map(|it| &it.response), self.prepared.get(&act)) {
                    (Some(response), _) => response.as_ref().is_none_or(|it| it.holds(&after)),
                    (_, Some(response)) => {
                        response.as_ref().is_none_or(|it| it.after(step).holds(&after))
                    }
                    (None, None) => false,
                };
                if !is_ready {
                    self.ask_with(
                        (Some(act), Some(step)),
                        after,
                        Some(course.past()),
                        story,
                        rules,
                    );
                }
            }
        }
    }

    pub(super) fn keep_foreseen(&mut self, foreseen: Foreseen) {
        self.foreseen.retain(|it| (it.step, it.act) != (foreseen.step, foreseen.act));
        self.foreseen.push(foreseen);
    }

    /// A step is done, so what was foreseen for then is for now.
    pub(super) fn come_to(&mut self, step: Act) {
        let due = self.foreseen.extract_if(.., |it| it.step == step);
        self.prepared.extend(due.map(|it| (it.act, it.response)));
        self.foreseen.iter_mut().flat_map(|it| &mut it.response).for_each(|it| it.note(step));
        for asked in &mut self.asked {
            if asked.ahead.take_if(|ahead| *ahead == step).is_none() {
                asked.since.push(step);
            }
        }
    }
}
