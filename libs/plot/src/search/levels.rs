//! A priority queue for many items with few different costs, none below the last that was taken.

#[derive(Default)]
pub(super) struct Levels<C> {
    /// Each cost with its items, the dearest first.
    levels: Vec<(C, Vec<usize>)>,
    /// What is left of the cheapest level, the greatest item first.
    current: Vec<usize>,
    spare: Vec<Vec<usize>>,
}

impl<C: Ord + Copy> Levels<C> {
    pub fn clear(&mut self) {
        self.current.clear();
        for (_, mut items) in self.levels.drain(..) {
            items.clear();
            self.spare.push(items);
        }
    }

    pub fn push(&mut self, cost: C, item: usize) {
        let at = self.levels.partition_point(|(other, _)| *other > cost);
        if self.levels.get(at).is_none_or(|(other, _)| *other != cost) {
            self.levels.insert(at, (cost, self.spare.pop().unwrap_or_default()));
        }
        self.levels[at].1.push(item);
    }

    /// The least of the cheapest items.
    pub fn pop(&mut self) -> Option<usize> {
        if self.current.is_empty() {
            let (_, mut items) = self.levels.pop()?;
            items.sort_unstable_by(|a, b| b.cmp(a));
            self.spare.push(std::mem::replace(&mut self.current, items));
        }
        self.current.pop()
    }
}
