// Serves the MiniWoB++ pages on loopback, and receives each episode's reward.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css", ".png": "image/png", ".gif": "image/gif" };

/* global core, addEventListener */
/** Runs in the page, after the task's own scripts. */
function runEpisode(episode, seed) {
  const endEpisode = core.endEpisode;
  core.endEpisode = (reward, ...rest) => {
    fetch(`/reward?episode=${episode}&value=${reward}`);
    endEpisode(reward, ...rest);
  };
  addEventListener("load", () => {
    Math.seedrandom(seed);
    core.EPISODE_MAX_TIME = 24 * 3600 * 1000;
    core.startEpisodeReal();
    core.clearTimer();
    core.hideDisplay();
  });
}

export class Site {
  #server = createServer((request, response) => this.#answer(request, response).catch(() => response.writeHead(404).end()));
  #pages;
  #episodes = [];
  host = "";

  constructor(pages) {
    this.#pages = pages;
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.host = `127.0.0.1:${this.#server.address().port}`;
  }

  /** The address of a new episode, and a promise of its first reward, which is the one that MiniWoB++ counts. */
  episode(task, seed) {
    const url = `http://${this.host}/miniwob/${task}.html?episode=${this.#episodes.length}`;
    // With the task in the seed, a task's variants get different problems.
    return { url, reward: new Promise((receive) => this.#episodes.push({ seed: `${task} ${seed}`, receive })) };
  }

  async #answer(request, response) {
    const { host, pathname, searchParams } = new URL(request.url, `http://${this.host}`);
    if (host !== this.host) throw new Error("This is no proxy.");
    const id = searchParams.get("episode");
    const episode = this.#episodes[id];
    if (pathname === "/reward") {
      episode.receive(Number(searchParams.get("value")));
      return response.writeHead(204).end();
    }
    const file = await readFile(join(this.#pages, pathname));
    const added = episode ? `<script>(${runEpisode})(${id}, ${JSON.stringify(episode.seed)})</script>` : "";
    const headers = { "content-type": TYPES[extname(pathname)] ?? "application/octet-stream", "cache-control": "max-age=3600" };
    response.writeHead(200, headers).end(Buffer.concat([file, Buffer.from(added)]));
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
