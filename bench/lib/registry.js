// An npm registry on loopback that serves some tarballs, so that `npx` works as it does with a published package.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

export class Registry {
  url = "";
  /** @type {Map<string, string | Buffer>} */
  #files = new Map();
  #server = createServer((request, response) => {
    const body = this.#files.get(decodeURIComponent(request.url ?? ""));
    response.writeHead(body ? 200 : 404, { "content-type": Buffer.isBuffer(body) ? "application/octet-stream" : "application/json" });
    response.end(body ?? "{}");
  });

  static async open() {
    const registry = new Registry();
    await once(registry.#server.listen(0, "127.0.0.1"), "listening");
    registry.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (registry.#server.address()).port}`;
    return registry;
  }

  /**
   * Makes a tarball the only version of its package.
   * @param {string} tarball
   */
  publish(tarball) {
    const manifest = JSON.parse(execFileSync("tar", ["-xzOf", tarball, "package/package.json"], { encoding: "utf8" }));
    const [{ name, version }, bytes] = [manifest, readFileSync(tarball)];
    const path = `/${name}/-/${version}.tgz`;
    const dist = { tarball: this.url + path, integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}` };
    this.#files.set(path, bytes);
    this.#files.set(`/${name}`, JSON.stringify({ name, "dist-tags": { latest: version }, versions: { [version]: { ...manifest, dist } } }));
  }

  /** The variables that keep npm to this registry. */
  get env() {
    return { npm_config_registry: this.url, npm_config_update_notifier: "false", npm_config_audit: "false" };
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}
