//! Between the messages of `ape.proto`, and an APE's questions and answers.

use dramaturg_ape::{
    Answer, Ballistics, Body, Flight, Hit, Item, Mover, Point, Query, Question, Route, Service,
    Shape, Shot, Sighting, Viewpoint, Walker,
};
use prost::Message;

use crate::v1::{Visibility, body, path_request, shot};
use crate::{Malformed, v1};

fn vector([x, y, z]: Point) -> v1::Vector {
    v1::Vector { x, y, z }
}

/// Zero is left out, which is most of a body.
fn sparse(point: Point) -> Option<v1::Vector> {
    (point.map(f64::to_bits) != [0; 3]).then(|| vector(point))
}

fn point(vector: impl Into<Option<v1::Vector>>) -> Point {
    vector.into().map_or([0.0; 3], |v1::Vector { x, y, z }| [x, y, z])
}

/// The request for its query's service.
pub fn encode_question(question: &Question) -> Vec<u8> {
    let bodies = question.bodies.iter().map(Into::into).collect();
    let space = Some(v1::Space { scene: question.scene.clone(), bodies });
    match &question.query {
        Query::Trajectory { shots, ignore } => {
            let (shots, ignore) = (shots.iter().map(Into::into).collect(), ignore.clone());
            v1::TrajectoryRequest { space, shots, ignore }.encode_to_vec()
        }
        &Query::Los { ref lookers, ref targets, fov, range, ref ignore } => {
            let [lookers, targets] =
                [lookers, targets].map(|side| side.iter().map(Into::into).collect());
            v1::LosRequest { space, lookers, targets, fov, range, ignore: ignore.clone() }
                .encode_to_vec()
        }
        Query::Path { trips, mover } => {
            let trips =
                trips.iter().map(|&[from, to]| v1::Trip { from: sparse(from), to: sparse(to) });
            v1::PathRequest { space, trips: trips.collect(), mover: Some((*mover).into()) }
                .encode_to_vec()
        }
    }
}

fn question(space: Option<v1::Space>, query: Query) -> Result<Question, Malformed> {
    let v1::Space { scene, bodies } = space.unwrap_or_default();
    let bodies = bodies.into_iter().map(Body::try_from).collect::<Result<_, _>>()?;
    Ok(Question { scene, bodies, query })
}

impl TryFrom<v1::TrajectoryRequest> for Question {
    type Error = Malformed;

    fn try_from(request: v1::TrajectoryRequest) -> Result<Self, Malformed> {
        let shots = request.shots.into_iter().map(Shot::try_from).collect::<Result<_, _>>()?;
        question(request.space, Query::Trajectory { shots, ignore: request.ignore })
    }
}

impl TryFrom<v1::LosRequest> for Question {
    type Error = Malformed;

    fn try_from(request: v1::LosRequest) -> Result<Self, Malformed> {
        let v1::LosRequest { space, lookers, targets, fov, range, ignore } = request;
        let [lookers, targets] =
            [lookers, targets].map(|side| side.into_iter().map(Into::into).collect());
        question(space, Query::Los { lookers, targets, fov, range, ignore })
    }
}

impl TryFrom<v1::PathRequest> for Question {
    type Error = Malformed;

    fn try_from(request: v1::PathRequest) -> Result<Self, Malformed> {
        let mover = match request.mover.ok_or(Malformed::Missing("a walker or a flier"))? {
            path_request::Mover::Walker(v1::Walker { radius, height, climb, slope }) => {
                Mover::Walker(Walker { radius, height, climb, slope })
            }
            path_request::Mover::Flier(v1::Flier { radius, min, max }) => {
                Mover::Flier { radius, bounds: min.or(max).map(|_| [point(min), point(max)]) }
            }
        };
        let trips = request.trips.iter().map(|trip| [point(trip.from), point(trip.to)]).collect();
        question(request.space, Query::Path { trips, mover })
    }
}

impl From<Mover> for path_request::Mover {
    fn from(mover: Mover) -> Self {
        match mover {
            Mover::Walker(Walker { radius, height, climb, slope }) => {
                Self::Walker(v1::Walker { radius, height, climb, slope })
            }
            Mover::Flier { radius, bounds } => {
                let (min, max) = bounds.map(|[min, max]| (vector(min), vector(max))).unzip();
                Self::Flier(v1::Flier { radius, min, max })
            }
        }
    }
}

impl From<&Body> for v1::Body {
    fn from(body: &Body) -> Self {
        let shape = match body.shape {
            Shape::Sphere { radius } => body::Shape::Sphere(radius),
            Shape::Box { size } => body::Shape::Box(vector(size)),
            Shape::Capsule { radius, height } => {
                body::Shape::Capsule(v1::Capsule { radius, height })
            }
            Shape::Mesh(ref name) => body::Shape::Mesh(name.clone()),
        };
        let [location, orientation, offset] =
            [body.location, body.orientation, body.offset].map(sparse);
        v1::Body { name: body.name.clone(), location, orientation, offset, shape: Some(shape) }
    }
}

impl TryFrom<v1::Body> for Body {
    type Error = Malformed;

    fn try_from(body: v1::Body) -> Result<Self, Malformed> {
        let shape = match body.shape.ok_or(Malformed::Missing("a body's shape"))? {
            body::Shape::Sphere(radius) => Shape::Sphere { radius },
            body::Shape::Box(size) => Shape::Box { size: point(size) },
            body::Shape::Capsule(v1::Capsule { radius, height }) => {
                Shape::Capsule { radius, height }
            }
            body::Shape::Mesh(name) => Shape::Mesh(name),
        };
        let [location, orientation, offset] =
            [body.location, body.orientation, body.offset].map(point);
        Ok(Body { name: body.name, shape, offset, location, orientation })
    }
}

impl From<&Shot> for v1::Shot {
    fn from(&Shot { from, flight, radius, hits }: &Shot) -> Self {
        let flight = match flight {
            Flight::To(to) => shot::Flight::To(vector(to)),
            Flight::Arc(Ballistics { velocity, gravity, drag, seconds }) => {
                let [velocity, gravity] = [velocity, gravity].map(sparse);
                shot::Flight::Arc(v1::Arc { velocity, gravity, drag, time: seconds })
            }
        };
        v1::Shot { from: sparse(from), flight: Some(flight), radius, hits: hits.unwrap_or(0) }
    }
}

impl TryFrom<v1::Shot> for Shot {
    type Error = Malformed;

    fn try_from(v1::Shot { from, flight, radius, hits }: v1::Shot) -> Result<Self, Malformed> {
        let flight = match flight.ok_or(Malformed::Missing("a shot's `to` or `arc`"))? {
            shot::Flight::To(to) => Flight::To(point(to)),
            shot::Flight::Arc(v1::Arc { velocity, gravity, drag, time: seconds }) => {
                let [velocity, gravity] = [velocity, gravity].map(point);
                Flight::Arc(Ballistics { velocity, gravity, drag, seconds })
            }
        };
        Ok(Shot { from: point(from), flight, radius, hits: (hits > 0).then_some(hits) })
    }
}

impl From<&Viewpoint> for v1::Viewpoint {
    fn from(it: &Viewpoint) -> Self {
        let body = it.body.clone().unwrap_or_default();
        v1::Viewpoint { point: sparse(it.point), body, facing: sparse(it.facing) }
    }
}

impl From<v1::Viewpoint> for Viewpoint {
    fn from(it: v1::Viewpoint) -> Self {
        let body = Some(it.body).filter(|name| !name.is_empty());
        Viewpoint { point: point(it.point), body, facing: point(it.facing) }
    }
}

/// Reads the response of a service, whoever provides it.
pub fn decode_answer(service: Service, bytes: &[u8]) -> Result<Answer, prost::DecodeError> {
    fn item<T>(error: String, value: T) -> Item<T> {
        if error.is_empty() { Ok(value) } else { Err(error) }
    }
    let hit = |v1::Hit { object, point: at, normal, distance, time }| Hit {
        object,
        point: point(at),
        normal: point(normal),
        distance,
        time,
    };
    let hits = |it: v1::Hits| item(it.error, it.hits.into_iter().map(hit).collect());
    let sighting = |it: v1::Sighting| match it.visibility() {
        Visibility::Visible => Ok(Sighting::Visible),
        Visibility::Blocked => Ok(Sighting::Blocked(it.blocker)),
        Visibility::OutOfView => Ok(Sighting::OutOfView),
        Visibility::OutOfRange => Ok(Sighting::OutOfRange),
        Visibility::Unspecified => item(it.error, ()).and(Err("it has no visibility".into())),
    };
    let route = |v1::Route { points, length, complete, gave_up, error }| {
        item(
            error,
            Route { points: points.into_iter().map(point).collect(), length, complete, gave_up },
        )
    };
    Ok(match service {
        Service::Trajectory => Answer::Trajectory(
            v1::TrajectoryResponse::decode(bytes)?.shots.into_iter().map(hits).collect(),
        ),
        Service::Los => Answer::Los(
            v1::LosResponse::decode(bytes)?.sightings.into_iter().map(sighting).collect(),
        ),
        Service::Path => {
            Answer::Path(v1::PathResponse::decode(bytes)?.routes.into_iter().map(route).collect())
        }
    })
}

/// Each response is empty if the answer is another service's.
impl From<Answer> for v1::TrajectoryResponse {
    fn from(answer: Answer) -> Self {
        let Answer::Trajectory(shots) = answer else { return Self::default() };
        let hit = |Hit { object, point, normal, distance, time }| {
            let (point, normal) = (Some(vector(point)), Some(vector(normal)));
            v1::Hit { object, point, normal, distance, time }
        };
        let hits = |item: Item<Vec<Hit>>| match item {
            Ok(hits) => {
                v1::Hits { hits: hits.into_iter().map(hit).collect(), error: String::new() }
            }
            Err(error) => v1::Hits { hits: Vec::new(), error },
        };
        Self { shots: shots.into_iter().map(hits).collect() }
    }
}

impl From<Answer> for v1::LosResponse {
    fn from(answer: Answer) -> Self {
        let Answer::Los(sightings) = answer else { return Self::default() };
        let sighting = |item: Item<Sighting>| {
            let with =
                |it: Visibility| v1::Sighting { visibility: it.into(), ..Default::default() };
            match item {
                Ok(Sighting::Visible) => with(Visibility::Visible),
                Ok(Sighting::Blocked(blocker)) => {
                    v1::Sighting { blocker, ..with(Visibility::Blocked) }
                }
                Ok(Sighting::OutOfView) => with(Visibility::OutOfView),
                Ok(Sighting::OutOfRange) => with(Visibility::OutOfRange),
                Err(error) => v1::Sighting { error, ..Default::default() },
            }
        };
        Self { sightings: sightings.into_iter().map(sighting).collect() }
    }
}

impl From<Answer> for v1::PathResponse {
    fn from(answer: Answer) -> Self {
        let Answer::Path(routes) = answer else { return Self::default() };
        let route = |item: Item<Route>| match item {
            Ok(Route { points, length, complete, gave_up }) => {
                let points = points.into_iter().map(vector).collect();
                v1::Route { points, length, complete, gave_up, error: String::new() }
            }
            Err(error) => v1::Route { error, ..Default::default() },
        };
        Self { routes: routes.into_iter().map(route).collect() }
    }
}
