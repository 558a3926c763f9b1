// The fewest CDP commands that do each step: no MCP, no checks, no waiting but for a page to load.
import { open } from "node:fs/promises";
import { Chrome, openPage } from "../lib/cdp.js";
import { orStop } from "../lib/mcp.js";

/**
 * @param {import("../types.js").Launch} launch
 * @param {boolean} pressesKeys whether text is typed with a key for each character, all sent at once
 * @returns {Promise<import("../types.js").Driver>}
 */
async function start(launch, pressesKeys) {
  const chrome = new Chrome(launch);
  const stop = () => chrome.close();
  const sessionId = await orStop(openPage(chrome, launch.viewport), stop);
  /** @type {(method: string, params?: object) => Promise<any>} */
  const send = (method, params) => chrome.send(method, params, sessionId);

  /** @param {string} expression */
  async function value(expression) {
    const reply = await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (reply.exceptionDetails) throw new Error(reply.result.description);
    return reply.result.value;
  }

  /** @param {string} element */
  async function click(element) {
    const { x, y, width, height } = await value(`${element}.getBoundingClientRect().toJSON()`);
    const press = { x: x + width / 2, y: y + height / 2, button: "left", clickCount: 1 };
    const events = ["mousePressed", "mouseReleased"];
    await Promise.all(events.map((type) => send("Input.dispatchMouseEvent", { type, ...press })));
  }

  /** @param {string} url */
  async function openAnother(url) {
    const page = await openPage(chrome, launch.viewport);
    await Promise.all([chrome.next("Page.loadEventFired"), chrome.send("Page.navigate", { url }, page)]);
    return page;
  }

  return {
    navigate: (url) => Promise.all([chrome.next("Page.loadEventFired"), send("Page.navigate", { url })]),
    snapshot: async () => [await value("document.body.innerText")],
    async tree() {
      const { nodes } = await send("Accessibility.getFullAXTree");
      return [nodes.map((/** @type {any} */ node) => node.name?.value ?? "").join("\n")];
    },
    // There are no refs here: a benchmark's own pages give each control its name as an id.
    ref: (snapshot, _role, name) => (snapshot.includes(name) ? `document.getElementById(${JSON.stringify(name)})` : undefined),
    async fill(element, text) {
      await value(`${element}.focus()`);
      if (!pressesKeys) return send("Input.insertText", { text });
      const events = [...text].flatMap((key) => [{ type: "keyDown", key, text: key }, { type: "keyUp", key }]);
      return Promise.all(events.map((event) => send("Input.dispatchKeyEvent", event)));
    },
    click,
    submit: (element) => Promise.all([chrome.next("Page.loadEventFired"), click(element)]),
    evaluate: async (expression) => JSON.stringify(await value(expression)),
    async screenshot() {
      return Buffer.from((await send("Page.captureScreenshot", { optimizeForSpeed: true })).data, "base64");
    },
    openAnother,
    async visitAfresh(url, expression) {
      const page = await openAnother(url);
      return (await chrome.send("Runtime.evaluate", { expression, returnByValue: true }, page)).result.value;
    },
    async download(url) {
      const { browserContextId } = (await send("Target.getTargetInfo")).targetInfo;
      const behavior = { behavior: "allowAndName", downloadPath: launch.dir, eventsEnabled: true };
      await chrome.send("Browser.setDownloadBehavior", { ...behavior, browserContextId });
      const ended = chrome.next("Browser.downloadProgress", ({ params }) => params.state !== "inProgress");
      const [{ params }] = await Promise.all([ended, send("Page.navigate", { url })]);
      const path = `${launch.dir}/${params.guid}`;
      const file = await open(path);
      await file.sync().finally(() => file.close());
      return path;
    },
    stop,
  };
}

/** @type {import("../types.js").Contestant} */
export const floor = { id: "floor", title: "Floor", kind: "floor", start: (launch) => start(launch, false) };

/**
 * The least that a job can take with real keys: its snapshots are only the page's text.
 * @type {import("../types.js").Contestant}
 */
export const keys = {
  id: "keys",
  title: "Floor with keys",
  kind: "bound",
  start: async (launch) => ({ ...(await start(launch, true)), tree: undefined }),
};
