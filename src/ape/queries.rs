//! Queries in and answers out, a line at a time, so that there can be any number of them.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use dramaturg_geometry::Point;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::Common;
use crate::failure::Failure;
use crate::load::cannot_read;

/// The longest line of queries. One with every field at full precision takes 400 bytes.
const MAX_LINE_BYTES: usize = 64 << 10;

#[derive(Default, Deserialize)]
#[serde(expecting = r#"a query such as {"from":[0,1,0],"to":[5,1,0]}"#)]
pub struct Query {
    pub from: Point,
    pub to: Option<Point>,
    pub velocity: Option<Point>,
    pub facing: Option<Point>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl Query {
    pub fn end(&self) -> Result<Point, &'static str> {
        self.to.ok_or("there is no end: give --to, or \"to\" in a line of queries")
    }
}

/// An answer, or why that one query has none.
pub type Answered<A> = Result<A, Box<dyn Error>>;

impl Common {
    /// Prints an answer for each query. A bad line is answered with its error, so that answers
    /// stay in step with queries, and the command fails at the end.
    pub(super) fn answer<A: Serialize + Display>(
        &self,
        mut ask: impl FnMut(&Query) -> Answered<A>,
    ) -> Result<(), Failure> {
        let mut out = Printer { to: BufWriter::new(io::stdout().lock()), json: self.json };
        let Some(path) = &self.queries else {
            let query =
                Query { from: self.from.unwrap_or_default(), to: self.to, ..Query::default() };
            out.answer(&ask(&query).map_err(Failure::bad_input)?)?;
            return out.flush();
        };
        let mut lines = Lines::open(path)?;
        let (mut outcome, mut warned) = (Ok(()), false);
        while let Some((place, query)) = lines.next(&mut out)? {
            let unknown = query.as_ref().ok().and_then(|query| query.unknown.keys().next());
            if let Some(key) = unknown.filter(|_| !warned) {
                eprintln!("warning: {}:{place}: \"{key}\" is not part of a query", path.display());
                warned = true;
            }
            match query.and_then(|query| ask(&query)) {
                Ok(answer) => out.answer(&answer)?,
                Err(error) => {
                    eprintln!("error: {}:{place}: {error}", path.display());
                    out.answer(&Refusal { error: error.to_string() })?;
                    outcome = Err(Failure::NOT_LOADED);
                }
            }
        }
        out.flush().and(outcome)
    }
}

#[derive(Serialize)]
struct Refusal {
    error: String,
}

impl Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "no answer: {}", self.error)
    }
}

struct Printer {
    to: BufWriter<io::StdoutLock<'static>>,
    json: bool,
}

impl Printer {
    fn answer(&mut self, answer: &(impl Serialize + Display)) -> Result<(), Failure> {
        let written = match self.json {
            true => serde_json::to_writer(&mut self.to, answer).map_err(io::Error::from),
            false => write!(self.to, "{answer}"),
        };
        written.and_then(|()| writeln!(self.to)).map_err(Failure::writing)
    }

    fn flush(&mut self) -> Result<(), Failure> {
        self.to.flush().map_err(Failure::writing)
    }
}

struct Lines<'a> {
    path: &'a Path,
    from: BufReader<Box<dyn Read>>,
    number: usize,
}

impl<'a> Lines<'a> {
    fn open(path: &'a Path) -> Result<Self, Failure> {
        let bytes: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(File::open(path).map_err(|error| cannot_read(path, &error))?),
        };
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
        Ok(Self { path, from: BufReader::new(Box::new(text)), number: 0 })
    }

    /// The next line that is not blank, with its number.
    fn next(&mut self, out: &mut Printer) -> Result<Option<(usize, Answered<Query>)>, Failure> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            // A program at the other end of a pipe may wait for an answer before it asks again.
            if self.from.buffer().is_empty() {
                out.flush()?;
            }
            line.clear();
            self.number += 1;
            let read =
                self.from.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
            match read.map_err(|error| cannot_read(self.path, &error))? {
                0 => return Ok(None),
                1..=MAX_LINE_BYTES => {}
                _ => {
                    let (file, number, limit) =
                        (self.path.display(), self.number, MAX_LINE_BYTES >> 10);
                    let message =
                        format!("{file}:{number}: the line is over the limit of {limit} KiB");
                    return Err(Failure::bad_input(message));
                }
            }
        }
        let query = serde_json::from_slice(line.trim_ascii_end());
        Ok(Some((
            self.number,
            query.map_err(|error| {
                error.to_string().replace("line 1 ", "").replace("f64", "a number").into()
            }),
        )))
    }
}
