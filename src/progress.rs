//! Progress of long work, shown only on a terminal and only once the work has proved long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    /// When to look at whether to draw; never, if there is nowhere to.
    next: Option<Instant>,
    bar: Option<ProgressBar>,
    length: Option<u64>,
    template: &'static str,
}

impl Progress {
    /// Results that scroll by on the terminal are progress enough, and would tear a bar.
    pub fn of_ticks(ticks: u64) -> Self {
        let can_show = io::stderr().is_terminal() && !io::stdout().is_terminal();
        Self::new(can_show, Some(ticks), "{wide_bar} tick {pos} of {len}, {eta} left")
    }

    /// It is counted in milliseconds. Nobody knows how far a search has to go, only how long it may.
    pub fn of_search(timeout: Option<Duration>) -> Self {
        let template = match timeout {
            Some(_) => "{wide_bar} searching, for {eta} more at most",
            None => "{spinner} searching, for {elapsed} so far",
        };
        Self::new(io::stderr().is_terminal(), timeout.map(|time| time.as_millis() as u64), template)
    }

    pub fn of_runs(runs: u64) -> Self {
        Self::new(
            io::stderr().is_terminal(),
            Some(runs),
            "{wide_bar} run {pos} of {len}, {eta} left",
        )
    }

    /// It is counted in hundredths.
    pub fn of_training() -> Self {
        Self::new(io::stderr().is_terminal(), Some(100), "{wide_bar} training, {eta} left")
    }

    fn new(can_show: bool, length: Option<u64>, template: &'static str) -> Self {
        Progress { next: can_show.then(|| Instant::now() + PATIENCE), bar: None, length, template }
    }

    pub fn at(&mut self, position: u64) {
        let Some(now) = self.next.and_then(|next| Some(Instant::now()).filter(|now| *now >= next))
        else {
            return;
        };
        self.next = Some(now + PATIENCE / 5);
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(self.template);
            self.length
                .map_or_else(ProgressBar::no_length, ProgressBar::new)
                .with_style(style.unwrap_or(ProgressStyle::default_bar()))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_position(position);
    }
}
