// Three makes of one site: a form to sign in with, and behind it a table of orders and a button.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { serveAssets, serveBootstrap } from "./assets.js";
import { TOP } from "./machine.js";

/**
 * @typedef {object} Shop
 * @property {string} start the first page, whose form goes to `orders`
 * @property {(receipt: string) => string} orders the answer to the form; the page shows `receipt` only after a real click
 * @property {boolean} staysOnPage whether a script sends the form
 */

/** @param {number} count */
const rows = (count) =>
  Array.from({ length: count }, (_, n) => `<tr><td><a href="${n}">Order ${1000 + n}</a><td>${n + 5}.00<td>Paid`).join("");

/** @param {string} receipt */
const archiving = (receipt) => `<script>
Archive.onclick = (event) => { if (event.isTrusted) document.querySelector("output").value = "${receipt}" }
</script>`;

/** @returns {Shop} */
export const smallShop = () => ({
  start: `<!doctype html><title>Sign in</title><h1>Sign in</h1>
<form method="post" action="orders">
<p><label>Email <input id="Email" name="email"></label>
<p><label>Team <input id="Team" name="team"></label>
<p><button id="Continue">Continue</button>
</form>`,
  orders: (receipt) => `<!doctype html><title>Orders</title><h1>Orders</h1>
<p><button id="Archive">Archive</button> <output></output>
<table><tr><th>Order<th>Total<th>State${rows(30)}</table>${archiving(receipt)}`,
  staysOnPage: false,
});

/**
 * Has what most sites have: a framework from another origin, listeners for keys and input, and a long table.
 * @param {import("./arena.js").Arena} arena
 * @returns {Shop}
 */
export function bootstrapShop({ site }) {
  const bootstrap = serveBootstrap(site);
  /** @type {(title: string, content: string) => string} */
  const page = (title, content) => `<!doctype html><title>${title}</title>
<link rel="stylesheet" href="${bootstrap}css/bootstrap.min.css">
<main class="container"><h1>${title}</h1>${content}
<table class="table table-striped"><thead><tr><th>Order<th>Total<th>State<tbody>${rows(150)}</table></main>
<script src="${bootstrap}js/bootstrap.bundle.min.js"></script>
<script>
let heard = 0;
for (const type of ["keydown", "keyup", "input"]) document.addEventListener(type, () => heard++);
</script>`;
  /** @param {string} name */
  const field = (name) => `<div class="mb-3"><label class="form-label" for="${name}">${name}</label>
<input class="form-control" id="${name}" name="${name.toLowerCase()}"></div>`;
  /** @param {string} name */
  const button = (name) => `<button class="btn btn-primary" id="${name}">${name}</button>`;
  return {
    start: page("Sign in", `<form method="post" action="orders">${field("Email")}${field("Team")}${button("Continue")}</form>`),
    orders: (receipt) => page("Orders", `<p>${button("Archive")} <output></output>${archiving(receipt)}`),
    staysOnPage: false,
  };
}

/**
 * Builds the gallery's Ant Design application, whose page `?orders` is the shop.
 * @param {import("./arena.js").Arena} arena
 * @returns {Promise<Shop>}
 */
export async function reactShop({ site, dir }) {
  const [app, out] = [join(TOP, "tests/gallery/sets/forms/antd/app.jsx"), join(dir, "react")];
  const options = ["--bundle", "--minify", "--format=esm", "--jsx=automatic", `--outdir=${out}`];
  await promisify(execFile)(join(TOP, "scripts/js/node_modules/.bin/esbuild"), [app, ...options]);
  const assets = serveAssets(site, "react", out);
  return {
    start: `<!doctype html><title>Orders</title><link rel="stylesheet" href="${assets}app.css">
<script>window.report = () => {}</script><div id="app"></div><script type="module" src="${assets}app.js"></script>`,
    orders: (receipt) => receipt,
    staysOnPage: true,
  };
}
