//! A folder with a show in it, and the processes that run it.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use dramaturg_wire::v1;
use dramaturg_wire::v1::story_service_client::StoryServiceClient;
use tempfile::TempDir;
use tonic::transport::{Channel, Endpoint};

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Venue(TempDir);

impl Venue {
    pub fn new(xml: &str) -> Self {
        let venue = Venue(TempDir::new().unwrap());
        venue.edit(xml);
        venue
    }

    pub fn edit(&self, xml: &str) {
        fs::write(self.path("show.xml"), xml).unwrap();
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    /// The journal's files whose names start so, in order.
    pub fn files(&self, prefix: &str) -> Vec<PathBuf> {
        let all = fs::read_dir(self.path("journal")).unwrap().map(|entry| entry.unwrap());
        let named = all.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
        let mut files: Vec<_> = named.map(|entry| entry.path()).collect();
        files.sort();
        files
    }

    /// The binary, with a home of its own, and the words of `line` for arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dramaturg"));
        command.current_dir(&self.0).args(line.split_whitespace()).stdin(Stdio::null());
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("DRAMATURG_") {
                command.env_remove(name);
            }
        }
        command.envs(["HOME", "XDG_STATE_HOME", "APPDATA"].map(|name| (name, self.0.path())));
        command.env("DRAMATURG_LISTEN", "127.0.0.1:0");
        command
    }

    /// Its stdout, if it succeeds.
    pub fn succeed(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Checks that it ends with `status`, and says `why`.
    pub fn fail(&self, line: &str, status: i32, why: &str) {
        let output = self.command(line).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {said}");
        assert!(said.contains(why), "{line}: {said}");
    }

    pub fn run(&self, flags: &str) -> Running<'_> {
        self.spawn(&format!("run . --journal journal {flags}"), true)
    }

    /// Returns once it has printed its address.
    pub fn spawn(&self, line: &str, read_stdout: bool) -> Running<'_> {
        let mut command = self.command(line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stdout = read_stdout.then(|| child.stdout.take().unwrap());
        let stdout = stdout.map_or_else(|| Transcript::of(&[][..]), Transcript::of);
        let stderr = Transcript::of(child.stderr.take().unwrap());
        let mut running = Running { venue: self, child, stdout, stderr, address: String::new() };
        let said = running.stderr.wait_for(" is at http://");
        running.address =
            said.split(" is at http://").nth(1).unwrap().lines().next().unwrap().into();
        running
    }
}

/// All that a stream has given so far, and whether it has ended.
pub struct Transcript {
    text: Arc<(Mutex<(String, bool)>, Condvar)>,
    reader: Option<JoinHandle<()>>,
}

impl Transcript {
    fn of(stream: impl Read + Send + 'static) -> Self {
        let text = Arc::<(Mutex<(String, bool)>, Condvar)>::default();
        let shared = text.clone();
        let reader = thread::spawn(move || {
            for line in BufReader::new(stream).lines().map(Some).chain([None]) {
                let mut text = shared.0.lock().unwrap();
                match line {
                    Some(line) => text.0 += &(line.unwrap() + "\n"),
                    None => text.1 = true,
                }
                shared.1.notify_all();
            }
        });
        Transcript { text, reader: Some(reader) }
    }

    #[track_caller]
    pub fn wait_for(&self, part: &str) -> String {
        let is_awaited = |(text, ended): &mut (String, bool)| !text.contains(part) && !*ended;
        let waited =
            self.text.1.wait_timeout_while(self.text.0.lock().unwrap(), PATIENCE, is_awaited);
        let text = waited.unwrap().0.0.clone();
        assert!(text.contains(part), "no {part:?} in:\n{text}");
        text
    }

    fn whole(&mut self) -> String {
        self.reader.take().unwrap().join().unwrap();
        self.wait_for("")
    }
}

/// Dropping it is `kill -9`.
pub struct Running<'a> {
    venue: &'a Venue,
    child: Child,
    pub stdout: Transcript,
    pub stderr: Transcript,
    pub address: String,
}

impl Running<'_> {
    pub fn send(&self, words: &str) -> &Self {
        self.venue.succeed(&format!("send --connect {} --timeout 60 {words}", self.address));
        self
    }

    pub async fn channel(&self) -> Channel {
        Endpoint::from_shared(format!("http://{}", self.address)).unwrap().connect().await.unwrap()
    }

    pub async fn client(&self) -> StoryServiceClient<Channel> {
        StoryServiceClient::new(self.channel().await)
    }

    pub async fn control(&self, action: v1::Action) -> Result<v1::Status, tonic::Status> {
        let request = v1::ControlRequest { action: action.into() };
        Ok(self.client().await.control(request).await?.into_inner().status.unwrap())
    }

    /// Stops it in order, and returns all its stdout.
    pub async fn stop(self) -> String {
        self.control(v1::Action::Stop).await.unwrap();
        self.ended(0)
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    #[cfg(target_os = "linux")]
    pub fn limit_files(&self, bytes: Option<u64>) {
        use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
        let maximum = getrlimit(Resource::Fsize).maximum;
        let limit = Rlimit { current: bytes.or(maximum), maximum };
        prlimit(Some(Pid::from_child(&self.child)), Resource::Fsize, limit).unwrap();
    }

    pub fn ended(mut self, status: i32) -> String {
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{}", self.stderr.whole());
        self.stdout.whole()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Waits for something that a show does in the background.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "it never came to be");
        thread::sleep(Duration::from_millis(10));
    }
}
