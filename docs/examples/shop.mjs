// A practice shop for the guides. Run it with `node docs/examples/shop.mjs`; it keeps nothing on disk.
// Sign in as ada, with the password lamp-oil-42. The front page has two bugs on purpose.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { stdout } from "node:process";
import { text } from "node:stream/consumers";
import { URL, URLSearchParams } from "node:url";

const ORIGIN = "http://localhost:3000";
const PAGE_SIZE = 5;
const products = [
  { name: "Desk lamp", price: "24.00" },
  { name: "Chair", price: "80.00" },
  { name: "Kettle", price: "31.50" },
  { name: "Bookshelf", price: "64.00" },
];
const orders = Array.from({ length: 12 }, (_, n) => ({ id: 1001 + n, ...products[n % products.length], isPaid: n > 0 }));
const signedIn = new Set();

const STYLE = `body { font-family: sans-serif }
.offer { width: 200px; overflow: hidden }
.offer button { width: 260px }
`;

const SCRIPT = `async function showProducts() {
  const response = await fetch("/api/products");
  const { products } = await response.json();
  const items = products.map((product) => "<li>" + product.name + ", " + product.price);
  document.querySelector("#products").innerHTML = items.join("");
}
showProducts();
`;

const FRONT = `<ul id="products"><li>Loading…</ul>
<div class="offer"><button>See this week's offer</button></div>
<p><a href="/orders">Your orders</a></p><script src="/app.js"></script>`;

const LOGIN = `<form method="post" action="/login">
<p><label>Name <input name="name" autocomplete="username"></label></p>
<p><label>Password <input name="password" type="password"></label></p>
<button>Sign in</button></form>`;

const send = (type, body, headers = {}) => ({ status: 200, headers: { "content-type": `${type}; charset=utf-8`, ...headers }, body });
const redirect = (location, headers = {}) => ({ status: 303, headers: { location, ...headers } });
const page = (title, body) =>
  send("text/html", `<!doctype html><title>${title}</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="/app.css"><h1>${title}</h1>${body}`);
const state = (order) => (order.isPaid ? "paid" : "due");

function signIn(form) {
  if (form.get("name") !== "ada" || form.get("password") !== "lamp-oil-42") {
    return page("Sign in", `<p>Wrong name or password.</p>${LOGIN}`);
  }
  const cookie = `shop=${randomUUID()}`;
  signedIn.add(cookie);
  return redirect("/orders", { "set-cookie": `${cookie}; HttpOnly` });
}

function listOrders(query) {
  const word = query.get("q") ?? "";
  const from = Number(query.get("from"));
  const found = orders.filter((order) => order.name.toLowerCase().includes(word.toLowerCase()));
  const rows = found
    .slice(from, from + PAGE_SIZE)
    .map((order) => `<tr><td><a href="/orders/${order.id}">${order.id}</a><td>${order.name}<td>${order.price}<td>${state(order)}`);
  const next = new URLSearchParams({ q: word, from: from + PAGE_SIZE });
  return page("Orders", `<form><label>Search <input name="q"></label></form>
<table><thead><tr><th>Order<th>Item<th>Total<th>State<tbody>${rows.join("")}</table>
${from + PAGE_SIZE < found.length ? `<a href="/orders?${next}">Next</a>` : ""}`);
}

function showOrder(order) {
  const pay = order.isPaid ? "" : `<form method="post"><button>Pay ${order.price}</button></form>`;
  return page(`Order ${order.id}`, `<p>${order.name}, ${order.price}, ${state(order)}</p>
<p><a href="/orders/${order.id}/invoice">Invoice</a></p>${pay}`);
}

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, ORIGIN);
  const isPost = request.method === "POST";
  if (pathname === "/") return page("Shop", FRONT);
  if (pathname === "/app.css") return send("text/css", STYLE);
  if (pathname === "/app.js") return send("text/javascript", SCRIPT);
  if (pathname === "/api/products") return send("application/json", JSON.stringify({ products }));
  if (pathname === "/login") return isPost ? signIn(new URLSearchParams(await text(request))) : page("Sign in", LOGIN);

  if (!request.headers.cookie?.split("; ").some((cookie) => signedIn.has(cookie))) return redirect("/login");
  if (pathname === "/orders") return listOrders(searchParams);
  const [, id, invoice] = pathname.match(/^\/orders\/(\d+)(\/invoice)?$/) ?? [];
  const order = orders.find((order) => order.id === Number(id));
  if (!order) return { ...page("Not found", ""), status: 404 };
  if (invoice) {
    const disposition = `attachment; filename="invoice-${id}.txt"`;
    return send("text/plain", `Invoice ${id}: ${order.name}, ${order.price}\n`, { "content-disposition": disposition });
  }
  if (!isPost) return showOrder(order);
  order.isPaid = true;
  return redirect(pathname);
}

createServer(async (request, response) => {
  const { status, headers, body } = await answer(request);
  response.writeHead(status, headers).end(body);
}).listen(3000, "127.0.0.1", () => stdout.write(`The shop is at ${ORIGIN}/\n`));
