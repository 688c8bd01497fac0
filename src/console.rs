//! The pages: their flags, and `dramaturg serve console`.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use dramaturg_bus::Bus;
use dramaturg_console::{Assets, Config, Console};
use dramaturg_engine::Show;
use dramaturg_service::telemetry::Telemetry;
use dramaturg_service::{Access, Identity, Listener, Service};

use crate::devices::Room;
use crate::failure::Failure;
use crate::lab::Member;
use crate::load::{self, Folder};
use crate::runtime::runtime;
use crate::signals::Signals;
use crate::values::address;

#[derive(clap::Args)]
#[group(id = "pages")]
pub struct Flags {
    /// Serve no console. The stage, the operator's page and the show's own pages still work
    #[arg(long, env = "DRAMATURG_HEADLESS")]
    headless: bool,

    /// The author's token, which allows everything; needed off loopback. Other users can see a flag,
    /// but not a variable
    #[arg(long, env = "DRAMATURG_TOKEN", help_heading = "Clients", hide_env_values = true)]
    #[arg(value_parser = crate::values::token)]
    token: Option<String>,

    /// A token that allows what the show's <operator> declares
    #[arg(long, env = "DRAMATURG_OPERATOR_TOKEN", help_heading = "Clients", value_name = "TOKEN")]
    #[arg(hide_env_values = true, value_parser = crate::values::token_if_any)]
    operator_token: Option<String>,

    /// A token that sees everything and changes nothing
    #[arg(long, env = "DRAMATURG_VIEWER_TOKEN", help_heading = "Clients", value_name = "TOKEN")]
    #[arg(hide_env_values = true, value_parser = crate::values::token_if_any)]
    viewer_token: Option<String>,

    /// Let in the pages of another site, such as http://localhost:8080
    #[arg(long, env = "DRAMATURG_ALLOW_ORIGIN", help_heading = "Clients")]
    #[arg(value_name = "ORIGINS", value_delimiter = ',')]
    allow_origin: Vec<String>,

    #[command(flatten)]
    tls: crate::tls::Flags,
}

impl Flags {
    pub fn access(&self) -> Result<Access, Failure> {
        // A variable that is set to nothing gives that role no token.
        let [token, operator_token, viewer_token] =
            [&self.token, &self.operator_token, &self.viewer_token]
                .map(|token| token.clone().filter(|token| !token.is_empty()));
        let lesser = [&operator_token, &viewer_token];
        if token.is_none() && lesser.iter().any(|token| token.is_some()) {
            let why = "without --token everyone is an author, so the other tokens need it";
            return Err(Failure::bad_input(why));
        }
        let is_shared = (token.is_some() && lesser.contains(&&token))
            || (viewer_token.is_some() && viewer_token == operator_token);
        if is_shared {
            return Err(Failure::bad_input("two roles have the same token"));
        }
        let (origins, certificate) = (self.allow_origin.clone(), self.tls.certificate()?);
        Ok(Access { token, operator_token, viewer_token, origins, certificate })
    }

    pub fn console(
        &self,
        path: &Path,
        show: &Arc<Show>,
        room: &Room,
        bus: &Bus,
    ) -> Result<Console, Failure> {
        let folder = Folder::of(path)?;
        let assets = Assets {
            folder: folder.path.clone(),
            find: Box::new(move |path| folder.find(path)),
            secrets: room.venue.iter().cloned().collect(),
        };
        let (bus, show) = (bus.clone(), show.clone());
        Ok(Console::new(Config { bus, show, assets, headless: self.headless }))
    }
}

#[derive(clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    member: Member,

    /// Where the pages are. Port 0 takes any free one
    #[arg(long, env = "DRAMATURG_LISTEN", value_name = "HOST:PORT")]
    #[arg(default_value = "127.0.0.1:7780", value_parser = address)]
    listen: SocketAddr,

    #[command(flatten)]
    flags: Flags,

    #[command(flatten)]
    room: Room,
}

pub fn serve(args: &ServeArgs) -> Result<(), Failure> {
    let (show, runtime) = (load::show(&args.member.show)?, runtime()?);
    let served = runtime.block_on(async {
        let mut signals = Signals::listen().map_err(Failure::no)?;
        let _telemetry = Telemetry::start("console").map_err(Failure::bad_input)?;
        let listener = Listener::bind(args.listen, args.flags.access()?).await;
        let listener = listener.map_err(Failure::bad_input)?;
        let bus = crate::bus::wait_for(&args.member.bus, &mut signals).await?;
        signals.heed(&bus, "console", Some(show.name())).await?;
        let console = args.flags.console(&args.member.show, &show, &args.room, &bus)?;
        let identity = Identity::new("console", "Serves a show's pages").with("show", show.name());
        let _service = Service::announce(&bus, identity).await.map_err(Failure::no_answer)?;
        eprintln!("the console of {} is at {}", show.name(), listener.url());
        crate::systemd::serving();
        listener.serve(console.site(), signals.next()).await;
        Ok(())
    });
    runtime.shutdown_background();
    served
}
