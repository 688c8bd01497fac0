//! Working out answers.

use dramaturg_geometry::{
    self as geometry, BodyError, Bounds, Look, Model, ModelError, Point, Scene, Sight, Space,
    Trajectory, View,
};
use dramaturg_navigation::{BakeError, Flier, NavMesh, Outcome, Path, PathError, Pathfinder};

use crate::{
    Answer, Ballistics, Flight, Hit, Item, Mover, Query, Question, Route, Scenery, Shot, Sighting,
    Viewpoint, Walker,
};

/// The most items in one call. Each is about a second's work in a large scene, at worst.
const MAX_SHOTS: usize = 10_000;
const MAX_SIGHTINGS: usize = 250_000;
const MAX_TRIPS: usize = 1_000;

/// Each is compared with whatever a ray meets.
const MAX_IGNORED: usize = 4_096;

/// Why a whole question has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Unanswerable {
    #[error("{count} {what} in one call are over the limit of {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("the scene cannot be read: {0}")]
    Scene(#[from] ModelError),
    #[error(transparent)]
    Body(#[from] BodyError),
    #[error(transparent)]
    Bake(#[from] BakeError),
    #[error(transparent)]
    Path(#[from] PathError),
    #[error("nobody is waiting for the answer")]
    Abandoned,
}

impl Query {
    /// Refuses one that is over a limit, at no cost.
    pub fn check(&self) -> Result<(), Unanswerable> {
        let (what, limit, ignored) = match self {
            Query::Trajectory { ignore, .. } => ("shots", MAX_SHOTS, ignore.len()),
            Query::Los { ignore, .. } => ("lines of sight", MAX_SIGHTINGS, ignore.len()),
            Query::Path { .. } => ("paths", MAX_TRIPS, 0),
        };
        let sizes = [(what, self.size(), limit), ("names to ignore", ignored, MAX_IGNORED)];
        match sizes.into_iter().find(|(_, count, limit)| count > limit) {
            Some((what, count, limit)) => Err(Unanswerable::TooMany { what, count, limit }),
            None => Ok(()),
        }
    }
}

/// A scene, ready for questions. Any number of threads can share it.
pub struct Setting {
    model: Model,
    scene: Scene,
}

impl Setting {
    pub fn new(scenery: &Scenery) -> Result<Self, Unanswerable> {
        let model = Model::from_bytes(scenery.bytes())?;
        Ok(Setting { scene: Scene::new(&model), model })
    }

    pub fn bake(&self, walker: Walker) -> Result<NavMesh, Unanswerable> {
        Ok(NavMesh::bake(self.model.triangles(), &walker.into())?)
    }

    /// `mesh` is that of the query's [`Query::walker`]. `is_abandoned` is asked between items.
    pub fn answer(
        &self,
        question: &Question,
        mesh: Option<&NavMesh>,
        pathfinder: &mut Pathfinder,
        is_abandoned: impl Fn() -> bool,
    ) -> Result<Answer, Unanswerable> {
        question.query.check()?;
        let space = self.scene.with(&question.bodies)?;
        let goes_on = || if is_abandoned() { Err(Unanswerable::Abandoned) } else { Ok(()) };
        match &question.query {
            Query::Trajectory { shots, ignore } => {
                let ignore: Vec<&str> = ignore.iter().map(String::as_str).collect();
                let items =
                    shots.iter().map(|shot| goes_on().map(|()| trace(&space, shot, &ignore)));
                items.collect::<Result<_, _>>().map(Answer::Trajectory)
            }
            Query::Los { lookers, targets, fov, range, ignore } => {
                let mut ignore: Vec<&str> = ignore.iter().map(String::as_str).collect();
                let (always, mut items) = (ignore.len(), Vec::with_capacity(question.query.size()));
                for looker in lookers {
                    goes_on()?;
                    for target in targets {
                        ignore.truncate(always);
                        ignore.extend(
                            [looker, target].into_iter().filter_map(|it| it.body.as_deref()),
                        );
                        items.push(look(&space, [looker, target], *fov, *range, &ignore));
                    }
                }
                Ok(Answer::Los(items))
            }
            Query::Path { trips, mover: Mover::Walker(_) } => {
                let floor = mesh.expect("a walker's query comes with its mesh").around(&space)?;
                let walk = |&[from, to]: &[Point; 2]| {
                    goes_on().map(|()| route(pathfinder.walk(&floor, from, to)))
                };
                trips.iter().map(walk).collect::<Result<_, _>>().map(Answer::Path)
            }
            &Query::Path { ref trips, mover: Mover::Flier { radius, bounds } } => {
                let flier = Flier { radius, bounds: bounds.map(|[min, max]| Bounds { min, max }) };
                let fly = |&[from, to]: &[Point; 2]| {
                    goes_on().map(|()| route(pathfinder.fly(&space, &flier, from, to)))
                };
                trips.iter().map(fly).collect::<Result<_, _>>().map(Answer::Path)
            }
        }
    }
}

fn trace(
    space: &Space,
    &Shot { from, flight, radius, hits }: &Shot,
    ignore: &[&str],
) -> Item<Vec<Hit>> {
    let flight = match flight {
        Flight::To(to) => geometry::Flight::Straight { from, to },
        Flight::Arc(Ballistics { velocity, gravity, drag, seconds }) => {
            geometry::Flight::Arc { from, velocity, gravity, drag, duration: seconds }
        }
    };
    let trajectory = Trajectory { flight, radius, max_hits: hits.map(|hits| hits as usize) };
    let hits = space.trace(&trajectory, ignore).map_err(|error| error.to_string())?;
    let owned = |geometry::Hit { object, point, normal, distance, time, .. }| Hit {
        object: object.into(),
        point,
        normal,
        distance,
        time,
    };
    Ok(hits.into_iter().map(owned).collect())
}

fn look(
    space: &Space,
    [looker, target]: [&Viewpoint; 2],
    fov: Option<f64>,
    range: Option<f64>,
    ignore: &[&str],
) -> Item<Sighting> {
    let view = fov.map(|angle| View { facing: looker.facing, angle });
    let look = Look { from: looker.point, to: target.point, view, range };
    Ok(match space.sight(&look, ignore).map_err(|error| error.to_string())? {
        Sight::Visible => Sighting::Visible,
        Sight::Blocked(hit) => Sighting::Blocked(hit.object.into()),
        Sight::OutOfView => Sighting::OutOfView,
        Sight::OutOfRange => Sighting::OutOfRange,
    })
}

fn route(path: Result<Path, PathError>) -> Item<Route> {
    let Path { points, length, outcome } = path.map_err(|error| error.to_string())?;
    let (complete, gave_up) = (outcome == Outcome::Complete, outcome == Outcome::OutOfBudget);
    Ok(Route { points, length, complete, gave_up })
}
