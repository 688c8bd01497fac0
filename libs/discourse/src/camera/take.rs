//! One shot, as it is filmed: the camera goes where it can see, and cuts when it no longer can.
//!
//! The tick casts no ray. Ten times a second an APE is asked whether the present place sees the
//! subject, now and a moment on. Only if it does not are all the idiom's places asked about.

use dramaturg_script::program::AgentId;
use dramaturg_script::{Text, Value};
use dramaturg_world::{Outcome, Stage, ticks_in};
use serde::{Deserialize, Serialize};

use super::idiom::{Blocking, Idiom, Setup, Shot, along, length, setups};
use crate::floor::Floor;
use crate::table::items;
use crate::{Crew, Point};

/// In seconds: between looks; after a search that found nowhere clear, or had no answer; and how far
/// ahead it looks, which must outlast a look and a search.
const LOOK_EVERY: f64 = 0.1;
const BACK_OFF: f64 = 0.25;
const FORESIGHT: f64 = 0.4;

/// In seconds: before a camera that had to come close looks for a better place; and before a
/// reverse shot, when neither speaks.
const PATIENCE: f64 = 4.0;
const TURN_EVERY: f64 = 3.0;

/// In mm a second. What is faster has been put somewhere else, and is not going on.
const JUMP: f64 = 30_000.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Take {
    pub shot: Shot,
    setup: Option<Setup>,
    /// Which of the two it should face, and since which tick.
    faces: usize,
    turned: u64,
    /// The tick of the last search.
    searched: u64,
    is_blocked: bool,
    next_look: u64,
    asked: Option<Asked>,
    /// Where the heads were in the last tick.
    heads: Option<[Point; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Asked {
    request: u64,
    /// The last is the present one, if that is still of use.
    setups: Vec<Setup>,
    /// How many moments, and figures, each was asked about.
    moments: usize,
    figures: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum View {
    Clear,
    /// It sees the subject now, but will not in a moment, or does not see the other.
    Partial,
    Blocked,
}

fn after(seconds: f64, tick: u64, stage: &Stage) -> u64 {
    tick + ticks_in(seconds, stage.view().program.rate).max(1)
}

pub(super) fn set(camera: AgentId, variable: &str, vector: Point, stage: &mut Stage) {
    if vector.iter().all(|n| n.is_finite()) {
        stage.set(camera, variable, &Value::Vector(vector)).expect("every agent has a pose");
    }
}

impl Take {
    pub fn new(shot: Shot, tick: u64) -> Self {
        Take {
            shot,
            setup: None,
            faces: 0,
            turned: tick,
            searched: tick,
            is_blocked: false,
            next_look: tick,
            asked: None,
            heads: None,
        }
    }

    /// Whether it faces one of its two figures. It may have been read from a file.
    pub fn is_whole(&self) -> bool {
        let setups = self.setup.iter().chain(self.asked.iter().flat_map(|it| &it.setups));
        setups.map(|it| it.faces).chain([self.faces]).all(|faces| faces < 2)
    }

    fn names(&self) -> [&Text; 2] {
        [&self.shot.subject, self.shot.other.as_ref().unwrap_or(&self.shot.subject)]
    }

    /// Places the camera for the next tick. With nobody to film, it stands still.
    pub fn advance(&mut self, camera: AgentId, crew: &dyn Crew, floor: &Floor, stage: &mut Stage) {
        let view = stage.view();
        let [Some(subject), Some(other)] = self.names().map(|name| view.find(name)) else {
            return set(camera, "linearVelocity", [0.0; 3], stage);
        };
        let figures = [subject, other].map(|agent| crew.figure(agent, view));
        let now = Blocking { figures, heading: view.orientation(subject)[0] };
        let heads = figures.map(|figure| figure.head);
        let last = self.heads.replace(heads).unwrap_or(heads);
        let velocities: [Point; 2] = std::array::from_fn(|at| {
            let velocity = along(heads[at], last[at], -1.0).map(|n| n * view.program.rate);
            if length(velocity) < JUMP { velocity } else { [0.0; 3] }
        });
        let mut soon = now;
        for (figure, velocity) in soon.figures.iter_mut().zip(velocities) {
            figure.head = along(figure.head, velocity, FORESIGHT);
        }

        self.turn(floor, stage);
        if self.asked.is_none() && self.next_look <= stage.tick().0 {
            let is_moving = velocities != [[0.0; 3]; 2];
            self.look(camera, &[now, soon][..=usize::from(is_moving)], crew, stage);
        }
        let Some(setup) = self.setup else { return set(camera, "linearVelocity", [0.0; 3], stage) };
        let eye = setup.eye(&now);
        let [x, y, z] = along(setup.aim(&now), eye, -1.0);
        // Angles are not wrapped, so the yaw is the one nearest to what it was.
        let yaw = stage.view().orientation(camera)[0];
        let yaw = yaw + libm::remainder(libm::atan2(x, z).to_degrees() - yaw, 360.0);
        let pitch = libm::atan2(-y, libm::hypot(x, z)).to_degrees();
        let velocity = along(setup.eye(&soon), eye, -1.0).map(|n| n / FORESIGHT);
        set(camera, "location", eye, stage);
        set(camera, "orientation", [yaw, pitch, 0.0], stage);
        set(camera, "linearVelocity", velocity, stage);
    }

    /// A reverse shot faces whoever speaks, and else each in turn.
    fn turn(&mut self, floor: &Floor, stage: &Stage) {
        if self.shot.idiom != Idiom::ShotReverseShot {
            return;
        }
        let (tick, speaks) = (stage.tick().0, self.names().map(|name| floor.is_speaking(name)));
        if speaks[self.faces] {
            self.turned = tick;
        } else if speaks[1 - self.faces] || after(TURN_EVERY, self.turned, stage) <= tick {
            (self.faces, self.turned) = (1 - self.faces, tick);
            (self.asked, self.next_look) = (None, tick);
        }
    }

    fn look(&mut self, camera: AgentId, moments: &[Blocking], crew: &dyn Crew, stage: &mut Stage) {
        let (tick, present) = (stage.tick().0, self.setup.filter(|it| it.faces == self.faces));
        let could_do_better = |setup: Setup| {
            setup.rank > 0 && !setup.is_still() && after(PATIENCE, self.searched, stage) <= tick
        };
        let mut places = Vec::new();
        if self.is_blocked || present.is_none_or(could_do_better) {
            let side = self.setup.and_then(Setup::side).unwrap_or(1.0);
            places = setups(self.shot.idiom, &moments[0], self.faces, side);
            self.searched = tick;
        }
        places.extend(present);
        let figures = 1 + usize::from(self.shot.other.is_some());
        let eyes = places.iter().flat_map(|setup| moments.iter().map(|it| setup.probe(it)));
        let targets = moments.iter().flat_map(|moment| {
            let named = self.names().into_iter().zip(moment.figures).take(figures);
            named.map(|(name, figure)| (name.clone(), figure.head))
        });
        let (eyes, targets): (Vec<_>, Vec<_>) = (eyes.collect(), targets.collect());
        let camera = stage.view().name(camera).clone();
        self.next_look = after(BACK_OFF, tick, stage);
        self.asked = crew.look(&camera, &eyes, &targets, stage).map(|request| Asked {
            request: request.number,
            setups: places,
            moments: moments.len(),
            figures,
        });
    }

    pub fn replied(&mut self, request: u64, outcome: &Outcome, stage: &Stage) {
        let Some(asked) = self.asked.take_if(|asked| asked.request == request) else { return };
        let (tick, present) = (stage.tick().0, self.setup.filter(|it| it.faces == self.faces));
        let Some(views) = asked.views(outcome) else {
            // With no APE, a blind guess is better than no picture.
            (self.setup, self.is_blocked) = (present.or(asked.setups.first().copied()), false);
            return self.next_look = after(BACK_OFF, tick, stage);
        };
        // A cut must gain something, so of equals it keeps the present place.
        let merit = |&(view, setup): &(View, Setup)| {
            let rank = if view == View::Clear { setup.rank } else { 0 };
            (view, rank, Some(setup) != present)
        };
        let Some((view, best)) =
            views.into_iter().zip(asked.setups.iter().copied()).min_by_key(merit)
        else {
            return;
        };
        let was_search = asked.setups.len() > 1;
        self.setup = Some(best);
        self.is_blocked = view == View::Blocked || view == View::Partial && !was_search;
        self.next_look = match (view, was_search) {
            (View::Clear, _) => after(LOOK_EVERY, tick, stage) - 1,
            (_, true) => after(BACK_OFF, tick, stage),
            (_, false) => tick,
        };
    }
}

impl Asked {
    /// For each setup.
    fn views(&self, outcome: &Outcome) -> Option<Vec<View>> {
        let Outcome::Ok(Some(Value::List(sightings))) = outcome else { return None };
        let targets = self.moments * self.figures;
        if sightings.len() != self.setups.len() * self.moments * targets {
            return None;
        }
        let views = self.setups.iter().enumerate().map(|(at, setup)| {
            let sees = |moment: usize, figure: usize| {
                let (eye, target) = (at * self.moments + moment, moment * self.figures + figure);
                items(&sightings[eye * targets + target]).first() == Some(&Value::Bool(true))
            };
            let sees_both = !setup.is_two_shot() || (0..self.figures).all(|figure| sees(0, figure));
            match (sees(0, setup.faces), sees(self.moments - 1, setup.faces) && sees_both) {
                (true, true) => View::Clear,
                (true, false) => View::Partial,
                (false, _) => View::Blocked,
            }
        });
        Some(views.collect())
    }
}
