//! The pages of a show: the console, the stage, the operator's page and a designer's own.
//!
//! It reaches the show only over the bus, whether that is in this process or on NATS, and works on
//! copies of its state. Pages ask for one frame at a time, so a slow one is simply sent fewer, and
//! nothing waits for it. The listener has given each request its role, which handlers check.

mod assets;
mod embedded;
mod example;
mod frame;
mod http;
mod media;
mod operator;
mod orders;
mod past;
mod present;
mod relay;
mod routes;
mod story;

use std::num::NonZeroUsize;
use std::ops::Deref;
use std::sync::Arc;

pub use assets::Assets;
use dramaturg_bus::Bus;
use dramaturg_engine::Show;
use dramaturg_service::{Abandoned, Threads};
use tonic::Status;

use crate::past::Past;
use crate::present::Present;
use crate::story::Story;

/// The engine's recursion is bounded by the script's limits, which assume a main thread's stack.
const STACK_BYTES: usize = 16 << 20;

pub struct Config {
    pub bus: Bus,
    /// The show as it is in its folder. If the one that runs under its name differs, that is used.
    pub show: Arc<Show>,
    pub assets: Assets,
    /// Leaves out the console, and keeps the other pages.
    pub headless: bool,
}

/// Clones share it.
#[derive(Clone)]
pub struct Console(Arc<Shared>);

pub struct Shared {
    story: Story,
    present: Present,
    past: Past,
    assets: Assets,
    headless: bool,
}

impl Deref for Console {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Console {
    pub fn new(Config { bus, show, assets, headless }: Config) -> Self {
        let story = Story::new(bus, show.name());
        let (present, past) = (Present::new(story.clone(), show), Past::new(story.clone()));
        Console(Arc::new(Shared { story, present, past, assets, headless }))
    }

    /// The show that is running or, if none answers, the last that was.
    async fn show(&self) -> Result<Arc<Show>, Status> {
        self.present.latest_show().await
    }
}

/// One thread's worth of work with engines, so that however many pages are open, the tick has a
/// core.
struct Bench(Threads);

impl Bench {
    fn new() -> Self {
        Bench(Threads::new(Some(NonZeroUsize::MIN)))
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Abandoned) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let deep = move |abandoned: &Abandoned| {
            std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().name("console".into());
                let working =
                    thread.stack_size(STACK_BYTES).spawn_scoped(scope, || work(abandoned));
                working?.join().map_err(|_| Status::internal("the engine's copy died"))?
            })
        };
        self.0.run(deep).await?
    }
}
