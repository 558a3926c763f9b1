// A shop that reads a request and then drops its connection. It prints its port, and appends each request to LOG.
//
//   node dropping.mjs http|tls12|tls13|h2 LOG PEM
//
// /drop/HOW drops every request, /flaky/HOW only the first. /closing answers and then closes, /cut breaks off in
// its body, and /slow never answers. /warmN are answered three at a time, so that each has needed a connection of its own.
import { appendFileSync, readFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import net from "node:net";

const [protocol, log, pem] = process.argv.slice(2);
const identity = { key: readFileSync(pem), cert: readFileSync(pem) };
const server = {
  http: () => http.createServer(),
  tls12: () => https.createServer({ ...identity, maxVersion: "TLSv1.2" }),
  tls13: () => https.createServer(identity),
  h2: () => http2.createSecureServer(identity),
}[protocol]();
server.keepAliveTimeout = 600_000;

// Each connection passes through a relay, which can end it whatever the layers above would do.
const connections = new Map();
const relay = net.createServer({ allowHalfOpen: true }, (outer) => {
  const inner = net.connect({ port: server.address().port, host: "127.0.0.1", allowHalfOpen: true });
  inner.on("connect", () => connections.set(inner.localPort, { outer, inner }));
  for (const socket of [outer, inner]) socket.on("error", () => {});
  outer.pipe(inner).pipe(outer);
});
const secured = new Map();
server.on(protocol === "http" ? "connection" : "secureConnection", (socket) => secured.set(socket.remotePort, socket));

const ways = {
  fin: ({ outer }) => outer.end(),
  reset: ({ outer }) => outer.resetAndDestroy(),
  // TLS's close_notify, and over HTTP/2 a GOAWAY before it.
  goodbye: ({ socket, session }) => {
    session?.goaway();
    setTimeout(() => socket.end(), 20);
  },
  // The same, from a server that waits for the client to close first.
  lingering: (connection) => {
    connection.outer.end = () => {};
    ways.goodbye(connection);
  },
  interim: ({ socket }) => socket.end("HTTP/1.1 103 Early Hints\r\n\r\n"),
  half: ({ socket, outer }) => {
    socket.write("HTTP/1.1 200 OK\r\nContent-");
    setTimeout(() => outer.resetAndDestroy(), 20);
  },
};

const pay = "({ data }) => fetch(data, { method: 'POST' }).catch(() => fetch('/failed'))";
const pages = {
  "/": ["text/html", "<form method=post><button id=form>Pay</button></form><button id=script>Pay by script</button>"],
  "/worker.js": ["text/javascript", `onmessage = ${pay}`],
  "/shared.js": ["text/javascript", `onconnect = ({ ports }) => (ports[0].onmessage = ${pay})`],
};

const seen = new Set();
const warming = [];
server.on("request", (request, response) => {
  const { method, url, socket } = request;
  const connection = { ...connections.get(socket.remotePort), socket: secured.get(socket.remotePort), session: request.stream?.session };
  request.resume().on("end", () => {
    appendFileSync(log, `${method} ${url}\n`);
    const [, kind, how] = url.split(/[/?]/);
    const isFirst = !seen.has(url);
    seen.add(url);
    if (kind === "drop" || (kind === "flaky" && isFirst)) return ways[how](connection);
    if (kind === "closing") return connection.socket.end("HTTP/1.0 200 OK\r\n\r\nall of it");
    if (kind === "cut") return connection.socket.end("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nall");
    if (kind === "slow") return;
    if (kind.startsWith("warm")) return warming.push(response) === 3 && warming.splice(0).forEach((it) => it.end());
    // Soon after this answer, nothing more of the connection reaches the client.
    if (kind === "last") setTimeout(() => connection.inner.unpipe(connection.outer), 5000);
    const [type, body] = pages[url] ?? ["text/html", "fine"];
    response.writeHead(200, { "content-type": type }).end(body);
  });
});
server.listen(0, "127.0.0.1", () => relay.listen(0, "127.0.0.1", () => console.log(relay.address().port)));
process.stdin.resume().on("end", () => process.exit());
