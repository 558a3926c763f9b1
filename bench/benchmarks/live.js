// How soon a person sees their key press in the live view, and how old the pictures of a slow viewer are.
import { setTimeout as sleep } from "node:timers/promises";
import { Chrome, openPage } from "../lib/cdp.js";
import { median } from "../lib/measure.js";

const KEYS = 40;
const BETWEEN_KEYS_MS = 150;
const WATCH_MS = 5000;
const SLOW_MS = 300;
const BITS = 16;
const BAR_PX = 32;

/**
 * A page that shows a number as black and white bars, which outlast JPEG.
 * @param {string} script that calls `show`
 */
const bars = (script) => `<body style="margin: 0"><canvas id=bars width=${BITS * BAR_PX} height=${BAR_PX}></canvas><script>
  const pen = bars.getContext("2d");
  function show(number) {
    for (let bit = 0; bit < ${BITS}; bit++) {
      pen.fillStyle = number & (1 << bit) ? "white" : "black";
      pen.fillRect(bit * ${BAR_PX}, 0, ${BAR_PX}, ${BAR_PX});
    }
  }
  ${script}</script>`;

/** Runs in the viewer: notes when each picture came and was drawn, and the number in it. */
const PROBE = `Object.assign(window, { pictures: [], delay: 0 });
  addEventListener("keydown", (event) => (window.pressedAt = event.timeStamp), true);
  const decode = createImageBitmap, { drawImage } = CanvasRenderingContext2D.prototype;
  window.createImageBitmap = async (jpeg) => {
    window.cameAt = Date.now();
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    return decode(jpeg);
  };
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    drawImage.apply(this, args);
    const { data } = this.getImageData(0, ${BAR_PX / 2}, ${BITS * BAR_PX}, 1);
    let number = 0;
    for (let bit = 0; bit < ${BITS}; bit++) number |= (data[(bit + 0.5) * ${BAR_PX} * 4] > 127) << bit;
    pictures.push({ number, cameAt, drawnAt: performance.now() });
  };
  window.until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 20));
    return find();
  }`;

/**
 * Opens a session on `url`, and takes it over in a tab of `chrome`.
 * @param {import("../lib/installation.js").Installation} berth
 * @param {Chrome} chrome
 * @param {string} url
 */
async function takeOver(berth, chrome, url) {
  const sessionId = await berth.open(url);
  const link = await berth.server.call("request_human_takeover", { sessionId, reason: "A benchmark" });
  const tab = await openPage(chrome, { width: 1280, height: 800 });
  /** @param {string} expression */
  const value = async (expression) =>
    (await chrome.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true }, tab)).result.value;
  const loaded = chrome.next("Page.loadEventFired");
  await Promise.all([loaded, chrome.send("Page.navigate", { url: link.structuredContent?.url }, tab)]);
  await value(PROBE);
  await value("until(() => claim.checkVisibility()).then(() => claim.click())");
  await value("until(() => pictures.length && picture.height === room.clientHeight).then(() => sink.focus())");
  return { tab, value, close: () => berth.server.call("close_browser_session", { sessionId }) };
}

/** @type {import("../types.js").Benchmark} */
export const live = {
  id: "live",
  rounds: 3,
  async run(arena, rounds) {
    const keys = arena.site.route("keys", () => ({ body: bars("let n = 0; show(n); onkeydown = () => show(++n)") }));
    const tick = "(function tick() { show(Date.now()); requestAnimationFrame(tick) })()";
    const clock = arena.site.route("clock", () => ({ body: bars(tick) }));
    await arena.alone(async (berth, record) => {
      const chrome = new Chrome(await arena.launch());
      try {
        for (let round = 0; round < rounds; round++) {
          const typist = await takeOver(berth, chrome, keys);
          const times = [];
          for (let count = 1; count <= KEYS; count++, await sleep(BETWEEN_KEYS_MS)) {
            for (const type of ["keyDown", "keyUp"]) {
              await chrome.send("Input.dispatchKeyEvent", { type, key: "a", text: "a" }, typist.tab);
            }
            const shown = `until(() => pictures.find((it) => it.number === ${count}))`;
            times.push(await typist.value(`${shown}.then((it) => it.drawnAt - pressedAt)`));
          }
          record({ title: "From a key press to the changed picture, ms", targets: [{ atMost: 100 }] }, median(times));
          record({ title: `The slowest of ${KEYS} keys, ms` }, Math.max(...times));
          await typist.close();

          const watcher = await takeOver(berth, chrome, clock);
          const typicalAges = [];
          for (const [who, delay] of Object.entries({ "A fast viewer": 0, "A slow viewer": SLOW_MS })) {
            await watcher.value(`delay = ${delay}; pictures = []`);
            await sleep(WATCH_MS);
            /** @type {number[]} */
            const ages = await watcher.value(`pictures.map((it) => (it.cameAt - it.number) % ${2 ** BITS})`);
            record({ title: `${who}: pictures a second` }, (ages.length * 1000) / WATCH_MS);
            record({ title: `${who}: their age on arrival, ms` }, median(ages));
            typicalAges.push(median(ages));
          }
          record({ title: "The slow one's over the fast one's", targets: [{ atMost: 1 }] }, typicalAges[1] / typicalAges[0]);
          await watcher.close();
        }
      } finally {
        await chrome.close();
      }
    });
  },
};
