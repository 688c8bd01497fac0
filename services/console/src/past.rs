//! The journal, played again off the tick.

use std::sync::{Arc, Mutex};

use dramaturg_live::{Rewind, SeekError};
use dramaturg_service::Abandoned;
use dramaturg_wire::v1;
use tonic::Status;

use crate::Bench;
use crate::story::{Journal, Story};

pub(crate) struct Past {
    story: Story,
    bench: Bench,
    /// With the process whose journal it has read. After a crash, ticks can come again.
    rewind: Arc<Mutex<(String, Rewind)>>,
}

impl Past {
    pub fn new(story: Story) -> Self {
        Past { story, bench: Bench::new(), rewind: Arc::default() }
    }

    /// Waits its turn. If the page hangs up meanwhile it is not run, and if later, `work` is told
    /// to stop: so a drag of the timeline leaves no seeks behind it.
    pub async fn visit<T, W>(&self, look: &v1::LookResponse, work: W) -> Result<T, Status>
    where
        T: Send + 'static,
        W: FnOnce(&mut Rewind, &Journal, &dyn Fn() -> bool) -> Result<T, SeekError>,
        W: Send + 'static,
    {
        let (shared, journal) = (self.rewind.clone(), self.story.journal());
        let process = look.process.clone();
        let visit = move |abandoned: &Abandoned| {
            let mut held = shared.lock().unwrap_or_else(|poisoned| {
                shared.clear_poison();
                let mut held = poisoned.into_inner();
                held.0.clear();
                held
            });
            if held.0 != process {
                *held = (process, Rewind::default());
            }
            work(&mut held.1, &journal, &|| abandoned.is_so()).map_err(|error| match error {
                SeekError::NotKept => Status::not_found(error.to_string()),
                _ => Status::unavailable(error.to_string()),
            })
        };
        self.bench.run(visit).await
    }
}
