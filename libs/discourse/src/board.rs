//! The storyboard: a shot for each step that is left of the plan. It is drawn again whenever the
//! plan changes, so the camera can be at a step before that begins.

use dramaturg_script::Text;
use dramaturg_world::{Stage, ticks_in};
use serde::{Deserialize, Serialize};

use crate::beat::Beat;
use crate::camera::{Idiom, Shot};
use crate::{Outline, Step};

/// In seconds: the least that a shot lasts, unless a more interesting step begins; and how long a
/// new place is shown.
const SHORTEST: f64 = 2.0;
const ESTABLISHING: f64 = 2.5;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Panel {
    step: String,
    shot: Shot,
    place: Option<Text>,
    interest: f64,
    is_running: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Board {
    /// In the plan's order.
    panels: Vec<Panel>,
    /// The steps that have begun, and so have been narrated.
    running: Vec<String>,
    /// What is being shown, and since which tick.
    showing: Option<(Shot, f64, u64)>,
    /// The place that was last established, and the tick until which it is.
    place: Option<(Text, u64)>,
}

impl Panel {
    fn establishing(&self) -> Shot {
        Shot { idiom: Idiom::Establishing, subject: self.shot.subject.clone(), other: None }
    }
}

impl Board {
    /// Takes up a change of the plan, and gives the steps that have begun.
    pub fn draw<'a>(
        &mut self,
        outline: &'a Outline,
        beats: &[Beat],
        stage: &mut Stage,
    ) -> Vec<&'a Step> {
        if outline.is_over {
            *self = Board::default();
        }
        if outline.steps.is_empty() {
            return Vec::new();
        }
        let panels = outline.steps.iter().filter_map(|step| {
            let mut own = beats.iter().filter(|beat| beat.action == step.action);
            let filming = own.find_map(|beat| beat.filming.as_ref())?;
            Some(Panel {
                step: step.words.clone(),
                shot: filming.shot(step),
                place: filming.place.as_ref().map(|place| place.in_step(step)),
                interest: filming.interest,
                is_running: step.is_running,
            })
        });
        let before = std::mem::replace(&mut self.panels, panels.collect());
        if self.panels.iter().any(|panel| before.iter().all(|old| old.step != panel.step)) {
            stage.note(stage.system(), "camera", format!("the storyboard is: {}", self.listed()));
        }
        let running = outline.steps.iter().filter(|step| step.is_running);
        let words = running.clone().map(|step| step.words.clone()).collect();
        let before = std::mem::replace(&mut self.running, words);
        running.filter(|step| !before.contains(&step.words)).collect()
    }

    /// The shots as they would come if the steps ran one by one.
    fn listed(&self) -> String {
        let (mut shots, mut place) = (Vec::new(), self.place.as_ref().map(|(place, _)| place));
        for panel in &self.panels {
            if panel.place.is_some() && std::mem::replace(&mut place, panel.place.as_ref()) != place
            {
                shots.push(panel.establishing().to_string());
            }
            shots.push(panel.shot.to_string());
        }
        shots.dedup();
        shots.join("; ")
    }

    /// The most interesting of the running steps, or else the next that is to be filmed.
    fn choice(&self) -> Option<&Panel> {
        let is_shown = |panel: &Panel| self.showing.as_ref().is_some_and(|it| it.0 == panel.shot);
        let running = self.panels.iter().rev().filter(|panel| panel.is_running);
        let best = running
            .max_by(|a, b| a.interest.total_cmp(&b.interest).then(is_shown(a).cmp(&is_shown(b))));
        best.or(self.panels.first())
    }

    /// What the camera should film in this tick.
    pub fn shot(&mut self, stage: &Stage) -> Option<&Shot> {
        let (tick, rate) = (stage.tick().0, stage.view().program.rate);
        let busy_until = self.showing.as_ref().map_or(0, |it| it.2 + ticks_in(SHORTEST, rate));
        let busy_until = busy_until.max(self.place.as_ref().map_or(0, |(_, until)| *until));
        let is_due = |panel: &&Panel| {
            self.showing.as_ref().is_none_or(|(shot, interest, _)| {
                let is_elsewhere = panel.place.is_some()
                    && panel.place.as_ref() != self.place.as_ref().map(|it| &it.0);
                let can_cut = busy_until <= tick || panel.is_running && panel.interest > *interest;
                can_cut && (*shot != panel.shot || is_elsewhere)
            })
        };
        if let Some(panel) = self.choice().filter(is_due).cloned() {
            let known = self.place.take().map(|(place, _)| place);
            let is_new = panel.place.is_some() && panel.place != known;
            let shot = if is_new { panel.establishing() } else { panel.shot };
            let until = tick + if is_new { ticks_in(ESTABLISHING, rate) } else { 0 };
            self.place = panel.place.or(known).map(|place| (place, until));
            self.showing = Some((shot, panel.interest, tick));
        }
        self.showing.as_ref().map(|(shot, ..)| shot)
    }

    pub fn is_showing(&self) -> bool {
        self.showing.is_some()
    }
}
