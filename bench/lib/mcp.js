// An MCP server over stdio or HTTP, through the official client.
/** @import {CallToolResult} from "@modelcontextprotocol/sdk/types.js" */
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const KEPT_STDERR = 100_000;

/** @param {CallToolResult} result */
const textOf = ({ content }) => content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");

export class Server {
  #client = new Client({ name: "berth-bench", version: "1" });
  /** Of a server on stdio. */
  pid = 0;
  /** The end of what it has written to its standard error. */
  stderr = "";

  /**
   * @param {string} command
   * @param {string[]} args
   * @param {{dir: string, env: Record<string, string>}} launch
   */
  static async start(command, args, { dir, env }) {
    const server = new Server();
    const transport = new StdioClientTransport({ command, args, env, cwd: dir, stderr: "pipe" });
    transport.stderr?.on("data", (chunk) => (server.stderr = (server.stderr + chunk).slice(-KEPT_STDERR)));
    await server.#client.connect(transport).catch((error) => {
      throw new Error(`${command} did not start: ${error.message} ${server.stderr.slice(-500)}`);
    });
    server.pid = transport.pid ?? 0;
    return server;
  }

  /**
   * @param {string} url
   * @param {string} [token]
   */
  static async reach(url, token) {
    const [server, requestInit] = [new Server(), token ? { headers: { authorization: `Bearer ${token}` } } : {}];
    await server.#client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    return server;
  }

  get hasEnded() {
    return !this.#client.transport;
  }

  /**
   * Throws only if there is no result, not if the result is an error.
   * @param {string} name
   * @param {Record<string, unknown>} args
   * @param {number} [timeout]
   */
  async attempt(name, args, timeout) {
    const asked = this.#client.callTool({ name, arguments: args }, undefined, { timeout });
    const result = /** @type {CallToolResult} */ (await asked);
    return { ...result, text: textOf(result) };
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [args]
   */
  async call(name, args = {}) {
    const result = await this.attempt(name, args);
    if (result.isError) throw new Error(`${name}: ${result.text.slice(0, 500)}`);
    return result;
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [args]
   */
  async text(name, args) {
    return (await this.call(name, args)).text;
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [args]
   */
  async image(name, args) {
    const { content, text } = await this.call(name, args);
    const image = content.find((block) => block.type === "image");
    if (!image) throw new Error(`${name} returned no image: ${text}`);
    return Buffer.from(image.data, "base64");
  }

  async tools() {
    const tools = [];
    let cursor;
    do {
      const page = await this.#client.listTools({ cursor });
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
    return tools;
  }

  close() {
    return this.#client.close();
  }
}

/**
 * Starts a server that listens on a port.
 * @param {string} command
 * @param {string[]} args
 * @param {{dir?: string, env: Record<string, string>}} launch
 * @param {RegExp} announcement on its standard error, whose first group is the address
 */
export async function listen(command, args, { dir, env }, announcement) {
  const server = spawn(command, args, { env, cwd: dir });
  const exited = once(server, "exit");
  for await (const [said] of on(server.stderr, "data", { signal: AbortSignal.timeout(60_000) })) {
    const url = announcement.exec(String(said))?.[1];
    if (url) return { url, stop: () => (server.kill(), exited) };
  }
  throw new Error(`${command} did not start.`);
}

/**
 * Finds refs in a snapshot that has a line for each control, with `role "name"` on it.
 * @param {RegExp} pattern whose first group is the ref
 * @returns {import("../types.js").Driver["ref"]}
 */
export const refByLine = (pattern) => (snapshot, role, name) =>
  snapshot
    .split("\n")
    .find((line) => line.includes(`${role} "${name}"`))
    ?.match(pattern)?.[1];

/**
 * Waits for a server's first call. If that fails there is no driver to stop the server with, so this stops it.
 * @template T
 * @param {Promise<T>} call
 * @param {() => Promise<unknown>} stop
 */
export async function orStop(call, stop) {
  try {
    return await call;
  } catch (error) {
    await stop();
    throw error;
  }
}
