// A site that takes passkeys, built on SimpleWebAuthn. It prints its port, and ends when its input is closed.
// `/log` lists what it has verified. `/export/FORMAT` enrols keys that it makes itself, and gives them as a password manager would.
import { generateKeyPairSync, randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import * as webauthn from "@simplewebauthn/server";
import { isoCBOR } from "@simplewebauthn/server/helpers";

const LIBRARY = readFileSync(new URL("node_modules/@simplewebauthn/browser/dist/bundle/index.umd.min.js", import.meta.url), "utf8");
const PAGE = `<!doctype html><meta name=viewport content="width=device-width"><title>Keys</title>
<style>body, p { margin: 0; font-family: sans-serif } p > * { width: 300px; height: 50px; display: block }</style>
<p><button id=make onclick="run('register', 'startRegistration')">Make a passkey</button>
<p><button id=use onclick="run('sign-in', 'startAuthentication')">Sign in</button>
<p><button id=popup onclick="window.open('/?unasked', '', 'width=400,height=400')">Sign in there</button>
<p><input aria-label=Name autocomplete="username webauthn"><p id=out>
<script src=/library.js></script><script>
const post = (path, body) => fetch(path, { method: "POST", body: JSON.stringify(body) }).then((it) => it.json());
const show = (words) => (document.title = out.textContent = words);
async function run(what, start, useBrowserAutofill) {
  try {
    const words = await post("/" + what, await SimpleWebAuthnBrowser[start]({ optionsJSON: await post("/options/" + what, {}), useBrowserAutofill }));
    opener ? (opener.postMessage(words + " by popup", "*"), close()) : show(words);
  } catch (error) {
    show("Failed: " + error.name);
  }
}
onmessage = ({ data }) => show(data);
if (location.search) run("sign-in", "startAuthentication", location.search === "?autofill");
</script>`;

const [known, log, challenges] = [new Map(), [], new Set()];
const expected = () => ({
  expectedChallenge: (it) => challenges.delete(it),
  expectedOrigin: `http://localhost:${server.address().port}`,
  expectedRPID: "localhost",
  requireUserVerification: true,
});
const issued = (options) => (challenges.add(options.challenge), options);

/** Makes a key of the user's, and enrols it. */
function enrolled(user, kind, id = randomBytes(32), counter = 0) {
  const { publicKey, privateKey } = generateKeyPairSync(kind, { namedCurve: "P-256", modulusLength: 2048 });
  const { x, y, n, e } = publicKey.export({ format: "jwk" });
  const bytes = (it) => new Uint8Array(Buffer.from(it ?? "", "base64url"));
  const cose = {
    ec: [[1, 2], [3, -7], [-1, 1], [-2, bytes(x)], [-3, bytes(y)]],
    ed25519: [[1, 1], [3, -8], [-1, 6], [-2, bytes(x)]],
    rsa: [[1, 3], [3, -257], [-1, bytes(n)], [-2, bytes(e)]],
  }[kind];
  const [credentialId, userHandle] = [id, randomBytes(16)].map((it) => it.toString("base64url"));
  known.set(credentialId, { id: credentialId, publicKey: isoCBOR.encode(new Map(cose)), counter, user, userHandle });
  const [pem, der] = ["pem", "der"].map((format) => privateKey.export({ type: "pkcs8", format }));
  return { credentialId, userHandle, pem, key: der.toString("base64url") };
}

const EXPORTS = {
  bitwarden() {
    const guid = randomUUID();
    const { userHandle, key } = enrolled("bea", "ec", Buffer.from(guid.replaceAll("-", ""), "hex"), 7);
    const passkey = { credentialId: guid, keyAlgorithm: "ECDSA", keyValue: key, rpId: "localhost", userHandle, userName: "bea", counter: "7" };
    return JSON.stringify({ encrypted: false, items: [{ type: 1, name: "Bea's Shop", login: { uris: [], password: null, fido2Credentials: [passkey] } }] });
  },
  keepass() {
    const entry = ([user, kind]) => {
      const { credentialId, userHandle, pem } = enrolled(user, kind);
      const own = { CREDENTIAL_ID: credentialId, USER_HANDLE: userHandle, PRIVATE_KEY_PEM: pem, RELYING_PARTY: "localhost", USERNAME: user };
      const fields = [["Title", user], ...Object.entries(own).map(([key, value]) => [`KPEX_PASSKEY_${key}`, value])];
      return `<Entry>${fields.map(([key, value]) => `<String><Key>${key}</Key><Value>${value}</Value></String>`).join("")}</Entry>`;
    };
    return `<KeePassFile><Root><Group><Name>All</Name>${[["ed", "ed25519"], ["ron", "rsa"]].map(entry).join("")}</Group></Root></KeePassFile>`;
  },
  exchange() {
    const { credentialId, userHandle, key } = enrolled("fay", "ec");
    const password = { type: "basic-auth", username: { value: "fay" }, password: { value: "fay's password" } };
    const passkey = { type: "passkey", credentialId, rpId: "localhost", username: "fay", userHandle, key };
    const items = [{ title: "Fay", scope: { urls: ["https://shop.example"] }, credentials: [password, passkey] }];
    return JSON.stringify({ version: { major: 1, minor: 0 }, accounts: [{ items }] });
  },
};

const ROUTES = {
  "/options/register": async () =>
    issued(await webauthn.generateRegistrationOptions({ rpName: "Keys", rpID: "localhost", userName: "ada", excludeCredentials: [...known.keys()].map((id) => ({ id })) })),
  "/options/sign-in": async () => issued(await webauthn.generateAuthenticationOptions({ rpID: "localhost" })),
  async "/register"(response) {
    const { registrationInfo } = await webauthn.verifyRegistrationResponse({ response, ...expected() });
    known.set(response.id, { ...registrationInfo.credential, user: "ada" });
    return log[log.push("Registered ada") - 1];
  },
  async "/sign-in"(response) {
    const credential = known.get(response.id);
    const { verified, authenticationInfo } = await webauthn.verifyAuthenticationResponse({ response, credential, ...expected() });
    credential.counter = authenticationInfo.newCounter;
    const isTheirs = response.response.userHandle === (credential.userHandle ??= response.response.userHandle);
    return log[log.push(verified && isTheirs ? `Welcome ${credential.user}` : "Forged") - 1];
  },
};

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  const send = (type, body) => response.writeHead(200, { "content-type": type, "content-length": Buffer.byteLength(body) }).end(body);
  if (ROUTES[pathname]) send("application/json", JSON.stringify(await ROUTES[pathname](await json(request)).catch((error) => `Refused: ${error.message}`)));
  else if (pathname.startsWith("/export/")) send("text/plain", EXPORTS[pathname.slice(8)]());
  else if (pathname === "/log") send("text/plain", log.join(", "));
  else if (pathname === "/library.js") send("text/javascript", LIBRARY);
  else send("text/html", PAGE);
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
