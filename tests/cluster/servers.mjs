// Starts PostgreSQL, with TLS, and SeaweedFS for the tests beside this file. It prints where they are, and ends them when its
// input closes.
import { once } from "node:events";
import { chmod, chown, mkdtemp, rm } from "node:fs/promises";
import process from "node:process";
import { NOBODY, Postgres } from "../../bench/cluster/postgres.js";
import { BUCKET, Seaweed } from "../../bench/cluster/seaweed.js";
import { LOOPBACK, run } from "../../bench/cluster/service.js";

const dir = await mkdtemp("/tmp/berth-servers-");
const certify = (name, ...more) =>
  run(
    ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", `/CN=${name}`, "-keyout", `${name}.key`, "-out", `${name}.pem`, ...more],
    { cwd: dir },
  );
const tls = ["ssl=on", `ssl_cert_file=${dir}/server.pem`, `ssl_key_file=${dir}/server.key`];
const postgres = new Postgres(LOOPBACK, `${dir}/database.log`, [...tls, "max_connections=300"]);
const s3 = new Seaweed(LOOPBACK, `${dir}/s3.log`);
try {
  await Promise.all([chmod(dir, 0o755), certify("authority"), certify("stranger")]);
  const extensions = ["basicConstraints=CA:FALSE", `subjectAltName=IP:${LOOPBACK.address}`].flatMap((it) => ["-addext", it]);
  await certify("server", "-CA", "authority.pem", "-CAkey", "authority.key", ...extensions);
  if (process.getuid() === 0) await chown(`${dir}/server.key`, NOBODY, NOBODY);
  await Promise.all([postgres.create(), s3.create()]);
  const server = new URL("/", postgres.url()).href;
  console.log(JSON.stringify({ dir, server, psql: postgres.client("postgres"), bucket: BUCKET, variables: s3.variables }));
  await once(process.stdin.resume(), "end");
} finally {
  await Promise.all([postgres.remove(), s3.remove()]);
  await rm(dir, { recursive: true });
}
