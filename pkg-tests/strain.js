// What the playground has to bear in every browser. `at` opens it, as `visit` does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./chromium.js";
import { actions, counter, eventually, link, work } from "./playground.js";
import { cachedWhole, NEXT, nextRelease, release, releaseOf } from "./releases.js";

/** The counter with another bound. It holds if that is over 4. */
export const bounded = (bound) => counter.files["Counter.tla"].replace("n < 3", `n < ${bound}`);

/** Its first step takes 80 GB. */
export const greedy = work(
  "Greedy",
  `VARIABLE n
Row == [i \\in 1..100000 |-> i]
Init == n = <<Row>>
Next == n' = [j \\in 1..100000 |-> [n[1] EXCEPT ![1] = j]]`,
  "INIT Init NEXT Next",
);

/** Has an edited `greedy` exhaust the memory, and then checks a mended one. */
export async function exhaust({ page, status, says, press, write }, reason) {
  await status("Unknown");
  await write(`${greedy.files["Greedy.tla"]}My notes`);
  await press("Check");
  await page.locator(".finished:not(.stale, :has(.strip:not(.advice))) ravel-verdict").waitFor({ timeout: 300_000 });
  await says("ravel-verdict", reason);
  await says("#spec-editor", "My notes");
  await write(greedy.files["Greedy.tla"].replaceAll("100000", "3"));
  await press("Check");
  await status("Holds");
}

/** Runs in a page. It leaves less room than any work needs. */
export function fillStorage() {
  for (let size = 1 << 23, at = 0; size >= 1;) {
    try {
      localStorage.setItem(`other ${at++}`, "x".repeat(size));
    } catch {
      size >>= 1;
    }
  }
}

/** Whether the browser would ask before it closes the page. */
export const warnsOfLeaving = (page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** For a page on `counter` that cannot save: it says so, and an edit lasts as long as the tab. */
export async function editWithoutStorage({ page, status, says, press, write }) {
  page.on("dialog", (dialog) => dialog.accept());
  await status("Violated");
  assert.deepEqual([await page.locator(".unsaved").isVisible(), await warnsOfLeaving(page)], [false, false]);
  await write(bounded(99));
  await says(".unsaved", "Download them");
  await status("Holds");
  assert.ok(await warnsOfLeaving(page));

  await press("Examples");
  await press("New spec");
  await says("#spec-editor", "MODULE Spec");
  await press("Examples");
  await press(/Counter\s*Only in this tab/);
  await says("#spec-editor", "n < 99");

  await write(bounded(1234));
  await page.reload();
  await says("#spec-editor", "n < 1234");
  await says(".unsaved", "Download them");
  await status("Holds");
}

export function testStrain(at) {
  test("with full storage, edits stay with the tab, and are saved once there is room", async (t) => {
    const tab = await at(t, link(counter));
    const { page, write, says, context, home } = tab;
    await page.evaluate(fillStorage);
    await editWithoutStorage(tab);

    const second = await open(`${home}?new`, { context });
    await second.page.evaluate(() => localStorage.clear());
    await page.locator(".unsaved").waitFor({ state: "hidden" });
    assert.equal(await warnsOfLeaving(page), false);
    await second.page.goto(home);
    await actions(second.page).says("#spec-editor", "n < 1234");

    // Each tab now has a version of its own: the one that is saved, and a longer one that cannot be.
    await page.evaluate(fillStorage);
    await write(bounded("5678 + 0"));
    await says(".unsaved", "Download them");
    await actions(second.page).write(bounded(7));
    await says("#spec-editor", "n < 7");
    await second.close();
    await tab.press("Examples");
    await tab.press(/Counter\s*Only in this tab/);
    await says("#spec-editor", "n < 5678");
  });

  test("under the old service worker, two tabs go on after an upgrade, and their edits reach the new release", async (t) => {
    const routes = {};
    const first = await at(t, link(counter), { routes, serviceWorker: true, isolated: false });
    const { page, status, says, press, write, tab, context, home } = first;
    await status("Violated");
    await write(bounded(99));
    await cachedWhole(page);
    Object.assign(routes, nextRelease("/play/"));

    const second = await open(`${home}?new`, { context });
    const other = actions(second.page);
    await other.status("Holds");
    await second.page.reload();
    await cachedWhole(second.page, NEXT);
    await other.write(bounded(77).replace("Counter", "Spec"));
    assert.equal(await releaseOf(second.page), release);

    // The server has neither these views nor a worker that fits them.
    await press("Prove");
    await says("ravel-proof", "inductive invariant");
    await tab("Graph");
    await page.locator("ravel-graph .state").first().waitFor();
    const address = second.page.url();
    await second.close();

    await eventually(async () => {
      await page.reload({ waitUntil: "commit" });
      await status("Holds");
      assert.equal(await releaseOf(page), NEXT);
    });
    await says("#spec-editor", "n < 99");
    await press("Prove");
    await says("ravel-proof", "inductive invariant");
    await page.goto(address);
    await says("#spec-editor", "n < 77");
  });
}
