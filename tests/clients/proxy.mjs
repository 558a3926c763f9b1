// A TLS proxy that serves a port under /berth, and prints its own: node proxy.mjs PORT KEY CERTIFICATE
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";

const [port, key, cert] = process.argv.slice(2);
const onward = ({ url, method, headers }) =>
  request({ host: "127.0.0.1", port, method, path: url.replace(/^\/berth/, ""), headers: { ...headers, host: `127.0.0.1:${port}` } });

const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (incoming, reply) => {
  if (!incoming.url.startsWith("/berth/")) return void reply.writeHead(404).end();
  incoming.pipe(onward(incoming)).on("response", (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers)));
});
server.on("upgrade", (incoming, browser) => {
  const join = (answer, berth, head) => {
    const headers = Object.entries(answer.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    browser.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join("")}\r\n`);
    browser.write(head);
    for (const socket of [browser, berth]) socket.on("error", () => {});
    browser.pipe(berth).pipe(browser);
  };
  onward(incoming).on("upgrade", join).on("response", () => browser.destroy()).end();
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.resume().on("end", () => process.exit());
