//! Reaching a NATS server, and saying why one will not do.

use std::error::Error as _;
use std::io;
use std::time::Duration;

use async_nats::{Client, ConnectErrorKind, ConnectOptions, ServerAddr, rustls};
use percent_encoding::percent_decode_str;

use crate::{ConnectError, limits};

/// Older servers could lose a whole stream when they were killed.
const OLDEST_VERSION: [u32; 3] = [2, 10, 23];

/// A server that has gone silent is given up after a few of these.
const PING_INTERVAL: Duration = Duration::from_secs(2);

/// A server of a cluster that has lost its power must not keep a show from the others for long.
const HANDSHAKE: Duration = Duration::from_secs(3);

/// A show is waiting, and there are few of us: the wait between attempts does not grow past this.
const RECONNECT_DELAY: Duration = Duration::from_millis(200);

pub async fn connect(urls: &str) -> Result<Client, ConnectError> {
    let addresses = urls.split(',').map(|url| url.trim().parse::<ServerAddr>());
    let addresses = addresses
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| ConnectError::BadUrl { reason: error.to_string() })?;
    if addresses.iter().any(|address| address.host().is_empty()) {
        return Err(ConnectError::BadUrl { reason: "it has no host".into() });
    }
    let hosts = addresses.iter().map(|address| format!("{}:{}", address.host(), address.port()));
    let server = hosts.collect::<Vec<_>>().join(", ");

    let options = credentials(&addresses)
        .name("dramaturg")
        .connection_timeout(HANDSHAKE)
        .request_timeout(None)
        .subscription_capacity(limits::SUBSCRIPTION_MESSAGES)
        .ping_interval(PING_INTERVAL)
        .event_callback(async |event| {
            if let async_nats::Event::SlowConsumer(_) = event {
                crate::messaging::count_drop();
            }
        })
        .reconnect_delay_callback(|attempts| match attempts {
            0 | 1 => Duration::ZERO,
            _ => RECONNECT_DELAY,
        });
    let client = match options.connect(addresses).await {
        Ok(client) => client,
        Err(error) => {
            return Err(match error.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    ConnectError::Unauthorized { server }
                }
                ConnectErrorKind::Configuration => {
                    ConnectError::BadUrl { reason: "a WebSocket cannot be the bus".into() }
                }
                _ if is_about_tls(&error) => {
                    ConnectError::Insecure { server, reason: error.to_string() }
                }
                _ => ConnectError::NotThere { server, reason: error.to_string() },
            });
        }
    };

    let info = client.server_info();
    if is_too_old(&info.version) {
        return Err(ConnectError::TooOld { server, version: info.version });
    }
    if info.max_payload < limits::MESSAGE_BYTES {
        return Err(ConnectError::SmallPayloads { server, limit: info.max_payload });
    }
    Ok(client)
}

/// A certificate that is not trusted comes as an error of I/O.
fn is_about_tls(error: &async_nats::ConnectError) -> bool {
    let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>()?.get_ref());
    error.kind() == ConnectErrorKind::Tls || cause.is_some_and(|it| it.is::<rustls::Error>())
}

/// The NATS client does not read credentials from a URL by itself.
fn credentials(addresses: &[ServerAddr]) -> ConnectOptions {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    match addresses.iter().find_map(|address| Some((address.username()?, address.password()))) {
        Some((user, Some(password))) => {
            ConnectOptions::with_user_and_password(decode(user), decode(password))
        }
        Some((token, None)) => ConnectOptions::with_token(decode(token)),
        None => ConnectOptions::new(),
    }
}

fn is_too_old(version: &str) -> bool {
    version.split(['.', '-', '+']).map_while(|part| part.parse::<u32>().ok()).lt(OLDEST_VERSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        for version in ["1.4.1", "2.9.25", "2.10.9", "2.10.22"] {
            assert!(is_too_old(version), "{version}");
        }
        for version in ["2.10.23", "2.10.100", "2.11.0-RC.2", "3.0.0"] {
            assert!(!is_too_old(version), "{version}");
        }
    }
}
