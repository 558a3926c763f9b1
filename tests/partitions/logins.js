// Saved logins: each whose saving was acknowledged must sign a new session in.
import { AUDITORS_COUNTER, counterUrl } from "./shop.js";
import { areCurrent, ticketsIn } from "./visit.js";

export class Logins {
  #saved = 0;
  /** The acknowledged logins that are still kept, oldest first. */
  #kept = [];

  constructor(record) {
    this.record = record;
  }

  async save({ client, sessionId, ticket }) {
    const name = `login-${++this.#saved}`;
    if (!(await client.act("save_browser_state", { sessionId, name })).isOk) {
      await client.call("delete_browser_state", { name });
      return;
    }
    this.#kept.push({ name, ticket });
    this.record.count("Acknowledged: saved logins");
  }

  /** Tries each login, and deletes all but the run's first, which must outlast every fault. */
  async audit(client) {
    if (!this.#kept.length) return;
    const { sessionId } = (await client.call("open_browser_session", { name: "auditor" })).data;
    for (const { name, ticket } of this.#kept) {
      const loaded = await client.call("load_browser_state", { sessionId, name }, ({ code }) => code === "not_found");
      const { text, error } = loaded.error
        ? loaded
        : await client.call("navigate", { sessionId, url: counterUrl(AUDITORS_COUNTER) });
      if (error || !areCurrent(ticketsIn(text), ticket))
        this.record.violation(`A write is lost: ${name} was saved with ${ticket}, and gives: ${error?.message ?? text}`);
    }
    await client.call("close_browser_session", { sessionId });
    for (const { name } of this.#kept.splice(1)) await client.call("delete_browser_state", { name });
  }
}
