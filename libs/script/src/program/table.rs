use foldhash::HashMap;

use crate::names::normalized;
use crate::value::Text;

/// Names, numbered from 0. Each carries its number as its hint, so that finding a name that came
/// from this table takes no hashing.
#[derive(Clone, Debug, Default)]
pub struct NameTable {
    names: Vec<Text>,
    numbers: HashMap<Text, u32>,
}

impl NameTable {
    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let number = self.names.len() as u32;
            let name = Text::lasting(name, number);
            self.names.push(name.clone());
            self.numbers.insert(name, number);
            number
        })
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        match self.numbers.get(name) {
            None if !name.is_ascii() => self.numbers.get(&*normalized(name)).copied(),
            found => found.copied(),
        }
    }

    /// The number of `name`, if its hint is right.
    #[inline]
    pub fn by_hint(&self, name: &Text) -> Option<u32> {
        name.hint().filter(|&hint| self.names.get(hint as usize) == Some(name))
    }

    #[inline]
    pub fn find(&self, name: &Text) -> Option<u32> {
        self.by_hint(name).or_else(|| self.get(name))
    }

    #[inline]
    pub fn name(&self, number: u32) -> &Text {
        &self.names[number as usize]
    }

    /// `name` with this table's hint, if it is here.
    pub fn hinted(&self, name: &str) -> Option<&Text> {
        self.get(name).map(|number| self.name(number))
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(Text::as_str)
    }
}
