//! The exhibit's clients: its dome and speakers, which now and then lose their links or are restarted,
//! and its visitors, each of whom is a client that has never been seen before.

use dramaturg_delivery::{FromClient, Hello, Item, LinkId, ToClient};
use dramaturg_engine::{Input, Value};
use dramaturg_journal::Source;
use dramaturg_live::{Live, Now};
use fastrand::Rng;

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub visitors: u64,
    pub inputs: u64,
    pub commands: u64,
    pub links: u64,
}

struct Client {
    /// As it would say it now.
    hello: Hello,
    link: LinkId,
    acknowledged: u64,
}

pub struct Crowd {
    /// The dome, the speakers, and the visitor if there is one.
    clients: Vec<Client>,
    rng: Rng,
    pub counts: Counts,
}

fn signal(to: &str, name: &str, args: Vec<Value>) -> Input {
    Input::Signal { to: Some(to.into()), signal: name.into(), args }
}

impl Crowd {
    /// How many times a second it acts.
    pub const RATE: u32 = 4;

    pub fn new(live: &mut Live, now: Now) -> Self {
        let mut crowd =
            Crowd { clients: Vec::new(), rng: Rng::with_seed(1), counts: Counts::default() };
        crowd.join(live, now, "dome".into(), "gfx");
        crowd.join(live, now, "speakers".into(), "aud");
        crowd
    }

    /// True once in so many seconds, on average.
    fn every(&mut self, seconds: u32) -> bool {
        self.rng.u32(..seconds * Self::RATE) == 0
    }

    fn join(&mut self, live: &mut Live, now: Now, name: String, kind: &str) {
        let (kinds, instance) = (vec![kind.into()], self.counts.links.to_string());
        let hello = Hello { name, kinds, instance, next_input: 1, ..Hello::default() };
        self.clients.push(Client { hello, link: LinkId(0), acknowledged: 0 });
        self.connect(live, now, self.clients.len() - 1);
    }

    fn connect(&mut self, live: &mut Live, now: Now, which: usize) {
        self.counts.links += 1;
        let client = &mut self.clients[which];
        client.link = LinkId(self.counts.links);
        live.receive(now, client.link, FromClient::Hello(client.hello.clone()));
    }

    /// It panics if a batch is out of turn, or an input is not acknowledged.
    pub fn act(&mut self, live: &mut Live, now: Now) {
        self.clients.iter_mut().for_each(|client| self.counts.commands += client.listen(live, now));
        for which in 0..self.clients.len() {
            if self.every(120) {
                live.closed(now, self.clients[which].link);
                if self.rng.u8(..4) == 0 {
                    self.clients[which].hello.position.clear();
                }
                self.connect(live, now, which);
            }
        }
        if self.every(5) {
            // As the operator's button would, with no link.
            self.counts.inputs += 1;
            let source = Source::call(&self.counts.inputs.to_string());
            live.call(&source, signal("Hatchery", "FEED", Vec::new()), 1).expect("it is running");
        }
        if self.clients.len() == 2 {
            if self.every(60) {
                self.counts.visitors += 1;
                self.join(live, now, format!("visitor-{}", self.counts.visitors), "gfx");
            }
        } else if self.every(120) {
            let Client { link, .. } = self.clients.remove(2);
            if self.rng.bool() {
                live.receive(now, link, FromClient::Leave);
            }
            live.closed(now, link);
        } else if self.rng.bool() {
            self.steer(live, now);
        }
    }

    fn steer(&mut self, live: &mut Live, now: Now) {
        let [x, y] = [(); 2].map(|()| 2.0 * self.rng.f64() - 1.0);
        let input = match self.rng.u8(..20) {
            0..2 => signal("Rover", "UP", Vec::new()),
            2..4 => signal("Rover", "DOWN", Vec::new()),
            4 => signal("Hud", "VIEW", Vec::new()),
            5..8 => signal("Rover", "STEER", vec![x.into(), y.into()]),
            _ => signal("Rover", "TRACKBALL", vec![(30.0 * x).into(), (20.0 + 30.0 * y).into()]),
        };
        let Client { hello, link, .. } = &mut self.clients[2];
        let (number, item) = (hello.next_input, Ok(Item::Input(input)));
        live.receive(now, *link, FromClient::Input { number, item, bytes: 1 });
        hello.next_input += 1;
        self.counts.inputs += 1;
    }
}

impl Client {
    /// Returns how many commands have come.
    fn listen(&mut self, live: &mut Live, now: Now) -> u64 {
        let mut commands = 0;
        while let Some(message) = live.poll_link(now, self.link) {
            match message {
                ToClient::Batch(batch) => {
                    assert_eq!(batch.previous, self.hello.position, "a batch was lost");
                    self.hello.position = batch.position;
                    commands += batch.commands.len() as u64;
                }
                ToClient::Ack { number, .. } => self.acknowledged = number,
                ToClient::Welcome { .. } => {}
                other => panic!("{} was sent {other:?}", self.hello.name),
            }
        }
        assert_eq!(self.acknowledged + 1, self.hello.next_input, "an input was lost");
        commands
    }
}
