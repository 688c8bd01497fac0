//! What a listener proves itself with, for TLS.

use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{self, ServerConfig};

#[derive(Clone)]
pub struct Certificate(pub(crate) TlsAcceptor);

#[derive(Debug, thiserror::Error)]
pub enum CertificateError {
    #[error("the certificate's file has no certificate in PEM")]
    Chain,
    #[error("the key's file has no private key in PEM, or only one that needs a password")]
    Key,
    #[error("the certificate and the key cannot be used together: {0}")]
    Unusable(#[from] rustls::Error),
}

impl Certificate {
    /// `chain` has the listener's own certificate first.
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, CertificateError> {
        let [chain, key] =
            [chain, key].map(|it| it.strip_prefix("\u{feff}".as_bytes()).unwrap_or(it));
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(chain).collect();
        let chain = chain.ok().filter(|chain| !chain.is_empty()).ok_or(CertificateError::Chain)?;
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| CertificateError::Key)?;
        let mut config = ServerConfig::builder_with_provider(crate::dial::provider())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)?;
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(Certificate(Arc::new(config).into()))
    }
}
