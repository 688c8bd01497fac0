//! Runs a reflex on all the agents of a block at once, an instruction at a time.
//!
//! Lanes that branch away wait at their target until the others get there. A lane that meets
//! anything but plain arithmetic (an effect, a loop, an exception) leaves with its registers, and
//! finishes in the interpreter from that instruction on. So this has no semantics of its own.

use dramaturg_script::program::{Binary, CodeId, Comparison, N, Op, STATE_COLUMN, Unary};

use super::gather::Gather;
use super::{Machine, Stack, WORK_OF_A_CASE, numeric};
use crate::block::{LANES, Lanes, bits, blend};

/// Code with more registers than this would not stay in the processor's cache.
const MOST_REGISTERS: usize = 256;

#[inline]
fn each(f: impl Fn(usize) -> f64) -> Lanes {
    std::array::from_fn(f)
}

/// The lanes of which `test` holds. It is in two steps so that each can be vectorized.
#[inline]
fn mask_of(test: impl Fn(usize) -> bool) -> u64 {
    let flags: [u8; LANES] = std::array::from_fn(|lane| test(lane).into());
    let bytes = flags
        .as_chunks::<8>()
        .0
        .iter()
        .map(|eight| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56);
    bytes.enumerate().fold(0, |mask, (i, byte)| mask | byte << (8 * i))
}

#[inline]
fn compared(test: Comparison, a: &Lanes, b: impl Fn(usize) -> f64) -> u64 {
    match test {
        Comparison::LT => mask_of(|i| a[i] < b(i)),
        Comparison::GE => !mask_of(|i| a[i] < b(i)),
        Comparison::GT => mask_of(|i| a[i] > b(i)),
        Comparison::LE => !mask_of(|i| a[i] > b(i)),
        Comparison::EQ => mask_of(|i| a[i] == b(i)),
        _ => !mask_of(|i| a[i] == b(i)),
    }
}

/// For functions that cost too much to work out for lanes that do not want them.
fn sparsely(mask: u64, f: impl Fn(usize) -> f64) -> Lanes {
    let mut out = [0.0; LANES];
    bits(mask).for_each(|lane| out[lane] = f(lane));
    out
}

/// The remainders, if all the numbers are whole, small and not negative, as counters are.
fn rests(a: &Lanes, b: &Lanes) -> Option<Lanes> {
    // Adding this and taking it away again rounds, in a way that is done to several lanes at once.
    const HUGE: f64 = (1u64 << 52) as f64;
    let round = |x: f64| x + HUGE - HUGE;
    #[allow(clippy::manual_range_contains, reason = "it would branch")]
    let is_small = |x: f64| (0.0 <= x) & (x < HUGE / 4.0) & (round(x) == x);
    let are_usual =
        (0..LANES).fold(true, |all, i| all & is_small(a[i]) & is_small(b[i]) & (b[i] > 0.0));
    let rest = |i: usize| {
        let rest = a[i] - round(a[i] / b[i]) * b[i];
        if rest < 0.0 { rest + b[i] } else { rest }
    };
    are_usual.then(|| each(rest))
}

impl Machine<'_> {
    /// Runs the reflexes of all the block's agents.
    pub fn all_reflexes(&mut self, stack: &mut Stack) {
        let alive = self.block.alive;
        if self.block.agents.len() < LANES {
            return bits(alive).for_each(|lane| {
                self.select(lane);
                self.reflexes(stack);
            });
        }
        self.vm.out.work += WORK_OF_A_CASE;
        for reflex in &self.class.reflexes {
            let in_state = reflex
                .state
                .map_or(u64::MAX, |state| self.lanes_with(STATE_COLUMN, state.0.into()));
            self.run_columns(stack, reflex.code, alive & in_state);
        }
    }

    /// The lanes of a full block in which a column has this value.
    fn lanes_with(&self, at: u16, value: f64) -> u64 {
        compared(Comparison::EQ, self.seen.lanes(at, self.block.rows.start), |_| value)
    }

    /// Runs a behaviour for the lanes of `mask`, in a full block.
    fn run_columns(&mut self, stack: &mut Stack, id: CodeId, mut mask: u64) {
        let code = self.scene.program.code(id);
        let (mut registers, mut parked) =
            (std::mem::take(&mut self.vm.lanes), std::mem::take(&mut self.vm.parked));
        let used = usize::from(code.numbers);
        if used > MOST_REGISTERS {
            self.finish_alone(stack, id, 0, &[], std::mem::take(&mut mask));
        } else if registers.len() < used || parked.len() < code.ops.len() {
            registers.resize(registers.len().max(used), [0.0; LANES]);
            parked.resize(parked.len().max(code.ops.len()), 0);
        }
        let mut waiting = 0;
        for (pc, op) in code.ops.iter().enumerate() {
            if mask | waiting == 0 {
                break;
            }
            mask |= std::mem::take(&mut parked[pc]);
            waiting &= !mask;
            let r = |register: N| &registers[usize::from(register)];
            let (taken, to) = match *op {
                _ if mask == 0 => continue,
                Op::NextCase => continue,
                Op::End => break,
                Op::Jump { to } if to as usize > pc => (mask, to),
                Op::Branch { test, a, b, to } if to as usize > pc => {
                    let b = r(b);
                    (mask & compared(test, r(a), |i| b[i]), to)
                }
                Op::BranchK { test, a, k, to } if to as usize > pc => {
                    (mask & compared(test, r(a), |_| k), to)
                }
                _ if let Some(gather) = Gather::at(code, pc) => {
                    let missed = self.gather(&gather, &mut registers, mask);
                    self.finish_alone(stack, id, pc, &registers[..used], missed);
                    mask &= !missed;
                    (mask, (pc + gather.length) as u32)
                }
                _ => {
                    // A lane that waits may have something in any register; a lane that is done has not.
                    let keep = if waiting == 0 { u64::MAX } else { mask };
                    let leaving = self.compute(op, &mut registers, mask, keep);
                    if leaving != 0 {
                        self.finish_alone(stack, id, pc, &registers[..used], leaving);
                        mask &= !leaving;
                    }
                    continue;
                }
            };
            parked[to as usize] |= taken;
            waiting |= taken;
            mask &= !taken;
        }
        (self.vm.lanes, self.vm.parked) = (registers, parked);
    }

    /// Does one instruction for the lanes of `mask`, writing registers in those of `keep` at most.
    /// Gives the lanes for which it could not, whose registers it leaves as they were.
    #[inline]
    fn compute(&mut self, op: &Op, registers: &mut [Lanes], mask: u64, keep: u64) -> u64 {
        let r = |register: N| &registers[usize::from(register)];
        macro_rules! lanewise {
            (|$($x:ident),+| $result:expr) => {{
                $(let $x = r($x);)+
                each(|i| { $(let $x = $x[i];)+ $result })
            }};
        }
        let block = &mut *self.block;
        let (d, result) = match *op {
            Op::Constant { d, k } => return set(registers, d, &[k; LANES], keep),
            Op::Own { d, column } | Op::Pending { d, column } => {
                let overlay = if matches!(op, Op::Own { .. }) { &block.own } else { &block.next };
                overlay.read_lanes(
                    self.patches,
                    self.seen,
                    column,
                    &mut registers[usize::from(d)],
                    keep,
                );
                return 0;
            }
            Op::Clock { d, part } => return set(registers, d, &[self.clock(part); LANES], keep),
            Op::Store { column: at, a } | Op::Defer { column: at, a } => {
                if matches!(op, Op::Store { .. }) {
                    block.own.set_lanes(self.patches, at, r(a), mask);
                }
                block.next.set_lanes(self.patches, at, r(a), mask);
                return 0;
            }
            Op::Other { d, agent: id, slot, .. } if self.scene.cast.agent(id).alive => {
                let ((seen, row), lane) =
                    (self.scene.cast.seen(id), usize::from(self.scene.cast.agent(id).lane));
                // The agent itself must see what its own ASL has written.
                let itself = mask & u64::from(block.agents[lane] == id) << lane;
                for i in 0..slot.ty.width() {
                    set(
                        registers,
                        d + i,
                        &[seen.number(slot.column + i, row); LANES],
                        keep & !itself,
                    );
                }
                return itself;
            }
            Op::Copy { d, a } => (d, *r(a)),
            Op::Add { d, a, b } => (d, lanewise!(|a, b| a + b)),
            Op::Subtract { d, a, b } => (d, lanewise!(|a, b| a - b)),
            Op::Multiply { d, a, b } => (d, lanewise!(|a, b| a * b)),
            Op::Divide { d, a, b } => (d, lanewise!(|a, b| a / b)),
            Op::AddK { d, a, k } => (d, lanewise!(|a| a + k)),
            Op::MultiplyK { d, a, k } => (d, lanewise!(|a| a * k)),
            Op::DivideK { d, a, k } => (d, lanewise!(|a| a / k)),
            Op::Unary { f: Unary::Abs, d, a } => (d, lanewise!(|a| numeric::unary(Unary::Abs, a))),
            Op::Unary { f: Unary::Sqrt, d, a } => {
                (d, lanewise!(|a| numeric::unary(Unary::Sqrt, a)))
            }
            Op::Unary { f, d, a } => (d, sparsely(mask, |i| numeric::unary(f, r(a)[i]))),
            Op::Binary { f: Binary::Min, d, a, b } => {
                (d, lanewise!(|a, b| numeric::binary(Binary::Min, a, b)))
            }
            Op::Binary { f: Binary::Max, d, a, b } => {
                (d, lanewise!(|a, b| numeric::binary(Binary::Max, a, b)))
            }
            Op::Binary { f: Binary::Modulo, d, a, b } if let Some(rests) = rests(r(a), r(b)) => {
                (d, rests)
            }
            Op::Binary { f, d, a, b } => {
                (d, sparsely(mask, |i| numeric::binary(f, r(a)[i], r(b)[i])))
            }
            Op::Compare { test, d, a, b } => {
                let b = r(b);
                let holds = compared(test, r(a), |i| b[i]);
                (d, each(|i| (holds >> i & 1) as f64))
            }
            _ => return mask,
        };
        // Anything times zero is a zero, unless it was not finite.
        let all_finite = result.iter().fold(0, |bits, x| bits | (x * 0.0).to_bits()) << 1 == 0;
        let failed = if all_finite { 0 } else { mask & mask_of(|i| !result[i].is_finite()) };
        set(registers, d, &result, keep & !failed);
        failed
    }

    fn finish_alone(
        &mut self,
        stack: &mut Stack,
        code: CodeId,
        pc: usize,
        registers: &[Lanes],
        lanes: u64,
    ) {
        for lane in bits(lanes) {
            self.select(lane);
            stack.frame(0).iter_mut().zip(registers).for_each(|(own, all)| *own = all[lane]);
            self.run(stack, code, pc, false);
        }
    }
}

/// Writes a register, which no lane can fail at.
#[inline]
fn set(registers: &mut [Lanes], d: N, from: &Lanes, keep: u64) -> u64 {
    blend(&mut registers[usize::from(d)], from, keep);
    0
}
