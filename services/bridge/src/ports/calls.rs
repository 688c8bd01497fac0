//! HTTP requests to a device, one at a time and in order, each on a connection of its own.

use std::io;
use std::sync::{Arc, LazyLock};

use dramaturg_devices::protocol::http::{Http, Outgoing};
use hyper::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use super::net::{self, doing, in_time};
use super::{Teller, Writes};

trait Stream: AsyncRead + AsyncWrite + Unpin {}

impl<T: AsyncRead + AsyncWrite + Unpin> Stream for T {}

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
    static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        #[allow(deprecated, reason = "the provider that replaces ring needs a large C build")]
        let builder = ClientConfig::builder_with_provider(ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions().expect("ring has them");
        Arc::new(builder.with_root_certificates(roots).with_no_client_auth()).into()
    });
    let (host, network) = net::given(http.transport.host(), "host")?;
    let stream = net::connect(host, network).await?;
    if !http.is_secure {
        return Ok(Box::new(stream));
    }
    let name = host.name.clone().try_into().map_err(io::Error::other)?;
    let secured = in_time(TLS.connect(name, stream)).await;
    Ok(Box::new(secured.map_err(doing(format!("make a secure connection to {host}")))?))
}

/// The answer's body is never read, so it can be of any size.
async fn exchange(stream: Box<dyn Stream>, request: Request<String>) -> io::Result<StatusCode> {
    // Some small servers know a header only with its capitals.
    let mut builder = hyper::client::conn::http1::Builder::new();
    let handshake = builder.title_case_headers(true).handshake(TokioIo::new(stream));
    let (mut sender, connection) = handshake.await.map_err(io::Error::other)?;
    let status = async { sender.send_request(request).await.map(|response| response.status()) };
    let carry = async {
        // However it ends, the request then has its answer or its error.
        _ = connection.await;
        std::future::pending().await
    };
    tokio::select! { status = status => status.map_err(io::Error::other), never = carry => never }
}
