//! One universe's frames as packets.

use xxhash_rust::xxh3::xxh3_128;

use super::{Frame, Levels, Standard, Universe, artnet, enttec, sacn};

/// A stream is ended so many times over, in case packets are lost.
const FAREWELLS: usize = 3;

pub struct Sender {
    universe: Universe,
    name: String,
    source: [u8; 16],
    sequence: u8,
    packet: Vec<u8>,
}

impl Sender {
    /// `name` is what a receiver shows, and `instance` tells this sender from others of that name.
    pub fn new(universe: &Universe, name: &str, instance: &str) -> Self {
        // A UUID of version 8, which is for those that are made in one's own way.
        let mut source = xxh3_128(format!("{name}\0{instance}").as_bytes()).to_be_bytes();
        (source[6], source[8]) = (source[6] & 0x0F | 0x80, source[8] & 0x3F | 0x80);
        Sender {
            universe: universe.clone(),
            name: name.into(),
            source,
            sequence: 0,
            packet: Vec::new(),
        }
    }

    pub fn packet(&mut self, levels: &Levels) -> &[u8] {
        self.write(levels, false)
    }

    /// The packets that tell receivers not to wait for more, where the standard has any.
    pub fn farewells(&mut self, levels: &Levels) -> Vec<Vec<u8>> {
        let count = if self.universe.standard == Standard::Sacn { FAREWELLS } else { 0 };
        (0..count).map(|_| self.write(levels, true).to_vec()).collect()
    }

    fn write(&mut self, levels: &Levels, is_last: bool) -> &[u8] {
        let Universe { standard, number: universe, priority, .. } = self.universe;
        // To Art-Net, 0 means that frames are not numbered.
        self.sequence = self.sequence.wrapping_add(1).max((standard == Standard::ArtNet).into());
        let (source, sequence) = (self.source, Some(self.sequence));
        let frame = Frame { source, universe, priority, sequence, is_last, levels };
        self.packet.clear();
        match standard {
            Standard::Sacn => sacn::write(&frame, &self.name, &mut self.packet),
            Standard::ArtNet => artnet::write(&frame, &mut self.packet),
            Standard::Enttec => enttec::write(&frame, &mut self.packet),
        }
        &self.packet
    }
}
