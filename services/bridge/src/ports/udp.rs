//! Devices that speak in datagrams. Any number of them can listen at one address.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::rc::{Rc, Weak};

use dramaturg_devices::limits::MAX_MESSAGE_BYTES;
use dramaturg_devices::protocol::{Heard, Host, Network, Plain};
use socket2::{SockRef, Type};
use tokio::net::UdpSocket;
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::task::JoinSet;

use super::net::{self, Interface, doing};
use super::{Teller, Writes, now};

/// What Linux lets one socket join, unless it is told otherwise. Other systems allow thousands.
const GROUPS_A_SOCKET: usize = if cfg!(target_os = "linux") { 20 } else { usize::MAX };

/// Datagrams that wait for a device's task: eight frames of 64 universes.
const QUEUED: usize = 512;

/// What the system is asked to hold for a socket. It may give less.
const BUFFER_BYTES: usize = 4 << 20;

type Datagram = (Rc<[u8]>, SocketAddr);

/// The listeners that are open, by address and interface.
#[derive(Clone, Default)]
pub(crate) struct Hub(Rc<RefCell<BTreeMap<Place, Weak<RefCell<Listener>>>>>);

type Place = (SocketAddr, Option<Interface>);

struct Listener {
    /// More than one only for the sake of many groups. Each but the last is full.
    sockets: Vec<Rc<UdpSocket>>,
    groups: BTreeSet<Ipv4Addr>,
    datagrams: broadcast::Sender<Datagram>,
    readers: JoinSet<()>,
}

impl Listener {
    fn new() -> Rc<RefCell<Listener>> {
        let (sockets, groups, readers) = Default::default();
        Rc::new(RefCell::new(Listener {
            sockets,
            groups,
            datagrams: broadcast::Sender::new(QUEUED),
            readers,
        }))
    }

    fn add(&mut self, socket: UdpSocket) {
        let (socket, datagrams) = (Rc::new(socket), self.datagrams.clone());
        self.sockets.push(socket.clone());
        self.readers.spawn_local(async move {
            let mut buffer = vec![0; MAX_MESSAGE_BYTES];
            loop {
                // An error is news of a packet that we sent, and says nothing about the socket.
                if let Ok((length, sender)) = socket.recv_from(&mut buffer).await {
                    _ = datagrams.send((buffer[..length].into(), sender));
                }
            }
        });
    }
}

impl Hub {
    fn listen(
        &self,
        address: SocketAddr,
        interface: &Option<Interface>,
        groups: &[Ipv4Addr],
        is_common: bool,
    ) -> io::Result<Rc<RefCell<Listener>>> {
        let mut open = self.0.borrow_mut();
        let known = open.entry((address, interface.clone())).or_default();
        let shared = known.upgrade().unwrap_or_else(Listener::new);
        *known = Rc::downgrade(&shared);
        let bind = || {
            let socket = net::socket(Type::DGRAM, address, interface)?;
            socket.set_reuse_address(is_common)?;
            #[cfg(target_os = "macos")]
            socket.set_reuse_port(is_common)?;
            socket.set_broadcast(true)?;
            _ = socket.set_recv_buffer_size(BUFFER_BYTES);
            // Or else each socket would get the groups of all the others too.
            #[cfg(target_os = "linux")]
            socket.set_multicast_all_v4(false)?;
            socket.bind(&net::place(address, interface).into())?;
            UdpSocket::from_std(socket.into())
        };
        let mut listener = shared.borrow_mut();
        if listener.sockets.is_empty() {
            listener.add(bind()?);
        }
        let on = interface.as_ref().map_or(Ipv4Addr::UNSPECIFIED, |it| it.address);
        for group in groups.iter().filter(|_| address.ip().is_unspecified()) {
            if !listener.groups.contains(group) {
                let at = listener.groups.len() / GROUPS_A_SOCKET;
                if at == listener.sockets.len() {
                    listener.add(bind()?);
                }
                SockRef::from(&*listener.sockets[at]).join_multicast_v4(group, &on).map_err(
                    doing(format!("join {group}, which needs a route or an interface=")),
                )?;
                listener.groups.insert(*group);
            }
        }
        drop(listener);
        Ok(shared)
    }
}

pub(super) async fn serve(
    plain: &dyn Plain,
    hub: &Hub,
    (host, listen, groups, network): (Option<&Host>, Option<SocketAddr>, &[Ipv4Addr], &Network),
    teller: &Teller,
    writes: &mut Writes,
) -> io::Result<()> {
    let interface = Interface::of(network)?;
    let mut route = None;
    if let Some(host) = host {
        let to = net::resolve(host).await?;
        route = Some((to, net::sender(to, &interface)?));
    }
    // Many devices answer to the port that spoke to them, so one socket does both if it can.
    let (listener, route) = match (listen, route) {
        (Some(address), route) => {
            let is_common = plain.is_standard_port() || !groups.is_empty();
            let listener = hub.listen(address, &interface, groups, is_common);
            let listener = listener.map_err(doing(format!("listen at {address}")))?;
            let reaches = |to: SocketAddr| {
                to.is_ipv4() == address.is_ipv4()
                    && (to.ip().is_loopback() || !address.ip().is_loopback())
            };
            let shared = listener.borrow().sockets[0].clone();
            (listener, route.map(|(to, own)| (to, if reaches(to) { shared } else { Rc::new(own) })))
        }
        (None, route) => {
            let ((to, own), listener) = (net::given(route, "host or listen")?, Listener::new());
            listener.borrow_mut().add(own);
            let own = listener.borrow().sockets[0].clone();
            (listener, Some((to, own)))
        }
    };
    // A port that is only for sending hears nobody but the host.
    let peer = route.as_ref().filter(|_| listen.is_none()).map(|(to, _)| to.ip());
    let mut datagrams = listener.borrow().datagrams.subscribe();
    let first = listener.borrow().sockets[0].clone();
    teller.online();

    let read = async {
        let (mut codec, mut heard) = (plain.codec(), Vec::new());
        loop {
            match datagrams.recv().await {
                Ok((bytes, sender))
                    if network.admits(sender.ip()) && peer.is_none_or(|it| it == sender.ip()) =>
                {
                    codec.receive_from(sender.ip(), &bytes, now(), &mut heard);
                    let own = || match net::route(sender, &interface) {
                        Ok(IpAddr::V4(own)) => Some(own),
                        _ => None,
                    };
                    for answer in plain.answers(&bytes, &own) {
                        _ = first.send_to(&answer, sender).await;
                    }
                }
                Ok(_) => {}
                Err(RecvError::Lagged(_)) => {
                    heard.push(Heard::Garbage("they come faster than they can be read"))
                }
                Err(RecvError::Closed) => return Ok(()),
            }
            teller.heard(&mut heard).await;
        }
    };
    let write = async {
        while let Some(write) = writes.next().await {
            let sent = async {
                let (to, socket) = net::given(route.as_ref(), "host")?;
                let packet =
                    plain.encode(write.outlet, &write.values, now()).map_err(io::Error::other)?;
                socket.send_to(&packet, to).await.map_err(doing(format!("send to {to}")))
            };
            match sent.await {
                Err(error) if is_no_route(&error) => return Err(error),
                sent => teller.written(write.ticket, sent.map(drop).map_err(|it| it.to_string())),
            }
        }
        Ok(())
    };
    tokio::select! {
        done = read => done,
        done = write => done,
        error = Interface::changed(network, &interface) => Err(error),
    }
}

fn is_no_route(error: &io::Error) -> bool {
    use io::ErrorKind::*;
    matches!(error.kind(), NetworkUnreachable | NetworkDown | HostUnreachable | AddrNotAvailable)
}
