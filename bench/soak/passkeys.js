// A site that takes passkeys, and is the witness of each signature and its counter.
/** @import {KeyObject} from "node:crypto" */
/** @import {Installation} from "../lib/installation.js" */
/** @import {Site} from "../lib/site.js" */
/** @import {Agent} from "./agent.js" */
/** @import {Findings} from "./findings.js" */
import { createHash, generateKeyPairSync, randomUUID, verify } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";

/** The counter follows the hash of the site's name and a byte of flags. */
const COUNTER_AT = 33;

/** The challenge is the `id` of the page's address. */
const PAGE = `<!doctype html><title>Keys</title><button onclick="signIn()">Use the key</button><script>
async function signIn() {
  const challenge = new TextEncoder().encode(new URLSearchParams(location.search).get("id"));
  const { response } = await navigator.credentials.get({ publicKey: { challenge } });
  const parts = [response.authenticatorData, response.clientDataJSON, response.signature];
  await fetch(location.href, { method: "POST", body: JSON.stringify(parts.map((part) => [...new Uint8Array(part)])) });
  document.body.append("The shop knows.");
}
</script>`;

export class Passkeys {
  /** The counter of each signature, by the `id` of its page. @type {Map<string, number>} */
  signed = new Map();
  /** @type {Map<string, {publicKey: KeyObject, counter: number}>} */
  #accounts = new Map();

  /**
   * @param {Site} site
   * @param {Findings} findings
   */
  constructor(site, findings) {
    this.findings = findings;
    const url = site.routeRaw("keys", async ({ query, request, response }) => {
      if (request.method !== "POST") return response.end(PAGE);
      const parts = /** @type {number[][]} */ (await json(request)).map((part) => Buffer.from(part));
      this.#judge(String(query.get("as")), String(query.get("id")), parts);
      response.end();
    });
    // WebAuthn takes a name, and no IP address.
    this.url = url.replace("127.0.0.1", "localhost");
  }

  /**
   * Gives a user a passkey of that name, in Bitwarden's format, which has a counter.
   * @param {Installation} berth
   * @param {string} user
   * @param {string} principal
   */
  async enrol(berth, user, principal) {
    const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const keyValue = privateKey.export({ type: "pkcs8", format: "der" }).toString("base64url");
    const passkey = { credentialId: randomUUID(), keyValue, rpId: "localhost", userHandle: "AA", userName: user, counter: "1" };
    const file = `${berth.env.HOME}/passkey.json`;
    await writeFile(file, JSON.stringify({ items: [{ type: 1, name: user, login: { fido2Credentials: [passkey] } }] }));
    await berth.run(["credential", "import", file, "--principal", principal]);
    await rm(file);
    this.#accounts.set(user, { publicKey, counter: 1 });
  }

  /**
   * @param {string} user
   * @param {string} id
   * @param {Buffer[]} parts
   */
  #judge(user, id, [data, client, signature]) {
    const [account, counter] = [this.#accounts.get(user), data.readUInt32BE(COUNTER_AT)];
    const message = Buffer.concat([data, createHash("sha256").update(client).digest()]);
    const challenge = Buffer.from(JSON.parse(String(client)).challenge, "base64url").toString();
    const fault = (/** @type {string} */ what) => this.findings.fault("badSignature", `${id}: ${what}`);
    if (!account || challenge !== id || !verify("sha256", message, account.publicKey, signature)) {
      return fault(`the signature is not ${user}'s, or not of this challenge`);
    }
    if (this.signed.has(id)) fault("one click gave two signatures");
    if (counter <= account.counter) fault(`the counter went from ${account.counter} to ${counter}`);
    this.signed.set(id, (account.counter = counter));
    this.findings.count("checked signatures");
  }
}

/** @param {Agent} agent */
export async function signInWithPasskey(agent) {
  const { passkeys, findings } = agent.world;
  // Berth gives no signature to a session in which a mock could have chosen the challenge.
  await agent.mocks.clear();
  const { id } = await agent.visit("", {}, passkeys.url);
  await agent.call("click", { selector: "button", passkey: agent.user, timeout: 5000 }).catch((failure) => {
    if (["not_found", "forbidden"].includes(failure.code)) findings.fault("badSignature", failure.message);
    throw failure;
  });
  await agent.heard(passkeys.signed, id);
}
