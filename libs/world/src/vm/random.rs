//! Random numbers with no state: each is a hash of who draws it, and when.

/// Stirs `n` into `state`, with the finalizer of SplitMix64.
pub(crate) fn mix(state: u64, n: u64) -> u64 {
    let mut z = (state ^ n).wrapping_add(0x9E37_79B9_7F4A_7C15);
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// A number in [0, 1).
pub(super) fn unit(key: [u64; 5]) -> f64 {
    (key.into_iter().fold(0, mix) >> 11) as f64 / (1u64 << 53) as f64
}
