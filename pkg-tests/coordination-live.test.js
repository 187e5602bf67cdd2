// The live view of a run, in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, serve as serveFiles } from "./chromium.js";
import { PEN, VOTE, acquire, ask, done, hearAny, here, receive, send, serve, tell, vote } from "./coordination.js";
import { workspace } from "./coordination.js";

const MARKUP = '</text></svg><img src=x onerror="window.ran = 1">\n\ndata: <script>window.ran = 1</script>';

test("the page follows a run, with its messages, locks and refusals, and agents' text stays text", async (context) => {
  const root = workspace(VOTE);
  const service = await serve(context, root, "--live", "--until-done");
  const address = await service.announced("live");
  for (const wrong of [address.slice(0, -1), `${address}0/events`, `${service.url}/live/${service.tokens.chair}`]) {
    assert.equal((await fetch(wrong)).status, 404);
  }
  assert.equal((await fetch(address, { method: "POST" })).status, 405);
  const { page, close } = await open(address, { viewport: { width: 1280, height: 800 } });
  assert.equal(await page.textContent("#state"), "Running…");

  const [chair, north, south] = await Promise.all(["chair", "north", "south"].map((id) => service.agent(id)));
  await chair.follow(ask);
  await north.follow(vote("north", "yes", ["report_progress", { label: MARKUP }]));
  await south.follow(vote("south", "no"));
  await chair.follow([hearAny, hearAny]);
  await south.call([MARKUP, { [MARKUP]: MARKUP }]);
  await chair.call(send("to_north", "commit"));
  await page.locator("#refusals li", { hasText: "out of order" }).waitFor();
  const count = (selector) => page.locator(selector).count();
  assert.deepEqual(
    await Promise.all([".message", ".lock", ".cross", "main img", "main script"].map(count)),
    [4, 2, 2, 0, 0],
  );
  assert.equal(await page.textContent("dd q"), MARKUP);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  await page.evaluate(readFileSync(here("../node_modules/axe-core/axe.min.js"), "utf8"));
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id)), []);
  }

  await chair.follow(tell("abort"));
  await north.follow([receive("to_north"), done]);
  await south.follow([receive("to_south"), done]);
  assert.equal((await service.end()).code, 0);
  await page.locator("#state", { hasText: "Every agent completed." }).waitFor();
  const last = await page.innerHTML("main");
  await close();

  const files = await serveFiles({ root: join(root, "runs/1") });
  const kept = await open(`${files.origin}/chart.html`);
  assert.equal(await kept.page.innerHTML("main"), last);
  assert.equal(await kept.page.locator("script").count(), 0);
  await kept.close();
  files.close();
});

// Limit: Events in the chart, and refusals and progress reports in `/monitoring` and the summary
test("a long run shows its latest events, and a lock that is held since before them", async (context) => {
  const service = await serve(context, workspace(PEN), "--live", "--quiet");
  await (await service.agent("ann")).follow([acquire("pen")]);
  for (let count = 0; count < 500; count++) await service.rpc("bob", "report_progress", { label: "more" });
  await service.monitoring();
  const { page, close } = await open(await service.announced("live"));
  assert.deepEqual([await page.locator("#chart g").count(), await page.textContent(".lock")], [500, "pen"]);
  assert.match(await page.textContent("figcaption"), /Earlier events/);
  await close();
});
