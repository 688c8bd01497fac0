//! `<fuzzy>`, with its curves and rules.

use dramaturg_minds::Kind;
use dramaturg_minds::fuzzy::{Condition, Curve, Fuzzy, Middle, Rule, Term, Variable};
use dramaturg_minds::limits::{MAX_PORTS, MAX_RANGE};
use dramaturg_script::names::Form;
use dramaturg_script::syntax::{self, Expr, ExprKind, Operator};
use dramaturg_script::value::written_decimal;
use dramaturg_script::xml::{Element, Written};
use dramaturg_source::{Diagnostic, Diagnostics, did_you_mean};

use super::ports::{Declared, Ports};
use super::setting;

/// Each way to give a curve, and how it is written.
const SHAPES: [(&str, &str); 6] = [
    ("triangle", "three corners from left to right, as in 0 5 10"),
    ("trapezoid", "four corners from left to right, as in 0 2 8 10"),
    ("gaussian", "a mean and a deviation above 0, as in 5 1.5"),
    ("bell", "a center, and a width and a slope above 0, as in 5 2 3"),
    ("sigmoid", "a center and a slope, as in 5 -2"),
    (
        "table",
        "from 2 to 256 points from left to right, with truths from 0 to 1, as in 0 1, 4 0.8, 6 0",
    ),
];

/// The inputs or the outputs, and the words for their curves.
struct Side {
    what: &'static str,
    variables: Vec<Variable>,
    words: Vec<Vec<String>>,
}

impl Side {
    fn new(what: &'static str, all: &[Declared], diagnostics: &mut Diagnostics) -> Side {
        for Declared { port, span, has_range, .. } in all {
            let is_switch = port.kind == Kind::Bool && what == "input";
            if !has_range && !is_switch {
                diagnostics.error(*span, format!("a fuzzy {what} is a number, with min and max"));
            }
        }
        let variables = all.iter().map(|it| Variable { port: it.port.clone(), curves: Vec::new() });
        Side { what, variables: variables.collect(), words: vec![Vec::new(); all.len()] }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.port.name == name)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| &*variable.port.name)
    }

    /// `service.poor`.
    fn term(&self, expr: &Expr, diagnostics: &mut Diagnostics) -> Option<Term> {
        let error = match &expr.kind {
            ExprKind::Error => return None,
            ExprKind::Field(of, word) if let ExprKind::Name(name) = &of.kind => match self
                .find(name)
            {
                None => Diagnostic::error(of.span, format!("no {} named {name}", self.what))
                    .maybe_hint(did_you_mean(name, self.names())),
                Some(at) => match self.words[at].iter().position(|known| *known == word.text) {
                    Some(curve) => return Some((at, curve)),
                    None => Diagnostic::error(
                        word.span,
                        format!("{name} has no curve named {}", word.text),
                    )
                    .maybe_hint(did_you_mean(&word.text, self.words[at].iter().map(|it| &**it))),
                },
            },
            _ => Diagnostic::error(
                expr.span,
                format!("expected an {} and one of its curves", self.what),
            )
            .hint("write as in if=\"food.poor or not very(service.good)\" then=\"tip.low\""),
        };
        diagnostics.push(error);
        None
    }

    fn condition(&self, expr: &Expr, diagnostics: &mut Diagnostics) -> Option<Condition> {
        let mut of = |inner: &Expr| self.condition(inner, diagnostics);
        Some(match &expr.kind {
            ExprKind::Not(inner) => Condition::Not(of(inner)?.into()),
            ExprKind::Binary(Operator::And, a, b) => Condition::And([of(a)?, of(b)?].into()),
            ExprKind::Binary(Operator::Or, a, b) => Condition::Or([of(a)?, of(b)?].into()),
            ExprKind::Call(hedge, args) if let ("very", [inner]) = (&*hedge.text, &args[..]) => {
                Condition::Very(of(inner)?.into())
            }
            ExprKind::Call(hedge, args)
                if let ("somewhat", [inner]) = (&*hedge.text, &args[..]) =>
            {
                Condition::Somewhat(of(inner)?.into())
            }
            _ => Condition::Is(self.term(expr, diagnostics)?),
        })
    }

    fn conclusions(&self, expr: &Expr, diagnostics: &mut Diagnostics) -> Option<Vec<Term>> {
        let ExprKind::Binary(Operator::And, a, b) = &expr.kind else {
            return Some(vec![self.term(expr, diagnostics)?]);
        };
        Some([self.conclusions(a, diagnostics)?, self.conclusions(b, diagnostics)?].concat())
    }
}

fn curve(shape: &str, written: &str) -> Option<Curve> {
    let numbers = |text: &str| -> Option<Vec<f64>> {
        let number = |word| written_decimal(word).filter(|n| n.abs() <= MAX_RANGE);
        text.split_whitespace().map(number).collect()
    };
    if shape == "table" {
        let points = written.split(',').map(|point| numbers(point)?.try_into().ok());
        let points: Vec<[f64; 2]> = points.collect::<Option<_>>()?;
        let is_sound = (2..=MAX_PORTS).contains(&points.len())
            && points.is_sorted_by_key(|point| point[0])
            && points.iter().all(|point| (0.0..=1.0).contains(&point[1]));
        return is_sound.then_some(Curve::Table(points));
    }
    Some(match (shape, &numbers(written)?[..]) {
        ("triangle", all @ [_, _, _]) | ("trapezoid", all @ [_, _, _, _]) if all.is_sorted() => {
            Curve::plateau(all)
        }
        ("gaussian", &[mean, deviation]) if deviation > 0.0 => Curve::Gaussian { mean, deviation },
        ("bell", &[center, width, slope]) if width.min(slope) > 0.0 => {
            Curve::Bell { center, width, slope }
        }
        ("sigmoid", &[center, slope]) => Curve::Sigmoid { center, slope },
        _ => return None,
    })
}

fn shape(element: &Element, diagnostics: &mut Diagnostics) -> Option<Curve> {
    let given = SHAPES.iter().filter_map(|&(shape, form)| Some((shape, form, element.get(shape)?)));
    let [(shape, form, written)] = given.collect::<Vec<_>>()[..] else {
        let error = Diagnostic::error(element.span, "a curve needs exactly one shape");
        diagnostics.push(error.hint(format!("they are {}", SHAPES.map(|it| it.0).join(", "))));
        return None;
    };
    let curve = curve(shape, written);
    if curve.is_none() {
        diagnostics.error(written.span(), format!("expected {form}"));
    }
    curve
}

fn add_curve(
    element: &Element,
    sides: &mut [Side; 2],
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let (of, named) = (element.get("of")?, element.get("name")?);
    let (name, word) = (of.name(Form::Word, diagnostics)?, named.name(Form::Label, diagnostics)?);
    // One that is wrong is declared all the same, so that its rules are not errors too.
    let curve = shape(element, diagnostics).unwrap_or(Curve::Table(Vec::new()));
    if sides.iter().all(|side| side.find(&name).is_none()) {
        let error = Diagnostic::error(of.span(), format!("no input or output named {name}"));
        diagnostics.push(error.maybe_hint(did_you_mean(&name, sides.iter().flat_map(Side::names))));
    }
    for side in sides {
        let Some(at) = side.find(&name) else { continue };
        if side.words[at].contains(&word) {
            diagnostics.error(named.span(), format!("{name} already has a curve named {word}"));
        } else if side.words[at].len() >= MAX_CURVES {
            diagnostics
                .error(named.span(), format!("{name} is over the limit of {MAX_CURVES} curves"));
        } else {
            side.words[at].push(word.clone());
            side.variables[at].curves.push(curve.clone());
        }
    }
    Some(())
}

/// Of one input or output. People tell apart about seven.
const MAX_CURVES: usize = 32;

/// Whether a setting is the second of its two words.
fn is_second(
    written: Option<&Written>,
    [first, second]: [&str; 2],
    diagnostics: &mut Diagnostics,
) -> bool {
    let Some(written) = written else { return false };
    let word = written.trim().to_lowercase();
    if word != first && word != second {
        diagnostics.error(written.span(), format!("expected {first} or {second}, found {word:?}"));
    }
    word == second
}

pub(super) fn read(
    element: &Element,
    ports: &Ports,
    diagnostics: &mut Diagnostics,
) -> Option<Fuzzy> {
    let mut sides = [("input", &ports.inputs), ("output", &ports.outputs)]
        .map(|(what, all)| Side::new(what, all, diagnostics));
    element.children_named("curve").for_each(|curve| _ = add_curve(curve, &mut sides, diagnostics));
    let [inputs, outputs] = sides;
    let rules = element.children_named("rule").map(|rule| {
        let weight = setting(rule, ("weight", 1.0), (0.0, 1.0), diagnostics);
        let [condition, then] =
            [rule.get("if")?, rule.get("then")?].map(|it| syntax::expression(it, diagnostics));
        let (condition, conclusions) =
            (inputs.condition(&condition, diagnostics), outputs.conclusions(&then, diagnostics));
        Some(Rule { condition: condition?, conclusions: conclusions?, weight })
    });
    let rules: Vec<Rule> = rules.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
    for (at, Declared { port, span, .. }) in ports.outputs.iter().enumerate() {
        if !rules.iter().flat_map(|rule| &rule.conclusions).any(|&(output, _)| output == at) {
            diagnostics.push(Diagnostic::warning(*span, format!("no rule sets {}", port.name)));
        }
    }
    let is_peak = is_second(element.get("middle"), ["centroid", "peak"], diagnostics);
    let multiplies = is_second(element.get("and"), ["min", "product"], diagnostics);
    let middle = if is_peak { Middle::Peak } else { Middle::Centroid };
    Some(Fuzzy::new(inputs.variables, outputs.variables, rules, (middle, multiplies)))
}
