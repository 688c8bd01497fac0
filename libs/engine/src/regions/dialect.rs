//! What regions add to the language.

use dramaturg_script::names::Form;
use dramaturg_script::value::written_decimal;
use dramaturg_script::vocabulary::{CallSpec, ElementSpec, Param, SignalSpec, Table, Takes};
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Dialect, Program, Type};
use dramaturg_source::{Diagnostic, Diagnostics};

use super::shape::{FURTHEST, Shape};
use super::{KIND, Region, Regions};

static TABLE: Table = Table {
    elements: &[ElementSpec {
        name: "region",
        within: &["show", ""],
        attributes: "name min? max? center? radius? points? bottom? top? margin?",
        holds_text: false,
        doc: "A box, a sphere or a floor polygon, which agents hear of entering and leaving.",
    }],
    calls: &[CallSpec::value(
        "inRegion",
        &[Param::new("agent", Takes::Place), Param::new("region", Takes::Named(KIND))],
        Type::Bool,
        "Whether an agent, or a point, is in a region.",
    )],
};

static SIGNALS: &[SignalSpec] = &[
    SignalSpec::new("ENTER", "The agent has come into a region, with its name.").naming(KIND),
    SignalSpec::new("LEAVE", "The agent has gone out of a region, with its name.").naming(KIND),
];

#[derive(Default)]
pub(crate) struct RegionDialect(Vec<Region>);

impl RegionDialect {
    pub fn finish(self, program: &Program) -> Regions {
        Regions::new(self.0, program)
    }
}

impl Dialect for RegionDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn signals(&self) -> &'static [SignalSpec] {
        SIGNALS
    }

    fn compile(&mut self, context: &mut Context) {
        for element in context.in_show("region") {
            let Some(written) = element.get("name") else { continue };
            let Some(name) = written.name(Form::Label, context.diagnostics()) else { continue };
            context.declare(KIND, &name, written.span());
            let diagnostics = context.diagnostics();
            let margin =
                element.get("margin").and_then(|margin| size(margin, diagnostics)).unwrap_or(0.0);
            let Some(shape) = shape(element, diagnostics) else { continue };
            let (low, high) = shape.bounds();
            if low.iter().chain(&high).chain([&margin]).any(|n| n.abs() > FURTHEST) {
                diagnostics.error(
                    element.span,
                    format!("this region reaches past the limit of {FURTHEST} mm"),
                );
            }
            self.0.push(Region { name: name.into(), shape, margin });
        }
    }
}

fn size(written: &Written, diagnostics: &mut Diagnostics) -> Option<f64> {
    let n = written.number(diagnostics)?;
    if n < 0.0 {
        diagnostics.error(written.span(), "this cannot be negative");
    }
    Some(n)
}

fn shape(element: &Element, diagnostics: &mut Diagnostics) -> Option<Shape> {
    match ["min", "max", "center", "radius", "points", "bottom", "top"]
        .map(|name| element.get(name))
    {
        [Some(low), Some(high), None, None, None, None, None] => {
            let (min, max) = (low.vector(diagnostics), high.vector(diagnostics));
            let (min, max) = min.zip(max)?;
            if let Some(axis) = (0..3).find(|&axis| min[axis] > max[axis]) {
                diagnostics.error(
                    high.span(),
                    format!("max is less than min in {}", ["x", "y", "z"][axis]),
                );
            }
            Some(Shape::Box { min, max })
        }
        [None, None, Some(center), Some(radius), None, None, None] => {
            let (center, radius) = (center.vector(diagnostics), size(radius, diagnostics));
            Some(Shape::Sphere { center: center?, radius: radius? })
        }
        [None, None, None, None, Some(points), bottom, top] => {
            let [bottom, top] = [bottom, top].map(|height| height?.number(diagnostics));
            let (bottom, top) = (bottom.unwrap_or(-FURTHEST), top.unwrap_or(FURTHEST));
            if bottom > top {
                diagnostics.error(element.span, "top is less than bottom");
            }
            Some(Shape::Floor { points: polygon(points, diagnostics)?, bottom, top })
        }
        _ => {
            let error = Diagnostic::error(element.span, "a region needs exactly one shape");
            diagnostics.push(error.hint(
                "a box has min and max, a sphere center and radius, and a floor polygon points",
            ));
            None
        }
    }
}

fn polygon(written: &Written, diagnostics: &mut Diagnostics) -> Option<Vec<[f64; 2]>> {
    let point = |text: &str| {
        text.split_whitespace().map(written_decimal).collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    let points = written
        .split(',')
        .map(point)
        .collect::<Option<Vec<_>>>()
        .filter(|points| points.len() >= 3);
    if points.is_none() {
        let error =
            Diagnostic::error(written.span(), "expected three or more corners, each as x and z");
        diagnostics.push(error.hint("write them as in points=\"0 0, 4000 0, 4000 3000\""));
    }
    points
}
