// Style sheets, scripts and fonts, served as a content delivery network would.
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { MODULES } from "./machine.js";

/** @type {Record<string, string>} */
export const TYPES = { ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2" };

/**
 * Serves a folder from the site's other origin, and returns its address.
 * @param {import("./site.js").Site} site
 * @param {string} name
 * @param {string} folder
 */
export function serveAssets(site, name, folder) {
  const headers = { "cache-control": "max-age=86400", "access-control-allow-origin": "*" };
  const url = site.route(name, async (path) => ({ body: await readFile(join(folder, path)), type: TYPES[extname(path)], headers }));
  return url.replace(site.host, site.otherHost);
}

/** @param {import("./site.js").Site} site */
export const serveBootstrap = (site) => serveAssets(site, "bootstrap", join(MODULES, "bootstrap/dist"));
