//! The PostgreSQL and SeaweedFS that all of these tests share. Each test has a database and a prefix of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::support::*;

#[derive(Deserialize)]
struct Servers {
    dir: String,
    server: String,
    psql: Vec<String>,
    bucket: String,
    variables: BTreeMap<String, String>,
}

/// The script ends its servers once this process has closed the script's input.
static SERVERS: LazyLock<(Servers, Child)> = LazyLock::new(|| {
    let mut command = Command::new("node");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cluster/servers.mjs"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
    let line = line.expect("the servers start; `scripts/test` installs them and puts them on PATH").unwrap();
    (serde_json::from_str(&line).unwrap(), child)
});

/// An empty database, and a place for blobs.
pub struct Stores {
    name: String,
    key: String,
}

impl Stores {
    pub fn new() -> Self {
        let name = format!("test_{}", fastrand::u64(..));
        psql("postgres", &format!("CREATE DATABASE {name}"));
        Self { name, key: std::iter::repeat_with(|| fastrand::digit(16)).take(64).collect() }
    }

    /// The database's address for a client that trusts the authority of this name.
    pub fn url(&self, authority: &str) -> String {
        format!("{}{}?sslrootcert={}/{authority}.pem", SERVERS.0.server, self.name, SERVERS.0.dir)
    }

    pub fn query(&self, sql: &str) -> String {
        psql(&self.name, sql)
    }

    /// Makes `berth` a node. It keeps its key if it has one.
    pub fn join(&self, berth: &Berth) -> Berth {
        if !berth.key_file().exists() {
            fs::write(berth.key_file(), &self.key).unwrap();
            fs::set_permissions(berth.key_file(), fs::Permissions::from_mode(0o600)).unwrap();
        }
        set_rules(berth, &fs::read_to_string(berth.config_file()).unwrap_or_default());
        let berth = SERVERS.0.variables.iter().fold(berth.clone(), |it, (name, value)| it.env(name, value));
        let blobs = format!("s3://{}/{}", SERVERS.0.bucket, self.name);
        berth.env("BERTH_CLUSTER_DATABASE", self.url("authority")).env("BERTH_CLUSTER_BLOBS", blobs)
    }
}

/// Gives a node these settings.
pub fn set_rules(node: &Berth, rules: &str) {
    node.write_config(format!("{rules}\n[cluster]\nlisten = '127.0.0.1:0'\n"));
}

#[track_caller]
fn psql(database: &str, sql: &str) -> String {
    let (program, arguments) = SERVERS.0.psql.split_first().unwrap();
    let output =
        Output::of(Command::new(program).args(arguments).args(["--dbname", database, "--command", sql]));
    assert_eq!(output.code, Some(0), "{output:?}");
    output.stdout.trim_end().into()
}
