//! Prints a running show's reports. A stream that nobody reads loses lines, and holds nothing up.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use dramaturg_engine::{Event, Output, lines};
use dramaturg_story::{Report, Reporter};

/// How much may wait for each stream, counted in bytes of text.
const BACKLOG_BYTES: usize = 32 << 20;

/// What a line costs in memory besides its text.
const LINE_BYTES: usize = 256;

/// How long the end of a run waits for a stream that takes nothing.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Printer {
    results: Arc<Stream>,
    news: Arc<Stream>,
}

impl Printer {
    pub fn start(json: bool) -> io::Result<Self> {
        let results = Stream::start("stdout", io::stdout(), json)?;
        Ok(Printer { results, news: Stream::start("stderr", io::stderr(), json)? })
    }

    pub fn reporter(&self) -> Reporter {
        let (results, news) = (self.results.clone(), self.news.clone());
        Reporter::new(move |report| {
            let stream = if matches!(report, Report::Output(_)) { &results } else { &news };
            if !stream.offer(report) && results.dropped.load(Relaxed) == 1 {
                news.offer(Report::Warning("stdout is not being read, and is losing lines".into()));
            }
        })
    }

    /// Waits for what is left to be printed, for as long as it is being read.
    pub fn finish(self) {
        self.results.drain();
        self.news.drain();
    }
}

enum Job {
    Print(Report, usize),
    Flush(Sender<()>),
}

struct Stream {
    jobs: Sender<Job>,
    backlog: Arc<AtomicUsize>,
    /// Reports dropped since the last that was taken.
    dropped: AtomicUsize,
}

impl Stream {
    fn start(name: &str, out: impl Write + Send + 'static, json: bool) -> io::Result<Arc<Self>> {
        let ((jobs, queue), backlog) = (mpsc::channel(), Arc::<AtomicUsize>::default());
        let stream = Stream { jobs, backlog: backlog.clone(), dropped: AtomicUsize::new(0) };
        thread::Builder::new().name(name.into()).spawn(move || {
            let mut out = BufWriter::new(out);
            // A closed stream is no reason to stop a show, so errors are let go.
            while let Ok(job) = queue.try_recv().or_else(|_| (out.flush(), queue.recv()).1) {
                match job {
                    Job::Print(report, bytes) => {
                        let _ = write(&mut out, &report, json);
                        backlog.fetch_sub(bytes, Relaxed);
                    }
                    Job::Flush(done) => _ = (out.flush(), done.send(())),
                }
            }
        })?;
        Ok(Arc::new(stream))
    }

    fn offer(&self, report: Report) -> bool {
        if self.backlog.load(Relaxed) > BACKLOG_BYTES {
            self.dropped.fetch_add(1, Relaxed);
            return false;
        }
        let bytes = match &report {
            Report::Output(output) => output.events.iter().map(size).sum(),
            Report::Info(text) | Report::Warning(text) => LINE_BYTES + text.len(),
        };
        self.dropped.store(0, Relaxed);
        self.backlog.fetch_add(bytes, Relaxed);
        self.jobs.send(Job::Print(report, bytes)).is_ok()
    }

    fn drain(&self) {
        let (done, flushed) = mpsc::channel();
        let _ = self.jobs.send(Job::Flush(done));
        let mut left = self.backlog.load(Relaxed);
        while flushed.recv_timeout(PATIENCE).is_err()
            && std::mem::replace(&mut left, self.backlog.load(Relaxed)) > left
        {}
    }
}

fn size(event: &Event) -> usize {
    LINE_BYTES
        + match event {
            Event::Command(command) => 2 * command.text.len(),
            Event::Note { text, .. } | Event::Error { text, .. } => text.len(),
            Event::Record { values, .. } => values.iter().map(String::len).sum(),
        }
}

fn write(out: &mut impl Write, report: &Report, json: bool) -> io::Result<()> {
    match report {
        Report::Output(output) if json => lines::write_output(out, output),
        Report::Output(output) => write_readably(out, output),
        Report::Info(text) => writeln!(out, "{}", plain(text)),
        Report::Warning(text) => writeln!(out, "warning: {}", plain(text)),
    }
}

fn write_readably(out: &mut impl Write, output: &Output) -> io::Result<()> {
    for event in &output.events {
        let (agent, kind, text) = match event {
            Event::Command(command) => {
                let to = command.to.as_ref().map(|to| format!("  → {to}")).unwrap_or_default();
                (&command.agent, &*command.kind, format!("{}{to}", command.text))
            }
            Event::Note { agent, kind, text } => (agent, *kind, text.clone()),
            Event::Error { agent, text } => (agent, "error", text.clone()),
            Event::Record { agent, table, values } => {
                (agent, "record", format!("{table}: {}", values.join(", ")))
            }
        };
        writeln!(out, "{:>8}  {}", output.tick.0, plain(&format!("{agent:<14} {kind:<6} {text}")))?;
    }
    Ok(())
}

/// A visitor's text must not start a line of its own, or give the terminal orders.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}
