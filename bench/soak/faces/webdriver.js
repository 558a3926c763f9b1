// WebDriver. A tool that has no command there is called under `/v1`, with the same token and in the same session.
/** @import {Cable} from "../cable.js" */
/** @import {Face, Reply} from "./face.js" */
import { refusal } from "./face.js";
import { PlainHttp } from "./plain-http.js";

/** @typedef {(method: string, path: string, body?: unknown) => Promise<any>} Send Sends a command, and gives its value. */

const USUAL_TIMEOUT_MS = 30_000;
const ENTER = "\uE007";

/** Berth's code for each error of the specification. The others have the code at the start of their message. */
const CODES = /** @type {Record<string, string>} */ ({
  "element click intercepted": "element_not_interactable",
  "element not interactable": "element_not_interactable",
  "invalid session id": "no_such_session",
  "javascript error": "javascript_error",
  "no such alert": "not_found",
  "no such element": "no_such_element",
  "no such window": "tab_gone",
  "script timeout": "timeout",
  "stale element reference": "stale_element",
  timeout: "timeout",
  "unexpected alert open": "dialog_open",
});

/** A command ended in one of WebDriver's errors. */
class Refused extends Error {
  /** @param {{error: string, message: string}} value */
  constructor({ error, message }) {
    const [, code, rest] = message.match(/^(\w+): (.*)/s) ?? [];
    super(CODES[error] ? message : `${error}: ${rest ?? message}`);
    this.code = CODES[error] ?? code ?? "none";
  }
}

/** The commands that change nothing have failed, so the one that acts was never sent. */
class Unsent extends Error {}

/**
 * Gives the path of an element's commands.
 * @param {Send} send
 * @param {string} value
 */
async function find(send, value, using = "css selector") {
  const element = await send("POST", "/element", { using, value }).catch((error) => {
    throw error instanceof Refused && error.code === "result_uncertain" ? new Unsent(error.message) : error;
  });
  return `/element/${Object.values(element)[0]}`;
}

/** The commands that stand for each tool. @type {Record<string, (send: Send, args: any) => Promise<unknown>>} */
const COMMANDS = {
  navigate: (send, { url }) => send("POST", "/url", { url }),
  click: async (send, { selector }) => send("POST", `${await find(send, selector)}/click`, {}),
  type: async (send, { selector, text }) => send("POST", `${await find(send, selector)}/value`, { text }),
  fill_form: (send, { fields: [{ selector, value }] }) => COMMANDS.type(send, { selector, text: value }),
  async press_key(send, { selector }) {
    await send("POST", `${await find(send, selector)}/click`, {});
    const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: ENTER }));
    return send("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  },
  evaluate: (send, { expression }) => send("POST", "/execute/sync", { script: `return ${expression}`, args: [] }),
  wait_for: (send, { text }) => find(send, `//body//text()[not(parent::script) and contains(., "${text}")]/..`, "xpath"),
  handle_dialog: (send, { accept }) => send("POST", accept ? "/alert/accept" : "/alert/dismiss", {}),
  take_snapshot: (send) => send("GET", "/source"),
  take_screenshot: async (send) => (await send("GET", "/screenshot")).length,
  list_console_messages: (send) => send("POST", "/se/log", { type: "browser" }),
};

/** @implements {Face} */
export class WebDriver {
  name = "WebDriver";
  /** The WebDriver session, with the session of Berth's that it is in. @type {{id: string, session: unknown} | undefined} */
  #driver;

  /** @param {Cable} cable */
  constructor(cable) {
    this.cable = cable;
    this.principal = cable.principal;
    this.plain = new PlainHttp(cable);
  }

  /** @type {Face["attempt"]} */
  async attempt(tool, args, ms) {
    // A driver stays in its window, so a new one must join after the active tab has changed.
    if (["new_page", "close_tab"].includes(tool)) this.#driver = undefined;
    if ((tool !== "open_browser_session" && !COMMANDS[tool]) || args.passkey) return this.plain.attempt(tool, args, ms);
    try {
      return await this.#drive(tool, args, AbortSignal.timeout(ms));
    } catch (error) {
      if (error instanceof Unsent) return refusal("browser_unavailable", error.message);
      if (!(error instanceof Refused)) throw error;
      if (error.code === "tab_gone") this.#driver = undefined;
      // WebDriver has no way to leave a page that raises dialogs without end.
      if (tool === "navigate" && error.code === "dialog_open") return this.plain.attempt(tool, args, ms);
      return refusal(error.code, error.message);
    }
  }

  /**
   * @param {string} tool
   * @param {Record<string, unknown>} args
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #drive(tool, args, signal) {
    /** @type {Send} */
    const atRoot = async (method, path, body) => {
      const { status, body: answer } = await this.cable.request(method, `/wd/hub${path}`, body, signal);
      if (status !== 200) throw new Refused(answer.value);
      return answer.value;
    };
    /** @type {Send} */
    const send = (method, path, body) => atRoot(method, `/session/${this.#driver?.id}${path}`, body);
    const begin = async (/** @type {object} */ options) => {
      const alwaysMatch = { "berth:options": options, unhandledPromptBehavior: "ignore" };
      const { sessionId, capabilities } = await atRoot("POST", "/session", { capabilities: { alwaysMatch } });
      return (this.#driver = { id: sessionId, session: capabilities["berth:options"].session });
    };
    if (tool === "open_browser_session") {
      return { text: "", structuredContent: { sessionId: (await begin(args)).session } };
    }

    const ms = args.timeout ?? USUAL_TIMEOUT_MS;
    const prepare = async () => {
      if (this.#driver?.session !== args.sessionId) await begin({ session: args.sessionId });
      await send("POST", "/timeouts", { implicit: ms, pageLoad: ms, script: ms });
    };
    /** Drivers end with the listener, and the session goes on. @param {unknown} error */
    const lostDriver = (error) => error instanceof Refused && error.message.includes("WebDriver session");
    await prepare().catch((error) => {
      if (!lostDriver(error)) throw error;
      this.#driver = undefined;
      return prepare();
    });
    const value = await COMMANDS[tool](send, args).catch((error) => {
      throw lostDriver(error) ? new Unsent(error.message) : error;
    });
    return { text: JSON.stringify(value) };
  }

  drop() {
    this.cable.cut();
  }

  /** It keeps no connection between calls. */
  async rest() {}
}
