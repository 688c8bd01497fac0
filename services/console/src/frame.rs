//! What the console reads: a frame of the present or the past, and what goes round it.

use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use dramaturg_engine::{CommandId, Engine, Show, Tick};
use dramaturg_inspection::{self as inspection, Floor, SourceLines};
use dramaturg_service::Role;
use dramaturg_wire::v1;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::Console;
use crate::http::{Answer, Query, json};
use crate::present::phase;

/// Of the commands, and of the other lines, that led up to a tick in the past.
const PAST_LINES: usize = 300;

const DISCOVERY: Duration = Duration::from_millis(300);

/// The parts of the state that a page has asked for.
struct Wanted {
    roster: Option<inspection::Query>,
    agent: Option<String>,
    /// The version of the cast that it has.
    floor: Option<String>,
    plot: bool,
    laws: bool,
}

#[derive(Serialize)]
struct Seen {
    /// The state is as this many ticks have left it.
    ticks: Tick,
    seconds: f64,
    living: usize,
    roster: Option<Json>,
    agent: Option<Json>,
    floor: Option<Floor>,
    plot: Option<Json>,
    laws: Option<Json>,
}

#[derive(Serialize)]
struct Frame {
    status: Json,
    lines: Json,
    state: Seen,
    past: Option<Json>,
}

impl Wanted {
    fn see(&self, engine: &Engine) -> Seen {
        Seen {
            ticks: engine.next_tick(),
            seconds: engine.elapsed() as f64 / engine.show().rate(),
            living: engine.view().living().len(),
            roster: self.roster.as_ref().map(|query| inspection::roster(engine, query)),
            agent: self.agent.as_ref().map(|name| inspection::agent(engine, name)),
            floor: self.floor.as_ref().map(|known| inspection::floor(engine, known)),
            plot: self.plot.then(|| inspection::plot(engine)),
            laws: self.laws.then(|| inspection::laws(engine)),
        }
    }
}

pub(crate) fn status(look: &v1::LookResponse) -> Json {
    let status = look.status.clone().unwrap_or_default();
    json!({
        "phase": phase(look).as_str_name().trim_start_matches("PHASE_").to_lowercase(),
        "ticks": status.next_tick,
        "process": look.process,
        "show": look.show,
        "clients": status.clients,
        "devices": status.devices,
        "waitingFor": status.waiting_for,
        "journalAlarm": status.journal_alarm,
        "slippedTicks": status.slipped_ticks,
        "load": [look.ticks, look.tick_seconds],
    })
}

fn listed(lines: &[v1::Line], show: &Show) -> Json {
    let mut sources = SourceLines::of(show);
    let line = |v1::Line { serial, tick, agent, kind, to, text, index }: &v1::Line| {
        let source = (kind == "error" && index.is_none()).then(|| sources.named_by(text));
        json!({
            "serial": serial, "tick": tick, "agent": agent, "kind": kind, "to": to, "text": text,
            "index": index, "source": source,
        })
    };
    lines.iter().map(line).collect()
}

pub(crate) async fn frame(
    State(console): State<Console>,
    Extension(role): Extension<Role>,
    query: Query,
) -> Answer {
    let (from, count) = (query.number("from")?.unwrap_or(0), query.number("count")?.unwrap_or(50));
    let wanted = Wanted {
        roster: query.text("search").map(|it| inspection::Query { search: it.into(), from, count }),
        agent: query.text("agent").map(String::from),
        floor: query.text("floor").map(String::from),
        plot: query.text("plot").is_some(),
        laws: query.text("laws").is_some(),
    };
    let (after, tick) = (query.number("after")?, query.number::<u64>("tick")?);
    let process = query.text("process").unwrap_or_default().into();
    let mut look = console.story.look(v1::LookRequest { snapshot: false, after, process }).await?;
    // The service's own news has the machine's paths and the devices' addresses.
    look.lines.retain(|line| role == Role::Author || !line.agent.is_empty());
    let (show, status) = (console.present.show(&look).await?, status(&look));
    let said = std::mem::take(&mut look.lines);
    let Some(tick) = tick else {
        let moment = console.present.moment(&look).await?;
        let see = move |_: &_| {
            let (lines, state) = (listed(&said, &show), wanted.see(&moment.engine));
            Ok(json(&Frame { status, lines, state, past: None }))
        };
        return Ok(console.present.bench.run(see).await?);
    };
    let seen = console.past.visit(&look, move |rewind, journal, stop| {
        let reached = rewind.seek(journal, Tick(tick.saturating_add(1)), stop)?;
        let (state, then) = (wanted.see(reached.engine), reached.engine.show().clone());
        let mut past = json!({ "time": reached.time, "diverged": reached.diverged });
        let notes = rewind.notes().take(PAST_LINES).map(|(tick, it)| v1::Line::of(tick, it));
        let commands = rewind.commands().take(PAST_LINES).map(v1::Line::from);
        let mut lines: Vec<v1::Line> = notes.chain(commands).collect();
        lines.reverse();
        lines.sort_by_key(|line| line.tick);
        past["lines"] = listed(&lines, &then);
        Ok(json(&Frame { status, lines: listed(&said, &show), state, past: Some(past) }))
    });
    Ok(seen.await?)
}

/// How far back the timeline goes.
pub(crate) async fn earliest(State(console): State<Console>) -> Answer {
    let look = console.story.glance().await?;
    let end = console.past.visit(&look, |rewind, journal, _| Ok(rewind.earliest(journal))).await?;
    Ok(json(&json!({ "tick": end.map(|end| end.0.saturating_sub(1)) })))
}

pub(crate) async fn why(State(console): State<Console>, query: Query) -> Answer {
    let id = CommandId { tick: Tick(query.needed("tick")?), index: query.needed("index")? };
    let look = console.story.glance().await?;
    let chain = console
        .past
        .visit(&look, move |rewind, journal, stop| inspection::why(rewind, journal, id, stop));
    Ok(json(&chain.await?))
}

pub(crate) async fn programme(State(console): State<Console>) -> Answer {
    Ok(json(&inspection::programme(&*console.show().await?)))
}

pub(crate) async fn walls(State(console): State<Console>, query: Query) -> Answer {
    let (height, show) = (query.number("height")?, console.show().await?);
    Ok(console.present.bench.run(move |_| Ok(json(&inspection::walls(&show, height)))).await?)
}

pub(crate) async fn services(State(console): State<Console>) -> Answer {
    let found = dramaturg_service::discover(&console.story.bus, None, DISCOVERY).await;
    Ok(json(&found.map_err(|error| tonic::Status::unavailable(error.to_string()))?))
}
