//! Readers for the values that the flags of several commands take.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use bytesize::ByteSize;
use jiff::{Span, SpanRelativeTo};

pub fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; write HOST:PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".into())
}

/// A file of variables that was saved on Windows leaves a carriage return at the end of each.
pub fn token_if_any(text: &str) -> Result<String, &'static str> {
    let token = Some(text.trim()).filter(|it| it.chars().all(|c| matches!(c, ' '..='~')));
    token.map(String::from).ok_or("a token is plain ASCII")
}

pub fn token(text: &str) -> Result<String, &'static str> {
    Some(token_if_any(text)?).filter(|token| !token.is_empty()).ok_or("a token cannot be empty")
}

/// Seconds, or a time with units, such as `90s`, `10m` or `7d`.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    let with_units = || {
        let span = text.parse::<Span>().ok()?;
        span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok()
    };
    text.parse()
        .map_or_else(|_| with_units(), |seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|&time| time <= CENTURY)
        .ok_or("write a number of seconds, or a time such as 90s, 10m or 7d")
}

/// Other planners take a bare number as megabytes, so it is not taken as bytes.
pub fn memory(text: &str) -> Result<usize, &'static str> {
    let size = text.parse::<ByteSize>().ok().filter(|_| text.parse::<f64>().is_err());
    let size = size.ok_or("write a size with its unit, such as 500MB or 4GiB")?;
    Ok(usize::try_from(size.as_u64()).unwrap_or(usize::MAX))
}

pub fn up_to<const MOST: u32>(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|n| (0.0..=MOST.into()).contains(n))
        .ok_or(format!("expected a number from 0 to {MOST}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_seconds_or_has_units() {
        assert_eq!(seconds("0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(seconds("1d 10m"), Ok(Duration::from_secs(87_000)));
        for bad in ["-1", "-1m", "inf", "1e18", "soon", ""] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }
}
