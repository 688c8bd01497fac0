//! Which old things a journal can do without.

use std::time::Duration;

use crate::{Name, Sequence};

/// The newest checkpoints are all kept, in case one is damaged. Of the older ones, the first of
/// each segment is, so that any segment can be replayed.
const RECENT_CHECKPOINTS: usize = 3;

/// The others only make a seek quick. The latest of them are kept in room that nothing else needs,
/// up to this many, which is a day's, and an eighth of the journal's bytes.
const SPARE_CHECKPOINTS: usize = 2880;

/// The bounds of a journal. The newest checkpoint's segment and the one before are kept even
/// beyond them.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub bytes: u64,
    pub age: Duration,
}

/// A stored thing, with its size and the time since it was last written.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub name: Name,
    pub bytes: u64,
    pub age: Duration,
}

impl Retention {
    /// What to delete.
    pub fn surplus(&self, mut listed: Vec<Listed>) -> Vec<Name> {
        listed.sort_by_key(|item| item.name);
        let numbered = |wanted: fn(&Name) -> bool| -> Vec<(Sequence, Listed)> {
            let items = listed.iter().filter(|item| wanted(&item.name));
            items.filter_map(|item| Some((item.name.sequence()?, *item))).collect()
        };
        let segments = numbered(|name| matches!(name, Name::Segment(_)));
        let checkpoints = numbered(|name| matches!(name, Name::Checkpoint(..)));
        let Some(&(newest, _)) = checkpoints.last() else { return Vec::new() };

        // The segment that is read first after a checkpoint, counted from 1.
        let starts =
            |after: Sequence| segments.partition_point(|&(first, _)| first <= after.next());
        let (mut surplus, mut spare) = (Vec::new(), Vec::new());
        let mut kept: Vec<(usize, Listed)> = Vec::new();
        for (i, &(after, item)) in checkpoints.iter().enumerate() {
            let is_first = kept.last().is_none_or(|&(segment, _)| segment != starts(after));
            if is_first || i + RECENT_CHECKPOINTS >= checkpoints.len() {
                kept.push((starts(after), item));
            } else {
                spare.push((starts(after), item));
            }
        }

        let sizes = segments.iter().map(|(_, item)| item).chain(kept.iter().map(|(_, item)| item));
        let mut total: u64 = sizes.map(|item| item.bytes).sum();
        for (i, (_, segment)) in segments.iter().enumerate().take(starts(newest).saturating_sub(2))
        {
            if total <= self.bytes && segment.age <= self.age {
                break;
            }
            let useless = kept.extract_if(.., |&mut (starts, _)| starts <= i + 1);
            for item in useless.map(|(_, item)| item).chain([*segment]) {
                total -= item.bytes;
                surplus.push(item.name);
            }
        }

        let mut room = self.bytes.saturating_sub(total).min(self.bytes / 8);
        let oldest = kept.first().map_or(usize::MAX, |&(segment, _)| segment);
        let mut count = 0;
        while let Some(found) =
            spare.pop_if(|it| it.0 >= oldest && it.1.bytes <= room && count < SPARE_CHECKPOINTS)
        {
            (room, count) = (room - found.1.bytes, count + 1);
            kept.push(found);
        }
        surplus.splice(0..0, spare.into_iter().map(|(_, item)| item.name));

        let is_used = |show| {
            kept.iter().any(|(_, item)| matches!(item.name, Name::Checkpoint(_, of) if of == show))
        };
        let names = listed.iter().map(|item| item.name);
        surplus.extend(names.filter(|&name| matches!(name, Name::Show(show) if !is_used(show))));
        surplus
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Checksum, ShowHash};

    const HOUR: Duration = Duration::from_secs(3600);

    /// Four segments of ten bytes, an hour apart, with checkpoints of one byte. The show was edited
    /// in the second.
    fn surplus(bytes: u64, hours: u32) -> String {
        let show = |after| ShowHash(Checksum(u64::from(after > 11)));
        let segments = [(1, 3), (11, 2), (21, 1), (31, 0)]
            .map(|(first, age)| (Name::Segment(Sequence(first)), 10, age));
        let checkpoints = [2, 5, 10, 15, 20, 30, 33, 36]
            .map(|after| (Name::Checkpoint(Sequence(after), show(after)), 1, 0));
        let others = [Name::Show(show(0)), Name::Show(show(99)), Name::Persistent];
        let all = segments.into_iter().chain(checkpoints).chain(others.map(|name| (name, 1, 9)));
        let listed = all.map(|(name, bytes, age)| Listed { name, bytes, age: age * HOUR });
        let short = |name: &Name| match name {
            Name::Checkpoint(after, _) => format!("c{}", after.0),
            Name::Segment(first) => format!("j{}", first.0),
            other => other.to_string().replace("000000000000000", ""),
        };
        let names = Retention { bytes, age: hours * HOUR }.surplus(listed.collect());
        names.iter().map(short).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn within_the_bounds_only_checkpoints_are_thinned() {
        assert_eq!(surplus(46, 3), "c5 c15");
        assert_eq!(surplus(47, 3), "c5");
        assert_eq!(surplus(48, 3), "");
    }

    #[test]
    fn either_bound_takes_the_oldest_segment_with_its_checkpoint() {
        assert_eq!(surplus(45, 3), "c5 c2 j1");
        assert_eq!(surplus(46, 2), "c5 c2 j1");
    }

    #[test]
    fn the_last_two_segments_are_kept_and_an_unused_show_is_not() {
        assert_eq!(surplus(0, 0), "c5 c15 c2 j1 c10 j11 show-0");
    }
}
