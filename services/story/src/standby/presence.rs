//! What the bus sees of an engine that is one of several: a standby, or else the show itself.

use std::collections::HashMap;
use std::future::pending;
use std::time::Duration;

use dramaturg_bus::Bus;
use dramaturg_delivery::{Farewell, MAX_LINKS};
use dramaturg_service::{Instance, Service, discover};
use dramaturg_wire::subject;
use futures_util::StreamExt;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::RETRY;
use crate::Handle;
use crate::metrics::SUCCESSION;
use crate::story::Crew;
use crate::transport::bus::{MAX_LINK_BYTES, identity, offer, turn_away};

const DISCOVERY: Duration = Duration::from_millis(200);

/// A client that has not spoken for so long has gone, or will open a new link by itself.
const LINK_SILENCE: Duration = Duration::from_secs(5);

/// In an engine's metadata: one of the three below. A lone engine has none.
const ROLE: &str = "role";
const LEADER: &str = "leader";
const STANDBY: &str = "standby";
const CATCHING_UP: &str = "catching up";

pub(crate) async fn engines(bus: &Bus, show: &str) -> Vec<Instance> {
    let mut engines = discover(bus, Some("story"), DISCOVERY).await.unwrap_or_default();
    engines.retain(|engine| engine.metadata.get("show").is_some_and(|it| it == show));
    engines
}

/// Whether the show has an engine that does not lead, and would if no other did.
pub(crate) async fn is_there(bus: &Bus, show: &str) -> bool {
    let stands_by = |it: &Instance| it.metadata.get(ROLE).is_some_and(|role| role != LEADER);
    engines(bus, show).await.iter().any(stands_by)
}

/// Such an engine plays on when its journal fails, so none may take over from it.
pub(super) async fn has_lone_engine(bus: &Bus, show: &str) -> bool {
    engines(bus, show).await.iter().any(|engine| !engine.metadata.contains_key(ROLE))
}

/// A bid to lead.
struct Term {
    /// It is told when the epoch's first record is committed, and dropped if that is fenced out.
    claimed: oneshot::Receiver<()>,
    is_takeover: bool,
    /// It closes when the engine has stopped leading.
    lasting: watch::Receiver<()>,
}

pub(super) struct Presence {
    is_ready: watch::Sender<bool>,
    terms: Option<mpsc::UnboundedSender<Term>>,
    task: JoinHandle<()>,
}

impl Presence {
    pub fn start(crew: Crew) -> Self {
        let ((is_ready, ready), (terms, bids)) = (watch::channel(false), mpsc::unbounded_channel());
        Presence { is_ready, terms: Some(terms), task: tokio::spawn(appear(crew, ready, bids)) }
    }

    /// Returns whether it was.
    pub fn set_ready(&self, is_ready: bool) -> bool {
        SUCCESSION.ready.set(is_ready.into());
        let changed =
            self.is_ready.send_if_modified(|was| std::mem::replace(was, is_ready) != is_ready);
        is_ready != changed
    }

    /// Offers the show on the bus from when it is `claimed` until what this returns is dropped.
    pub fn lead(&self, claimed: oneshot::Receiver<()>, is_takeover: bool) -> watch::Sender<()> {
        let (term, lasting) = watch::channel(());
        if let Some(terms) = &self.terms {
            let _ = terms.send(Term { claimed, is_takeover, lasting });
        }
        term
    }

    /// Leaves the bus, as soon as it does not lead.
    pub fn withdraw(&mut self) {
        self.terms = None;
    }

    /// Waits for clients to have been sent their last messages.
    pub async fn end(mut self) {
        self.withdraw();
        let _ = self.task.await;
    }
}

async fn appear(
    crew: Crew,
    mut is_ready: watch::Receiver<bool>,
    mut bids: mpsc::UnboundedReceiver<Term>,
) {
    let (handle, reporter) = (crew.handle.clone(), crew.reporter.clone());
    loop {
        let mut links = HashMap::new();
        let won = async {
            loop {
                let mut term = bids.recv().await?;
                if (&mut term.claimed).await.is_ok() {
                    return Some(term);
                }
            }
        };
        let standing = announce(&handle, &mut is_ready);
        let mut standing = Box::pin(standing);
        let term = tokio::select! {
            term = won => term,
            () = &mut standing => None,
            () = overhear(&handle, &mut links) => None,
        };
        let Some(Term { is_takeover, mut lasting, .. }) = term else { return };
        SUCCESSION.leader.set(1);
        SUCCESSION.takeovers.inc_by(is_takeover.into());

        let show = handle.welcome().show;
        let offering = {
            let (crew, handle, lasting) = (&crew, &handle, lasting.clone());
            let identity = identity(&show).with(ROLE, LEADER);
            persist(move || {
                let mut lasting = lasting.clone();
                let ended = async move { _ = lasting.changed().await };
                let place = (handle.bus().clone(), identity.clone());
                offer(place, handle.clone(), crew.reporter.clone(), crew.inspector(), ended)
            })
        };
        let serving =
            tokio::select! { serving = offering => serving, _ = lasting.changed() => continue };
        // Until now, whoever found no leader was to see that one was coming.
        drop(standing);
        reporter.info("leading");
        let down = subject::Story::new(&show).down();
        let recalling = async {
            for link in links.keys() {
                turn_away(&handle, down.child(link), Farewell::Retry, "another engine leads").await;
            }
        };
        tokio::join!(serving, recalling);
    }
}

/// Tries for as long as the broker is away.
async fn persist<T, F: Future<Output = dramaturg_bus::Result<T>>>(attempt: impl Fn() -> F) -> T {
    loop {
        match attempt().await {
            Ok(done) => return done,
            Err(_) => sleep(RETRY).await,
        }
    }
}

async fn announce(handle: &Handle, is_ready: &mut watch::Receiver<bool>) {
    let mut _service;
    loop {
        let role = if *is_ready.borrow_and_update() { STANDBY } else { CATCHING_UP };
        let identity = identity(&handle.welcome().show).with(ROLE, role);
        _service = persist(|| Service::announce(handle.bus(), identity.clone())).await;
        if is_ready.changed().await.is_err() {
            return pending().await;
        }
    }
}

/// Notes the links that clients are speaking on, which need not then time out after a takeover.
async fn overhear(handle: &Handle, links: &mut HashMap<String, Instant>) {
    let up = subject::Story::new(&handle.welcome().show).up();
    let mut messages = persist(|| handle.bus().subscribe(up.any(), None)).await;
    while let Some(message) = messages.next().await {
        let Some(link) = message.subject.names().next_back() else { continue };
        if !links.contains_key(&*link) {
            links.retain(|_, heard| heard.elapsed() < LINK_SILENCE);
        }
        if link.len() <= MAX_LINK_BYTES && links.len() <= 2 * MAX_LINKS {
            links.insert(link.into(), Instant::now());
        }
    }
    pending().await
}
