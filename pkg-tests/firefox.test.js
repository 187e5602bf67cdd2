// The main flows of the playground and of an embed, in Firefox.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { downloads, launchFirefox } from "./firefox.js";
import { counter, endless, eventually, link, visit } from "./playground.js";
import { bounded, editWithoutStorage, exhaust, greedy, testStrain } from "./strain.js";

const browser = await launchFirefox();
after(() => browser.close());

/** Firefox cannot be told to prefer reduced motion, so traces play by themselves. */
const within = (browser) => async (options) => {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(90_000);
  return context;
};
const at = (t, address, options) => visit(t, address, { newContext: within(browser), ...options });

const HOSTS = {
  "with the headers for threads": { isolated: true },
  "with threads from the service worker": { isolated: false, serviceWorker: true },
  "on one thread": { isolated: false },
};

for (const [title, host] of Object.entries(HOSTS)) {
  test(`${title}, a check runs and stops, and an edit is checked and outlasts a reload`, async (t) => {
    const { page, status, says, press, write } = await at(t, link(endless), host);
    await status("Unknown");
    const threads = await page.evaluate(() => (crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, 16) : 1));
    assert.equal(await page.evaluate(() => crossOriginIsolated), title !== "on one thread");
    for (let round = 0; round < 2; round++) {
      await press("Check");
      await says(".running h2", `on ${threads} thread`);
      await says(".running dd", /^[1-9][\d,]{4,}$/);
      await press("Stop");
      await says("ravel-verdict", /interrupted.*\d distinct states/s);
    }
    await write(endless.files["Endless.tla"].replace("a + d", "(a + d) % 30").replace("b + 1 - d", "(b + 1 - d) % 30"));
    await page.reload();
    await says("#spec-editor", "% 30");
    await status("Holds");
    await press("Check");
    await says("ravel-verdict", "900 distinct states");
  });
}

test("the first example plays, takes a watch, is explored and drawn, and is mended by typing", async (t) => {
  const { page, status, says, press, step, tab, editor } = await at(t, "");
  await status("Violated");
  await page.locator("ravel-trace svg rect").first().waitFor();
  await step(6);
  await press("First state");
  await page.locator("ravel-trace").getByRole("slider").press("ArrowRight");
  await step(1);
  await says("#spec-editor .lit", "Arrive(c) ==");
  await page.getByLabel("Watch an expression").fill("111 * 2");
  await page.keyboard.press("Enter");
  await says("ravel-trace", "222");
  await press("Explore from here");
  await says(".choices", "blocked by");
  await tab("Graph");
  await eventually(async () => assert.equal(await page.locator("ravel-graph .state").count(), 25));

  await editor().locator(".cm-line", { hasText: '# "on bridge"' }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(' /\\ car[other] # "going"');
  await status("Holds");
});

test("a link and the embed code hold the edited spec", async (t) => {
  const routes = {};
  const { page, status, says, press, write, server } = await at(t, link(counter), { routes, isolated: false });
  await status("Violated");
  await write(bounded(4));
  await press("Share");
  const [address, code] = [
    await page.getByRole("textbox", { name: "Link" }).inputValue(),
    await page.getByLabel("Embed code").inputValue(),
  ];
  await page.evaluate(() => localStorage.clear());
  routes["/docs.html"] = `<!doctype html><title>Docs</title>${code}`;
  await page.goto(`${server.origin}/docs.html`);
  await press("Check");
  await says("ravel-verdict", "Small is false in state 4");
  await page.locator("ravel-spec .cm-line", { hasText: "Small ==" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("0");
  await press("Check");
  await says("ravel-verdict", "Holds");

  await page.goto(address);
  await says("#spec-editor .cm-line", /n < 4$/);
  await says("ravel-verdict", "Small is false in state 4");
});

test("a net, a design, a protocol and a ledger are checked and drawn", async (t) => {
  const { page, says, press, tab, home } = await at(t, "?example=Cell");
  await says("ravel-verdict", "deadlock");
  await tab("Token game");
  await page.locator('ravel-net [data-id="pick"]:visible .shape').click();
  await says("ravel-net .history:visible", "pick");

  await page.goto(`${home}?example=digit`);
  await says("ravel-verdict", "bad state not_a_digit");
  await press("Check");
  await says(".reading", "the failing step");
  assert.deepEqual(await page.getByRole("rowheader").allTextContents(), ["tick", "digit"]);

  await page.goto(`${home}?example=booking`);
  await says("ravel-agents", "no run of this protocol has a flaw");
  await page.goto(`${home}?example=Checkout`);
  await says("ravel-ledger svg", "e12");
});

test("a spec is proved, and its certificate is downloaded, accepted, and refused once it is damaged", async (t) => {
  const { status, says, press, write, drop } = await at(t, link(counter));
  await status("Violated");
  await write(bounded(5));
  await press("Prove");
  await says("ravel-verdict", /Holds.*certificate checked/s);
  await press("Download the certificate");
  const name = "Counter.cert";
  const bytes = await eventually(() => {
    const saved = readFileSync(join(downloads, name));
    return saved.length > 0 ? saved : assert.fail("it is still empty");
  });
  await drop({ [name]: bytes });
  await says("ravel-certificate .headline", /Accepted: Module Counter satisfies invariant Small/);
  await drop({ [name]: bytes.subarray(0, -1) });
  await says("ravel-certificate .headline", "Unreadable");
});

test("a check that exhausts the memory says so, and the next one works", async (t) => {
  await exhaust(await at(t, link(greedy)), /memory/);
});

testStrain(at);

test("with all site data blocked, edits stay with the tab", async (t) => {
  const blocking = await launchFirefox({ "network.cookie.cookieBehavior": 2 });
  const host = { newContext: within(blocking), serviceWorker: true, isolated: false, expectProblems: true };
  try {
    const tab = await visit(t, link(counter), host);
    await assert.rejects(tab.page.evaluate(() => localStorage.length));
    await editWithoutStorage(tab);
  } finally {
    t.after(() => blocking.close());
  }
});
