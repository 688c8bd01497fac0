//! A few costly things by name, each made once however many callers want it at the same time.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::OnceCell;
use tonic::{Code, Status};
use tracing::Instrument;

type Slot<T> = Arc<OnceCell<Result<Arc<T>, Status>>>;

pub struct Shelf<T> {
    /// The one that was wanted longest ago is first, and makes room for a new one.
    slots: Mutex<Vec<(String, Slot<T>)>>,
    room: usize,
}

impl<T: Send + Sync + 'static> Shelf<T> {
    pub fn new(room: usize) -> Self {
        Shelf { slots: Mutex::default(), room }
    }

    /// The making goes on if its caller gives up, since the next will want the same. A failure is
    /// kept only if it is the thing's own fault.
    pub async fn get<F>(&self, name: &str, make: impl FnOnce() -> F) -> Result<Arc<T>, Status>
    where
        F: Future<Output = Result<T, Status>> + Send + 'static,
    {
        let slot = self.slot(name);
        if let Some(made) = slot.get() {
            return made.clone();
        }
        let making = make();
        let making = async {
            match making.await {
                Err(status) if status.code() != Code::InvalidArgument => Err(status),
                made => Ok(made.map(Arc::new)),
            }
        };
        let filling = async move { slot.get_or_try_init(|| making).await?.clone() };
        let filled = tokio::spawn(filling.in_current_span()).await;
        filled.map_err(|error| Status::internal(error.to_string()))?
    }

    fn slot(&self, name: &str) -> Slot<T> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        // Names that came to nothing must not push out those that did.
        slots.retain(|(_, slot)| slot.initialized() || Arc::strong_count(slot) > 1);
        if slots.iter().filter(|(_, slot)| slot.initialized()).count() > self.room
            && let Some(oldest) = slots.iter().position(|(_, slot)| slot.initialized())
        {
            slots.remove(oldest);
        }
        let known = slots.iter().position(|(other, _)| other == name);
        let (name, slot) =
            known.map_or_else(|| (name.into(), Slot::default()), |at| slots.remove(at));
        slots.push((name, slot.clone()));
        slot
    }
}
