//! `--venue` and `--mock`: a show's devices as this room has them.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use dramaturg_devices::{Devices, Venue};
use dramaturg_engine::Show;

use crate::failure::Failure;
use crate::load;

#[derive(Clone, clap::Args)]
#[group(id = "room")]
pub struct Room {
    /// A file with this room's addresses and secrets for the show's devices
    #[arg(long, env = "DRAMATURG_VENUE", help_heading = "Devices", value_name = "FILE")]
    pub venue: Option<PathBuf>,
}

#[derive(Clone, clap::Args)]
#[group(id = "mocks")]
pub struct Mocks {
    /// Rehearse without these devices, or '*' for all: they are online, and nothing is sent to them
    #[arg(long, env = "DRAMATURG_MOCK", help_heading = "Devices")]
    #[arg(value_name = "DEVICES", value_delimiter = ',')]
    mock: Vec<String>,
}

impl Room {
    /// Prints what is wrong with the venue, if anything is.
    pub fn devices(&self, show: &Show) -> Result<Arc<Devices>, Failure> {
        let mut venue = Venue::new(show.bundle());
        if let Some(path) = &self.venue {
            let bytes = File::open(path).and_then(load::bytes);
            let bytes = bytes.map_err(|error| load::cannot_read(path, &error))?;
            venue.add_file(&path.to_string_lossy(), bytes);
        }
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        for stray in venue.add_variables(show.devices(), variables) {
            eprintln!("warning: {stray} names no attribute of any device of this show");
        }
        if venue.is_empty() {
            return Ok(show.devices().clone());
        }
        let (devices, report) = show.devices_at(&venue);
        load::reported(&report)?;
        devices.ok_or(Failure::NOT_LOADED)
    }
}

impl Mocks {
    pub fn has(&self, name: &str) -> bool {
        self.mock.iter().any(|mock| ["*", name].contains(&mock.trim()))
    }

    pub fn among(&self, show: &Show) -> Result<BTreeSet<String>, Failure> {
        let (devices, mut mocks) = (show.devices(), BTreeSet::new());
        for name in self.mock.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            match name {
                "*" => mocks.extend(devices.names().map(String::from)),
                _ if show.rooms().iter().any(|room| room.name == name) => {}
                _ => {
                    _ = mocks.insert(
                        devices[devices.named(name).map_err(Failure::bad_input)?].name.clone(),
                    )
                }
            }
        }
        Ok(mocks)
    }
}
