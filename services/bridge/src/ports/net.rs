//! Sockets that keep to the interface that a device names.

use std::fmt::Display;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use dramaturg_devices::protocol::{Host, Network};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpSocket, TcpStream, UdpSocket, lookup_host};
use tokio::time::{sleep, timeout};

/// How long a device has to answer, or to take what it is sent.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

const LOOK_EVERY: Duration = Duration::from_secs(1);

/// Says what was being done when an error came.
pub(super) fn doing(what: impl Display) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {what}: {error}"))
}

pub(super) async fn in_time<T>(work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    timeout(PATIENCE, work).await?
}

pub(super) fn given<T>(value: Option<T>, attribute: &str) -> io::Result<T> {
    value.ok_or_else(|| {
        io::Error::other(format!("neither the show nor the venue gives its {attribute}"))
    })
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Interface {
    pub name: String,
    pub address: Ipv4Addr,
    /// One that is unplugged and put back has another.
    index: Option<u32>,
}

impl Interface {
    /// The one that a device names, if it names one.
    pub fn of(network: &Network) -> io::Result<Option<Interface>> {
        let Some(wanted) = &network.interface else { return Ok(None) };
        let found = if_addrs::get_if_addrs()?.into_iter().find_map(|it| {
            let IpAddr::V4(address) = it.ip() else { return None };
            let is_it = it.name == *wanted || address.to_string() == *wanted;
            let is_up = it.is_oper_up() || it.is_loopback();
            (is_it && is_up).then_some(Interface { name: it.name, address, index: it.index })
        });
        let absent =
            || io::Error::other(format!("the interface {wanted} is not up, or has no address"));
        found.map(Some).ok_or_else(absent)
    }

    /// Waits until the interface that a device names is no longer `was`.
    pub async fn changed(network: &Network, was: &Option<Interface>) -> io::Error {
        while was.is_some() {
            sleep(LOOK_EVERY).await;
            match Interface::of(network) {
                Ok(is) if is == *was => {}
                Ok(_) => return io::Error::other("its interface has changed"),
                Err(error) => return error,
            }
        }
        std::future::pending().await
    }
}

/// A socket that is not yet bound. Windows cannot tie one to an interface: see [`place`].
pub(super) fn socket(
    kind: Type,
    like: SocketAddr,
    interface: &Option<Interface>,
) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(like), kind, None)?;
    socket.set_nonblocking(true)?;
    #[cfg(target_os = "linux")]
    if let Some(interface) = interface {
        socket.bind_device(Some(interface.name.as_bytes()))?;
    }
    #[cfg(target_os = "macos")]
    if let Some(interface) = interface.as_ref().filter(|_| like.is_ipv4()) {
        socket.bind_device_by_index_v4(interface.index.and_then(std::num::NonZeroU32::new))?;
    }
    if let Some(interface) = interface.as_ref().filter(|_| kind == Type::DGRAM && like.is_ipv4()) {
        socket.set_multicast_if_v4(&interface.address)?;
    }
    Ok(socket)
}

/// Where to listen. On Windows it is the interface's address that keeps a listener to it, and
/// broadcasts and groups come to that address too.
pub(super) fn place(listen: SocketAddr, interface: &Option<Interface>) -> SocketAddr {
    let own = interface.as_ref().filter(|_| cfg!(windows) && listen.ip() == Ipv4Addr::UNSPECIFIED);
    own.map_or(listen, |it| (it.address, listen.port()).into())
}

/// Where to send from.
pub(super) fn source(to: SocketAddr, interface: &Option<Interface>) -> SocketAddr {
    let address: IpAddr = match (to.ip(), interface) {
        (IpAddr::V6(_), _) => Ipv6Addr::UNSPECIFIED.into(),
        (_, Some(interface)) => interface.address.into(),
        (to, None) if to.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        _ => Ipv4Addr::UNSPECIFIED.into(),
    };
    (address, 0).into()
}

pub(super) async fn resolve(host: &Host) -> io::Result<SocketAddr> {
    let found = in_time(lookup_host((&*host.name, host.port))).await;
    let first = found
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into()));
    first.map_err(doing(format!("find {}", host.name)))
}

fn datagrams(to: SocketAddr, interface: &Option<Interface>) -> io::Result<std::net::UdpSocket> {
    let socket = socket(Type::DGRAM, to, interface)?;
    socket.set_broadcast(true)?;
    socket.bind(&source(to, interface).into())?;
    Ok(socket.into())
}

/// The address that datagrams to `to` would come from. It fails if there is no route there.
pub(super) fn route(to: SocketAddr, interface: &Option<Interface>) -> io::Result<IpAddr> {
    let trial = datagrams(to, interface)?;
    trial.connect(to)?;
    Ok(trial.local_addr()?.ip())
}

/// It is not connected, which would make an error of each packet that nobody listens for.
pub(super) fn sender(to: SocketAddr, interface: &Option<Interface>) -> io::Result<UdpSocket> {
    let opened = route(to, interface).and_then(|_| UdpSocket::from_std(datagrams(to, interface)?));
    opened.map_err(doing(format!("send to {to}")))
}

pub(super) async fn connect(host: &Host, network: &Network) -> io::Result<TcpStream> {
    let (interface, to) = (Interface::of(network)?, resolve(host).await?);
    let connecting = async {
        let socket = socket(Type::STREAM, to, &interface)?;
        socket.bind(&source(to, &interface).into())?;
        let stream = TcpSocket::from_std_stream(socket.into()).connect(to).await?;
        watch_over(&stream)?;
        Ok(stream)
    };
    in_time(connecting).await.map_err(doing(format!("connect to {host}")))
}

pub(super) fn listen(
    address: SocketAddr,
    interface: &Option<Interface>,
) -> io::Result<TcpListener> {
    let open = || {
        let socket = socket(Type::STREAM, address, interface)?;
        socket.set_reuse_address(cfg!(unix))?;
        socket.bind(&place(address, interface).into())?;
        socket.listen(128)?;
        TcpListener::from_std(socket.into())
    };
    open().map_err(doing(format!("listen at {address}")))
}

/// Has a pulled cable noticed in seconds, where TCP by itself takes hours.
pub(super) fn watch_over(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(PATIENCE))?;
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(LOOK_EVERY).with_interval(LOOK_EVERY))
}
