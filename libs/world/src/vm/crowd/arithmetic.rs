//! The instructions on numbers alone, for 64 lanes at a time. They give the same bits with AVX2 as
//! without.

use std::ops::{Index, IndexMut};

use dramaturg_script::program::{Binary, Comparison, N, Op, Unary};
use multiversion::multiversion;

use crate::block::{LANES, Lanes, bits, blend, lanes_where};
use crate::vm::numeric;

#[derive(Debug)]
#[repr(align(64))]
struct Register(Lanes);

impl Default for Register {
    fn default() -> Self {
        Register([0.0; LANES])
    }
}

#[derive(Debug, Default)]
pub(super) struct Numbers {
    #[allow(clippy::vec_box, reason = "a result is put in its place by exchanging two of them")]
    all: Vec<Box<Register>>,
    spare: Box<Register>,
}

impl Numbers {
    pub fn reserve(&mut self, count: usize) {
        self.all.resize_with(self.all.len().max(count), Box::default);
    }
}

impl Index<N> for Numbers {
    type Output = Lanes;

    #[inline]
    fn index(&self, register: N) -> &Lanes {
        &self.all[usize::from(register)].0
    }
}

impl IndexMut<N> for Numbers {
    #[inline]
    fn index_mut(&mut self, register: N) -> &mut Lanes {
        &mut self.all[usize::from(register)].0
    }
}

/// Says whether all the results are finite.
#[inline(always)]
fn fill(out: &mut Lanes, f: impl Fn(usize) -> f64) -> bool {
    // Anything times zero is a zero, unless it was not finite.
    let mut residue = 0;
    for (lane, out) in out.iter_mut().enumerate() {
        *out = f(lane);
        residue |= (*out * 0.0).to_bits();
    }
    residue << 1 == 0
}

/// For functions that cost too much to work out for lanes that do not want them.
fn fill_some(out: &mut Lanes, mask: u64, f: impl Fn(usize) -> f64) -> bool {
    bits(mask).for_each(|lane| out[lane] = f(lane));
    bits(mask).all(|lane| out[lane].is_finite())
}

#[inline(always)]
fn holding(test: Comparison, a: &Lanes, b: impl Fn(usize) -> f64) -> u64 {
    match test {
        Comparison::LT => lanes_where(|i| a[i] < b(i)),
        Comparison::GE => !lanes_where(|i| a[i] < b(i)),
        Comparison::GT => lanes_where(|i| a[i] > b(i)),
        Comparison::LE => !lanes_where(|i| a[i] > b(i)),
        Comparison::EQ => lanes_where(|i| a[i] == b(i)),
        _ => !lanes_where(|i| a[i] == b(i)),
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn compared(test: Comparison, a: &Lanes, b: &Lanes) -> u64 {
    holding(test, a, |i| b[i])
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn compared_with(test: Comparison, a: &Lanes, k: f64) -> u64 {
    holding(test, a, |_| k)
}

/// Adding this and taking it away again rounds, in a way that is done to several lanes at once.
const HUGE: f64 = (1u64 << 52) as f64;

/// Whether all the numbers are whole, small and not negative, as counters are, and no divisor is 0.
#[inline(always)]
fn are_counters(a: &Lanes, b: &Lanes) -> bool {
    let mut faults = 0;
    for (&a, &b) in a.iter().zip(b) {
        #[allow(clippy::manual_range_contains, reason = "it would branch")]
        let is_small = |x: f64| (0.0 <= x) & (x < HUGE / 4.0) & (x + HUGE - HUGE == x);
        faults |= u64::from(!(is_small(a) & is_small(b) & (b > 0.0)));
    }
    faults == 0
}

#[inline(always)]
fn rest(a: f64, b: f64) -> f64 {
    let rest = a - (a / b + HUGE - HUGE) * b;
    if rest < 0.0 { rest + b } else { rest }
}

/// Does an instruction for the lanes of `mask`, and writes in those of `keep` at most. Or else
/// gives the lanes for which it cannot be done.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn compute(op: &Op, numbers: &mut Numbers, mask: u64, keep: u64) -> u64 {
    let (all, out) = (&mut numbers.all, &mut numbers.spare.0);
    let r = |register: N| &all[usize::from(register)].0;
    macro_rules! lanewise {
        (|$($x:ident),+| $result:expr) => {{
            $(let $x = r($x);)+
            fill(out, |i| { $(let $x = $x[i];)+ $result })
        }};
    }
    let (d, are_finite) = match *op {
        Op::Constant { d, k } => (d, fill(out, |_| k)),
        Op::Copy { d, a } => (d, lanewise!(|a| a)),
        Op::Add { d, a, b } => (d, lanewise!(|a, b| a + b)),
        Op::Subtract { d, a, b } => (d, lanewise!(|a, b| a - b)),
        Op::Multiply { d, a, b } => (d, lanewise!(|a, b| a * b)),
        Op::Divide { d, a, b } => (d, lanewise!(|a, b| a / b)),
        Op::AddK { d, a, k } => (d, lanewise!(|a| a + k)),
        Op::MultiplyK { d, a, k } => (d, lanewise!(|a| a * k)),
        Op::DivideK { d, a, k } => (d, lanewise!(|a| a / k)),
        Op::Unary { f: Unary::Abs, d, a } => (d, lanewise!(|a| numeric::unary(Unary::Abs, a))),
        Op::Unary { f: Unary::Sqrt, d, a } => (d, lanewise!(|a| numeric::unary(Unary::Sqrt, a))),
        Op::Unary { f, d, a } => (d, fill_some(out, mask, |i| numeric::unary(f, r(a)[i]))),
        Op::Binary { f: Binary::Min, d, a, b } => {
            (d, lanewise!(|a, b| numeric::binary(Binary::Min, a, b)))
        }
        Op::Binary { f: Binary::Max, d, a, b } => {
            (d, lanewise!(|a, b| numeric::binary(Binary::Max, a, b)))
        }
        Op::Binary { f: Binary::Modulo, d, a, b } if are_counters(r(a), r(b)) => {
            (d, lanewise!(|a, b| rest(a, b)))
        }
        Op::Binary { f, d, a, b } => {
            (d, fill_some(out, mask, |i| numeric::binary(f, r(a)[i], r(b)[i])))
        }
        Op::Compare { test, d, a, b } => {
            let holds = compared(test, r(a), r(b));
            (d, fill(out, |i| if holds >> i & 1 != 0 { 1.0 } else { 0.0 }))
        }
        _ => return mask,
    };
    let failed = if are_finite { 0 } else { mask & lanes_where(|i| !out[i].is_finite()) };
    match (failed, &mut all[usize::from(d)]) {
        (0, register) if keep == u64::MAX => std::mem::swap(register, &mut numbers.spare),
        (0, register) => blend(&mut register.0, out, keep),
        _ => {}
    }
    failed
}
