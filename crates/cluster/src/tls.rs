//! Mutual TLS between nodes. Each derives the same key pair from the cluster's key, and trusts only that.

use std::time::Duration;

use berth_store::ClusterError;
use berth_store::cluster::Cluster;
use rcgen::{CertificateParams, KeyPair};
use secrecy::ExposeSecret;
use tonic::transport::{self, Certificate, ClientTlsConfig, ServerTlsConfig};

const NAME: &str = "node.berth.invalid";
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(5);
/// What comes before the 32 bytes of an Ed25519 key in PKCS #8 (RFC 8410).
const PKCS8_HEADER: [u8; 16] = [0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20];

pub(crate) struct Identity {
    own: transport::Identity,
    trusted: Certificate,
}

impl Identity {
    pub(crate) fn of(cluster: &Cluster) -> Result<Self, berth_store::Error> {
        let make = || {
            let key =
                KeyPair::try_from([&PKCS8_HEADER[..], cluster.shared_secret().expose_secret()].concat())?;
            let pem = CertificateParams::new([NAME.to_owned()])?.self_signed(&key)?.pem();
            let own = transport::Identity::from_pem(&pem, key.serialize_pem());
            Ok(Self { own, trusted: Certificate::from_pem(pem) })
        };
        make().map_err(|error: rcgen::Error| ClusterError::Identity(error.to_string()).into())
    }

    pub(crate) fn of_client(&self) -> ClientTlsConfig {
        ClientTlsConfig::new()
            .identity(self.own.clone())
            .ca_certificate(self.trusted.clone())
            .domain_name(NAME)
    }

    pub(crate) fn of_server(&self) -> ServerTlsConfig {
        let config = ServerTlsConfig::new().identity(self.own.clone());
        config.client_ca_root(self.trusted.clone()).timeout(HANDSHAKE_DEADLINE)
    }
}
