// Uploads: each that was acknowledged must come back whole.
import { randomBytes } from "node:crypto";

const isMissing = (_, { status }) => status === 404;

export class Uploads {
  pauseMs = 1500;
  #made = 0;
  /** The acknowledged uploads that are still kept, oldest first. */
  #kept = [];

  constructor({ record }, client) {
    this.record = record;
    this.client = client;
  }

  async step() {
    const [path, body] = [`/files/upload-${++this.#made}.bin`, randomBytes(this.client.random.between(1, 100_000))];
    await this.client.insist(`PUT ${path}`, { method: "PUT", path, body });
    this.#kept.push({ path, body });
    this.record.count("Acknowledged: uploads");
  }

  /** Reads each upload, and deletes all but the run's first, which must outlast every fault. */
  async audit(client) {
    for (const { path, body } of this.#kept) {
      const reply = await client.insist(`GET ${path}`, { method: "GET", path }, isMissing);
      if (!reply.body.equals(body))
        this.record.violation(
          `A write is lost: ${path} had ${body.length} bytes, and gives ${reply.status} with ${reply.body.length}.`,
        );
    }
    for (const { path } of this.#kept.splice(1)) await client.insist(`DELETE ${path}`, { method: "DELETE", path }, isMissing);
  }
}
