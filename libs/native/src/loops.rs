//! Which numbers a tight loop keeps in the processor's registers. Otherwise each turn would wait
//! for what the last one stored to be loaded again. Any choice gives the same results.

use std::collections::BTreeSet;

use dramaturg_script::program::{N, Op};

use crate::arithmetic::is_arithmetic;
use crate::translate::target;

/// Half of x86-64's registers for numbers, which leaves the rest to work in.
const MAX_CARRIED: usize = 8;

/// For each instruction, the numbers that a jump to it brings along.
pub(crate) fn carried(ops: &[Op], entrances: &[bool]) -> Vec<Vec<N>> {
    let mut carried = vec![Vec::new(); ops.len()];
    for (last, op) in ops.iter().enumerate() {
        let Some(first) = target(op).filter(|&to| to <= last) else { continue };
        let is_tight = |pc: usize| match target(&ops[pc]) {
            Some(to) => to == first || to > pc,
            None => is_arithmetic(&ops[pc]),
        };
        if (first..=last).all(is_tight) {
            carried[first..=last].fill(changing(&ops[first..=last], &entrances[first..=last]));
        }
    }
    carried
}

/// Those that a loop writes, and also reads from before an entrance.
fn changing(ops: &[Op], entrances: &[bool]) -> Vec<N> {
    let (mut written, mut needed, mut fresh) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for (op, &is_entrance) in ops.iter().zip(entrances) {
        if is_entrance {
            fresh.clear();
        }
        let (result, operands) = registers(op);
        needed.extend(operands.into_iter().filter(|it| !fresh.contains(it)));
        fresh.extend(result);
        written.extend(result);
    }
    written.intersection(&needed).copied().take(MAX_CARRIED).collect()
}

fn registers(op: &Op) -> (Option<N>, Vec<N>) {
    match *op {
        Op::Constant { d, .. } => (Some(d), vec![]),
        Op::Copy { d, a }
        | Op::AddK { d, a, .. }
        | Op::MultiplyK { d, a, .. }
        | Op::DivideK { d, a, .. }
        | Op::Unary { d, a, .. } => (Some(d), vec![a]),
        Op::Add { d, a, b }
        | Op::Subtract { d, a, b }
        | Op::Multiply { d, a, b }
        | Op::Divide { d, a, b }
        | Op::Compare { d, a, b, .. }
        | Op::Binary { d, a, b, .. } => (Some(d), vec![a, b]),
        Op::Branch { a, b, .. } => (None, vec![a, b]),
        Op::BranchK { a, .. } => (None, vec![a]),
        _ => (None, vec![]),
    }
}
