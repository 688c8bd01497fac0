//! Authoring by example: a recording in, and XML out.

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use dramaturg_demonstration::{self as demonstration, Cue, MAX_TAKES, Sample, Take};
use dramaturg_engine::{Tick, Value};
use dramaturg_service::Role;
use serde::Deserialize;
use serde_json::json;
use tonic::Status;

use crate::Console;
use crate::http::{Answer, json, read};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Recording {
    /// Each sample is its seconds, x and z.
    Path {
        agent: String,
        signal: String,
        samples: Vec<[f64; 3]>,
    },
    Action {
        agent: String,
        signal: String,
        takes: Vec<Performed>,
        prefer: String,
    },
}

/// A signal and the commands that followed it, each with the tick that acted on it.
#[derive(Deserialize)]
struct Performed {
    tick: u64,
    args: Vec<String>,
    cues: Vec<Fired>,
}

#[derive(Deserialize)]
struct Fired {
    tick: u64,
    kind: String,
    to: String,
    text: String,
}

fn invalid(why: impl ToString) -> Status {
    Status::invalid_argument(why.to_string())
}

fn no_such(agent: &str) -> Status {
    invalid(format!("no living agent is named {agent:.256}"))
}

pub(crate) async fn write(
    State(console): State<Console>,
    Extension(role): Extension<Role>,
    body: Bytes,
) -> Answer {
    role.require(Role::Author, "record")?;
    let look = console.story.glance().await?;
    let rate = console.present.show(&look).await?.rate();
    let written = match read(&body)? {
        Recording::Path { agent, signal, samples } => {
            let moment = console.present.moment(&look).await?;
            let write = move |_: &_| {
                let view = moment.engine.view();
                let y = view
                    .location(view.find(&agent.as_str().into()).ok_or_else(|| no_such(&agent))?)[1];
                let sample = |[seconds, x, z]: [f64; 3]| Sample { seconds, location: [x, y, z] };
                let samples: Vec<Sample> = samples.into_iter().map(sample).collect();
                let xml = demonstration::path(&signal, &samples, rate).map_err(invalid)?;
                Ok(json!({ "xml": xml, "alternatives": [] }))
            };
            console.present.bench.run(write).await?
        }
        Recording::Action { takes, .. } if takes.len() > MAX_TAKES => {
            Err(invalid(demonstration::Error::Takes))?
        }
        Recording::Action { agent, signal, takes, prefer } => {
            // The journal has the state that each take began in.
            let written = console.past.visit(&look, move |rewind, journal, stop| {
                let mut known = Vec::new();
                for Performed { tick, args, cues } in takes {
                    let engine = rewind.seek(journal, Tick(tick), stop)?.engine;
                    let Some(facts) = demonstration::facts(engine, &agent) else {
                        return Ok(Err(no_such(&agent)));
                    };
                    let cue = |Fired { tick: at, kind, to, text }| {
                        let to = Some(to).filter(|to| !to.is_empty());
                        Cue { seconds: at.saturating_sub(tick) as f64 / rate, kind, to, text }
                    };
                    let args = args.iter().map(|text| Value::from_attribute(text)).collect();
                    known.push(Take { args, facts, cues: cues.into_iter().map(cue).collect() });
                }
                Ok(demonstration::action(&signal, &known, &prefer, rate).map_err(invalid))
            });
            let written = written.await??;
            json!({ "xml": written.xml, "alternatives": written.alternatives })
        }
    };
    Ok(json(&written))
}
