// The playground under strain, in Chromium: without memory, stopped again and again, without storage, and outdated.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { chromium } from "playwright-core";
import { browser, launchOptions } from "./chromium.js";
import { counter, endless, eventually, link, module, visit, work } from "./playground.js";
import { NEXT, nextRelease, releaseOf } from "./releases.js";
import { bounded, editWithoutStorage, exhaust, greedy, testStrain } from "./strain.js";

/** The memory that the largest process for pages holds, with its workers. */
async function residentMiB() {
  const session = await (await browser()).newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" });
  return Math.max(...sizes.trim().split(/\s+/)) / 1024;
}

async function holdings(page) {
  await page.requestGC();
  const session = await page.context().newCDPSession(page);
  const { nodes, jsEventListeners: listeners } = await session.send("Memory.getDOMCounters");
  await session.detach();
  return { workers: page.workers().length, nodes, listeners, MiB: await residentMiB() };
}

/** Runs in the page. Stop comes at once, while the engine starts, or during the search. */
async function checkAndStop(times) {
  const button = document.querySelector("header .primary");
  const after = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  for (let round = 0; round < times; round++) {
    for (const [word, delay] of Object.entries({ Stop: (round % 5) * 30, Check: 0 })) {
      button.click();
      while (button.textContent !== word) await after(1);
      await after(delay);
    }
  }
}

/** One evaluation takes minutes, so without shared memory each Stop has to end the worker. */
const stuck = work(
  "Stuck",
  "VARIABLE n\nInit == n = 0\nNext == n' = n /\\ \\A i, j \\in 0..1000000000 : i + j + n >= 0",
  "INIT Init NEXT Next",
);

/** Makes the contexts of a Chromium of its own, with these flags and settings. */
const inOwnChromium = (flags, preferences) => async (options) => {
  const profile = mkdtempSync(join(tmpdir(), "ravel-profile-"));
  process.on("exit", () => rmSync(profile, { recursive: true, force: true }));
  mkdirSync(join(profile, "Default"));
  writeFileSync(join(profile, "Default/Preferences"), JSON.stringify(preferences ?? {}));
  const { args, ...launch } = launchOptions();
  return chromium.launchPersistentContext(profile, { ...options, ...launch, args: [...args, ...flags] });
};

for (const isolated of [true, false]) {
  describe(isolated ? "with threads" : "on one thread", () => {
    const at = (t, address, options) => visit(t, address, { isolated, ...options });

    // Limit: Memory
    test("a check that exhausts the memory says so, gives it back, and the next one works", async (t) => {
      await exhaust(await at(t, link(greedy)), /memory ran out \(the limit is \d/);
      await eventually(async () => assert.ok((await residentMiB()) < 1000));
    });

    test("so does one to which the browser refuses memory before that", async (t) => {
      const newContext = inOwnChromium(["--js-flags=--wasm-max-mem-pages=8192"]);
      await exhaust(await at(t, link(greedy), { newContext }), /memory/);
    });

    test("a hundred stops leave no workers, elements or memory behind", async (t) => {
      const given = isolated ? endless : stuck;
      const { page, status, says, write, press } = await at(t, link(given));
      await status("Unknown");
      await write(`${given.files[given.spec]}My notes`);
      await page.evaluate(checkAndStop, 10);
      const before = await holdings(page);
      await page.evaluate(checkAndStop, 100);
      await says("ravel-verdict", "interrupted");
      // The editor, the adviser and the search have a worker each, and the search may have a pool.
      const threads = isolated ? await page.evaluate(() => Math.min(navigator.hardwareConcurrency, 16)) : 0;
      const most = { workers: 3 + threads, nodes: before.nodes + 100, listeners: before.listeners + 50 };
      const now = await eventually(async () => {
        const now = await holdings(page);
        for (const [name, limit] of Object.entries({ ...most, MiB: before.MiB + 300 })) {
          assert.ok(now[name] <= limit, `${name}: ${before[name]} before, and then ${now[name]}`);
        }
        return now;
      });
      t.diagnostic(`from ${JSON.stringify(before)} to ${JSON.stringify(now)}`);
      await says("#spec-editor", "My notes");
      await write(module(given.spec.slice(0, -4), "VARIABLE n\nInit == n = 0\nNext == n' = 1 - n"));
      await press("Check");
      await status("Holds");
    });
  });
}

test("on a small device a check gets half of the memory", async (t) => {
  const script = () => Object.defineProperty(navigator, "deviceMemory", { value: 0.5 });
  await exhaust(await visit(t, link(greedy), { script }), /the limit is 256/);
});

testStrain(visit);

test("with all site data blocked, it checks on one thread, and edits stay with the tab", async (t) => {
  const newContext = inOwnChromium([], { profile: { default_content_setting_values: { cookies: 2 } } });
  const tab = await visit(t, link(counter), { newContext, serviceWorker: true, isolated: false, expectProblems: true });
  const refusals = await tab.page.evaluate(async () => {
    const uses = [
      () => localStorage.length,
      () => sessionStorage.length,
      () => indexedDB.databases(),
      () => caches.keys(),
      () => navigator.serviceWorker.register("service-worker.js"),
    ];
    return (await Promise.allSettled(uses.map(async (use) => use()))).map(({ status }) => status);
  });
  assert.deepEqual(refusals, Array(5).fill("rejected"));
  await editWithoutStorage(tab);
  assert.equal(await tab.page.evaluate(() => crossOriginIsolated), false);
});

test("work that a later release has saved is not written over", async (t) => {
  const { page, status, write } = await visit(t, link(counter));
  await status("Violated");
  await write(bounded(99));
  const key = await page.evaluate(() => localStorage.key(0));
  await page.evaluate((key) => (localStorage[key] = '{"version":3}'), key);
  await write(bounded(77));
  const { [key]: kept, ...others } = await page.evaluate(() => ({ ...localStorage }));
  assert.equal(kept, '{"version":3}');
  assert.match(Object.values(others).join(), /n < 77/);
});

for (const [title, serviceWorker] of [
  ["without a service worker", false],
  ["with no room for the service worker's files", true],
]) {
  test(`${title}, a tab that an upgrade has left behind says to reload, and loses nothing by it`, async (t) => {
    const routes = { "/play/blank.html": "" };
    const options = { routes, serviceWorker, isolated: !serviceWorker, expectProblems: true };
    const { page, status, says, press, write, tab, context, home, server } = await visit(t, "blank.html", options);
    const session = await context.newCDPSession(page);
    await session.send("Storage.overrideQuotaForOrigin", { origin: server.origin, quotaSize: 1 });
    await page.goto(home + link(counter));
    await status("Violated");
    assert.ok(await page.evaluate(() => crossOriginIsolated));
    await write(bounded(99));
    await status("Holds");
    assert.ok(!server.requests.some(({ path }) => path.includes("petri")));
    Object.assign(routes, nextRelease("/play/"));
    await session.send("Network.clearBrowserCache");

    await press("Check");
    await says("ravel-verdict", "reload the page");
    await tab("Graph");
    await says(".placeholder", "reload the page");

    await page.reload({ waitUntil: "commit" });
    await says("#spec-editor", "n < 99");
    await press("Prove");
    await says("ravel-proof", "inductive invariant");
    assert.deepEqual([await releaseOf(page), await page.evaluate(() => crossOriginIsolated)], [NEXT, true]);
  });
}

test("an outdated service worker that outlasts a reload does not cost the new release its threads", async (t) => {
  const routes = { "/play/blank.html": "" };
  const options = { routes, serviceWorker: true, isolated: false, expectProblems: true };
  const { page, status, context, home, server } = await visit(t, "blank.html", options);
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: server.origin, quotaSize: 1 });
  await page.goto(home + link(counter));
  await status("Violated");
  // It stands for the page before the reload, which may be slow to close.
  const lingering = await context.newPage();
  await lingering.goto(`${home}blank.html`);
  Object.assign(routes, nextRelease("/play/"));
  await session.send("Network.clearBrowserCache");

  await page.exposeFunction("registered", () => lingering.close());
  await page.addInitScript(() => {
    const { register } = ServiceWorkerContainer.prototype;
    ServiceWorkerContainer.prototype.register = function (script) {
      return register.call(this, script).finally(() => void window.registered());
    };
  });
  await page.reload({ waitUntil: "commit" });
  await status("Violated");
  assert.deepEqual([await releaseOf(page), await page.evaluate(() => crossOriginIsolated)], [NEXT, true]);
});
