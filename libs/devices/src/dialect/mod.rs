//! What devices add to the language.

mod attributes;
mod checks;
mod draft;
mod inlet;
mod venue;

use dramaturg_script::names::Form;
use dramaturg_script::vocabulary::{ElementSpec, SignalSpec, Table};
use dramaturg_script::xml::Element;
use dramaturg_script::{Context, Dialect};
use dramaturg_source::{Diagnostics, Span};

pub(crate) use attributes::Attributes;
pub(crate) use draft::Draft;
pub use venue::Venue;

use crate::Devices;
use crate::board::{TRACKING_FOUND, TRACKING_LOST};
use crate::limits::MAX_DEVICES;

/// The attributes of a `<device>` that a venue can give too.
macro_rules! local {
    () => {
        "host? listen? interface? from? port? baud? transport? framing? ahead? end? \
         universe? channel? priority? user? password? prefix? status? token? tls? id? format? poll? \
         units? axes? turn? origin? grace? silence?"
    };
}

/// Each protocol takes only some of these attributes.
#[rustfmt::skip]
static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("device", &["show", ""], concat!("name protocol bridge? channels? safe? longest? ", local!()),
            "A light, a prop, a sensor or a tracker, which commands call by its name."),
        ElementSpec::new("input", &["device"],
            "to? signal? variable? pose? type? when? scale? debounce? rate? offset? smooth? silence? \
             address? topic? field? line? universe? channel? bits? tracker? \
             note? control? program? msc? sysex? timecode? coil? discrete? register? analog? signed? path? method?",
            "Something that a device says, and the signal, variable or pose that it becomes."),
        ElementSpec::new("output", &["device"],
            "name? type? range? step? safe? longest? every? on? off? \
             address? args? types? topic? payload? field? retain? will? line? \
             channel? note? control? program? msc? sysex? coil? register? signed? path? method?",
            "Something that a device can be told."),
    ],
    calls: &[],
};

static SIGNALS: &[SignalSpec] = &[
    SignalSpec::new(TRACKING_FOUND, "A tracker has begun to give the agent's pose."),
    SignalSpec::new(TRACKING_LOST, "A tracker has ceased to give the agent's pose."),
];

/// What a venue's file has.
#[rustfmt::skip]
pub static VENUE: [ElementSpec; 2] = [
    ElementSpec::new("venue", &[""], "name?", "Where one room has a show's devices."),
    ElementSpec::new("device", &["venue", ""], concat!("name protocol? ", local!()), "What is different here."),
];

#[derive(Default)]
pub struct DeviceDialect {
    /// The files of a [`Venue`], of which the last has the last word.
    venue: Vec<String>,
    devices: Devices,
    /// Where each device, and each of its inlets, was declared.
    spans: Vec<(Span, Vec<Span>)>,
}

impl DeviceDialect {
    /// For a compiler whose files are `venue`'s.
    pub fn at(venue: &Venue) -> Self {
        DeviceDialect { venue: venue.paths(), ..Self::default() }
    }

    pub fn into_devices(self) -> Devices {
        self.devices
    }
}

impl Dialect for DeviceDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn signals(&self) -> &'static [SignalSpec] {
        SIGNALS
    }

    fn compile(&mut self, context: &mut Context) {
        let files: Vec<Element> = self.venue.iter().map(|path| context.xml(path, &VENUE)).collect();
        let mut overrides = venue::overrides(&files, context.diagnostics());
        for (count, element) in context.in_show("device").into_iter().enumerate() {
            if count == MAX_DEVICES {
                let message = format!("the show is over the limit of {MAX_DEVICES} devices");
                return context.diagnostics().error(element.span, message);
            }
            let Some(written) = element.get("name") else { continue };
            let Some(name) = written.name(Form::Label, context.diagnostics()) else { continue };
            context.declare("device", &name, written.span());
            let local = overrides.remove(&name).unwrap_or_default();
            if let Some(device) = draft::device(name, element, &local, context.diagnostics()) {
                let inlets = element.children_named("input").map(|input| input.span);
                self.spans.push((written.span(), inlets.collect()));
                self.devices.push(device.into());
            }
        }
        venue::report_strays(&overrides, &self.devices, context.diagnostics());
    }

    fn finish(&mut self, context: &mut Context) {
        let mut diagnostics: Diagnostics = std::mem::take(context.diagnostics());
        checks::all(&self.devices, &self.spans, context.program(), &mut diagnostics);
        *context.diagnostics() = diagnostics;
    }
}
