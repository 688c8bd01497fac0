//! A `<device>` as it is being read: the framework's part, round which a protocol reads its own.

use std::ops::{Deref, DerefMut, RangeInclusive};
use std::time::Duration;

use dramaturg_script::names::Form;
use dramaturg_script::xml::Element;
use dramaturg_source::Diagnostics;

use super::{Attributes, inlet};
use crate::limits::MAX_PARTS;
use crate::order::{self, VERBS};
use crate::protocol::{PROTOCOLS, Protocol};
use crate::{DEFAULT_BRIDGE, Device, Inlet, Kind, Outlet};

/// Longer than a takeover, even one that has to wait for a cluster of brokers to elect a leader.
const GRACE: Duration = Duration::from_secs(20);

/// A show promises to speak once a second, so it cannot be known to be lost any sooner.
const LEAST_GRACE: Duration = Duration::from_secs(1);

/// For any time that sets a timer again and again.
const LEAST_PERIOD: Duration = Duration::from_millis(10);

/// It dereferences to the device's own attributes.
pub(crate) struct Draft<'a> {
    attributes: Attributes<'a>,
    protocol: &'static str,
    inlets: Option<Vec<Inlet>>,
    outlets: Option<Vec<Outlet>>,
    main: Option<Vec<usize>>,
    /// A protocol whose devices speak all the time gives a first value.
    pub silence: Option<Duration>,
}

pub(super) fn device(
    name: String,
    element: &Element,
    local: &[&Element],
    diagnostics: &mut Diagnostics,
) -> Option<Device> {
    let mut attributes = Attributes::new(element, local, diagnostics);
    attributes.get("name");
    let choices: Vec<_> = PROTOCOLS.iter().map(|&(name, read)| (name, (name, read))).collect();
    attributes.require("protocol");
    let (protocol_name, read) = attributes.choice("protocol", &choices)?;
    let (inlets, outlets, main, silence) = Default::default();
    let mut draft = Draft { attributes, protocol: protocol_name, inlets, outlets, main, silence };
    let protocol = read(&mut draft);
    let declared = element.get("protocol").map_or("", |declared| declared.trim());
    let is_dmx = matches!(protocol, Protocol::Dmx(_))
        && ["sacn", "artnet", "enttec"].iter().any(|dmx| dmx.eq_ignore_ascii_case(declared));
    if !is_dmx && !declared.eq_ignore_ascii_case(protocol_name) {
        draft.error("protocol", "a venue can change only one kind of DMX for another");
    }

    let bridge = draft.name("bridge", Form::Label).unwrap_or_else(|| DEFAULT_BRIDGE.into());
    let grace = draft.time_from("grace", LEAST_GRACE).unwrap_or(GRACE);
    let silence = draft.time_from("silence", LEAST_PERIOD).or(draft.silence);
    let Draft { attributes, inlets, outlets, main, .. } = draft;
    let what = format!("this {protocol_name} device");
    for (part, is_read) in [("input", inlets.is_some()), ("output", outlets.is_some())] {
        for child in element.children_named(part).filter(|_| !is_read) {
            attributes.diagnostics.error(child.span, format!("{what} takes no <{part}>"));
        }
    }
    attributes.finish(&what);
    let (inlets, outlets) = (inlets.unwrap_or_default(), outlets.unwrap_or_default());
    let main = main.unwrap_or_else(|| match &outlets[..] {
        [only] if !matches!(only.kind, Kind::Event { .. }) => vec![0],
        _ => outlets.iter().position(|outlet| outlet.name.is_empty()).into_iter().collect(),
    });
    Some(Device { name, bridge, protocol_name, protocol, inlets, outlets, main, grace, silence })
}

impl<'a> Draft<'a> {
    /// Its children of one name, within the limit.
    fn parts(&mut self, name: &'static str) -> Vec<&'a Element> {
        let mut parts: Vec<_> = self.attributes.element.children_named(name).collect();
        if let Some(extra) = parts.get(MAX_PARTS) {
            let message = format!("this device is over the limit of {MAX_PARTS} <{name}>s");
            self.diagnostics.error(extra.span, message);
        }
        parts.truncate(MAX_PARTS);
        parts
    }

    /// Reads each `<input>`. `read` takes the protocol's own attributes, and may amend the inlet.
    pub fn inputs<T>(&mut self, mut read: impl FnMut(&mut Attributes, &mut Inlet) -> T) -> Vec<T> {
        let parts = self.parts("input");
        let is_tracker = parts.iter().any(|input| input.get("pose").is_some());
        let calibration = is_tracker.then(|| inlet::calibration(self));
        let (inlets, own) = (parts.into_iter())
            .map(|element| {
                let mut attributes = Attributes::new(element, &[], self.attributes.diagnostics);
                let mut inlet = inlet::read(&mut attributes, calibration);
                let own = read(&mut attributes, &mut inlet);
                attributes.finish(&format!("this {} input", self.protocol));
                (inlet, own)
            })
            .unzip();
        self.inlets = Some(inlets);
        own
    }

    /// Reads each `<output>`, as [`Self::inputs`] does each `<input>`.
    pub fn outputs<T>(
        &mut self,
        mut read: impl FnMut(&mut Attributes, &mut Outlet) -> T,
    ) -> Vec<T> {
        let (mut outlets, mut own) = (Vec::<Outlet>::new(), Vec::new());
        for element in self.parts("output") {
            let mut attributes = Attributes::new(element, &[], self.attributes.diagnostics);
            let name = attributes.name("name", Form::Label).unwrap_or_default();
            if let Some(reason) = Outlet::name_refusal(&name, &outlets) {
                attributes.error("name", reason);
            }
            let kind = kind(&mut attributes);
            let safe = kind.end(false).filter(|_| kind == Kind::Switch);
            let mut outlet = Outlet { name, kind, safe, longest: None };
            own.push(read(&mut attributes, &mut outlet));
            outlet.read_safety(&mut attributes);
            attributes.finish(&format!("this {} {}", self.protocol, outlet.kind.name()));
            outlets.push(outlet);
        }
        self.outlets = Some(outlets);
        own
    }

    /// Those that [`Self::outputs`] has read.
    pub fn outlets(&self) -> &[Outlet] {
        self.outlets.as_deref().unwrap_or_default()
    }

    /// For a protocol that makes its own outlets. `main` are those that the device's name stands
    /// for, and that its `safe=` and `longest=` are about. An `<output>` can give any its own.
    pub fn fixed_outputs(&mut self, mut outlets: Vec<Outlet>, main: Vec<usize>) {
        main.iter().for_each(|&at| outlets[at].read_safety(self));
        for element in self.parts("output") {
            let mut attributes = Attributes::new(element, &[], self.attributes.diagnostics);
            let names: Vec<_> =
                outlets.iter().map(|outlet| outlet.name.as_str()).zip(0..).collect();
            attributes.require("name");
            if let Some(at) = attributes.choice::<usize>("name", &names) {
                outlets[at].read_safety(&mut attributes);
                attributes.finish(&format!("this {} output", self.protocol));
            }
        }
        (self.outlets, self.main) = (Some(outlets), Some(main));
    }
}

fn kind(attributes: &mut Attributes) -> Kind {
    let level = Kind::Level { low: 0.0, high: 1.0, step: None };
    let event = Kind::Event { words: None, every: None };
    let kinds = [Kind::Switch, level, Kind::Text, event].map(|kind| (kind.name(), kind));
    let has = |name| attributes.element.get(name).is_some();
    let implied = [("range", level), ("every", event)].into_iter().find(|(name, _)| has(name));
    match attributes.choice("type", &kinds).or(implied.map(|(_, kind)| kind)) {
        Some(Kind::Level { .. }) => {
            let [low, high] = attributes.numbers("range", "0 255").unwrap_or([0.0, 1.0]);
            if low >= high || !(high - low).is_finite() {
                attributes.error("range", "a range goes from its lowest value to its highest");
            }
            let step = attributes.numbers("step", "1").map(|[step]| step);
            if step.is_some_and(|step| step < 1e-9) {
                attributes.error("step", "a step must be more than 0");
            }
            Kind::Level { low, high, step }
        }
        Some(Kind::Event { .. }) => {
            Kind::Event { words: None, every: attributes.time_from("every", LEAST_PERIOD) }
        }
        kind => kind.unwrap_or(Kind::Switch),
    }
}

impl Outlet {
    pub(crate) fn name_refusal(name: &str, others: &[Outlet]) -> Option<String> {
        if VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(name)) {
            return Some(format!("{name} is a word of commands, so it cannot name an output"));
        }
        others.iter().any(|other| other.name == name).then(|| match name {
            "" => "only one output of a device can be without a name".into(),
            _ => format!("this device already has an output named {name}"),
        })
    }

    /// Makes it a level of whole numbers: those of `all`, or of its own `range` within that.
    pub(crate) fn make_whole_level(&mut self, output: &mut Attributes, all: RangeInclusive<f64>) {
        let (mut low, mut high, mut step) = (*all.start(), *all.end(), None);
        if let Kind::Level { low: own_low, high: own_high, step: own_step } = self.kind {
            step = own_step;
            if output.has("range") {
                if !all.contains(&own_low) || !all.contains(&own_high) {
                    output.error("range", format!("this range must be within {low} to {high}"));
                }
                (low, high) = (own_low, own_high);
            }
        }
        (self.kind, self.safe) = (Kind::Level { low, high, step: step.or(Some(1.0)) }, None);
    }

    fn read_safety(&mut self, attributes: &mut Attributes) {
        if matches!(self.kind, Kind::Event { .. }) {
            return;
        }
        let safe = attributes.read("safe", |word| match word.eq_ignore_ascii_case("hold") {
            true => Ok(None),
            false => order::value(self.kind, word, "this output").map(Some),
        });
        let Some(off) = self.kind.end(false) else { return self.safe = safe.flatten() };
        self.longest = attributes.time_from("longest", LEAST_PERIOD).or(self.longest);
        if self.longest.is_none() {
            self.safe = safe.unwrap_or(self.safe.take());
        } else if safe.is_some_and(|safe| safe.as_ref() != Some(&off)) {
            attributes.error("safe", "an output that must not stay on is safe only when it is off");
        } else {
            self.safe = Some(off);
        }
    }
}

impl<'a> Deref for Draft<'a> {
    type Target = Attributes<'a>;

    fn deref(&self) -> &Attributes<'a> {
        &self.attributes
    }
}

impl<'a> DerefMut for Draft<'a> {
    fn deref_mut(&mut self) -> &mut Attributes<'a> {
        &mut self.attributes
    }
}
