//! The flags that the services of `serve` share.

use std::net::SocketAddr;
use std::path::PathBuf;

use dramaturg_service::{Access, Listener};

use crate::failure::Failure;
use crate::values::address;

// For a service that belongs to one show.
#[derive(clap::Args)]
pub struct Member {
    /// A show's file, or a folder with show.xml: the same show that the story engine has
    #[arg(env = "DRAMATURG_SHOW")]
    pub show: PathBuf,

    /// The NATS server that the show is on, such as nats://127.0.0.1:4222
    #[arg(long, env = "DRAMATURG_BUS", value_name = "URL", hide_env_values = true)]
    pub bus: String,
}

// For a service that has no pages.
#[derive(clap::Args)]
pub struct Listening {
    /// Where /health, /metrics and any gRPC answer. Port 0 takes any free one
    #[arg(long, env = "DRAMATURG_LISTEN", value_name = "HOST:PORT")]
    #[arg(default_value = "127.0.0.1:0", value_parser = address)]
    listen: SocketAddr,

    /// What callers must give; needed off loopback. Other users can see a flag, but not a variable
    #[arg(long, env = "DRAMATURG_TOKEN", hide_env_values = true)]
    #[arg(value_parser = crate::values::token)]
    token: Option<String>,

    #[command(flatten)]
    tls: crate::tls::Flags,
}

impl Listening {
    pub async fn bind(&self) -> Result<Listener, Failure> {
        let (token, certificate) = (self.token.clone(), self.tls.certificate()?);
        let access = Access { token, certificate, ..Access::default() };
        Listener::bind(self.listen, access).await.map_err(Failure::bad_input)
    }
}
