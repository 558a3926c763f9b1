// Serves the applications on loopback, and keeps what each run of a task reports.
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { json } from "node:stream/consumers";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
/** No library can ask another host for fonts, tiles or a licence. */
const POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'";

const shell = (run) => `<!doctype html><html lang=en><meta charset=utf-8><title>Gallery</title>
<link rel=icon href=data:,><link rel=stylesheet href=app.css>
<script>{
  let count = 0;
  const send = navigator.sendBeacon.bind(navigator);
  window.report = (values) => send("/report", JSON.stringify({ run: ${run}, order: ++count, values }));
}</script>
<body><div id=app></div><script type=module src=app.js></script>`;

export class Site extends EventEmitter {
  /** Folders by the start of the address at which they are served. */
  folders = new Map();
  #run = 0;
  #reports = [];
  #server = createServer((request, response) => this.#answer(request, response).catch(() => response.writeHead(404).end()));

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.host = `127.0.0.1:${this.#server.address().port}`;
  }

  /** Forgets the reports so far, and ignores those that an earlier page still sends. */
  nextRun() {
    this.#run++;
    this.#reports = [];
  }

  /** The latest value that the page has reported under each name. */
  get received() {
    return Object.assign({}, ...this.#reports.toSorted((a, b) => a.order - b.order).map((it) => it.values));
  }

  async #answer(request, response) {
    const path = normalize(decodeURIComponent(new URL(request.url, "http://site").pathname));
    if (path === "/report") {
      const report = await json(request);
      if (report.run === this.#run) this.#reports.push(report);
      this.emit("report");
      return response.end();
    }
    const headers = { "content-security-policy": POLICY, "content-type": TYPES[extname(path) || ".html"] ?? "application/octet-stream" };
    // Stands for a server that takes a while, such as one that searches.
    if (path === "/slow") return setTimeout(() => response.writeHead(200, headers).end(), 300);
    if (path.endsWith("/")) return response.writeHead(200, headers).end(shell(this.#run));
    const [start, folder] = [...this.folders].find(([start]) => path.startsWith(start));
    const file = await readFile(join(folder, path.slice(start.length))).catch((error) => {
      if (!path.endsWith("/app.css")) throw error;
    });
    response.writeHead(200, headers).end(file);
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}
