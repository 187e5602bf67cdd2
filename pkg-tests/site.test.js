// The built site on the hosts that it may meet: with and without headers, under a path, offline, and across releases.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser, open, serve } from "./chromium.js";
import { eventually, site as root } from "./playground.js";
import {
  ADDED,
  cachedWhole,
  CHANGED,
  files,
  NEXT,
  nextRelease,
  read,
  release,
  releaseOf,
  RENAMED,
} from "./releases.js";

const MOST_BYTES = 1_500_000;

/** A browser profile whose pages count their loads, and set `ready` at their first result. */
async function profile(t, script, options) {
  const context = await (await browser()).newContext(options);
  t.after(() => context.close());
  await context.addInitScript(() => {
    if (!location.protocol.startsWith("http")) return;
    localStorage.loads = Number(localStorage.loads ?? 0) + 1;
    window.arrivedAt = location.href;
    addEventListener("ravel-ready", () => (window.ready = true));
  });
  if (script) await context.addInitScript(script);
  return context;
}

async function host(t, options) {
  const server = await serve({ root, ...options });
  t.after(server.close);
  return server;
}

const ready = (page) =>
  page
    .locator("html")
    .and(page.locator(":has(ravel-editor)"))
    .waitFor()
    .then(() => until(page, () => window.ready));

/** Polls from outside, which also works for asynchronous conditions and under the page's policy. */
async function until(page, condition, argument) {
  const deadline = Date.now() + 60_000;
  while (!(await page.evaluate(condition, argument))) {
    assert.ok(Date.now() < deadline, `it never came true that ${condition}`);
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 20)));
  }
}

async function visit(url, context, options) {
  const opened = await open(url, { context, ...options });
  await ready(opened.page);
  return opened;
}

async function reload(page) {
  await page.reload({ waitUntil: "commit" });
  await ready(page);
}

const standing = (page) => page.evaluate(() => ({ isolated: crossOriginIsolated, loads: Number(localStorage.loads) }));
const cacheNames = (page) => page.evaluate(() => caches.keys());
const fetched = (page, path) => page.evaluate(async (path) => (await fetch(path)).text(), path);

/** Checks an example with the site's own copy of the package, on two threads if it can. */
const checkThere = (page) =>
  page.evaluate(async () => {
    const { check } = await import("./ravel/browser.js");
    const file = async (name) => [name, await (await fetch(`examples/${name}`)).text()];
    const files = Object.fromEntries(await Promise.all(["DieHard.tla", "DieHard.cfg"].map(file)));
    return (await check({ spec: "DieHard.tla", files, workers: 2 })).verdict;
  });

/** Tells the host, at once, that the first result shows. */
function reportReady() {
  addEventListener("ravel-ready", () => {
    const request = new XMLHttpRequest();
    request.open("GET", "/ready", false);
    request.send();
  });
}

function firstLoad(t, { requests }) {
  const end = requests.findIndex(({ path }) => path === "/ready");
  assert.ok(end > 0);
  const first = requests.slice(0, end);
  const bytes = first.reduce((sum, request) => sum + request.bytes, 0);
  t.diagnostic(`first load: ${bytes.toLocaleString("en")} bytes with gzip, in ${first.length} requests`);
  assert.ok(bytes <= MOST_BYTES, `the first load takes ${bytes} bytes:\n${JSON.stringify(first, null, 1)}`);
  const paths = first.map(({ path }) => path);
  assert.ok(paths.some((path) => path.endsWith("/single.wasm")));
  assert.deepEqual(
    paths.filter((path) => /petri|ui-net|layout-worker|agents|guard|ledger/.test(path)),
    [],
  );
  return paths;
}

test("with the headers it is isolated at once, is small, and then works offline", async (t) => {
  const server = await host(t, { isolated: true, gzip: true, routes: { "/ready": "ok" } });
  const context = await profile(t, reportReady);
  const { page, close } = await visit(`${server.origin}/`, context);
  assert.deepEqual(await standing(page), { isolated: true, loads: 1 });
  assert.equal(await page.locator("#loading").count(), 0);
  firstLoad(t, server);
  await cachedWhole(page);
  await until(page, () => navigator.serviceWorker.controller !== null);
  server.close();
  assert.equal(await checkThere(page), "violated");
  await close();
});

test("without headers, under a path, one reload isolates it, keeps the address and fetches nothing twice", async (t) => {
  const server = await host(t, { base: "/some/where/", gzip: true, routes: { "/ready": "ok" } });
  const url = `${server.origin}/some/where/?from=test#part`;
  const { page, close } = await visit(url, await profile(t, reportReady));
  assert.deepEqual(await standing(page), { isolated: true, loads: 2 });
  assert.equal(await page.evaluate(() => window.arrivedAt), url);
  const paths = firstLoad(t, server);
  assert.deepEqual(paths, [...new Set(paths)]);
  assert.equal(await checkThere(page), "violated");
  assert.ok(server.requests.some(({ path }) => path === "/some/where/ravel/threaded.wasm"));
  assert.deepEqual(
    server.requests.filter(({ status }) => status !== 200),
    [],
  );
  await close();
});

test("after one visit it all works offline, threads included", async (t) => {
  const [server, context] = [await host(t), await profile(t)];
  const first = await visit(`${server.origin}/`, context);
  await cachedWhole(first.page);
  await first.close();
  server.close();
  const { page, close } = await visit(`${server.origin}/index.html?again`, context);
  assert.deepEqual(await standing(page), { isolated: true, loads: 3 });
  assert.equal(await checkThere(page), "violated");
  await reload(page);
  await close();
});

test("where it cannot be isolated it runs on one thread, and does not reload", async (t) => {
  const hindrances = {
    "no service workers": [() => delete Navigator.prototype.serviceWorker],
    "a service worker that is refused": [
      () => navigator.serviceWorker && (navigator.serviceWorker.register = () => Promise.reject(new Error("refused"))),
    ],
    "no storage to guard against a loop": [
      () => Object.defineProperty(window, "sessionStorage", { get: () => null.denied }),
    ],
  };
  for (const [name, [script]] of Object.entries(hindrances)) {
    const server = await host(t);
    const { page, close } = await visit(`${server.origin}/`, await profile(t, script));
    assert.deepEqual(await standing(page), { isolated: false, loads: 1 }, name);
    await close();
  }
});

test("a browser that ignores the headers is reloaded once, and not on later visits", async (t) => {
  const server = await host(t);
  const context = await profile(t, () => Object.defineProperty(window, "crossOriginIsolated", { value: false }));
  const { page, close } = await visit(`${server.origin}/`, context);
  assert.deepEqual(await standing(page), { isolated: false, loads: 2 });
  await reload(page);
  assert.deepEqual(await standing(page), { isolated: false, loads: 3 });
  await close();
});

test("it runs in a frame", async (t) => {
  const server = await host(t, { routes: { "/outer.html": '<iframe src="./" width="1000" height="600"></iframe>' } });
  const { page, close } = await open(`${server.origin}/outer.html`, { context: await profile(t) });
  const frame = page.frames()[1];
  await ready(frame);
  const kind = () => [crossOriginIsolated, performance.getEntriesByType("navigation")[0].type];
  assert.deepEqual(await frame.evaluate(kind), [false, "navigate"]);
  await close();
});

test("a new release leaves an open tab alone, and then replaces the old one whole", async (t) => {
  const routes = {};
  const [server, context] = [await host(t, { routes }), await profile(t)];
  const old = await visit(`${server.origin}/`, context);
  await cachedWhole(old.page);
  Object.assign(routes, nextRelease());

  const { page, close } = await visit(`${server.origin}/`, context);
  await reload(page);
  await cachedWhole(page, NEXT);
  for (const tab of [old.page, page]) {
    assert.deepEqual([await releaseOf(tab), await fetched(tab, CHANGED)], [release, read(CHANGED)]);
  }
  await old.close();

  await reload(page);
  assert.deepEqual([await releaseOf(page), await fetched(page, CHANGED)], [NEXT, routes[`/${CHANGED}`]]);
  assert.deepEqual(await cacheNames(page), [`ravel ${server.origin}/ ${NEXT}`]);
  server.close();
  const { loads } = await standing(page);
  await reload(page);
  assert.deepEqual(await standing(page), { isolated: true, loads: loads + 1 });
  assert.deepEqual([await releaseOf(page), await fetched(page, ADDED)], [NEXT, read(RENAMED)]);
  await close({ expectProblems: true });
});

test("a release that is only half uploaded is not installed", async (t) => {
  const routes = {};
  const server = await host(t, { routes });
  const { page, close } = await visit(`${server.origin}/`, await profile(t), { expectProblems: true });
  await cachedWhole(page);
  Object.assign(routes, nextRelease(), { [`/${CHANGED}`]: read(CHANGED) });
  await reload(page);
  await eventually(() => assert.ok(server.requests.filter(({ path }) => path === `/${CHANGED}`).length > 1));
  assert.equal(await releaseOf(page), release);
  await close();
});

test("a visit that was cut short does not mix its files with those of the next release", async (t) => {
  const routes = { "/ravel/threaded.wasm": { status: 503 } };
  const [server, context] = [await host(t, { routes }), await profile(t)];
  const first = await visit(`${server.origin}/`, context);
  // The worker asks twice before it gives up.
  await eventually(() => assert.equal(server.requests.filter(({ status }) => status === 503).length, 2));
  await first.close({ expectProblems: true });
  delete routes["/ravel/threaded.wasm"];
  Object.assign(routes, nextRelease());
  const { page, close } = await visit(`${server.origin}/?kept#part`, context);
  assert.deepEqual([await releaseOf(page), await fetched(page, CHANGED)], [NEXT, routes[`/${CHANGED}`]]);
  assert.equal(await page.evaluate(() => window.arrivedAt), `${server.origin}/?kept#part`);
  assert.equal((await standing(page)).isolated, true);
  await close();
});

test("two playgrounds on one origin keep their own caches, and other requests pass through", async (t) => {
  const inner = ["", "service-worker.js", ...files].map((path) => [
    `/inner/${path}`,
    readFileSync(join(root, path || "index.html")),
  ]);
  const server = await host(t, { routes: { ...Object.fromEntries(inner), "/notes.txt": "mine" } });
  const other = await host(t, { cors: true });
  const context = await profile(t);
  const outer = await visit(`${server.origin}/`, context, { allowedOrigins: [other.origin] });
  const { page, close } = await visit(`${server.origin}/inner/`, context, { allowedOrigins: [other.origin] });
  assert.equal((await standing(page)).isolated, true);
  await Promise.all([cachedWhole(outer.page), cachedWhole(page)]);
  for (const url of [`${other.origin}/${CHANGED}`, `${server.origin}/notes.txt`]) {
    const [response] = await Promise.all([outer.page.waitForResponse(url), fetched(outer.page, url)]);
    assert.equal(response.fromServiceWorker(), false);
  }
  await close();
  await outer.close();
});

test("it works on a host that adds to the page, rewrites a script and knows no type for WebAssembly", async (t) => {
  const page = `${read("index.html")}<!-- served by us -->`;
  const routes = { "/": page, "/index.html": page, "/bridge.js": `${read("bridge.js")}\n// and this` };
  for (const path of files.filter((name) => name.endsWith(".wasm"))) {
    routes[`/${path}`] = { type: "application/octet-stream", body: readFileSync(join(root, path)) };
  }
  const server = await host(t, { routes });
  const opened = await visit(`${server.origin}/`, await profile(t));
  assert.equal((await standing(opened.page)).isolated, true);
  await opened.close();
});

test("the stored theme is set before the app loads, and a failure to load is explained", async (t) => {
  const server = await host(t, { isolated: true, routes: { "/ravel-playground_bg.wasm": { status: 500 } } });
  const context = await profile(t, () => location.host && localStorage.setItem("ravel-theme", "dark"));
  const { page, close } = await open(`${server.origin}/`, { context, expectProblems: true });
  assert.match(await page.getByRole("alert").textContent(), /could not start.*status 500/);
  assert.equal(await page.evaluate(() => document.documentElement.style.colorScheme), "dark");
  await close();
});

test("it says so when WebAssembly or JavaScript is missing", async (t) => {
  const server = await host(t);
  const without = await open(`${server.origin}/`, { context: await profile(t, () => delete window.WebAssembly) });
  assert.match(await without.page.getByRole("alert").textContent(), /needs WebAssembly/);
  await without.close();
  const { page, close } = await open(`${server.origin}/`, { context: { javaScriptEnabled: false } });
  assert.match(await page.locator("#loading").innerText(), /^Ravel\s+The playground needs JavaScript/);
  await close({ expectProblems: true });
});

test("the page's policy forbids inline scripts and styles, and it has none", () => {
  const page = read("index.html");
  assert.match(page, /script-src 'self' 'wasm-unsafe-eval';.*style-src 'self';/);
  assert.doesNotMatch(page, /<script(?![^>]* src=)|<style| style=|data-trunk/);
});
