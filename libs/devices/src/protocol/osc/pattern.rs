//! OSC's address patterns: `?`, `*`, `[a-z]`, `[!a]`, `{one,two}`, and 1.1's `//`.

/// It follows every way of matching at once, so no pattern costs more than its length times the
/// address's.
pub(super) fn matches(pattern: &str, address: &str) -> bool {
    if !pattern.contains(['?', '*', '[', '{']) && !pattern.contains("//") {
        return pattern == address;
    }
    let (mut pattern, address) = (pattern.as_bytes(), address.as_bytes());
    // Whether the pattern so far can end at each place in the address.
    let mut reached = vec![false; address.len() + 1];
    reached[0] = true;
    while let [first, rest @ ..] = pattern {
        pattern = rest;
        let mut next = vec![false; reached.len()];
        let starts = || (0..reached.len()).filter(|&at| reached[at]);
        let Some(earliest) = starts().next() else { return false };
        match first {
            b'*' => {
                for at in 0..next.len() {
                    next[at] = reached[at] || at > 0 && next[at - 1] && address[at - 1] != b'/';
                }
            }
            b'/' if rest.starts_with(b"/") => {
                let from = starts().find(|&at| address.get(at) == Some(&b'/'));
                next[from.unwrap_or(address.len())..].fill(true);
            }
            b'{' => {
                let Some(choices) = enclosed(&mut pattern, b'}') else { return false };
                for choice in choices.split(|&byte| byte == b',') {
                    let fits = starts().filter(|&at| address[at..].starts_with(choice));
                    fits.for_each(|at| next[at + choice.len()] = true);
                }
            }
            _ => {
                let set = if *first == b'[' { enclosed(&mut pattern, b']') } else { None };
                let takes = |byte: u8| match (first, set) {
                    (_, Some(set)) => byte != b'/' && is_in(set, byte),
                    (b'?', _) => byte != b'/',
                    _ => byte == *first,
                };
                (earliest..address.len())
                    .for_each(|at| next[at + 1] = reached[at] && takes(address[at]));
            }
        }
        reached = next;
    }
    reached[address.len()]
}

/// Takes what comes before `close`, and `close`, from the pattern.
fn enclosed<'a>(pattern: &mut &'a [u8], close: u8) -> Option<&'a [u8]> {
    let (inside, rest) = pattern.split_at(pattern.iter().position(|&byte| byte == close)?);
    *pattern = &rest[1..];
    Some(inside)
}

fn is_in(set: &[u8], byte: u8) -> bool {
    let (mut set, wanted) = set.strip_prefix(b"!").map_or((set, true), |rest| (rest, false));
    loop {
        set = match set {
            [low, b'-', high, ..] if (low..=high).contains(&&byte) => return wanted,
            [_, b'-', _, rest @ ..] => rest,
            [one, ..] if *one == byte => return wanted,
            [_, rest @ ..] => rest,
            [] => return !wanted,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_the_standard_says() {
        for (pattern, yes, no) in [
            ("/key/?", "/key/7", "/key/17"),
            ("/*/go", "/cue/go", "/cue/1/go"),
            ("/a*c*", "/abcc", "/ab"),
            ("/[0-4x]", "/x", "/5"),
            ("/[!0-4]", "/5", "/3"),
            ("/[a-]", "/-", "/b"),
            ("/{on,o,off}n", "/on", "/off"),
            ("//go", "/cue/1/go", "/cue/1/ago"),
            ("/cue//go", "/cue/go", "/cues/go"),
        ] {
            assert!(matches(pattern, yes), "{pattern} {yes}");
            assert!(!matches(pattern, no), "{pattern} {no}");
        }
        assert!(!matches("/{a", "/a"));
        assert!(!matches(&format!("/{}b", "*a".repeat(250)), &format!("/{}", "a".repeat(500))));
    }
}
