// The package in Chromium, served as static files under a strict content security policy.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { chromium } from "playwright-core";
import { assertUnknown, observe, testBehaviour } from "./behaviour.js";
import { example, FAULTS, fixture, probe, project } from "./support.js";

const ENTRY = "/node_modules/ravel-check/dist/browser.js";
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };
const POLICY = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

const launched = chromium.launch({
  executablePath: process.env.CHROMIUM ?? assert.fail("set CHROMIUM to the browser's path, or run ./dev pkg-tests"),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

/** Opens a page on a server of its own. `prelude` runs in each worker, and the file `missing` is not served. */
async function open({ isolated, prelude = "", missing }) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const send = (status, type, body) =>
      response.writeHead(status, { "Content-Type": type, ...POLICY, ...(isolated && ISOLATION) }).end(body);
    const file = join(project, pathname);
    if (pathname === "/" || pathname === "/favicon.ico") send(200, "text/html", "<!doctype html><title>Test</title>");
    else if (!existsSync(file) || pathname.endsWith(missing)) send(404, "text/plain", "not found");
    else
      send(200, TYPES[extname(file)], file.endsWith("worker.js") ? prelude + readFileSync(file) : readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}/`;

  const page = await (await launched).newPage();
  const problems = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(origin) || problems.push(request.url()));
  await page.goto(origin);
  assert.equal(await page.evaluate(() => crossOriginIsolated), isolated);
  await page.evaluate(() => {
    window.threads = [];
    window.channel = new BroadcastChannel("probe");
    window.channel.onmessage = ({ data }) => window.threads.push(data);
  });
  return {
    page,
    problems,
    // The result travels as text, since Playwright limits how deep an object may be.
    async run(options) {
      const call = `(${observe})(check, ${JSON.stringify(options)}).then(JSON.stringify)`;
      return JSON.parse(await page.evaluate(`import("${ENTRY}").then(({ check }) => ${call})`));
    },
    async close() {
      await page.close();
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Opens a page for the length of one test. */
async function openFor(context, settings) {
  const site = await open(settings);
  context.after(() => site.close());
  return site;
}

describe("in Chromium", { timeout: 600_000 }, () => {
  after(async () => (await launched).close());

  for (const isolated of [true, false]) {
    describe(isolated ? "isolated, on two threads" : "not isolated, on one thread", () => {
      let site;
      before(async () => (site = await open({ isolated })));
      after(() => site.close());
      testBehaviour((options) => site.run({ ...options, workers: 2 }));
      test("nothing went to the console or to another host", () => assert.deepEqual(site.problems, []));
    });
  }

  const wide = { ...fixture("Busy"), workers: 2 };

  test("with isolation, both threads search", async (context) => {
    const { run, page } = await openFor(context, { isolated: true, prelude: probe() });
    assert.equal((await run(wide)).report.verdict, "holds");
    assert.equal((await page.evaluate(() => window.threads)).filter((thread) => thread === "pool").length, 2);
  });

  test("without isolation, one worker searches, and serves the next check too", async (context) => {
    const { run, page } = await openFor(context, { isolated: false, prelude: probe() });
    assert.equal((await run(wide)).report.verdict, "holds");
    assert.equal((await run(wide)).report.verdict, "holds");
    assert.deepEqual(await page.evaluate(() => window.threads), ["leader"]);
  });

  test("without isolation, an abort ends one long evaluation", async (context) => {
    const { page, run } = await openFor(context, { isolated: false });
    const abortLater = async ([entry, options]) =>
      (await import(entry)).check({ ...options, signal: AbortSignal.timeout(1500) });
    assertUnknown(await page.evaluate(abortLater, [ENTRY, fixture("Stuck")]), /interrupted/);
    assert.equal((await run(example("TicketLock"))).report.verdict, "holds");
  });

  test("a trap on a pool thread ends in unknown, and the page can check again", async (context) => {
    for (const [fault, reason] of FAULTS) {
      const { run } = await openFor(context, { isolated: true, prelude: probe(fault) });
      assertUnknown((await run(wide)).report, reason);
      assert.equal((await run({ ...example("TicketLock"), workers: 1 })).report.verdict, "holds");
    }
  });

  test("a file of the package that does not load ends in unknown", async (context) => {
    for (const missing of ["threaded.wasm", "browser-worker.js"]) {
      const { run } = await openFor(context, { isolated: true, missing });
      assertUnknown((await run(wide)).report, /404|did not load/);
    }
  });
});
