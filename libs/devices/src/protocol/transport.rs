//! How a device is reached.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use crate::dialect::Attributes;

/// What most boards' examples use.
const BAUD: u32 = 9600;

/// An address that is not given leaves the device offline, until a venue gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    /// It listens for `groups` too, unless it listens on loopback.
    Udp {
        host: Option<Host>,
        listen: Option<SocketAddr>,
        groups: Vec<Ipv4Addr>,
        network: Network,
    },
    Tcp {
        host: Option<Host>,
        network: Network,
    },
    TcpListener {
        listen: SocketAddr,
        network: Network,
    },
    Serial {
        port: Option<String>,
        baud: u32,
    },
    /// One of the system's MIDI ports.
    Midi {
        port: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    /// A name or an address.
    pub name: String,
    pub port: u16,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// The name, or an address, of the only interface to use.
    pub interface: Option<String>,
    /// Networks and the lengths of their prefixes. With none, anybody is heard.
    from: Vec<(IpAddr, u32)>,
}

impl Transport {
    pub(crate) fn udp(device: &mut Attributes) -> Transport {
        let (host, network) = (Host::read(device, None), Network::read(device));
        Transport::datagrams(host, network.listen(device, None), network)
    }

    pub(crate) fn datagrams(
        host: Option<Host>,
        listen: Option<SocketAddr>,
        network: Network,
    ) -> Self {
        match listen {
            Some(SocketAddr::V4(group)) if group.ip().is_multicast() => {
                let listen = Some((Ipv4Addr::UNSPECIFIED, group.port()).into());
                Transport::Udp { host, listen, groups: vec![*group.ip()], network }
            }
            _ => Transport::Udp { host, listen, groups: Vec::new(), network },
        }
    }

    pub(crate) fn tcp(device: &mut Attributes) -> Transport {
        let (host, network) = (Host::read(device, None), Network::read(device));
        match network.listen(device, None) {
            Some(listen) if host.is_none() => return Transport::TcpListener { listen, network },
            Some(_) => {
                device.error("listen", "over TCP, a device has host or listen, but not both")
            }
            None => {}
        }
        Transport::Tcp { host, network }
    }

    /// For a protocol in which only the bridge connects, by default to `port`.
    pub(crate) fn tcp_to(device: &mut Attributes, port: u16) -> Transport {
        Transport::Tcp { host: Host::read(device, Some(port)), network: Network::outgoing(device) }
    }

    /// Where it connects, if it does and that is known.
    pub fn host(&self) -> Option<(&Host, &Network)> {
        let Transport::Tcp { host, network } = self else { return None };
        Some((host.as_ref()?, network))
    }

    pub(crate) fn serial(device: &mut Attributes) -> Transport {
        Transport::serial_at(device, BAUD)
    }

    /// `usual` is the protocol's baud rate.
    pub(crate) fn serial_at(device: &mut Attributes, usual: u32) -> Transport {
        let baud = device.whole("baud", 50..=12_000_000).unwrap_or(usual);
        Transport::Serial { port: device.text("port"), baud }
    }

    pub(crate) fn is_stream(&self) -> bool {
        !matches!(self, Transport::Udp { .. })
    }

    /// A port that it opens, and whether other devices can share it.
    pub(crate) fn claim(&self) -> Option<(String, bool)> {
        match self {
            Transport::TcpListener { listen, .. } => {
                Some((format!("the TCP port {listen}"), false))
            }
            Transport::Serial { port, .. } | Transport::Midi { port } => {
                Some((format!("the port {}", port.as_ref()?), false))
            }
            Transport::Udp { .. } | Transport::Tcp { .. } => None,
        }
    }
}

impl Host {
    /// `port` is the protocol's usual one, if it has one.
    pub(crate) fn read(device: &mut Attributes, port: Option<u16>) -> Option<Host> {
        device.read("host", |text| Host::parse(text, port))
    }

    fn parse(text: &str, usual: Option<u16>) -> Result<Host, String> {
        let (name, port) = match (text.parse::<SocketAddr>(), text.rsplit_once(':')) {
            (Ok(address), _) => (address.ip().to_string(), Some(address.port())),
            (_, Some((name, port))) if !name.contains(':') => (name.into(), port.parse().ok()),
            _ => (text.trim_matches(['[', ']']).to_owned(), usual),
        };
        let is_name = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-._".contains(&b))
            && name.bytes().any(|b| b.is_ascii_alphabetic());
        if !is_name && name.parse::<IpAddr>().is_err() {
            return Err(format!(
                "{text:?} is not an address, such as 10.0.0.7:9000 or prop.local:9000"
            ));
        }
        let port = port.filter(|&port| port != 0);
        let port =
            port.ok_or_else(|| format!("expected a port from 1 to 65535, as in {name}:9000"))?;
        let name = name.to_lowercase();
        Ok(Host { name: if name == "localhost" { "127.0.0.1".into() } else { name }, port })
    }
}

impl Network {
    pub(crate) fn read(device: &mut Attributes) -> Network {
        let from = device.read("from", |list| {
            let words =
                list.split(|c: char| c == ',' || c.is_whitespace()).filter(|it| !it.is_empty());
            let refusal =
                |word| format!("{word:?} is not an address, or a network such as 10.0.0.0/24");
            words.map(|word| subnet(word).ok_or_else(|| refusal(word))).collect()
        });
        Network { from: from.unwrap_or_default(), ..Network::outgoing(device) }
    }

    /// For a device that only speaks to a host that it names.
    pub(crate) fn outgoing(device: &mut Attributes) -> Network {
        Network { interface: device.text("interface"), from: Vec::new() }
    }

    /// Reads `listen=`. A port alone is on loopback, unless an interface is named.
    pub(crate) fn listen(&self, device: &mut Attributes, usual: Option<u16>) -> Option<SocketAddr> {
        let given = device.read("listen", |text| match text.parse::<u16>() {
            Ok(port) if port != 0 => Ok(self.at(port)),
            _ => Host::parse(text, usual)
                .ok()
                .and_then(|host| Some(SocketAddr::new(host.name.parse().ok()?, host.port)))
                .ok_or("expected a port, or an address of this machine such as 0.0.0.0:9000"),
        });
        given.or(usual.map(|port| self.at(port)))
    }

    fn at(&self, port: u16) -> SocketAddr {
        (if self.interface.is_some() { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }, port)
            .into()
    }

    pub(crate) fn admits_all(&self) -> bool {
        self.from.is_empty()
    }

    /// Whether `from=` lets a sender be heard.
    pub fn admits(&self, sender: IpAddr) -> bool {
        let within = |&(network, length): &(IpAddr, u32)| match (network, sender.to_canonical()) {
            (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros() >= length,
            (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros() >= length,
            _ => false,
        };
        self.from.is_empty() || self.from.iter().any(within)
    }
}

fn subnet(word: &str) -> Option<(IpAddr, u32)> {
    let (address, length) = word.split_once('/').map_or((word, None), |(a, n)| (a, Some(n)));
    let address: IpAddr = address.parse().ok()?;
    let bits = if address.is_ipv4() { 32 } else { 128 };
    let length = length.map_or(Some(bits), |length| length.parse().ok())?;
    (length <= bits).then_some((address, length))
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.contains(':') {
            true => write!(f, "[{}]:{}", self.name, self.port),
            false => write!(f, "{}:{}", self.name, self.port),
        }
    }
}

impl fmt::Display for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (host, listen, network) = match self {
            Transport::Udp { host, listen, network, .. } => {
                (host.as_ref(), listen.as_ref(), network)
            }
            Transport::Tcp { host, network } => (host.as_ref(), None, network),
            Transport::TcpListener { listen, network } => (None, Some(listen), network),
            Transport::Serial { port, .. } | Transport::Midi { port } => {
                return f.write_str(port.as_deref().unwrap_or("nowhere"));
            }
        };
        match (host, listen) {
            (Some(host), Some(listen)) => write!(f, "{host}, listening at {listen}"),
            (Some(host), None) => write!(f, "{host}"),
            (None, Some(listen)) => write!(f, "listening at {listen}"),
            (None, None) => f.write_str("nowhere"),
        }?;
        network.interface.iter().try_for_each(|interface| write!(f, " on {interface}"))
    }
}
