//! Searches that ground nothing, and so start at once however many objects there are.
//!
//! They do each body in one order and never interleave two. Where bodies are partially ordered, a
//! plan that they find is a plan, but their finding none proves nothing.

mod agenda;
mod changes;
mod descent;
mod history;
mod join;
mod script;
mod state;

use fastrand::Rng;

use self::agenda::Policy;
use self::changes::Changes;
use self::descent::{Descent, End};
use self::script::Script;
use self::state::States;
use super::Finding;
use super::meter::{Halt, Meter};
use super::program::Program;

/// The jobs allowed to the first of the short searches.
const FIRST_CUT: u64 = 2_000;

/// How many orders of partially ordered bodies are searched in vain before giving up.
const ORDERS: u32 = 64;

/// One search to the end, which tries things in the order that the author wrote them.
pub(super) async fn in_order(program: &Program<'_>, meter: &Meter<'_>) -> Result<Finding, Halt> {
    let changes = Changes::new(program, meter).await?;
    let script = Script::new(program, &changes, None, meter).await?;
    let mut states = States::new(&program.init, meter).await?;
    let policy = Policy {
        shuffles_rules: false,
        shuffles_objects: false,
        seeks_novelty: true,
        puts_off_to_the_end: false,
        depth: u32::MAX,
    };
    let descent = Descent::new(program, &script, &mut states, policy, Rng::with_seed(0), meter);
    Ok(match descent.run(u64::MAX).await? {
        End::Solved(solution) => Finding::Plan(solution),
        End::Exhausted if program.total => Finding::Exhausted,
        End::Exhausted | End::Cut => Finding::Nothing,
    })
}

/// Ever longer searches in random orders. One early mistake can cost a depth-first search all its
/// time, and starting again is the cheapest cure.
pub(super) async fn with_restarts(
    program: &Program<'_>,
    seed: u64,
    meter: &Meter<'_>,
) -> Result<Finding, Halt> {
    let mut rng = Rng::with_seed(seed);
    let changes = Changes::new(program, meter).await?;
    let mut script = Script::new(program, &changes, None, meter).await?;
    let mut states = States::new(&program.init, meter).await?;
    let (mut jobs, mut orders) = (FIRST_CUT, 0);
    while orders < ORDERS {
        let policy = Policy {
            shuffles_rules: rng.bool(),
            shuffles_objects: rng.u8(..4) > 0,
            seeks_novelty: rng.u8(..4) > 0,
            puts_off_to_the_end: rng.bool(),
            depth: if rng.bool() { u32::MAX } else { rng.u32(2..12) },
        };
        let descent = Descent::new(program, &script, &mut states, policy, rng.fork(), meter);
        match descent.run(jobs).await? {
            End::Solved(solution) => {
                return Ok(Finding::Plan(solution));
            }
            End::Exhausted if program.total => return Ok(Finding::Exhausted),
            End::Exhausted => orders += 1,
            End::Cut => jobs += jobs / 16,
        }
        if !program.total {
            script = Script::new(program, &changes, Some(&mut rng), meter).await?;
        }
    }
    Ok(Finding::Nothing)
}
