// The console's lists: the person's own tabs, standing permissions, saved logins, access from afar, and ended sessions.
/** @import {Access, Desk, Ended, Login, Overview, OwnTab, Permission} from "./types.js" */
import { byId, fill, make } from "./dom.js";
import { ago } from "./session.js";

/**
 * @typedef {object} Line
 * @property {string} name
 * @property {string} facts
 * @property {string} [href]
 * @property {{verb: string, question?: string, command: object}} [action]
 */

const MOST_ENDED = 20;

/**
 * Why a line's action failed, by its command. It stays until the action is tried again.
 * @type {Map<string, string>}
 */
const problems = new Map();

/**
 * @param {Line} line
 * @param {Desk} desk
 */
function itemOf({ name, facts, href, action }, desk) {
  const key = JSON.stringify(action?.command);
  const problem = make("p", { className: "bad", role: "alert" }, problems.get(key) ?? "");
  const item = make("li", {}, make("div", {}, make("p", {}, href ? make("a", { href }, name) : name), make("p", { className: "soft" }, facts), problem));
  if (!action) return item;
  const button = make("button", { className: "risky", ariaLabel: `${action.verb} ${name}` }, action.verb);
  const report = (/** @type {string} */ words) => problems.set(key, (problem.textContent = words));
  button.onclick = () => desk.command({ button, question: action.question, report }, action.command);
  item.append(button);
  return item;
}

/**
 * @param {Permission} permission
 * @param {Desk} desk
 * @returns {Line}
 */
function ofPermission(permission, desk) {
  const { principal, sessionId, origin } = permission;
  const [name, where] = [origin || "Scripts", sessionId ? `in ${desk.sessionOf(sessionId)?.summary.name ?? sessionId}` : "always"];
  const action = { verb: "Take back", question: `Have ${principal} ask again for ${origin || "scripts"}?`, command: { command: "REVOKE_PERMISSION", permission } };
  return { name, facts: `${principal} · allowed ${where}`, action };
}

/**
 * @param {OwnTab} tab
 * @param {Desk} desk
 * @returns {Line}
 */
function ofTab({ id, url, title, principal, sessionId }, desk) {
  const name = title || url;
  const holder = sessionId ? `with ${desk.sessionOf(sessionId)?.summary.name ?? sessionId}` : principal && `lent to ${principal} as ${id}`;
  const line = { name, facts: [holder, URL.parse(url)?.host].filter(Boolean).join(" · "), href: sessionId && `#${sessionId}` };
  if (principal) return { ...line, action: { verb: "Take back", command: { command: "TAKE_BACK_TAB", tabId: id } } };
  const lend = { verb: "Lend", question: `Let an agent see and use ${name}, signed in as you?`, command: { command: "LEND_TAB", tabId: id } };
  return url.startsWith("http") ? { ...line, action: lend } : line;
}

/** @type {(login: Login) => Line} */
const ofLogin = (login) => ({
  name: login.name,
  facts: `${login.principal} · saved ${ago(login.savedAtMs)}`,
  action: { verb: "Delete", question: `Delete the saved login ${login.name}?`, command: { command: "DELETE_LOGIN", login } },
});

/** @type {(access: Access) => Line} */
function ofAccess({ id, client, principal, lastUsedAtMs, expiresAtMs }) {
  const expiry = expiresAtMs && (expiresAtMs < Date.now() ? "expired" : `expires ${new Date(expiresAtMs).toLocaleDateString()}`);
  const facts = [client ? `calls as ${principal}` : "token", lastUsedAtMs ? `used ${ago(lastUsedAtMs)}` : "never used", expiry];
  const name = client ?? principal;
  return { name, facts: facts.filter(Boolean).join(" · "), action: { verb: "Revoke", question: `Revoke the access of ${name}?`, command: { command: "REVOKE_ACCESS", accessId: id } } };
}

/** @type {(ended: Ended) => Line} */
const ofEnded = ({ sessionId, name, principal, title, endedAtMs }) => ({
  name: name ?? sessionId,
  href: `#${sessionId}`,
  facts: [title, principal, `ended ${ago(endedAtMs)}`].filter(Boolean).join(" · "),
});

/**
 * @param {Overview} overview
 * @param {Desk} desk
 */
export function showLists({ permissions, logins, access, ended, ownBrowser }, desk) {
  /** @type {(id: string, lines: Line[], none: string, more?: number) => void} */
  const show = (id, lines, none, more = 0) => {
    const remark = lines.length ? more > 0 && `${more} more ended earlier. Use the filter to find one.` : none;
    fill(byId(id), [lines, remark], () => [...lines.map((it) => itemOf(it, desk)), ...(remark ? [make("li", { className: "soft" }, remark)] : [])]);
  };
  byId("own-browser").hidden = !ownBrowser;
  show("own-tabs", ownBrowser?.tabs.map((it) => ofTab(it, desk)) ?? [], "None.");
  show("permissions", permissions.map((it) => ofPermission(it, desk)), "None. A site or scripts that you allow for longer than one action are listed here.");
  show("logins", logins.map(ofLogin), "None yet. Save one at the end of a takeover, or run berth logins import.");
  show("access", access.map(ofAccess), "Nobody. To let a device in, run berth token add.");
  show("ended", ended.slice(0, MOST_ENDED).map(ofEnded), "None. What was done in a session can be read here after it has ended.", ended.length - MOST_ENDED);
}
