// Connects through the official client's own OAuth flow. It prints the address for the operator's browser, and
// then what it was able to do: node oauth.mjs URL
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const callback = createServer((_, response) => response.end("Back in the app"));
await once(callback.listen(0, "127.0.0.1"), "listening");
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;

const kept = {};
const authProvider = {
  redirectUrl,
  // As a desktop app does, it registers a scheme of its own, and a port that is taken by the time that it listens.
  clientMetadata: {
    client_name: "Chat <b>App</b>",
    redirect_uris: ["chat-app://oauth/callback", "http://127.0.0.1:1/callback"],
    token_endpoint_auth_method: "client_secret_basic",
  },
  state: () => "a b&c",
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  redirectToAuthorization: (url) => console.log(url.href),
};
const transport = () => new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });
const client = new Client({ name: "berth-tests", version: "1" });

const [first, arrival] = [transport(), once(callback, "request")];
await assert.rejects(client.connect(first), UnauthorizedError);
const answer = new URL((await arrival)[0].url, redirectUrl).searchParams;
assert.equal(answer.get("state"), "a b&c");
await first.finishAuth(answer.get("code"));
await client.connect(transport());
assert.equal(kept.tokens.expires_in, 900);

assert.deepEqual(kept.client.redirect_uris, ["http://127.0.0.1:1/callback"]);

// Two of its clients that share their tokens refresh at once.
const beside = new Client({ name: "berth-tests", version: "1" });
await beside.connect(transport());
const shared = { ...kept.tokens, access_token: "lapsed" };
for (const together of [[client, beside], [client]]) {
  // The second time is as if the answer had been lost.
  kept.tokens = shared;
  await Promise.all(together.map((each) => each.callTool({ name: "get_status" })));
  assert.notEqual(kept.tokens.refresh_token, shared.refresh_token);
}
await beside.close();

// It refreshes by itself when its access token is refused.
const used = kept.tokens.refresh_token;
kept.tokens.access_token = "lapsed";
const { structuredContent } = await client.callTool({ name: "get_status" });
assert.notEqual(kept.tokens.refresh_token, used);
console.log(JSON.stringify({ status: structuredContent, token: kept.tokens.access_token }));
await client.close();
callback.close();
