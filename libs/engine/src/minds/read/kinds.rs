//! The algorithms' elements, and what each asks of a mind's inputs and outputs.

use dramaturg_minds::ants::Ants;
use dramaturg_minds::categories::{Categories, Output};
use dramaturg_minds::genetic::Genetic;
use dramaturg_minds::limits::{MAX_CATEGORIES, MAX_DEPTH, MAX_HIDDEN};
use dramaturg_minds::network::{
    DEFAULT_DEPTH, DEFAULT_HIDDEN, DEFAULT_RATE, Model, Network, Shape,
};
use dramaturg_minds::{Kind, Port, memories};
use dramaturg_script::limits::MAX_SECONDS;
use dramaturg_script::names::Form;
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Context, Type};
use dramaturg_source::{Diagnostic, Diagnostics, Sources};
use dramaturg_world::limits::{MAX_SPAWNED, REQUEST_TIMEOUT};

use super::ports::{Declared, Ports, measurable};
use super::{count, fuzzy, setting, signal};
use crate::minds::design::{Breeding, Service, Works};

const SHARE: (f64, f64) = (0.0, 1.0);

pub(super) struct Made {
    pub works: Works,
    pub taught: usize,
    pub scatter: Option<Genetic>,
}

pub(super) fn read(element: &Element, ports: &Ports, context: &mut Context) -> Option<Made> {
    if element.name != "service" && (ports.inputs.is_empty() || ports.outputs.is_empty()) {
        let message = format!("a <{}> mind needs an <input> and an <output>", element.name);
        context.diagnostics().error(element.span, message);
        return None;
    }
    let works = match &*element.name {
        "fuzzy" => Works::Here(memories(fuzzy::read(element, ports, context.diagnostics())?)),
        "network" => Works::Here(memories(network(element, ports, context)?)),
        "ants" => Works::Here(memories(ants(element, ports, context.diagnostics())?)),
        "categories" => Works::Here(memories(categories(element, ports, context.diagnostics())?)),
        "genetic" => return genetic(element, ports, context.diagnostics()),
        _ => Works::Service(service(element, context)?),
    };
    let taught = if element.name == "categories" { 1 } else { ports.outputs.len() };
    Some(Made { works, taught, scatter: None })
}

fn network(element: &Element, ports: &Ports, context: &mut Context) -> Option<Network> {
    let rate = setting(element, ("rate", DEFAULT_RATE), SHARE, context.diagnostics());
    if let Some(file) = element.get("model") {
        let (model, diagnostics) = (model(file, context), context.diagnostics());
        for given in ["hidden", "feedback", "depth"].into_iter().filter_map(|it| element.get(it)) {
            diagnostics.error(given.span(), "the model settles this");
        }
        let model = model?;
        let fits = matches(&ports.inputs, &model.shape().inputs, (file, "input"), diagnostics)
            & matches(&ports.outputs, &model.shape().outputs, (file, "output"), diagnostics);
        return fits.then(|| Network::trained(model, rate));
    }
    let diagnostics = context.diagnostics();
    let depth = match (element.flag("feedback", diagnostics), element.get("depth")) {
        (true, _) => count(element, ("depth", DEFAULT_DEPTH), MAX_DEPTH, diagnostics),
        (false, depth) => {
            depth
                .iter()
                .for_each(|it| diagnostics.error(it.span(), "depth goes only with feedback=\"y\""));
            0
        }
    };
    let hidden = count(element, ("hidden", DEFAULT_HIDDEN), MAX_HIDDEN, diagnostics);
    let (inputs, outputs) =
        (measurable(&ports.inputs, diagnostics), measurable(&ports.outputs, diagnostics));
    let shape = Shape { inputs: inputs?, hidden, outputs: outputs?, depth };
    if let Some(why) = shape.refusal() {
        diagnostics.error(element.span, why);
        return None;
    }
    Some(Network::untrained(shape, rate))
}

fn model(file: &Written, context: &mut Context) -> Option<Model> {
    let model = context.files(file, |files, path| {
        let bytes = files.read(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                "there is no such file; dramaturg train writes one".into()
            }
            _ => error.to_string(),
        })?;
        let mut sources = Sources::default();
        let text = sources.add_saved(path, &bytes, &mut Diagnostics::default());
        Model::from_json(sources.text(text.ok_or("it is not text")?))
    });
    let report = |why| {
        context.diagnostics().error(file.span(), format!("cannot read {}: {why}", file.trim()))
    };
    model.map_err(report).ok()
}

/// Whether a mind's inputs, or outputs, are a model's.
fn matches(
    declared: &[Declared],
    trained: &[Port],
    (file, side): (&Written, &str),
    diagnostics: &mut Diagnostics,
) -> bool {
    let is_same =
        |(own, its): (&Declared, &Port)| own.port.name.to_lowercase() == its.name.to_lowercase();
    if declared.len() != trained.len() || !declared.iter().zip(trained).all(is_same) {
        let names: Vec<&str> = trained.iter().map(|port| &*port.name).collect();
        let error =
            Diagnostic::error(file.span(), format!("the mind's {side}s are not the model's"));
        diagnostics.push(error.hint(format!("it has, in this order: {}", names.join(", "))));
        return false;
    }
    for (own, its) in declared.iter().zip(trained) {
        let (wanted, also) = match its.kind {
            Kind::Text { .. } => (Type::Text, Type::Text),
            Kind::Bool => (Type::Bool, Type::Number),
            _ => (Type::Number, if side == "input" { Type::Bool } else { Type::Text }),
        };
        if let Some(ty) = own.ty.filter(|ty| ![wanted, also].contains(ty)) {
            diagnostics.error(own.span, format!("this is {ty}, and the model has {wanted}"));
        } else if own.has_range || matches!(own.port.kind, Kind::Text { .. }) {
            diagnostics.error(own.span, "the model settles its min, max and values");
        }
    }
    true
}

fn ants(element: &Element, ports: &Ports, diagnostics: &mut Diagnostics) -> Option<Ants> {
    let place = |name| ports.inputs.iter().position(|input| input.port.name == name);
    let (at, options, costs) = (place("at"), place("options"), place("costs"));
    let known = [at, options, costs].iter().flatten().count();
    let (Some(at), Some(options), true) =
        (at, options, known == ports.inputs.len() && ports.outputs.len() == 1)
    else {
        let message = "an ant has the inputs at, options and perhaps costs, and one output";
        diagnostics.error(element.span, message);
        return None;
    };
    Some(Ants {
        at,
        options,
        costs,
        alpha: setting(element, ("alpha", 1.0), (0.0, 20.0), diagnostics),
        beta: setting(element, ("beta", 2.0), (0.0, 20.0), diagnostics),
        half_life: setting(element, ("halflife", 30.0), (0.001, MAX_SECONDS), diagnostics),
        floor: setting(element, ("floor", 0.02), SHARE, diagnostics),
        is_two_way: element.flag("twoway", diagnostics),
    })
}

fn categories(
    element: &Element,
    ports: &Ports,
    diagnostics: &mut Diagnostics,
) -> Option<Categories> {
    let role = |output: &Declared| match &*output.port.name {
        "category" => Output::Category,
        "novel" => Output::Novel,
        _ => Output::Response,
    };
    let responses: Vec<_> =
        ports.outputs.iter().filter(|it| role(it) == Output::Response).collect();
    let [Declared { port: response @ Port { kind: Kind::Bool | Kind::Text { .. }, .. }, .. }] =
        responses[..]
    else {
        let message = "categories have one response: an output that is a bool, or has values=\"…\"";
        let hint = "outputs named category and novel can stand beside it";
        diagnostics.push(Diagnostic::error(element.span, message).hint(hint));
        return None;
    };
    Some(Categories {
        response: response.clone(),
        outputs: ports.outputs.iter().map(role).collect(),
        reach: setting(element, ("reach", 0.25), (0.0, 100.0), diagnostics),
        most: count(element, ("most", 64), MAX_CATEGORIES, diagnostics),
        rate: setting(element, ("rate", 0.5), SHARE, diagnostics),
        explore: setting(element, ("explore", 0.0), SHARE, diagnostics),
        stimuli: measurable(&ports.inputs, diagnostics)?,
    })
}

fn genetic(element: &Element, ports: &Ports, diagnostics: &mut Diagnostics) -> Option<Made> {
    if let Some(extra) = ports.inputs.get(1) {
        diagnostics.error(extra.span, "a <genetic> mind has one input, its fitness");
    }
    let is_scattered = element.flag("scatter", diagnostics);
    for gene in &ports.outputs {
        if matches!(gene.port.kind, Kind::Number { .. }) && !gene.has_range {
            diagnostics.error(gene.span, "a gene that is a number needs min and max");
        } else if gene.persists && is_scattered {
            diagnostics.error(gene.span, "scatter would overwrite this gene, which persists");
        }
    }
    let genetic = Genetic {
        mutation: setting(element, ("mutation", 0.3), SHARE, diagnostics),
        spread: setting(element, ("spread", 0.1), SHARE, diagnostics),
        genes: measurable(&ports.outputs, diagnostics)?,
    };
    let scatter = is_scattered.then(|| genetic.clone());
    let works = if element.get("breed").is_some() {
        let size =
            element.get("size").map(|_| count(element, ("size", 1), MAX_SPAWNED, diagnostics));
        let share = setting(element, ("breed", 0.5), SHARE, diagnostics);
        Works::Breeding(Breeding { genetic, share, size })
    } else {
        for given in ["size", "inherit"].into_iter().filter_map(|name| element.get(name)) {
            diagnostics.error(given.span(), "this goes only with breed=\"…\"");
        }
        Works::Here(memories(genetic))
    };
    Some(Made { works, taught: 0, scatter })
}

fn service(element: &Element, context: &mut Context) -> Option<Service> {
    let timeouts = (0.0, MAX_SECONDS);
    Some(Service {
        args: element.get("args").map(|args| context.constants(args)).unwrap_or_default(),
        timeout: setting(element, ("timeout", REQUEST_TIMEOUT), timeouts, context.diagnostics()),
        failed: element.get("failed").and_then(|failed| signal(failed, context)),
        name: element.get("name")?.name(Form::Label, context.diagnostics())?,
    })
}
