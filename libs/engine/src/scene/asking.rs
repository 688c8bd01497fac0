//! From a request's row to a whole question, and from its answer to a script's value.

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_ape::{
    Answer, Body, Hit, Item, Mover, Point, Query, Question, Route, Service, Sighting, Viewpoint,
};
use dramaturg_script::Value;
use dramaturg_script::limits::MAX_LIST_ITEMS;
use dramaturg_world::{Outcome, Request, Tick};
use serde::{Deserialize, Serialize};

use super::Scene;

/// What a request's row holds, as its one argument.
#[derive(Serialize, Deserialize)]
pub(super) struct Asked {
    /// The tick whose bodies it is about, and whether that was before the one in which it was asked.
    pub tick: Tick,
    pub is_past: bool,
    /// The bodies to leave out; all of them if this is none.
    pub without: Option<Vec<String>>,
    /// The script asked about one thing, and gets its answer bare, not in a list.
    pub is_single: bool,
    pub query: Query,
}

impl Asked {
    pub fn request(&self) -> (&'static str, Vec<Value>) {
        let json = serde_json::to_string(self).expect("a question has no map");
        (self.query.service().name(), vec![json.into()])
    }

    fn read(request: &Request) -> Option<Self> {
        let [Value::Text(json)] = &request.args[..] else { return None };
        serde_json::from_str(json).ok()
    }
}

/// For another extension: a request whose answer is a list of paths, round all bodies but `without`.
pub(crate) fn paths_request(
    tick: Tick,
    trips: Vec<[Point; 2]>,
    mover: Mover,
    without: Vec<String>,
) -> (&'static str, Vec<Value>) {
    let query = Query::Path { trips, mover };
    Asked { tick, is_past: false, without: Some(without), is_single: false, query }.request()
}

/// A script's question for an APE.
pub struct Asking {
    pub question: Question,
    is_single: bool,
}

impl Scene {
    /// For each request: none unless it is for an APE, and else its question or why it has none.
    pub fn askings(&self, requests: &[Request]) -> Vec<Option<Result<Asking, String>>> {
        let mut moments: BTreeMap<(Tick, bool), Arc<[Body]>> = BTreeMap::new();
        let mut one = |request: &Request, service: Service| {
            let name = service.name();
            let Asked { tick, is_past, without, is_single, query } = Asked::read(request)
                .filter(|asked| asked.query.service() == service)
                .ok_or_else(|| format!("{name} is asked with <{name}>, not with <request>"))?;
            let all = moments
                .entry((tick, is_past))
                .or_insert_with(|| self.bodies.at(tick, is_past, &self.set).collect());
            let bodies = match without {
                None => Arc::default(),
                Some(names) if names.is_empty() => all.clone(),
                Some(names) => {
                    all.iter().filter(|body| !names.contains(&body.name)).cloned().collect()
                }
            };
            let scene = self.set.scenery.hash().into();
            Ok(Asking { question: Question { scene, bodies, query }, is_single })
        };
        requests
            .iter()
            .map(|it| Service::named(&it.service).map(|service| one(it, service)))
            .collect()
    }
}

impl Asking {
    /// What the script is told. The answer may be from an APE that is not ours.
    pub fn outcome(&self, answer: Answer) -> Outcome {
        self.value(answer).map_or_else(Outcome::Failed, |value| Outcome::Ok(Some(value)))
    }

    fn value(&self, answer: Answer) -> Result<Value, String> {
        let query = &self.question.query;
        let mut items: Vec<Option<Value>> = match (query, answer) {
            (Query::Trajectory { .. }, Answer::Trajectory(shots)) => {
                self.each(shots, |_, hits| Some(hits.into_iter().map(hit).collect()))?
            }
            (Query::Los { lookers, targets, .. }, Answer::Los(sightings)) => {
                self.each(sightings, |at, seen| {
                    let (looker, target) =
                        (&lookers[at / targets.len()], &targets[at % targets.len()]);
                    let is_itself = looker.body.is_some() && looker.body == target.body;
                    (self.is_single || !is_itself).then(|| sighting(seen, looker, target))
                })?
            }
            (Query::Path { .. }, Answer::Path(routes)) => {
                self.each(routes, |_, it| Some(route(it)))?
            }
            _ => return Err("the answer is to another kind of question".into()),
        };
        let value = match self.is_single {
            true => items.pop().flatten().unwrap_or_default(),
            false => items.into_iter().flatten().collect(),
        };
        Some(value).filter(Value::is_within_limits).ok_or_else(|| {
            format!("the answer is over the limit of {MAX_LIST_ITEMS} items in a list")
        })
    }

    fn each<T>(
        &self,
        items: Vec<Item<T>>,
        value: impl Fn(usize, T) -> Option<Value>,
    ) -> Result<Vec<Option<Value>>, String> {
        let (asked, answered) = (self.question.query.size(), items.len());
        if asked != answered {
            return Err(format!("the answer has {answered} items, and the question had {asked}"));
        }
        let one = |(at, item): (usize, Item<T>)| match item {
            Ok(item) => Ok(value(at, item)),
            Err(why) if self.is_single => Err(why),
            Err(why) => Err(format!("item {at}: {why}")),
        };
        items.into_iter().enumerate().map(one).collect()
    }
}

fn hit(Hit { object, point, normal, distance, time }: Hit) -> Value {
    let (point, normal) = (Value::Vector(point), Value::Vector(normal));
    [object.into(), point, normal, distance.into(), time.into()].into_iter().collect()
}

fn sighting(seen: Sighting, looker: &Viewpoint, target: &Viewpoint) -> Value {
    let who = |it: &Viewpoint| it.body.as_deref().map_or(Value::Vector(it.point), Value::from);
    let visible = Value::Bool(seen == Sighting::Visible);
    let blocker = if let Sighting::Blocked(blocker) = seen { blocker } else { String::new() };
    [visible, blocker.into(), who(looker), who(target)].into_iter().collect()
}

fn route(Route { points, length, complete, .. }: Route) -> Value {
    let points = points.into_iter().map(Value::Vector).collect();
    [Value::Bool(complete), length.into(), points].into_iter().collect()
}
