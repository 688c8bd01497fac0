//! A priority queue for many items with few different costs, each above the last that was taken.

use super::relaxed::Cost;

const RECENT: usize = 256;

#[derive(Default)]
pub(super) struct Levels {
    /// Each cost with its bucket, the dearest first.
    order: Vec<(Cost, usize)>,
    buckets: Vec<Vec<u32>>,
    used: usize,
    /// Some of `order`, by a hash, which spares most searches of it.
    recent: Vec<Option<(Cost, usize)>>,
    /// What is left of the cheapest bucket, the greatest item first.
    current: Vec<u32>,
}

impl Levels {
    pub fn clear(&mut self) {
        self.buckets[..std::mem::take(&mut self.used)].iter_mut().for_each(Vec::clear);
        self.order.clear();
        self.current.clear();
        self.recent.clear();
        self.recent.resize(RECENT, None);
    }

    #[inline]
    pub fn push(&mut self, cost: Cost, item: usize) {
        let slot = cost.penalty.wrapping_mul(41).wrapping_add(cost.length) as usize % RECENT;
        let bucket = match self.recent[slot] {
            Some((known, bucket)) if known == cost => bucket,
            _ => {
                let bucket = self.bucket_for(cost);
                self.recent[slot].insert((cost, bucket)).1
            }
        };
        self.buckets[bucket].push(item as u32);
    }

    fn bucket_for(&mut self, cost: Cost) -> usize {
        let at = self.order.partition_point(|(other, _)| *other > cost);
        if self.order.get(at).is_none_or(|(other, _)| *other != cost) {
            self.order.insert(at, (cost, self.used));
            self.used += 1;
            self.buckets.resize_with(self.buckets.len().max(self.used), Vec::new);
        }
        self.order[at].1
    }

    /// The least of the cheapest items.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        if self.current.is_empty() {
            let (_, bucket) = self.order.pop()?;
            std::mem::swap(&mut self.current, &mut self.buckets[bucket]);
            self.current.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.current.pop().map(|item| item as usize)
    }
}
