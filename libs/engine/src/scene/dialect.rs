//! Reads `<scene>`, `<body>` and `<mover>`.

use std::collections::BTreeMap;

use dramaturg_ape::{Model, Mover, Point, Scenery, Shape, Walker};
use dramaturg_geometry::Bounds;
use dramaturg_script::names::Form;
use dramaturg_script::program::TemplateId;
use dramaturg_script::vocabulary::{SignalSpec, Table};
use dramaturg_script::xml::{Element, MILLIMETRES_IN, Written};
use dramaturg_script::{Context, Dialect, Type};
use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean};

use super::looks::{Look, Origin};
use super::motion::{Matter, Solids};
use super::query::GRAVITY;
use super::table::{MOVER, SIGNALS, TABLE};
use super::{Build, Set};

/// Who paths are for in a show that declares no mover, and what a `<mover>` leaves out.
pub(super) const PERSON: Walker =
    Walker { radius: 300.0, height: 1800.0, climb: 350.0, slope: 45.0 };

/// The bounce and the friction of a body that does not give its own. One with mass is like wood. One
/// without is like the scene, and leaves both to whatever meets it.
const WOODEN: (f64, f64) = (0.2, 0.5);
const PASSIVE: (f64, f64) = (0.0, ROUGHEST);
const ROUGHEST: f64 = 10.0;

#[derive(Default)]
pub(crate) struct SceneDialect {
    model: Model,
    origins: Vec<Origin>,
    builds: BTreeMap<TemplateId, Build>,
    /// Where each body that has a model of its own names it.
    files: Vec<(Span, Origin)>,
    movers: Vec<Mover>,
    remembers: bool,
}

impl SceneDialect {
    pub fn into_set(self) -> Set {
        let SceneDialect { model, origins, builds, files, movers, remembers } = self;
        Set {
            scenery: Scenery::of(&model),
            solids: Solids::new(&builds, &model),
            look: Look {
                scenes: origins,
                models: (files.into_iter().enumerate())
                    .map(|(at, (_, origin))| (spare_name(at), origin))
                    .collect(),
            },
            builds,
            movers,
            remembers,
            rehearsal: Default::default(),
        }
    }
}

impl Dialect for SceneDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn signals(&self) -> &'static [SignalSpec] {
        SIGNALS
    }

    fn compile(&mut self, context: &mut Context) {
        let mut is_whole = true;
        for element in context.in_show("scene") {
            is_whole &= self.add_scene(element, context).is_some();
        }
        // An agent's own body comes after the one that it has by `like`, and replaces it.
        let bodies: BTreeMap<_, _> = context.in_agents("body").into_iter().collect();
        for (template, element) in bodies {
            if is_whole || element.get("object").is_none() {
                let build = self.build(template, element, context);
                self.builds.extend(build.map(|build| (template, build)));
            }
        }
        for element in context.in_show("mover") {
            let Some(written) = element.get("name") else { continue };
            let Some(name) = written.name(Form::Label, context.diagnostics()) else { continue };
            context.declare(MOVER, &name, written.span());
            self.movers.push(mover(element, context.diagnostics()));
        }
    }

    fn finish(&mut self, context: &mut Context) {
        self.remembers = context.is_ever_given("ago");
    }
}

impl SceneDialect {
    fn add_scene(&mut self, element: &Element, context: &mut Context) -> Option<()> {
        let [location, orientation] = ["location", "orientation"]
            .map(|name| vector(element, name, context.diagnostics()).unwrap_or_default());
        let (model, origin) = read(element, orientation, location, context)?;
        self.origins.push(origin);
        reported(self.model.merge(model), element.get("file")?, context.diagnostics())
    }

    fn build(
        &mut self,
        template: TemplateId,
        element: &Element,
        context: &mut Context,
    ) -> Option<Build> {
        let given =
            ["radius", "height", "size", "object", "file", "units"].map(|name| element.get(name));
        let diagnostics = context.diagnostics();
        let (shape, rise) = match given {
            [Some(radius), None, None, None, None, None] => {
                (Shape::Sphere { radius: length(radius, diagnostics)? }, 0.0)
            }
            [Some(radius), Some(written), None, None, None, None] => {
                let (radius, height) =
                    length(radius, diagnostics).zip(length(written, diagnostics))?;
                if height < 2.0 * radius {
                    diagnostics
                        .error(written.span(), "a capsule's height is at least twice its radius");
                }
                (Shape::Capsule { radius, height }, height / 2.0)
            }
            [None, None, Some(written), None, None, None] => {
                let size = written.vector(diagnostics)?;
                if size.iter().any(|&side| side <= 0.0) {
                    diagnostics.error(written.span(), "each side must be more than 0");
                }
                (Shape::Box { size }, 0.0)
            }
            [None, None, None, Some(object), None, None] => {
                (self.detach(template, object, context)?, 0.0)
            }
            [None, None, None, None, Some(file), Some(_)] => {
                // Agents that are alike share it.
                let known = self.files.iter().position(|(span, _)| *span == file.span());
                let name = spare_name(known.unwrap_or(self.files.len()));
                if !self.model.spare_names().any(|spare| spare == name) {
                    let (model, origin) = read(element, [0.0; 3], [0.0; 3], context)?;
                    self.files.push((file.span(), origin));
                    reported(self.model.add_spare(&name, model), file, context.diagnostics())?;
                }
                (Shape::Mesh(name), 0.0)
            }
            _ => {
                let error = Diagnostic::error(element.span, "a body needs exactly one shape");
                diagnostics.push(error.hint(
                    "a sphere has radius, a capsule radius and height, a box size, a part of the \
                     scene object, and a model file and units",
                ));
                return None;
            }
        };
        let [offset, eye] =
            ["offset", "eye"].map(|name| vector(element, name, context.diagnostics()));
        let [x, y, z] = offset.unwrap_or_default();
        let offset = [x, y + rise, z];
        let middle = match &shape {
            Shape::Mesh(name) => self.middle_of(name, offset),
            _ => offset,
        };
        let solid =
            element.get("solid").map(|solid| context.expression(template, solid, Type::Bool));
        let matter = matter(template, element, context);
        Some(Build { shape, offset, middle, eye: eye.unwrap_or(middle), solid, matter })
    }

    /// Takes an object out of the scene, such that it stands where it did while its agent does.
    fn detach(
        &mut self,
        template: TemplateId,
        object: &Written,
        context: &mut Context,
    ) -> Option<Shape> {
        let name = object.trim();
        if !self.model.spare_names().any(|spare| spare == name) {
            if !self.model.names().any(|other| other == name) {
                let error = Diagnostic::error(
                    object.span(),
                    format!("the scene has no object named {name}"),
                );
                context
                    .diagnostics()
                    .push(error.maybe_hint(did_you_mean(name, self.model.names())));
                return None;
            }
            let pivot =
                context.program().template(template).first[0].to_vector().unwrap_or_default();
            reported(self.model.detach(name, pivot), object, context.diagnostics())?;
        }
        Some(Shape::Mesh(name.into()))
    }

    fn middle_of(&self, mesh: &str, offset: Point) -> Point {
        let Some(Bounds { min, max }) = self.model.spare_bounds(mesh) else { return offset };
        std::array::from_fn(|at| offset[at] + (min[at] + max[at]) / 2.0)
    }
}

fn spare_name(file: usize) -> String {
    format!("model {file}")
}

/// The model in an element's `file`, in millimetres.
fn read(
    element: &Element,
    orientation: Point,
    location: Point,
    context: &mut Context,
) -> Option<(Model, Origin)> {
    let (file, units) = element.get("file").zip(element.get("units"))?;
    let known = MILLIMETRES_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(units.trim()));
    let scale = known.map(|(_, scale)| *scale).or_else(|| units.trim().parse().ok());
    let scale = scale.filter(|scale: &f64| scale.is_normal() && *scale > 0.0);
    if scale.is_none() {
        let error = Diagnostic::error(units.span(), format!("{:?} is not a unit", units.trim()));
        context
            .diagnostics()
            .push(error.hint("write m, cm, mm, in, ft, or the millimetres in one"));
    }
    let (model, path) = context.files(file, |all, path| (Model::read(all, path), path.to_owned()));
    let mut model = reported(model, file, context.diagnostics())?;
    reported(model.place(scale?, orientation, location), file, context.diagnostics())?;
    Some((model, Origin { file: path, scale: scale?, orientation, location }))
}

fn matter(template: TemplateId, element: &Element, context: &mut Context) -> Matter {
    let mass = element.get("mass").map(|mass| context.expression(template, mass, Type::Number));
    let diagnostics = context.diagnostics();
    let is_sensor = element.flag("sensor", diagnostics);
    match ["mass", "gravity"].map(|name| element.get(name)) {
        [Some(mass), _] if is_sensor => {
            diagnostics.error(mass.span(), "a sensor has no mass: it would fall through the floor")
        }
        [Some(mass), _] if mass.trim().parse().is_ok_and(|kg: f64| kg <= 0.0) => {
            diagnostics.error(mass.span(), "this must be more than 0")
        }
        [None, Some(gravity)] => diagnostics.error(gravity.span(), "only a body with mass falls"),
        _ => {}
    }
    let mut number = |name, least: f64, most: f64| {
        let written = element.get(name)?;
        let number = written.number(diagnostics)?;
        if !(least..=most).contains(&number) {
            diagnostics.error(written.span(), format!("this must be from {least} to {most}"));
        }
        Some(number)
    };
    let (bounce, friction) = if mass.is_some() { WOODEN } else { PASSIVE };
    Matter {
        mass,
        gravity: number("gravity", -40.0 * GRAVITY, 40.0 * GRAVITY).unwrap_or(GRAVITY),
        bounce: number("bounce", 0.0, 1.0).unwrap_or(bounce),
        friction: number("friction", 0.0, ROUGHEST).unwrap_or(friction),
        is_sensor,
    }
}

fn mover(element: &Element, diagnostics: &mut Diagnostics) -> Mover {
    let flies = element.flag("flies", diagnostics);
    let (out_of_place, why): (&[&str], _) = match flies {
        true => {
            (&["height", "climb", "slope"], "a mover that flies has only a radius and its bounds")
        }
        false => (&["min", "max"], "only a mover that flies has bounds"),
    };
    for written in out_of_place.iter().filter_map(|name| element.get(name)) {
        diagnostics.error(written.span(), why);
    }
    let mut number = |name| element.get(name)?.number(diagnostics);
    let radius = number("radius").unwrap_or(PERSON.radius);
    let height = number("height").unwrap_or(PERSON.height);
    let climb = number("climb").unwrap_or(PERSON.climb * (height / PERSON.height).min(1.0));
    let walker = Walker { radius, height, climb, slope: number("slope").unwrap_or(PERSON.slope) };
    if let Err(why) = walker.check() {
        diagnostics.error(element.span, why);
    }
    if !flies {
        return Mover::Walker(walker);
    }
    let [min, max] = ["min", "max"].map(|name| vector(element, name, diagnostics));
    let bounds = min.zip(max).filter(|(min, max)| (0..3).all(|axis| min[axis] < max[axis]));
    if bounds.is_none() && (min.is_some() || max.is_some()) {
        diagnostics
            .error(element.span, "its bounds need a min, and a max that is more on each axis");
    }
    Mover::Flier { radius, bounds: bounds.map(Into::into) }
}

fn vector(element: &Element, name: &str, diagnostics: &mut Diagnostics) -> Option<Point> {
    element.get(name)?.vector(diagnostics)
}

fn length(written: &Written, diagnostics: &mut Diagnostics) -> Option<f64> {
    let length = written.number(diagnostics)?;
    if length <= 0.0 {
        diagnostics.error(written.span(), "this must be more than 0");
    }
    Some(length)
}

fn reported<T>(
    result: Result<T, impl ToString>,
    at: &Written,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    result.map_err(|error| diagnostics.error(at.span(), error.to_string())).ok()
}
