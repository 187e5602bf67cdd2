// Evidence ledgers in the playground: the graph, an entry's impact, and retracting it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CHECKOUT, chain, entry, lines } from "./ledgers.js";
import { counter, eventually, link, visit } from "./playground.js";

async function start(t, address = link(counter), options = {}) {
  const site = await visit(t, address, options);
  const view = site.page.locator("ravel-ledger");
  const ids = async (kind) => view.locator(`.state${kind} b`).allTextContents();
  return {
    ...site,
    view,
    node: (id) => view.locator(`.state[aria-label^="${id},"]`),
    concludes: (word) => site.says("ravel-ledger .headline", new RegExp(`^${word}:`)),
    marks: (kind, expected) => eventually(async () => assert.deepEqual(await ids(kind), expected)),
  };
}

test("retracting the example's bad source turns the conclusion, and can be undone", async (t) => {
  const { page, view, node, concludes, marks, says, press, status, download, server, audit } = await start(t);
  await status("Violated");
  assert.ok(!server.requests.some(({ path }) => path.includes("ledger")));
  await press("Examples");
  await press(/An evidence ledger/);
  await concludes("Changed");
  await says("ravel-ledger .size", "12 entries");

  await node("e4").click();
  await marks(".falls", ["e6", "e8", "e9", "e11", "e12"]);
  await marks(".ground", ["e1"]);
  await says(".impact", "withdraws 5 entries with it. The conclusion goes from changed to maintained.");
  await audit();
  await view.getByLabel("Reason").fill("It is in UTC");
  await press("Retract");
  await concludes("Maintained");
  await marks(".withdrawn", ["e4", "e6", "e8", "e9", "e11", "e12"]);
  await says(".impact", /playground retracted e4 on .*: It is in UTC/);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await audit();

  const { name, text } = await download("Download");
  assert.equal(name, "checkout.jsonl");
  await press("Undo");
  await concludes("Changed");
  await marks(".withdrawn", []);

  // The download has the retraction, so a later visit can undo it too.
  const later = await start(t);
  await later.status("Violated");
  await later.drop({ "again.jsonl": text });
  await later.concludes("Maintained");
  await later.press("Restore e4");
  await later.concludes("Changed");
});

test("the keys reach an entry and retract it, and changes are not discarded unasked", async (t) => {
  const { page, view, node, concludes, says, status } = await start(t, "?example=Checkout");
  await node("e1").waitFor();
  await view.getByRole("application").focus();
  for (const key of ["Tab", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await says(".impact", "withdraws 11 entries");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await concludes("No evidence");
  await page.keyboard.press("Escape");
  await says("ravel-ledger h2", "Overview");

  const asked = [];
  page.on("dialog", (dialog) => (asked.push(dialog.message()) > 1 ? dialog.accept() : dialog.dismiss()));
  await page.keyboard.press("Escape");
  await eventually(() => assert.match(asked[0], /not been downloaded/));
  await concludes("No evidence");
  await page.getByRole("button", { name: "Close" }).click();
  await view.waitFor({ state: "detached" });
  await status("Violated");
});

test("a guard's trace is no ledger, and a ledger is one under any name", async (t) => {
  const { view, pick, says, status, concludes } = await start(t);
  await status("Violated");
  await pick({ "run.jsonl": '{"id":"1","action":"say","text":"hello"}\n' });
  await says(".notice", "Added run.jsonl");
  assert.equal(await view.count(), 0);
  await pick({ "calls.jsonl": `\ufeff${CHECKOUT.trim().replaceAll("\n", "\r\n")}` });
  await concludes("Changed");
});

test("a bad line is named, and a torn one is told of", async (t) => {
  const { pick, says, status, concludes } = await start(t);
  await status("Violated");
  await pick({ "bad.jsonl": `oops\n${CHECKOUT}` });
  await concludes("Not opened");
  await says("ravel-ledger .alert", /^Line 1: /);
  await pick({ "torn.jsonl": `${CHECKOUT}{"id":"e13","ty` });
  await says("ravel-ledger .caveat", "Line 13 is cut short");
  await says("ravel-ledger .details", "Left open (1)");
});

test("a hosted ledger with markup, cycles and a missing citation is drawn as it is", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const odd = lines([entry("a", ["b", "gone"], { text: markup }), entry("b", ["a", "b"]), entry(markup, ["a"])]);
  const { view, node, says, marks } = await start(t, "?url=/odd.jsonl", { routes: { "/odd.jsonl": odd } });
  await says("ravel-ledger li", "blocked");
  await node("a").click();
  await says("ravel-ledger .text", markup);
  await says("ravel-ledger li", "gone is missing");
  await marks(".selected", ["a"]);
  assert.equal(await view.locator(".state.falls").count(), 2);
  assert.equal(await view.locator("img").count(), 0);
});

// Limit: Entries in the picture of a ledger
test("of a large ledger it draws a neighbourhood, and says so", async (t) => {
  const { page, view, node, pick, says, status, press } = await start(t);
  await status("Violated");
  await pick({ "long.jsonl": chain(50_000) });
  await says("ravel-ledger .legend", "50,000 entriesToo many to draw: these are 13 around e50000.");
  await view.getByLabel("Find").fill("claim e20000.");
  await page.keyboard.press("Enter");
  await node("e20001").waitFor();
  assert.equal(await view.locator(".state").count(), 25);
  await says(".impact", "withdraws 30,000 entries");
  await press("Retract");
  await says("ravel-ledger .size", "30,001 withdrawn");
  await view.getByLabel("Find").fill("nowhere");
  await page.keyboard.press("Enter");
  await says("ravel-ledger .alert", "No entry has the id or the words");
});
