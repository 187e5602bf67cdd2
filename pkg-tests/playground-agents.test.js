// Protocols and policies in the playground: the chart of a run, and a guard at work.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOKING, CHATTER, HANDBOOK, SHIPPING, SLOW, unread, WIDE, protocol } from "./agent-specs.js";
import { counter, eventually, link, visit } from "./playground.js";

const asProtocol = (files) => link({ spec: "Protocol.tla", files });
const asPolicy = ({ policy, files }, calls = "") => link({ spec: policy, files: { ...files, "calls.jsonl": calls } });

const equals = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));
const count = (page, selector) => page.locator(`ravel-agents ${selector}`).count();
const texts = (page, selector) => page.locator(`ravel-agents ${selector}`).allTextContents();
const steps = (page) => page.getByRole("option").evaluateAll((rows) => rows.map((row) => row.ariaLabel));
const log = async (page) => (await texts(page, ".log .tag")).reverse();

const HEADLINE = "ravel-agents .headline";

async function sharedLink({ page, press }) {
  await press("Share");
  const address = await page.getByLabel("Link", { exact: true }).inputValue();
  assert.equal(await page.getByLabel("Embed code").count(), 0);
  return new URL(address).hash;
}

test("nothing for agents loads until a protocol is dropped, whose messages then run from send to receive", async (t) => {
  const { page, status, drop, says, server, button } = await visit(t, link(counter));
  await status("Violated");
  assert.ok(!server.requests.some(({ path }) => /agents|guard/.test(path)));
  await drop(BOOKING);
  await says(HEADLINE, "Holds");
  assert.deepEqual(
    await texts(page, ".agents b"),
    JSON.parse(BOOKING["ir.json"]).agents.map(({ id }) => id),
  );
  const sends = (await steps(page)).filter((step) => step.includes(" sends ")).length;
  assert.ok(sends >= 4);
  await equals(() => Promise.all([count(page, "g.message"), count(page, "g.unreceived")]), [sends, 0]);
  // They would judge the spec alone, and miss what is wrong with the protocol.
  for (const name of ["Prove", "Simulate", "Certify"]) assert.equal(await button(name).count(), 0);
});

test("a deadlock shows who holds what and who waits for whom, and the keyboard goes through it", async (t) => {
  const { page, status, says } = await visit(t, asProtocol(HANDBOOK));
  await status("Violated");
  await says(HEADLINE, "Deadlock");
  await equals(() => Promise.all([count(page, "rect.hold"), count(page, "g.wait")]), [2, 4]);
  await page.getByRole("listbox").focus();
  await page.keyboard.press("End");
  await says("ravel-agents .caption", /waits.*Now \S+ holds \S+; \S+ holds \S+\.$/);
  await page.keyboard.press("Home");
  const label = await page.getByRole("option", { selected: true }).locator(".label").textContent();
  await says("#spec-editor .lit", `${label}:`);
});

test("an unread message and the units of a counter show, an edit mends it, and a link holds the edit", async (t) => {
  const files = unread();
  const app = await visit(t, asProtocol(files));
  const { page, status, says, write, tab } = app;
  await says(HEADLINE, "Message left unread");
  const parts = ["g.message", "g.unreceived", "rect.hold.unit", "rect.hold:not(.unit)"];
  await equals(() => Promise.all(parts.map((part) => count(page, part))), [2, 1, 2, 1]);
  assert.deepEqual(await texts(page, "text.unreceived"), ["pong (not received)"]);
  const places = await page.locator("rect.hold.unit").evaluateAll((bars) => bars.map((bar) => bar.getAttribute("x")));
  assert.equal(new Set(places).size, 2);

  await write(files["Protocol.tla"].replace("b_free:", "b_again: receive(to_bob, msg); b_free:"));
  await status("Holds");
  await tab("ir.json");
  await write("{");
  await status("Error");
  assert.equal(await count(page, ".chart"), 0);
  await write(files["ir.json"].replace('"pong"', '"pang"'));
  await says(HEADLINE, /Undeclared label.*pong/);
  await (await visit(t, await sharedLink(app))).says(HEADLINE, /Undeclared label.*pong/);
});

test("the part of an endless run that repeats is marked", async (t) => {
  const { page, says, press, status } = await visit(t, asProtocol(CHATTER));
  await says(HEADLINE, "Endless run");
  await says("ravel-agents .notice", /Steps \d+ to \d+ repeat for ever/);
  const [first, ...rest] = await steps(page);
  assert.equal(first, "1. ann acquires seats");
  assert.ok(rest.some((step) => step.endsWith("bob acquires desk, again and again")));
  await press("Allow endless runs");
  await status("Holds");
  await press("Check");
  await status("Violated");
});

// Limit: A sequence chart
test("of a long run the end is drawn, and a large protocol can be stopped", async (t) => {
  const long = protocol("a_lock: acquire_lock(desk); a_count: while (n < 1200) { n := n + 1; };", "b_idle: skip;");
  const { page, says, press, drop, status } = await visit(t, asProtocol(long));
  await press("Check");
  await says("ravel-agents .notice", /\d+ earlier steps not shown/);
  await equals(() => Promise.all([count(page, "[role=option]"), count(page, "rect.hold")]), [1000, 1]);
  await drop(WIDE);
  await press("Run it in full");
  await says(".running", "on 1 thread");
  await press("Stop");
  await status("Unknown");
  await says(HEADLINE, "interrupted");
});

test("calls are allowed or blocked, with the rules, the legal calls and the state", async (t) => {
  const app = await visit(t, asPolicy(SHIPPING));
  const { page, says, press, status } = app;
  await says(HEADLINE, "Policy guards 3 tools");
  assert.ok(!(await texts(page, ".chips button")).includes("Ship"));
  await press("Call: Ship");
  await says("ravel-agents [role=status]", /Blocked: Ship.*Call 1 breaks Green/);
  await status("Violated");
  await press("Call, fails: Test");
  await says(HEADLINE, "Allowed: Test → failed");
  await press("Call, succeeds: Test");
  await equals(() => texts(page, ".state .changed"), ["greenTRUE"]);
  await press("Ship");
  await equals(() => texts(page, ".state dd"), ["TRUE", "1"]);

  const field = page.getByLabel("to of Mail");
  assert.equal(await field.inputValue(), "team");
  await field.fill("press");
  await field.press("Enter");
  await says("ravel-agents [role=status]", /Blocked: Mail\(to: "press"\).*Inside/);
  assert.ok(await field.evaluate((it) => it.matches(":focus")));
  const all = ["Blocked", "Allowed", "Allowed", "Allowed", "Blocked"];
  assert.deepEqual(await log(page), all);

  const shared = await visit(t, await sharedLink(app));
  await equals(() => log(shared.page), all);
  await shared.press("Undo");
  await equals(() => log(shared.page), all.slice(0, -1));
  await shared.press("Reset");
  await equals(() => texts(shared.page, ".state dd"), ["FALSE", "0"]);
  await shared.status("Holds");
});

test("an edit of the policy judges the calls again", async (t) => {
  const { page, write, status } = await visit(t, asPolicy(SHIPPING, '"ship"\n"ship"\n{"oops\n'));
  const text = SHIPPING.files["Policy.tla"];
  await equals(() => log(page), ["Blocked", "Blocked", "Blocked"]);
  await write(text.replace("Green == green", "Green == gren"));
  await status("Errors");
  await write(text.replace("Green == green", "Green == TRUE"));
  await equals(() => log(page), ["Allowed", "Blocked", "Blocked"]);
  assert.deepEqual((await texts(page, ".log .rule")).at(-1), "Seldom");
});

test("a policy that loops is worked on off the page, and its call is refused", async (t) => {
  const { page, says, press } = await visit(t, asPolicy(SLOW));
  await page.getByLabel("k of Spin").fill("2000");
  await press("Call: Spin");
  await press("Call: Tick");
  await equals(() => log(page), ["Blocked", "Allowed"]);
  await says("ravel-agents .log .warn", /time/);
  const inPage = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.ok(!inPage.some((name) => name.endsWith("single-agents.wasm")));
});

// Limit: Calls that a guard judges
test("of a long log, the calls up to the limit are judged", async (t) => {
  const { page, says, status } = await visit(t, asPolicy(SLOW, '"tick"\n'.repeat(1001)));
  await says(HEADLINE, "over the limit of 1,000 calls");
  await status("Unknown");
  assert.deepEqual(await texts(page, ".state dd"), ["1000"]);
});

test("a file of calls makes a spec a policy, for as long as it is there", async (t) => {
  const { page, press, says, status } = await visit(t, link(counter));
  await status("Violated");
  await press("Add a file");
  await page.getByLabel("File name").fill("calls.jsonl");
  await press("Add");
  await says(HEADLINE, "Counter guards");
  await press("Rename or remove this file");
  await press("Remove");
  await press("Check");
  await says("ravel-verdict", "invariant Small is false");
});

test("the user's text stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const { page, says, drop } = await visit(t, asProtocol(unread(markup, "<b>")));
  await says("ravel-agents text.said", "<img");
  assert.equal(await count(page, ":is(img, text *)"), 0);
  const calls = [{ action: markup }, { action: "mail", args: { to: markup } }].map((it) => JSON.stringify(it));
  await drop({ ...SHIPPING.files, "calls.jsonl": calls.join("\n") });
  await says("ravel-agents .log", markup);
  assert.equal(await count(page, "img"), 0);
});

test("the examples are labelled and legible, in light and dark and on a phone", async (t) => {
  const looks = [{ colorScheme: "light" }, { colorScheme: "dark", viewport: { width: 360, height: 740 } }];
  for (const look of looks) {
    for (const [name, part] of [
      ["handbook", "g.wait"],
      ["booking", "g.message"],
      ["Release", ".log li"],
    ]) {
      const { page, audit } = await visit(t, `?example=${name}`, look);
      await page.locator(`ravel-agents ${part}`).first().waitFor();
      await audit();
    }
  }
});
