//! One client's way through the log.

use std::sync::Arc;
use std::time::Instant;

use dramaturg_engine::Command;

use crate::Batch;
use crate::log::{Cursor, Log, weight};
use crate::profile::Profile;

/// A batch is closed before it passes this, unless it has only one command.
const BATCH_BYTES: usize = 256 << 10;

pub(crate) enum Feed {
    /// In the holding queue.
    Held,
    /// Waits for the engine to say what there is to catch up on.
    Joining,
    /// `commands` bring a client to where the show was at `then`.
    CatchingUp {
        commands: Arc<[Arc<Command>]>,
        passed: usize,
        then: Cursor,
    },
    Live(Cursor),
}

/// The cursor has been trimmed out of the log, or a bridge has missed a command.
pub(crate) struct LeftBehind;

impl Feed {
    /// Moves on by one batch's worth, and leaves `batch.position` alone if it cannot move.
    pub fn fill(
        &mut self,
        batch: &mut Batch,
        log: &Log,
        profile: &Profile,
        now: Instant,
    ) -> Result<(), LeftBehind> {
        let mut filler = Filler { batch, profile, bytes: 0 };
        match self {
            Feed::Held | Feed::Joining => {}
            Feed::CatchingUp { then, .. } if then.link.sequence > log.released => {}
            Feed::CatchingUp { commands, passed, then } => {
                filler.batch.reset = *passed == 0;
                *passed += commands[*passed..].iter().take_while(|next| filler.offer(next)).count();
                if *passed < commands.len() {
                    // Not a position that can be resumed from: half a catch-up is begun again.
                    batch.position = format!("catch-up.{passed}.{}", then.position());
                } else {
                    batch.position = then.position();
                    *self = Feed::Live(*then);
                }
            }
            Feed::Live(cursor) => {
                for entry in log.from(*cursor).ok_or(LeftBehind)? {
                    if entry.link != cursor.link {
                        if entry.started && !filler.batch.commands.is_empty() {
                            break;
                        }
                        filler.batch.reset |= entry.started;
                        *cursor = Cursor { link: entry.link, passed: 0 };
                    }
                    let age = entry.age(now).as_secs_f64();
                    let is_stale = |command: &Command| command.expires.is_some_and(|at| age > at);
                    let rest = entry.commands[cursor.passed..].iter();
                    // Passing over one would leave its device in the wrong state.
                    if profile.is_bridge()
                        && rest.clone().any(|it| is_stale(it) && profile.takes(it))
                    {
                        return Err(LeftBehind);
                    }
                    cursor.passed +=
                        rest.take_while(|next| is_stale(next) || filler.offer(next)).count();
                    if cursor.passed < entry.commands.len() {
                        break;
                    }
                }
                batch.position = cursor.position();
            }
        }
        Ok(())
    }
}

struct Filler<'a> {
    batch: &'a mut Batch,
    profile: &'a Profile,
    bytes: usize,
}

impl Filler<'_> {
    /// Adds the command if it is for this client. False if it has to wait for the next batch.
    fn offer(&mut self, command: &Arc<Command>) -> bool {
        if !self.profile.takes(command) {
            return true;
        }
        self.bytes += weight(command);
        if self.bytes > BATCH_BYTES && !self.batch.commands.is_empty() {
            return false;
        }
        self.batch.commands.push(if self.profile.hello.observer && command.done.is_some() {
            Arc::new(Command { done: None, ..Command::clone(command) })
        } else {
            command.clone()
        });
        true
    }
}
