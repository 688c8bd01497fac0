//! `<input>` and `<output>`.

use dramaturg_minds::limits::{MAX_PORTS, MAX_RANGE};
use dramaturg_minds::{Kind, Port};
use dramaturg_script::names::normalized;
use dramaturg_script::program::{Slot, TemplateId, vector_part};
use dramaturg_script::xml::Element;
use dramaturg_script::{Context, Type};
use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean};

use super::setting;

pub(super) struct Ports {
    pub inputs: Vec<Declared>,
    pub outputs: Vec<Declared>,
}

pub(super) struct Declared {
    pub port: Port,
    /// Its name.
    pub span: Span,
    /// Of its variable, if it has one.
    pub ty: Option<Type>,
    /// It has `min` and `max`.
    pub has_range: bool,
    pub persists: bool,
}

/// A variable, or a part of a vector.
pub(super) fn slot(
    name: &str,
    span: Span,
    template: TemplateId,
    context: &mut Context,
) -> Option<Slot> {
    let (program, template) = (context.program(), context.program().template(template));
    let whole = |name| program.variable(template.class, name).map(|variable| variable.slot);
    let found = whole(name).or_else(|| {
        let (vector, part) = name.split_once('.')?;
        let vector = whole(vector).filter(|slot| slot.ty == Type::Vector)?;
        Some(Slot { ty: Type::Number, column: vector.column + vector_part(part)? })
    });
    if found.is_none() {
        let names = program.class(template.class).visible().map(|variable| &*variable.name);
        let error =
            Diagnostic::error(span, format!("{} has no variable named {name}", template.name));
        let error = error.absence(did_you_mean(name, names));
        context.diagnostics().push(error);
    }
    found
}

/// What an `<output>` sets.
pub(super) fn target(
    output: &Element,
    template: TemplateId,
    context: &mut Context,
) -> Option<Slot> {
    let name = output.get("variable").or(output.get("name"))?;
    slot(name.trim(), name.span(), template, context)
}

/// A mind is read once, so an agent that copies it must not change its outputs' types.
pub(super) fn check_alike(mind: &Element, templates: [TemplateId; 2], context: &mut Context) {
    for output in mind.children_named("output") {
        if let [Some(first), Some(own)] = templates.map(|it| target(output, it, context))
            && first.ty != own.ty
        {
            let [a, b] = templates.map(|it| &context.program().template(it).name);
            let message = format!("this is {} in {a}, but {} in {b}", first.ty, own.ty);
            context.diagnostics().error(output.span, message);
        }
    }
}

fn declared(element: &Element, template: TemplateId, context: &mut Context) -> Option<Declared> {
    let named = element.get("name")?;
    let name = normalized(named.trim()).into_owned();
    let (program, variable) = (context.program(), element.get("variable").unwrap_or(named));
    let own = program.variable(program.template(template).class, variable.trim());
    let persists = own.is_some_and(|variable| variable.persist);
    let ty = match (&*element.name, element.get("value")) {
        ("input", Some(_)) => None,
        ("input", None) => own.map(|variable| variable.slot.ty),
        _ => Some(target(element, template, context)?.ty),
    };
    let diagnostics = context.diagnostics();
    let has_range = element.get("min").is_some() || element.get("max").is_some();
    let kind = match (element.get("values"), ty) {
        (Some(list), None | Some(Type::Text)) if !has_range => {
            let by_commas = list.contains(',');
            let values = list.split(|c: char| if by_commas { c == ',' } else { c.is_whitespace() });
            let values: Vec<String> =
                values.map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
            let has_twins = || (1..values.len()).any(|at| values[..at].contains(&values[at]));
            if !(2..=MAX_PORTS).contains(&values.len()) || has_twins() {
                diagnostics
                    .error(list.span(), format!("expected from 2 to {MAX_PORTS} different values"));
                return None;
            }
            Kind::Text { values }
        }
        (Some(list), _) => {
            diagnostics.error(list.span(), "values is only for a text, which has no min or max");
            return None;
        }
        (None, None | Some(Type::Number)) => range(element, diagnostics)?,
        (None, Some(ty)) if has_range => {
            diagnostics.error(named.span(), format!("{name} is {ty}, so it has no min or max"));
            return None;
        }
        (None, Some(Type::Bool)) => Kind::Bool,
        (None, Some(_)) => Kind::Any,
    };
    Some(Declared { port: Port { name, kind }, span: named.span(), ty, has_range, persists })
}

fn range(element: &Element, diagnostics: &mut Diagnostics) -> Option<Kind> {
    let [min, max] = [("min", 0.0), ("max", 1.0)]
        .map(|end| setting(element, end, (f64::MIN, f64::MAX), diagnostics));
    let whole = element.flag("whole", diagnostics);
    let refusal = match () {
        () if min >= max => "min must be less than max; they are 0 and 1 unless given".into(),
        () if min < -MAX_RANGE || max > MAX_RANGE => {
            format!("this range is over the limit of {MAX_RANGE:e}")
        }
        () if whole && (min.fract(), max.fract()) != (0.0, 0.0) => {
            "min and max must be whole too".into()
        }
        () => return Some(Kind::Number { min, max, whole }),
    };
    diagnostics.error(element.span, refusal);
    None
}

impl Ports {
    pub fn read(mind: &Element, template: TemplateId, context: &mut Context) -> Option<Ports> {
        let [inputs, outputs] = ["input", "output"].map(|side| {
            if mind.children_named(side).count() > MAX_PORTS {
                let message = format!("this mind is over the limit of {MAX_PORTS} {side}s");
                context.diagnostics().error(mind.span, message);
                return None;
            }
            let all: Vec<_> =
                mind.children_named(side).map(|it| declared(it, template, context)).collect();
            let all: Vec<Declared> = all.into_iter().collect::<Option<_>>()?;
            for (at, own) in all.iter().enumerate() {
                let name = &own.port.name;
                if let Some(first) = all[..at].iter().find(|other| other.port.name == *name) {
                    let error = Diagnostic::error(
                        own.span,
                        format!("there is already an {side} named {name}"),
                    );
                    context.diagnostics().push(error.related(first.span, "the first"));
                }
            }
            Some(all)
        });
        Some(Ports { inputs: inputs?, outputs: outputs? })
    }
}

/// The ports, if each is a number, a bool or one of some texts.
pub(super) fn measurable<'d>(
    all: impl IntoIterator<Item = &'d Declared>,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Port>> {
    let check = |Declared { port, span, ty, .. }: &Declared| {
        if port.kind == Kind::Any {
            let hint = match ty {
                Some(Type::Text) => "say what it can be, as in values=\"red green blue\"",
                _ => "give each of its numbers a line of its own, as in location.x",
            };
            let message = format!("{} must be a number, a bool or one of some texts", port.name);
            diagnostics.push(Diagnostic::error(*span, message).hint(hint));
        }
        (port.kind != Kind::Any).then(|| port.clone())
    };
    all.into_iter().map(check).collect::<Vec<_>>().into_iter().collect()
}
