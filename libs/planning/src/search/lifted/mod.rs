//! Searches that ground nothing, and so start at once however many objects there are.
//!
//! They do each body in one order and never interleave two. Where bodies are partially ordered, a
//! plan that they find is a plan, but their finding none proves nothing.

mod agenda;
mod changes;
mod descent;
mod history;
mod join;
mod policy;
mod script;
mod state;
mod tables;
mod threats;

use fastrand::Rng;

use self::changes::Changes;
use self::descent::{Descent, End};
use self::policy::Policy;
use self::script::Script;
use self::state::States;
use super::Finding;
use super::meter::{Halt, Meter};
use super::program::Program;

/// The jobs allowed to the shortest search.
const SHORTEST: u64 = 2_000;

/// How many scripts that prove nothing are searched to the end before giving up.
const FAILURES: u32 = 64;

/// One search to the end, which tries things in the order that the author wrote them.
pub(super) async fn in_order(program: &Program<'_>, meter: &Meter<'_>) -> Result<Finding, Halt> {
    let changes = Changes::new(program, meter).await?;
    let script = Script::new(program, &changes, None, false, meter).await?;
    let mut states = States::new(&program.init, meter).await?;
    let descent = Descent::new(program, &script, &mut states, Policy::STEADY, meter);
    Ok(match descent.run(u64::MAX).await? {
        End::Solved(solution) => Finding::Plan(solution),
        End::Exhausted if program.total => Finding::Exhausted,
        End::Exhausted | End::Cut => Finding::Nothing,
    })
}

/// Short searches under random policies. One early mistake can cost a depth-first search all its
/// time, and starting again is the cheapest cure.
pub(super) async fn with_restarts(
    program: &Program<'_>,
    seed: u64,
    meter: &Meter<'_>,
) -> Result<Finding, Halt> {
    let mut rng = Rng::with_seed(seed);
    let changes = Changes::new(program, meter).await?;
    let mut script = Script::new(program, &changes, None, true, meter).await?;
    let mut states = States::new(&program.init, meter).await?;
    let (mut is_hopeful, mut jobs_on_script, mut failures) = (true, 0, 0);
    for length in luby() {
        let policy = Policy::random(&mut rng);
        let descent = Descent::new(program, &script, &mut states, policy, meter);
        match descent.run(length * SHORTEST).await? {
            End::Solved(solution) => {
                return Ok(Finding::Plan(solution));
            }
            End::Exhausted if program.total && !is_hopeful => return Ok(Finding::Exhausted),
            End::Exhausted if failures == FAILURES => break,
            End::Exhausted => (failures, jobs_on_script) = (failures + 1, u64::MAX),
            End::Cut => jobs_on_script += length * SHORTEST,
        }
        // Writing a script is to take no more of the time than following it does.
        if jobs_on_script >= script.bytes as u64 / 8 {
            (is_hopeful, jobs_on_script) = (rng.bool(), 0);
            script = Script::new(program, &changes, Some(&mut rng), is_hopeful, meter).await?;
        }
    }
    Ok(Finding::Nothing)
}

/// 1, 1, 2, 1, 1, 2, 4, …, which is within a logarithm of the best length, whatever that is.
fn luby() -> impl Iterator<Item = u64> {
    (1_u64..).flat_map(|round| (0..=round.trailing_zeros()).map(|power| 1 << power))
}
