//! Messages in flight.

use std::time::Instant;

use dramaturg_delivery::{FromClient, LinkId, ToClient};

use super::Fate;

#[derive(Default)]
pub struct Network {
    pub up: Wire<FromClient>,
    pub down: Wire<ToClient>,
    links: u64,
}

impl Network {
    /// A client's attempts go to two addresses in turn. A link's is its number's last bit.
    pub fn new_link(&mut self, attempt: u64) -> LinkId {
        self.links += 1;
        LinkId(2 * self.links + attempt % 2)
    }
}

pub struct Wire<T>(Vec<(Instant, LinkId, T)>);

impl<T> Default for Wire<T> {
    fn default() -> Self {
        Wire(Vec::new())
    }
}

impl<T: Clone> Wire<T> {
    pub fn send(&mut self, now: Instant, link: LinkId, message: T, fate: &mut Fate) {
        if fate.strikes(|faults| faults.double) {
            self.0.push((now + fate.millis(400), link, message.clone()));
        }
        if !fate.strikes(|faults| faults.loss) {
            let most = if fate.strikes(|faults| faults.delay) { 300 } else { 0 };
            self.0.push((now + fate.millis(most), link, message));
        }
    }

    /// What has arrived on the links that `is_mine` picks.
    pub fn take(&mut self, now: Instant, is_mine: impl Fn(LinkId) -> bool) -> Vec<(LinkId, T)> {
        let arrived = self.0.extract_if(.., |&mut (at, link, _)| at <= now && is_mine(link));
        arrived.map(|(_, link, message)| (link, message)).collect()
    }
}
