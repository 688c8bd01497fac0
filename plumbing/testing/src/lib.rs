//! Real servers for tests to start, kill and restart.
//!
//! Each listens on a free port of loopback, keeps its files in a folder of its own, and ends when
//! it is dropped. A server that is not installed fails the test; `scripts/test` fetches it.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;

/// Generous, since the machine may be busy compiling.
const START_TIMEOUT: Duration = Duration::from_secs(60);

/// A running `nats-server`.
pub struct NatsServer {
    process: Child,
    folder: TempDir,
    url: String,
}

impl NatsServer {
    /// A server with JetStream.
    pub fn start() -> Self {
        Self::with_config("jetstream { store_dir: store }")
    }

    /// A server with this configuration file, in which paths are relative to its own folder.
    pub fn with_config(config: &str) -> Self {
        let folder = TempDir::new().expect("a folder for nats-server");
        fs::write(folder.path().join("nats.conf"), config).expect("a file for nats-server");
        let process = spawn(&folder, "-1");
        let mut server = NatsServer { process, folder, url: String::new() };
        server.url = server.wait_until_listening();
        server
    }

    /// Like `nats://127.0.0.1:4222`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Ends it without warning, as `kill -9` does.
    pub fn kill(&mut self) {
        // These fail only if it has already ended.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    /// Kills it if it is running, and starts it again with the same port and files.
    pub fn restart(&mut self) {
        self.kill();
        let (_, port) = self.url.rsplit_once(':').expect("a URL with a port");
        self.process = spawn(&self.folder, port);
        self.wait_until_listening();
    }

    /// Returns the URL that the server writes to a file when it is ready.
    fn wait_until_listening(&mut self) -> String {
        let suffix = format!("_{}.ports", self.process.id());
        let started = Instant::now();
        while started.elapsed() < START_TIMEOUT && matches!(self.process.try_wait(), Ok(None)) {
            let files = fs::read_dir(&self.folder).expect("the server's folder").flatten();
            let url = files
                .filter(|file| file.file_name().to_string_lossy().ends_with(&suffix))
                .filter_map(|file| serde_json::from_slice(&fs::read(file.path()).ok()?).ok())
                .find_map(|ports: serde_json::Value| Some(ports["nats"][0].as_str()?.to_owned()));
            if let Some(url) = url {
                return url;
            }
            thread::sleep(Duration::from_millis(5));
        }
        let log = fs::read_to_string(self.folder.path().join("nats.log")).unwrap_or_default();
        panic!("nats-server did not start:\n{log}");
    }
}

impl Drop for NatsServer {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(folder: &TempDir, port: &str) -> Child {
    let program = program();
    let log = fs::File::create(folder.path().join("nats.log")).expect("a log for nats-server");
    Command::new(&program)
        .args(["--config", "nats.conf", "--addr", "127.0.0.1", "--port", port])
        .args(["--ports_file_dir", "."])
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log)
        .spawn()
        .unwrap_or_else(|error| {
            panic!("cannot start {}: {error}. scripts/test fetches it.", program.display())
        })
}

/// The server that `scripts/test` has fetched, which it does only if `PATH` has none new enough.
fn program() -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
    let fetched = cache.map(|cache| cache.join("dramaturg/tools/bin/nats-server"));
    fetched.filter(|path| path.exists()).unwrap_or_else(|| "nats-server".into())
}
