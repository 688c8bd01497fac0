//! The flags that give a listener TLS.

use std::fs::File;
use std::path::PathBuf;

use dramaturg_service::Certificate;

use crate::failure::Failure;
use crate::load;

#[derive(clap::Args)]
#[group(id = "tls")]
pub struct Flags {
    /// A certificate and its chain, in PEM. With one, only health checks can do without TLS
    #[arg(long, env = "DRAMATURG_TLS_CERT", help_heading = "TLS", value_name = "FILE")]
    #[arg(requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// Its private key, in PEM
    #[arg(long, env = "DRAMATURG_TLS_KEY", help_heading = "TLS", value_name = "FILE")]
    #[arg(requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl Flags {
    pub fn certificate(&self) -> Result<Option<Certificate>, Failure> {
        let (Some(chain), Some(key)) = (&self.tls_cert, &self.tls_key) else { return Ok(None) };
        let read = |path: &PathBuf| {
            File::open(path).and_then(load::bytes).map_err(|error| load::cannot_read(path, &error))
        };
        Certificate::from_pem(&read(chain)?, &read(key)?).map(Some).map_err(|why| {
            Failure::bad_input(format!("{} and {}: {why}", chain.display(), key.display()))
        })
    }
}
