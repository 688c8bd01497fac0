//! What an engine must do because a standby may take over from it at any moment.

use dramaturg_delivery::{FromClient, LinkId, Phase};

use crate::clock::Clock;
use crate::control::REGROUP;
use crate::{Live, Now};

pub(crate) const HALTED: &str = "this engine cannot write the journal, and another may lead by now";

/// How many signs of life fit in the silence after which a standby takes over.
const SIGNS_OF_LIFE: u32 = 4;

impl Live {
    /// The clock stands still, and clients are turned away, until the journal has caught up.
    pub fn is_halted(&self) -> bool {
        self.halted.is_some()
    }

    /// Halts or goes on, as the journal allows, and says whether it is halted.
    pub(crate) fn halts(&mut self, now: Now) -> bool {
        match self.halted {
            None if self.options.takeover_after.is_some()
                && self.committer.is_stalled(now.instant) =>
            {
                // If it is only this engine that is cut off, its clients should go to the other.
                self.delivery.turn_all_away(now.instant, HALTED);
                self.unvouched.clear();
                (self.halted, self.clients_changed) = (Some(now), true);
            }
            Some(since) if self.committer.backlog() == 0 => {
                self.halted = None;
                if self.phase == Phase::Running {
                    let rate = self.engine.show().rate();
                    self.slipped += ((now.instant - since.instant).as_secs_f64() * rate) as u64;
                    self.down_since.get_or_insert(since.wall);
                    self.clock = Clock::starting(now.instant, rate);
                    self.regrouping = Some(now.instant + REGROUP);
                }
            }
            _ => {}
        }
        self.is_halted()
    }

    /// Keeps the journal from falling silent, in every phase, and makes the record that new links
    /// wait for.
    pub(crate) fn show_life(&mut self, now: Now) {
        let Some(silence) = self.options.takeover_after else { return };
        let next = self.committer.next_sequence();
        let is_awaited = self.unvouched.values().any(|&sequence| sequence == next);
        let is_over = self.phase == Phase::Stopped && self.ending.is_some();
        if !is_over && (is_awaited || self.last_record + silence / SIGNS_OF_LIFE <= now.instant) {
            self.record_idle(now);
        }
    }

    /// An engine that has been deposed, and has yet to find out, does not know the positions that
    /// its successor has given out, and would reset those clients. So a new link hears nothing
    /// until a record that was made after its hello is committed.
    pub(crate) fn admits(&mut self, now: Now, link: LinkId, message: &FromClient) -> bool {
        if self.is_halted() {
            self.delivery.turn_away(now.instant, link, HALTED);
        } else if self.options.takeover_after.is_some() && matches!(message, FromClient::Hello(_)) {
            self.unvouched.insert(link, self.committer.next_sequence());
        }
        !self.is_halted()
    }

    pub(crate) fn is_vouched_for(&mut self, link: LinkId) -> bool {
        let awaited = self.unvouched.get(&link);
        let waits = awaited.is_some_and(|&sequence| sequence > self.committer.committed());
        if !waits {
            self.unvouched.remove(&link);
        }
        !waits
    }
}
