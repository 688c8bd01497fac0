//! Between instants and the time on a venue's wall clock. The zones are built in, so that every
//! machine agrees.

use dramaturg_source::did_you_mean;
use dramaturg_world::LocalTime;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{TimeZone, TimeZoneDatabase};

#[derive(Clone, Debug)]
pub struct Calendar(TimeZone);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CalendarError {
    #[error("no time zone named {0}")]
    Zone(String),
    #[error("{0:?} is not a date and time; write one as 2027-03-28T13:00")]
    Time(String),
}

impl Calendar {
    /// In UTC, if there is no zone.
    pub fn new(zone: Option<&str>) -> Result<Self, CalendarError> {
        let Some(name) = zone else { return Ok(Calendar(TimeZone::UTC)) };
        TimeZoneDatabase::bundled()
            .get(name)
            .map(Calendar)
            .map_err(|_| CalendarError::Zone(name.into()))
    }

    pub fn in_zone(zone: TimeZone) -> Self {
        Calendar(zone)
    }

    pub(crate) fn zone_hint(unknown: &str) -> String {
        let zones = TimeZoneDatabase::bundled();
        let names: Vec<String> = zones.available().map(|name| name.as_str().to_owned()).collect();
        did_you_mean(unknown, names.iter().map(String::as_str))
            .unwrap_or("zones are named like Europe/Berlin".into())
    }

    /// The wall clock at an instant, in milliseconds since 1970 began in UTC.
    pub fn local(&self, unix_ms: i64) -> LocalTime {
        let limit = if unix_ms < 0 { Timestamp::MIN } else { Timestamp::MAX };
        let time = self.0.to_datetime(Timestamp::from_millisecond(unix_ms).unwrap_or(limit));
        LocalTime {
            year: time.year(),
            month: time.month() as u8,
            day: time.day() as u8,
            weekday: time.weekday().to_monday_one_offset() as u8,
            hour: time.hour() as u8,
            minute: time.minute() as u8,
        }
    }

    /// The instant at which the wall clock shows a time such as `2027-03-28T13:00`: the first, if it
    /// does so twice, and as much later as the clock jumps, if it never does.
    pub fn instant(&self, local: &str) -> Result<i64, CalendarError> {
        let refusal = || CalendarError::Time(local.into());
        // An offset would be ignored, and the time misread.
        let has_offset = local.trim().get(10..).is_some_and(|time| time.contains(['+', '-', '[']));
        let time: DateTime =
            local.trim().parse().ok().filter(|_| !has_offset).ok_or_else(refusal)?;
        self.0.to_timestamp(time).map(Timestamp::as_millisecond).map_err(|_| refusal())
    }

    /// The instant at which virtual time starts unless it is told.
    pub fn default_start(&self) -> i64 {
        let LocalTime { year, month, day, hour, minute, .. } = LocalTime::default();
        self.instant(&format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}")).unwrap_or(0)
    }
}
