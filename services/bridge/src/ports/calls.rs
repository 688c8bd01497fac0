//! HTTP requests to a device, one at a time and in order, each on a connection of its own.

use std::io;

use dramaturg_devices::protocol::http::{Http, Outgoing};
use dramaturg_service::dial::{Protocol, Stream, exchange, secure};
use hyper::Request;
use tokio::time::timeout;

use super::net::{self, doing, in_time};
use super::{Teller, Writes};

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
        let request = http.request(write.outlet, &write.values).map_err(|why| why.to_string());
        let result = match request.and_then(|request| build(request).map_err(|why| why.to_string()))
        {
            Ok(request) => {
                let answer = in_time(exchange(connect(http).await?, request)).await;
                let status = answer.map_err(doing("get an answer"))?;
                // A redirection is not followed, since it could take the token anywhere.
                status.is_success().then_some(()).ok_or_else(|| format!("it answered {status}"))
            }
            Err(why) => Err(why),
        };
        teller.written(write.ticket, result);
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
