//! A pool of connections to PostgreSQL, and the migrations of Berth's schema.

use std::error::Error as _;
use std::time::Duration;

use berth_config::DatabaseSettings;
use deadpool_postgres::{Manager, Object, Pool, PoolError};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tokio::time::timeout;
use tokio_postgres::config::SslMode;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Config, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::Error;
use crate::error::ClusterError;

/// Each file takes the schema to the version of its name. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("schema/1.sql")];
const CONNECTIONS: usize = 8;
/// This is shorter than a lease, so that the kernel has dropped an unsent statement before a node can revive.
const DEADLINE: Duration = Duration::from_secs(5);
const MIGRATION_DEADLINE: Duration = Duration::from_secs(60);
/// The server ends what a node that was cut off has left open.
const OPTIONS: &str =
    "-c idle_in_transaction_session_timeout=5000 -c tcp_keepalives_idle=10 -c tcp_keepalives_count=3";

pub(super) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(super) struct Postgres {
    pool: Pool,
    /// The server as messages name it.
    place: String,
}

/// A connection that is closed when it is dropped, unless it was put back. A statement may still be running on it.
pub(super) struct Connection(Option<Object>);

impl Postgres {
    pub(super) fn new(settings: &DatabaseSettings) -> Result<Self, Error> {
        Self::with_connections(settings, CONNECTIONS)
    }

    pub(super) fn with_connections(settings: &DatabaseSettings, count: usize) -> Result<Self, Error> {
        let place = settings.place.clone();
        let unusable = |cause: String| ClusterError::DatabaseSettings { place: place.clone(), cause };
        let mut config: Config = settings.url.expose().parse().map_err(|it| unusable(with_causes(&it)))?;
        config.ssl_mode(if settings.needs_tls { SslMode::Require } else { SslMode::Disable });
        config.application_name("berth").connect_timeout(DEADLINE).tcp_user_timeout(DEADLINE);
        config.options(format!("{OPTIONS} {}", config.get_options().unwrap_or_default()));
        if let Some(password) = settings.password.as_ref().filter(|_| config.get_password().is_none()) {
            config.password(password.expose());
        }
        let manager = Manager::new(config, MakeRustlsConnect::new(tls(settings).map_err(unusable)?));
        let pool = Pool::builder(manager).max_size(count).build().map_err(|it| unusable(it.to_string()))?;
        Ok(Self { pool, place })
    }

    /// Runs one statement, which is a transaction of its own.
    pub(super) async fn query(&self, statement: &str, parameters: Parameters<'_>) -> Result<Vec<Row>, Error> {
        let running = async {
            let mut connection = self.connect().await?;
            let client = connection.client()?;
            let prepared = client.prepare_cached(statement).await.map_err(|it| self.explain(it))?;
            let rows = client.query(&prepared, parameters).await.map_err(|it| self.explain(it))?;
            connection.put_back();
            Ok(rows)
        };
        self.within(DEADLINE, Box::pin(running)).await
    }

    pub(super) async fn first(
        &self,
        statement: &str,
        parameters: Parameters<'_>,
    ) -> Result<Option<Row>, Error> {
        Ok(self.query(statement, parameters).await?.into_iter().next())
    }

    /// Sets a fact unless it is set, and returns what it then is.
    pub(super) async fn first_fact(&self, name: &str, value: &str) -> Result<String, Error> {
        let statement = "INSERT INTO berth.facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING value";
        Ok(self.first(statement, &[&name, &value]).await?.map(|row| row.get(0)).unwrap_or_default())
    }

    pub(super) async fn connect(&self) -> Result<Connection, Error> {
        match self.pool.get().await {
            Ok(object) => Ok(Connection(Some(object))),
            Err(PoolError::Backend(error)) => Err(self.explain(error)),
            Err(error) => Err(self.away(error.to_string())),
        }
    }

    pub(super) async fn within<T>(
        &self,
        deadline: Duration,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        timeout(deadline, work).await.map_err(|_| {
            // The idle connections are most likely as dead.
            self.pool.retain(|_, _| false);
            self.away(format!("no answer within {} s", deadline.as_secs()))
        })?
    }

    /// Applies the migrations that the database lacks, all or none.
    pub(super) async fn migrate(&self) -> Result<(), Error> {
        let mut connection = self.within(DEADLINE, self.connect()).await?;
        let client = connection.client()?;
        let migrating = async {
            let transaction = client.transaction().await?;
            transaction.batch_execute("SELECT pg_advisory_xact_lock(hashtext('berth.migrations'))").await?;
            let exists =
                "SELECT to_regclass('berth.migrations') IS NOT NULL, to_regnamespace('berth') IS NOT NULL";
            let exists = transaction.query_one(exists, &[]).await?;
            if !exists.get::<_, bool>(1) {
                transaction.batch_execute("CREATE SCHEMA berth").await?;
            }
            if !exists.get::<_, bool>(0) {
                transaction
                    .batch_execute("CREATE TABLE berth.migrations (version integer PRIMARY KEY)")
                    .await?;
            }
            let newest = "SELECT coalesce(max(version), 0) FROM berth.migrations";
            let found: i32 = transaction.query_one(newest, &[]).await?.get(0);
            for (version, migration) in (1i32..).zip(MIGRATIONS).filter(|(version, _)| *version > found) {
                transaction.batch_execute(migration).await?;
                transaction.execute("INSERT INTO berth.migrations VALUES ($1)", &[&version]).await?;
            }
            transaction.commit().await.map(|()| found)
        };
        let found =
            self.within(MIGRATION_DEADLINE, async { migrating.await.map_err(|it| self.explain(it)) }).await?;
        if found as usize > MIGRATIONS.len() {
            let what = format!("The schema at {} has version {found}", self.place);
            return Err(ClusterError::Newer(what).into());
        }
        Ok(())
    }

    pub(super) fn explain(&self, error: tokio_postgres::Error) -> Error {
        match error.as_db_error() {
            Some(said) if said.code().code() == "BL001" => self.away("this node's lease has ended".into()),
            Some(said) if said.code().code() == "BL002" => ClusterError::Moved.into(),
            // Classes 28 and 3D are for a user, a password or a database that the server does not know.
            Some(said) if ["28", "3D"].iter().any(|class| said.code().code().starts_with(class)) => {
                ClusterError::DatabaseRefuses { place: self.place.clone(), cause: said.message().into() }
                    .into()
            }
            // Its details may quote a row.
            Some(said) => self.away(said.message().into()),
            None => self.away(with_causes(&error)),
        }
    }

    pub(super) fn away(&self, cause: String) -> Error {
        ClusterError::Database { place: self.place.clone(), cause }.into()
    }
}

impl Connection {
    pub(super) fn client(&mut self) -> Result<&mut Object, Error> {
        self.0.as_mut().ok_or_else(|| super::malformed("A connection"))
    }

    fn put_back(mut self) {
        self.0 = None;
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        drop(self.0.take().map(Object::take));
    }
}

fn tls(settings: &DatabaseSettings) -> Result<rustls::ClientConfig, String> {
    let mut roots = rustls::RootCertStore::empty();
    if let Some(path) = &settings.authority {
        let certificates =
            CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        roots.add_parsable_certificates(certificates.map_err(|it| format!("{}: {it}", path.display()))?);
        if roots.is_empty() {
            return Err(format!("{} holds no certificate in PEM form", path.display()));
        }
    } else if settings.needs_tls {
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    }
    #[allow(
        deprecated,
        reason = "the other provider needs a C toolchain for each target, and reqwest uses this one"
    )]
    let builder =
        rustls::ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().map_err(|it| it.to_string())?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}

fn with_causes(error: &tokio_postgres::Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}
