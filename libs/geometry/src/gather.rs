//! What a query keeps of the contacts that it comes across.

use std::collections::BTreeMap;

use crate::contact::Contact;

/// An object or a body. The objects come first, and the order settles ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner(pub u32);

/// The owners that a query cares about.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    All,
    Those(&'a dyn Fn(Owner) -> bool),
}

impl Wanted<'_> {
    /// By reference, so that the owner is not read unless it matters.
    #[inline(always)]
    pub fn has(self, owner: &Owner) -> bool {
        match self {
            Self::All => true,
            Self::Those(test) => test(*owner),
        }
    }
}

/// Which contacts a query keeps. The fewer they are, the less is worked out.
pub(crate) enum Keeps {
    Any,
    Nearest,
    Each,
}

pub(crate) trait Gather {
    const KEEPS: Keeps;

    /// The fraction of the sweep beyond which no contact is wanted, or `None` if none is.
    fn reach(&self) -> Option<f64>;

    /// Takes a contact that is within reach.
    fn take(&mut self, owner: Owner, contact: Contact);

    /// Takes a contact that there surely is, and that `find` works out if it is within a reach.
    #[inline(always)]
    fn take_sure(&mut self, find: impl FnOnce(f64) -> Option<(Owner, Contact)>) {
        if let Some((owner, contact)) = self.reach().and_then(find) {
            self.take(owner, contact);
        }
    }
}

/// Whether there is a contact. It holds the reach until there is.
pub(crate) struct Any(Option<f64>);

impl Any {
    pub fn within(reach: f64) -> Self {
        Self(Some(reach))
    }

    pub fn found(&self) -> bool {
        self.0.is_none()
    }
}

impl Gather for Any {
    const KEEPS: Keeps = Keeps::Any;

    #[inline(always)]
    fn reach(&self) -> Option<f64> {
        self.0
    }

    #[inline(always)]
    fn take(&mut self, _: Owner, _: Contact) {
        self.0 = None;
    }

    #[inline(always)]
    fn take_sure(&mut self, _: impl FnOnce(f64) -> Option<(Owner, Contact)>) {
        self.0 = None;
    }
}

/// The first contact.
pub(crate) struct Nearest {
    reach: f64,
    pub found: Option<(Owner, Contact)>,
}

impl Nearest {
    pub fn within(reach: f64) -> Self {
        Self { reach, found: None }
    }
}

impl Gather for Nearest {
    const KEEPS: Keeps = Keeps::Nearest;

    #[inline(always)]
    fn reach(&self) -> Option<f64> {
        Some(self.reach)
    }

    #[inline(always)]
    fn take(&mut self, owner: Owner, contact: Contact) {
        if contact.fraction < self.reach || self.found.is_none_or(|(old, _)| owner < old) {
            (self.reach, self.found) = (contact.fraction, Some((owner, contact)));
        }
    }
}

/// The first contact with each owner, for the first so many owners.
pub(crate) struct Each {
    reach: f64,
    most: usize,
    found: BTreeMap<Owner, Contact>,
}

impl Each {
    pub fn within(reach: f64, most: usize) -> Self {
        Self { reach, most, found: BTreeMap::new() }
    }

    pub fn nearest_first(self) -> Vec<(Owner, Contact)> {
        let mut found = Vec::from_iter(self.found);
        found.sort_by(|(_, a), (_, b)| (a.fraction + 0.0).total_cmp(&(b.fraction + 0.0)));
        found.truncate(self.most);
        found
    }
}

impl Gather for Each {
    const KEEPS: Keeps = Keeps::Each;

    fn reach(&self) -> Option<f64> {
        (self.most > 0).then_some(self.reach)
    }

    fn take(&mut self, owner: Owner, contact: Contact) {
        let kept = self.found.entry(owner).or_insert(contact);
        if contact.fraction < kept.fraction {
            *kept = contact;
        }
        // Enough owners lie this near, so any that lies further is not among the first.
        if self.found.len() == self.most {
            self.reach = self.found.values().map(|kept| kept.fraction).fold(f64::MIN, f64::max);
        }
    }
}
