//! One room's addresses and secrets, from a file and from the environment.

use std::collections::BTreeMap;
use std::io;

use dramaturg_script::names::Form;
use dramaturg_script::xml::Element;
use dramaturg_source::{Bundle, Diagnostic, Diagnostics, Files, did_you_mean};

use super::VENUE;
use crate::Devices;

const PREFIX: &str = "DRAMATURG_DEVICE_";

/// A show's files, with what a venue says about its devices beside them.
pub struct Venue<'a> {
    show: &'a Bundle,
    files: Vec<(String, Vec<u8>)>,
}

impl<'a> Venue<'a> {
    pub fn new(show: &'a Bundle) -> Self {
        Venue { show, files: Vec::new() }
    }

    /// Adds a venue file, which overrules the show and what was added before.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        // The show may have a file of its own by that name.
        let prefix = if self.show.files.contains_key(name) { "./" } else { "" };
        self.files.push((format!("{prefix}{name}"), bytes));
    }

    /// Adds each `DRAMATURG_DEVICE_NAME_ATTRIBUTE`, and gives back the names of those that fit no
    /// device. Each is read as a file of its own, so that an error can name it.
    pub fn add_variables(
        &mut self,
        devices: &Devices,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Vec<String> {
        let attributes =
            VENUE[1].attributes.split_whitespace().filter_map(|it| it.strip_suffix('?'));
        let mut strays = Vec::new();
        for (name, value) in variables.into_iter().filter(|(name, _)| name.starts_with(PREFIX)) {
            let attribute =
                attributes.clone().find(|it| name.ends_with(&variable("", it)[PREFIX.len()..]));
            let fits = |device: &&str| attribute.is_some_and(|it| variable(device, it) == name);
            let elements = devices.names().filter(fits).zip(attribute.iter().cycle());
            let xml: String = elements
                .map(|(device, attribute)| {
                    format!(
                        "<device name=\"{}\" {attribute}=\"{}\"/>\n",
                        escaped(device),
                        escaped(&value)
                    )
                })
                .collect();
            if xml.is_empty() { strays.push(name) } else { self.add_file(&name, xml.into()) }
        }
        strays
    }

    /// Whether it says nothing, so that the show's own devices will do.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub(super) fn paths(&self) -> Vec<String> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }
}

impl Files for Venue<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let local = self.files.iter().find(|(name, _)| name == path);
        local.map_or_else(|| self.show.read(path), |(_, bytes)| Ok(bytes.clone()))
    }
}

/// The environment's name for an attribute of a device.
pub(super) fn variable(device: &str, attribute: &str) -> String {
    let name = format!("{PREFIX}{device}_{attribute}").to_uppercase();
    name.replace(|c: char| !c.is_alphanumeric(), "_")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

pub(super) type Overrides<'a> = BTreeMap<String, Vec<&'a Element>>;

/// The `<device>`s of a venue's files, by name.
pub(super) fn overrides<'a>(files: &'a [Element], diagnostics: &mut Diagnostics) -> Overrides<'a> {
    let parents = files.iter().flat_map(|file| file.children_named("venue").chain([file]));
    let mut overrides = Overrides::new();
    for element in parents.flat_map(|parent| parent.children_named("device")) {
        if let Some(name) = element.get("name").and_then(|name| name.name(Form::Label, diagnostics))
        {
            overrides.entry(name).or_default().push(element);
        }
    }
    overrides
}

/// They are only warnings, since one room may have several shows.
pub(super) fn report_strays(strays: &Overrides, devices: &Devices, diagnostics: &mut Diagnostics) {
    for (name, elements) in strays {
        let message = format!("the show has no device named {name}");
        let warning = Diagnostic::warning(elements[0].span, message);
        diagnostics.push(warning.maybe_hint(did_you_mean(name, devices.names())));
    }
}
