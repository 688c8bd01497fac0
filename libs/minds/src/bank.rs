//! All agents' memories of one mind, whatever its kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_script::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::{Memory, Mind, Occasion, Order, Recall, Refusal};

/// Who gives an order.
#[derive(Clone, Copy)]
pub struct Whose<'a> {
    pub agent: &'a Text,
    /// The name that what it learns is under: the agent's, or one that several share.
    pub owner: &'a Text,
}

pub trait Memories: Send + Sync {
    /// Gives the outputs, if the order is to think.
    fn carry_out(
        &mut self,
        whose: Whose,
        order: &Order,
        occasion: &mut Occasion,
    ) -> Result<Option<Vec<Value>>, Refusal>;

    fn ask(
        &self,
        whose: Whose,
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal>;

    /// Drops all that is under a name.
    fn drop_name(&mut self, name: &Text);

    /// Null if there is nothing to remember.
    fn save(&self) -> serde_json::Value;

    /// Takes on what still fits the mind, under the names that are still in use.
    fn load(&mut self, saved: &serde_json::Value, is_in_use: &dyn Fn(&Text) -> bool);

    /// The same mind, with no memories.
    fn blank(&self) -> Box<dyn Memories>;
}

/// A mind that remembers nothing yet.
pub fn memories<M: Mind>(mind: M) -> Box<dyn Memories> {
    Box::new(Bank { mind: Arc::new(mind), kept: Kept::default() })
}

struct Bank<M: Mind> {
    mind: Arc<M>,
    kept: Kept<M::Learnt, M::Recent>,
}

/// A blank memory is not kept.
#[derive(Default, Serialize, Deserialize)]
struct Kept<L, R> {
    learnt: BTreeMap<Text, L>,
    recent: BTreeMap<Text, R>,
}

fn keep<T: Memory>(kept: &mut BTreeMap<Text, T>, name: &Text, memory: T) {
    if memory != T::default() {
        kept.insert(name.clone(), memory);
    }
}

impl<M: Mind> Memories for Bank<M> {
    fn carry_out(
        &mut self,
        whose: Whose,
        order: &Order,
        occasion: &mut Occasion,
    ) -> Result<Option<Vec<Value>>, Refusal> {
        let mut learnt = self.kept.learnt.remove(whose.owner).unwrap_or_default();
        let mut recent = self.kept.recent.remove(whose.agent).unwrap_or_default();
        let recall = Recall { learnt: &mut learnt, recent: &mut recent };
        let outcome = match order {
            Order::Think(inputs) => self.mind.think(recall, inputs, occasion).map(Some),
            Order::Correct(outputs) => self.mind.correct(recall, outputs, occasion).map(|()| None),
            Order::Reward(amount) => self.mind.reward(recall, *amount, occasion).map(|()| None),
            Order::Forget { all } => {
                *recall.recent = M::Recent::default();
                if *all {
                    *recall.learnt = M::Learnt::default();
                }
                Ok(None)
            }
        };
        keep(&mut self.kept.learnt, whose.owner, learnt);
        keep(&mut self.kept.recent, whose.agent, recent);
        outcome
    }

    fn ask(
        &self,
        whose: Whose,
        inputs: &[Value],
        occasion: &mut Occasion,
    ) -> Result<Vec<Value>, Refusal> {
        let blank = (M::Learnt::default(), M::Recent::default());
        let learnt = self.kept.learnt.get(whose.owner).unwrap_or(&blank.0);
        let recent = self.kept.recent.get(whose.agent).unwrap_or(&blank.1);
        self.mind.ask((learnt, recent), inputs, occasion)
    }

    fn drop_name(&mut self, name: &Text) {
        self.kept.learnt.remove(name);
        self.kept.recent.remove(name);
    }

    fn save(&self) -> serde_json::Value {
        let is_blank = self.kept.learnt.is_empty() && self.kept.recent.is_empty();
        serde_json::json!(Some(&self.kept).filter(|_| !is_blank))
    }

    fn load(&mut self, saved: &serde_json::Value, is_in_use: &dyn Fn(&Text) -> bool) {
        let (mind, blank) = (&self.mind, (M::Learnt::default(), M::Recent::default()));
        self.kept = Kept::deserialize(saved).unwrap_or_default();
        self.kept.learnt.retain(|name, learnt| is_in_use(name) && mind.fits(learnt, &blank.1));
        self.kept.recent.retain(|name, recent| is_in_use(name) && mind.fits(&blank.0, recent));
    }

    fn blank(&self) -> Box<dyn Memories> {
        Box::new(Bank { mind: self.mind.clone(), kept: Kept::default() })
    }
}
