//! Random numbers, each a hash of a key and of how many came before it.

use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Debug)]
pub struct Dice {
    key: u64,
    draws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Dice { key: seed, draws: 0 }
    }

    /// Dice of their own for something.
    pub fn of(&self, something: impl AsRef<[u8]>) -> Self {
        Dice::new(xxh3_64_with_seed(something.as_ref(), self.key))
    }

    /// At least 0, and below 1.
    pub fn unit(&mut self) -> f64 {
        self.draws += 1;
        (xxh3_64_with_seed(&self.draws.to_le_bytes(), self.key) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// From a bell curve with a deviation of 1, by Box and Muller's way.
    pub(crate) fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.unit())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, self.below(at + 1)));
    }
}
