// Uses Berth through WebdriverIO, with its own defaults. Usage: webdriverio.mjs BERTH_URL TOKEN FORM_URL
import assert from "node:assert/strict";
import { remote } from "webdriverio";

const [address, token, form] = process.argv.slice(2);
const { hostname, port, pathname: path } = new URL(address);
const browser = await remote({
  hostname,
  port: Number(port),
  path,
  headers: { Authorization: `Bearer ${token}` },
  capabilities: { browserName: "chrome" },
  logLevel: "error",
});
await browser.url(form);
assert.equal(await browser.$("#unseen").isDisplayed(), false);
assert.equal(await browser.$("h1=A form").getText(), "A form");
await browser.$("#name").setValue("Grace");
await browser.$("#single").selectByVisibleText("Two");
await browser.$("#check").click();
assert.equal(await browser.$("#check").isSelected(), true);
await browser.$("#end").scrollIntoView();
await browser.$("#end").moveTo();
assert.equal(await browser.execute((it) => it.matches(":hover"), await browser.$("#end")), true);
await browser.$("aria/Send").click();
assert.match(await browser.getUrl(), /name=Grace&.*s=2/);
await browser.deleteSession();
