//! Hints about memory, which change no result. In a scene of a million triangles a ray spends most
//! of its time waiting for it.

#![allow(unsafe_code)]

/// Asks for the five cache lines from an address on, which hold a node, a leaf or its facets.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..5 {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // Every x86-64 has the instruction, and it never faults, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.wrapping_add(64 * line).cast()) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Collects a table that will be read at random, onto huge pages if it is large and Linux has some.
pub(crate) fn table<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut table = Vec::<T>::with_capacity(items.len());
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = table.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let bytes = (items.len() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // The pages are the vector's own, and this advice leaves what they hold as it is.
            unsafe { libc::madvise(start.add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
    table.extend(items);
    table
}
