//! Connections that a service makes itself, with TLS or without.
//!
//! It trusts the system's certificates, or else those that `SSL_CERT_FILE` names. A peer that is
//! not to be trusted, or does not speak TLS, gives [`io::ErrorKind::InvalidData`].

use std::io;
use std::sync::{Arc, LazyLock};

use hyper::{Request, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// What will be spoken on a connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Http1,
    Http2,
}

pub(crate) fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "the provider that replaces ring needs a large C build")]
    ring::default_provider().into()
}

/// Connects to the host of an `http` or an `https` address.
pub async fn open(uri: &Uri, protocol: Protocol) -> io::Result<Box<dyn Stream>> {
    let is_secure = uri.scheme_str() == Some("https");
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let port = uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 });
    let stream = TcpStream::connect((host, port)).await?;
    stream.set_nodelay(true)?;
    if is_secure { secure(stream, host, protocol).await } else { Ok(Box::new(stream)) }
}

/// Starts TLS with a peer that must prove itself to be `host`.
pub async fn secure(
    stream: TcpStream,
    host: &str,
    protocol: Protocol,
) -> io::Result<Box<dyn Stream>> {
    static CONFIG: LazyLock<ClientConfig> = LazyLock::new(|| {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        let builder = ClientConfig::builder_with_provider(provider());
        let builder = builder.with_safe_default_protocol_versions().expect("ring has them");
        builder.with_root_certificates(roots).with_no_client_auth()
    });
    let mut config = CONFIG.clone();
    config.alpn_protocols.extend((protocol == Protocol::Http2).then(|| b"h2".into()));
    let name = host.to_owned().try_into().map_err(io::Error::other)?;
    Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, stream).await?))
}

/// Makes one request in HTTP/1.1. The answer's body is never read, so it can be of any size.
pub async fn exchange(stream: Box<dyn Stream>, request: Request<String>) -> io::Result<StatusCode> {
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
