//! Progress of long work, shown only on a terminal and only once the work has proved long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    /// When to look at whether to draw; never, if there is nowhere to.
    next: Option<Instant>,
    bar: Option<ProgressBar>,
    ticks: u64,
}

impl Progress {
    /// Results that scroll by on the terminal are progress enough, and would tear a bar.
    pub fn of_ticks(ticks: u64) -> Self {
        let can_show = io::stderr().is_terminal() && !io::stdout().is_terminal();
        Progress { next: can_show.then(|| Instant::now() + PATIENCE), bar: None, ticks }
    }

    pub fn at(&mut self, tick: u64) {
        let Some(now) = self.next.and_then(|next| Some(Instant::now()).filter(|now| *now >= next))
        else {
            return;
        };
        self.next = Some(now + PATIENCE / 5);
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left");
            ProgressBar::new(self.ticks)
                .with_style(style.unwrap_or(ProgressStyle::default_bar()))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_position(tick);
    }
}
