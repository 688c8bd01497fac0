//! The running binary as a client sees it: how soon an input comes back as a command, and whether
//! the snapshot of a large show makes a tick late. With `-- steady SECONDS`: how evenly ticks come.

#![allow(clippy::print_stdout, reason = "a benchmark's job is to print its figures")]

use std::error::Error;
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use dramaturg_wire::v1::story_service_client::StoryServiceClient;
use dramaturg_wire::v1::{self, connect_request, connect_response};
use futures_util::stream;
use tempfile::TempDir;
use tokio::sync::mpsc;
use tonic::Streaming;
use tonic::transport::Endpoint;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Both shows run at the default rate.
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

const ECHO: &str = r#"
<agent name="Echo">
  <action signal="PING"><gfxcommand hold="n">pong</gfxcommand></action>
</agent>"#;

const SHOAL: &str = r#"
<agent name="Metronome">
  <var name="pings" value="0"/>
  <action signal="PING"><asl>pings++;</asl></action>
  <reflex><gfxcommand hold="n">tick</gfxcommand></reflex>
</agent>
<agent name="Fish" count="10000">
  <var name="turns" value="0"/>
  <action signal="START"><result>linearVelocity.x = 100 + %random(0, 900)</result></action>
  <reflex>
    <guard>location.x * linearVelocity.x gt 0 and %abs(location.x) gt 1000</guard>
    <result>linearVelocity.x = -linearVelocity.x</result>
    <result>turns += 1</result>
  </reflex>
</agent>"#;

/// A show at level `written`, with one client on gRPC.
struct Run {
    process: Child,
    address: String,
    requests: mpsc::Sender<connect_request::Message>,
    responses: Streaming<v1::ConnectResponse>,
    _folder: TempDir,
}

impl Run {
    async fn start(script: &str, flags: &[&str]) -> Result<Run> {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        fs::write(folder.path().join("show.xml"), script)?;
        let mut process = Command::new(env!("CARGO_BIN_EXE_dramaturg"))
            .args(["run", "show.xml", "--journal", "journal", "--level", "written"])
            .args(["--listen", "127.0.0.1:0", "--wait-for", "bench"])
            .args(flags)
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut said = BufReader::new(process.stderr.take().unwrap()).lines().map_while(|l| l.ok());
        let url = said.find_map(|line| Some(line[line.find("http://")?..].to_owned()));
        thread::spawn(move || said.count());

        let url = url.ok_or("the show did not start")?;
        let address = url.replace("http://", "");
        let channel = Endpoint::from_shared(url)?.connect().await?;
        let (requests, mut queue) = mpsc::channel(1024);
        let hello = v1::Hello { name: "bench".into(), ..Default::default() };
        requests.send(connect_request::Message::Hello(hello)).await?;
        let outgoing = stream::poll_fn(move |context| {
            queue.poll_recv(context).map(|next| Some(v1::ConnectRequest { message: Some(next?) }))
        });
        let responses = StoryServiceClient::new(channel).connect(outgoing).await?.into_inner();
        Ok(Run { process, address, requests, responses, _folder: folder })
    }

    fn metrics(&self) -> Result<String> {
        let mut link = TcpStream::connect(&self.address)?;
        write!(link, "GET /metrics HTTP/1.0\r\nHost: {}\r\n\r\n", self.address)?;
        Ok(io::read_to_string(link)?)
    }

    /// When each of the next commands arrives.
    async fn arrivals(&mut self, count: usize) -> Result<Vec<Instant>> {
        let mut times = Vec::new();
        while times.len() < count {
            let response = self.responses.message().await?.ok_or("the link has ended")?;
            if let Some(connect_response::Message::Batch(batch)) = response.message {
                times.extend(batch.commands.iter().map(|_| Instant::now()));
            }
        }
        Ok(times)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn ping(to: &str, number: u64) -> connect_request::Message {
    let signal = v1::Signal { to: to.into(), name: "PING".into(), args: vec![] };
    let kind = Some(v1::input::Kind::Signal(signal));
    connect_request::Message::Input(v1::Input { number, kind, ..Default::default() })
}

/// How much later each of some ticks was than the one that was earliest for its turn.
fn delays_of(times: &[Instant]) -> Vec<Duration> {
    let due = |tick: u32| Duration::from_secs_f64(f64::from(tick) / 60.0);
    let starts = || times.iter().zip(0..).map(|(&time, tick)| time - due(tick));
    let earliest = starts().min().unwrap();
    starts().map(|start| start - earliest).collect()
}

/// Inputs are sent at random moments, whatever has come back, so they fall anywhere in a tick.
async fn latency() -> Result<()> {
    const INPUTS: u64 = 5000;
    let mut run = Run::start(ECHO, &[]).await?;
    let requests = run.requests.clone();
    let sender = thread::spawn(move || {
        let mut dice = fastrand::Rng::with_seed(1);
        let send = |number| {
            thread::sleep(Duration::from_micros(dice.u64(500..8000)));
            let sent = Instant::now();
            requests.blocking_send(ping("Echo", number)).unwrap();
            sent
        };
        (1..=INPUTS).map(send).collect::<Vec<_>>()
    });
    let arrived = run.arrivals(INPUTS as usize).await?;
    let waits = arrived.iter().zip(sender.join().unwrap()).map(|(&arrived, sent)| arrived - sent);
    println!("input to command ({INPUTS} inputs; a tick is {TICK:.2?})");
    println!("  {}", summary(waits.collect()));
    Ok(())
}

/// A command leaves on every tick, and is as late as its tick or its commit was. Runs with and
/// without snapshots take turns, so that the machine's own delays show in both.
async fn snapshots() -> Result<()> {
    const ROUNDS: usize = 3;
    const TICKS: usize = 600;
    let mut cases = [("0.25s", Vec::new()), ("1h", Vec::new())];
    for _ in 0..ROUNDS {
        for (every, delays) in &mut cases {
            let mut run = Run::start(SHOAL, &["--checkpoint-every", every]).await?;
            // Starting takes a snapshot in either case.
            run.arrivals(60).await?;
            delays.extend(delays_of(&run.arrivals(TICKS).await?));
        }
    }
    println!("delay of a tick's command, with 10,000 agents ({} ticks each)", ROUNDS * TICKS);
    for (every, delays) in cases {
        let late = delays.iter().filter(|&&delay| delay > TICK).count();
        println!("  a snapshot every {every:5}  {}, {late} later than a tick", summary(delays));
    }
    Ok(())
}

/// A tick is seen by its command, with its work, its commit and the link; its start, by the metrics.
/// Meanwhile a thread that does nothing else sleeps until the same times.
async fn steadiness(seconds: u32) -> Result<()> {
    let (mut run, ticks) = (Run::start(SHOAL, &[]).await?, 60 * seconds);
    let requests = run.requests.clone();
    thread::spawn(move || {
        let sent = |&number: &u64| requests.blocking_send(ping("Metronome", number)).is_ok();
        (1..).take_while(sent).for_each(|_| thread::sleep(Duration::from_millis(2)));
    });
    run.arrivals(60).await?;
    let bare = thread::spawn(move || {
        let began = Instant::now();
        let wake = |tick| {
            let due = began + Duration::from_secs_f64(f64::from(tick) / 60.0);
            thread::sleep(due.saturating_duration_since(Instant::now()));
            Instant::now()
        };
        (1..=ticks).map(wake).collect::<Vec<_>>()
    });
    let ours = run.arrivals(ticks as usize).await?;
    println!("lateness of {ticks} ticks, with 10,000 agents and an input every 2 ms");
    for (whose, times) in [("the show", ours), ("a bare loop", bare.join().unwrap())] {
        let delays = delays_of(&times);
        let (tenth, least) = (delays.len() / 10, |some: &[Duration]| *some.iter().min().unwrap());
        let drift = least(&delays[9 * tenth..]).abs_diff(least(&delays[..tenth]));
        println!("  {whose:12} {}, drift {drift:.2?}", summary(delays));
    }
    let page = run.metrics()?;
    let begun_within = |seconds: &str| -> Result<f64> {
        let name = format!("dramaturg_tick_lateness_seconds_bucket{{le=\"{seconds}\"}} ");
        Ok(page.lines().find_map(|line| line.strip_prefix(&name)).ok_or(name)?.parse()?)
    };
    let all = begun_within("+Inf")?;
    for seconds in ["0.0001", "0.00025", "0.0005", "0.001"] {
        let share = 100.0 * begun_within(seconds)? / all;
        println!("  {share:.2}% of ticks began within {seconds} s");
    }
    Ok(())
}

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let [median, p99, worst] = [50, 99, 100].map(|share| times[(times.len() - 1) * share / 100]);
    format!("median {median:.2?}, p99 {p99:.2?}, worst {worst:.2?}")
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    if let Some(at) = args.iter().position(|arg| arg == "steady") {
        return steadiness(args.get(at + 1).ok_or("give the seconds")?.parse()?).await;
    }
    latency().await?;
    snapshots().await
}
