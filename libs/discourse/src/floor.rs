//! Who has the floor. Lines take turns on each screen and in each room, and those that share
//! neither play at once.

use std::collections::BTreeSet;

use dramaturg_script::Text;
use dramaturg_script::program::AgentId;
use dramaturg_world::{CauseId, Fault, FaultCode, Stage, View, ticks_in};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_PARTS;

/// All the clients of a kind.
pub(crate) const EVERYWHERE: &str = "*";

/// A subtitle is up for long enough to be read, whatever becomes of its speech.
const CHARACTERS_A_SECOND: f64 = 17.0;
const SHORTEST_SECONDS: f64 = 1.5;

/// A speech is given so many times its reading time, and so many seconds to be synthesized.
const SLOWEST: f64 = 3.0;
const SYNTHESIS_SECONDS: f64 = 15.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Medium {
    Subtitle,
    Speech,
}

/// A line as one client gets it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub medium: Medium,
    pub to: Text,
    pub text: Text,
    /// A subtitle's speaker, or a speech's language.
    pub note: Option<Text>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Line {
    speaker: Text,
    /// The speaker, as long as that has been neither reset nor destroyed.
    #[serde(skip)]
    agent: Option<AgentId>,
    parts: Vec<Part>,
    pub done: Option<Text>,
    /// The tick in which it is dropped, unless it has begun.
    pub expires: Option<u64>,
    cause: Option<CauseId>,
    /// Once it has begun: the tick by which it has been read.
    read_by: Option<u64>,
    /// The numbers of the requests of its speeches that have not ended.
    speeches: Vec<u64>,
    is_cut: bool,
}

/// In the order in which they are to be heard.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Floor(Vec<Line>);

/// The screens and rooms that are taken.
#[derive(Default)]
struct Taken(BTreeSet<(Medium, Text)>);

impl Taken {
    fn add(&mut self, line: &Line) {
        self.0.extend(line.parts.iter().map(|part| (part.medium, part.to.clone())));
    }

    fn is_in_way_of(&self, line: &Line) -> bool {
        let everywhere = Text::from(EVERYWHERE);
        line.parts.iter().any(|part| match part.to == everywhere {
            true => self.0.iter().any(|(medium, _)| *medium == part.medium),
            false => [&part.to, &everywhere]
                .iter()
                .any(|&to| self.0.contains(&(part.medium, to.clone()))),
        })
    }
}

impl Line {
    pub fn new(speaker: AgentId, parts: Vec<Part>, stage: &Stage) -> Self {
        Line {
            speaker: stage.view().name(speaker).clone(),
            agent: Some(speaker),
            parts,
            done: None,
            expires: None,
            cause: stage.cause,
            read_by: None,
            speeches: Vec::new(),
            is_cut: false,
        }
    }

    fn is_playing(&self) -> bool {
        self.read_by.is_some()
    }

    /// Sends a command to a part's client.
    fn send(
        &self,
        part: &Part,
        words: &[&str],
        wait: Option<f64>,
        stage: &mut Stage,
    ) -> Option<u64> {
        let kind = if part.medium == Medium::Speech { "aud" } else { "gfx" };
        let to = Some(part.to.clone()).filter(|to| &**to != EVERYWHERE);
        let agent = stage.view().find(&self.speaker).unwrap_or(stage.system());
        let words = words.iter().map(|&word| word.to_owned()).collect();
        stage.cause = self.cause;
        // With no room for a request the speech is lost, and the line lasts its reading time.
        stage.command(agent, (kind, to), words, wait).ok().flatten().map(|request| request.number)
    }

    fn begin(&mut self, stage: &mut Stage) {
        let longest = self.parts.iter().map(|part| part.text.chars().count()).max().unwrap_or(0);
        let reading = (longest as f64 / CHARACTERS_A_SECOND).max(SHORTEST_SECONDS);
        let most = (reading * SLOWEST + SYNTHESIS_SECONDS).ceil();
        let time = format!("{most}s");
        let speeches = self.parts.iter().filter_map(|part| {
            let (text, note) = (&*part.text, part.note.as_deref());
            if part.medium == Medium::Speech {
                let words = [&*self.speaker, "say", text, "language", note.unwrap_or_default()];
                return self.send(part, &words, Some(most), stage);
            }
            let mut words = vec!["hud", "subtitle", text];
            words.extend(note.into_iter().flat_map(|speaker| ["by", speaker]));
            words.extend(["for", &time]);
            self.send(part, &words, None, stage)
        });
        self.speeches = speeches.collect();
        self.read_by = Some(stage.tick().0 + ticks_in(reading, stage.view().program.rate).max(1));
    }

    fn end(&self, outcome: &str, stage: &mut Stage) {
        for part in self.parts.iter().filter(|_| self.is_playing()) {
            match part.medium {
                Medium::Subtitle => _ = self.send(part, &["hud", "subtitle", "off"], None, stage),
                Medium::Speech if self.speeches.is_empty() => {}
                Medium::Speech => _ = self.send(part, &[&self.speaker, "hush"], None, stage),
            }
        }
        if let Some((agent, done)) = self.agent.zip(self.done.clone()) {
            stage.cause = self.cause;
            stage.signal(agent, done, vec![outcome.into()]);
        }
    }

    /// How it has ended, if it has.
    fn outcome(&self, tick: u64) -> Option<&'static str> {
        match self.read_by {
            _ if self.is_cut => Some("failed"),
            Some(read_by) => (read_by <= tick && self.speeches.is_empty()).then_some("ok"),
            None => self.expires.filter(|&last| last < tick).map(|_| "timeout"),
        }
    }
}

impl Floor {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_speaking(&self, name: &str) -> bool {
        self.0.iter().any(|line| &*line.speaker == name && line.is_playing() && !line.is_cut)
    }

    /// An urgent line cuts short those that are in its way, and goes before those that wait.
    pub fn add(&mut self, line: Line, is_urgent: bool) -> Result<(), Fault> {
        let parts: usize = self.0.iter().chain([&line]).map(|it| it.parts.len().max(1)).sum();
        if parts > MAX_PARTS {
            let message =
                format!("{MAX_PARTS} subtitles and speeches are waiting, which is the limit");
            return Err(Fault::new(FaultCode::Limit, message));
        }
        if !is_urgent {
            self.0.push(line);
            return Ok(());
        }
        let mut needed = Taken::default();
        needed.add(&line);
        for playing in self.0.iter_mut().filter(|it| it.is_playing()) {
            playing.is_cut |= needed.is_in_way_of(playing);
        }
        self.0.insert(0, line);
        Ok(())
    }

    /// Ends an agent's lines, with no signal.
    pub fn hush(&mut self, agent: AgentId) {
        for line in self.0.iter_mut().filter(|line| line.agent == Some(agent)) {
            (line.is_cut, line.done, line.agent) = (true, None, None);
        }
    }

    /// A speech has ended, however.
    pub fn replied(&mut self, request: u64) {
        self.0.iter_mut().for_each(|line| line.speeches.retain(|&it| it != request));
    }

    pub fn advance(&mut self, stage: &mut Stage) {
        let tick = stage.tick().0;
        self.0.retain(|line| line.outcome(tick).map(|outcome| line.end(outcome, stage)).is_none());
        if self.0.iter().all(Line::is_playing) {
            return;
        }
        let mut taken = Taken::default();
        self.0.iter().filter(|line| line.is_playing()).for_each(|line| taken.add(line));
        for line in self.0.iter_mut().filter(|line| !line.is_playing()) {
            if !taken.is_in_way_of(line) {
                line.begin(stage);
            }
            // One that waits keeps its place before later ones.
            taken.add(line);
        }
    }

    pub fn restored(&mut self, view: View) {
        for line in &mut self.0 {
            line.agent = view.find(&line.speaker);
            line.is_cut |= line.agent.is_none();
        }
    }
}
