use std::ops::Deref;

use triomphe::Arc;

use super::Value;
use crate::limits::{MAX_LIST_DEPTH, MAX_LIST_ITEMS};

/// A list that is cheap to copy, and knows its size at every depth without a walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List(Arc<Inner>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Inner {
    items: Vec<Value>,
    weight: usize,
    /// How many levels of list lie inside this one.
    nesting: usize,
}

#[inline]
fn depth(value: &Value) -> usize {
    match value {
        Value::List(list) => list.0.nesting + 1,
        _ => 0,
    }
}

impl List {
    pub fn new(items: Vec<Value>) -> Self {
        let weight = items.iter().map(Value::weight).sum();
        let nesting = items.iter().map(depth).max().unwrap_or(0);
        List(Arc::new(Inner { items, weight, nesting }))
    }

    /// The sum of its items' weights.
    #[inline]
    pub fn weight(&self) -> usize {
        self.0.weight
    }

    /// Whether it is within the limits of size and nesting.
    #[inline]
    pub fn fits(&self) -> bool {
        self.0.weight <= MAX_LIST_ITEMS && self.0.nesting < MAX_LIST_DEPTH
    }

    /// Whether it would still fit with `item` put `levels` lists down in place of `less` weight.
    #[inline]
    pub fn has_room(&self, item: &Value, levels: usize, less: usize) -> bool {
        self.0.weight + item.weight() - less <= MAX_LIST_ITEMS
            && depth(item) + levels <= MAX_LIST_DEPTH
    }

    /// The item at `index`, if it is a number and this is the only copy.
    #[inline]
    pub fn number_mut(&mut self, index: usize) -> Option<&mut f64> {
        match Arc::get_mut(&mut self.0)?.items.get_mut(index)? {
            Value::Number(n) => Some(n),
            _ => None,
        }
    }

    #[inline]
    pub fn push(&mut self, item: Value) {
        let inner = Arc::make_mut(&mut self.0);
        inner.weight += item.weight();
        inner.nesting = inner.nesting.max(depth(&item));
        inner.items.push(item);
    }

    /// Changes the item at `index`, which must be in range; in place if this is the only copy.
    pub fn update(&mut self, index: usize, change: impl FnOnce(&mut Value)) {
        let inner = Arc::make_mut(&mut self.0);
        let item = &mut inner.items[index];
        let (weight, was) = (item.weight(), depth(item));
        change(item);
        inner.weight = inner.weight - weight + item.weight();
        inner.nesting = match depth(item) {
            now if now >= was => inner.nesting.max(now),
            _ => inner.items.iter().map(depth).max().unwrap_or(0),
        };
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0.items
    }
}
