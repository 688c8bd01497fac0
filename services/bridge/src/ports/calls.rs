//! HTTP requests to a device, one at a time and in order, each on a connection of its own.

use std::io;

use dramaturg_devices::Write;
use dramaturg_devices::protocol::http::{Http, Outgoing};
use dramaturg_service::dial::{Protocol, Stream, exchange, secure};
use hyper::{Request, StatusCode};
use tokio::time::{Instant, sleep, timeout};

use super::net::{self, doing, in_time};
use super::{RETRY, STALE, Teller, Writes};

/// The answers that mean "not now".
const BUSY: [StatusCode; 2] = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE];

pub(super) async fn serve(http: &Http, teller: &Teller, writes: &mut Writes) -> io::Result<()> {
    connect(http).await?;
    teller.online();
    loop {
        let write = match timeout(http.poll, writes.next()).await {
            Ok(Some(write)) => write,
            Ok(None) => return Ok(()),
            Err(_) => {
                connect(http).await?;
                continue;
            }
        };
        teller.written(write.ticket, call(http, &write).await?);
    }
}

/// The outer error takes the device offline, and so has it given all its states when it is back.
async fn call(http: &Http, write: &Write) -> io::Result<Result<(), String>> {
    let deadline = Instant::now() + STALE;
    loop {
        let request = http.request(write.outlet, &write.values).map_err(|why| why.to_string());
        let request = match request.and_then(|it| build(it).map_err(|why| why.to_string())) {
            Ok(request) => request,
            Err(why) => return Ok(Err(why)),
        };
        let answer = in_time(exchange(connect(http).await?, request)).await;
        let status = answer.map_err(doing("get an answer"))?;
        let (is_busy, why) = (BUSY.contains(&status), format!("it answered {status}"));
        if is_busy && Instant::now() + RETRY < deadline {
            sleep(RETRY).await;
        } else if is_busy && !write.is_perishable {
            return Err(io::Error::other(why));
        } else {
            // A redirection is not followed, since it could take the token anywhere.
            return Ok(status.is_success().then_some(()).ok_or(why));
        }
    }
}

fn build(
    Outgoing { method, target, headers, body }: Outgoing,
) -> hyper::http::Result<Request<String>> {
    let request = Request::builder().method(method).uri(target).header("connection", "close");
    headers
        .into_iter()
        .fold(request, |request, (name, value)| request.header(name, value))
        .body(body)
}

async fn connect(http: &Http) -> io::Result<Box<dyn Stream>> {
    let (host, network) = net::given(http.transport.host(), "host")?;
    let stream = net::connect(host, network).await?;
    if !http.is_secure {
        return Ok(Box::new(stream));
    }
    let secured = in_time(secure(stream, &host.name, Protocol::Http1)).await;
    secured.map_err(doing(format!("make a secure connection to {host}")))
}
