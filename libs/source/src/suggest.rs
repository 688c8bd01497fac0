//! The name that was probably meant.

/// Comparing costs the product of two lengths, and nobody mistypes a name longer than this.
const LONGEST_COMPARED: usize = 100;

/// The candidate nearest to `name`, if any is near; of equals, the first in the alphabet.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let folded = name.to_lowercase();
    let length = name.chars().count();
    let allowed = length.div_ceil(3).min(length.saturating_sub(1));
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len() <= LONGEST_COMPARED)
        .filter_map(|candidate| {
            let other = candidate.to_lowercase();
            let distance = strsim::osa_distance(&folded, &other);
            let part_of = length.min(other.len()) >= 3
                && (other.starts_with(&folded) || other.ends_with(&folded));
            (distance <= allowed || part_of).then_some((distance, candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

/// [`suggest`], as a hint.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    suggest(name, candidates).map(|found| format!("did you mean {found}?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_names_are_suggested_and_far_ones_are_not() {
        let names = ["depth", "dives", "getDistance", "x"];
        assert_eq!(suggest("dpeth", names), Some("depth"));
        assert_eq!(suggest("DEPTH", names), Some("depth"));
        assert_eq!(suggest("distance", names), Some("getDistance"));
        assert_eq!(suggest("shark", names), None);
        assert_eq!(suggest("y", names), None);
    }
}
