// The package in Chromium: as static files under a strict content security policy, from another origin, and under Vite.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import { BOOKING, SHIPPING } from "./agent-specs.js";
import { testGuards, testProtocols } from "./agents.js";
import { assertUnknown, observe, testBehaviour } from "./behaviour.js";
import { testCalls } from "./calls.js";
import { ISOLATION, open, serve } from "./chromium.js";
import { instance, testNets } from "./nets.js";
import { design, testProofs } from "./proofs.js";
import { example, FAULTS, fixture, probe, project } from "./support.js";
import { testSymbolic } from "./symbolic.js";

const DIST = join(project, "node_modules/ravel-check/dist");
const PAGE = "<!doctype html><title>Test</title>";

/** Runs `script(api, input)` in a page. The result travels as text, since Playwright limits how deep an object may be. */
const caller = (page, entry) => async (script, input) => {
  const result = `import("${entry}").then((api) => (${script})(api, ${JSON.stringify(input)}))`;
  return JSON.parse(await page.evaluate(`${result}.then(JSON.stringify)`));
};

/** Opens a page on a server of its own. `prelude` runs in each worker, and the file `missing` is not served. */
async function visit({ isolated, prelude = "", missing, from = "", policy = true, expectProblems }) {
  const routes = { "/": PAGE, "/browser-worker.js": prelude + readFileSync(join(DIST, "browser-worker.js")) };
  if (missing) routes[`/${missing}`] = { status: 404 };
  const server = await serve({ root: DIST, isolated, policy, routes });
  const { page, problems, close } = await open(server.origin, { allowedOrigins: from ? [from] : [], expectProblems });
  assert.equal(await page.evaluate(() => crossOriginIsolated), isolated);
  await page.evaluate(() => {
    window.threads = [];
    window.channel = new BroadcastChannel("probe");
    window.channel.onmessage = ({ data }) => window.threads.push(data);
  });
  const call = caller(page, `${from}/browser.js`);
  const run = (options) => call(observe, options);
  return { page, problems, server, routes, call, run, close: () => close().finally(server.close) };
}

/** Opens a page for the length of one test. */
async function openFor(context, settings) {
  const site = await visit(settings);
  context.after(() => site.close());
  return site;
}

describe("in Chromium", { timeout: 600_000 }, () => {
  for (const isolated of [true, false]) {
    describe(isolated ? "isolated, on two threads" : "not isolated, on one thread", () => {
      let site;
      before(async () => (site = await visit({ isolated })));
      after(() => site.close());
      testBehaviour((options) => site.run({ ...options, workers: 2 }));
      testCalls((script, input) => site.call(script, input));
      testNets((script, input) => site.call(script, input), 2);
      testProofs((script, input) => site.call(script, input), 2);
      testSymbolic((script, input) => site.call(script, input), 2);
      testGuards((script, input) => site.call(script, input));
      testProtocols((script, input) => site.call(script, input));
      test("progress and threads() say how many threads search", async () => {
        const { progress } = await site.run({ ...fixture("Endless"), workers: 2, abortOn: "progress" });
        assert.equal(progress[0].workers, isolated ? 2 : 1);
        const [threads, cores] = await site.call((api) => [api.threads(), navigator.hardwareConcurrency]);
        assert.equal(threads, isolated ? Math.min(cores, 16) : 1);
      });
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
    const { call, run } = await openFor(context, { isolated: false });
    const abortLater = (api, options) => api.check({ ...options, signal: AbortSignal.timeout(1500) });
    assertUnknown(await call(abortLater, fixture("Stuck")), /interrupted/);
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
      const { run } = await openFor(context, { isolated: true, missing, expectProblems: true });
      assertUnknown((await run(wide)).report, /404|did not load/);
    }
  });

  test("all engines of a page share one download, and a query starts no engine beside a check's", async (context) => {
    const { call, server, page } = await openFor(context, { isolated: true });
    let workers = 0;
    page.on("worker", () => workers++);
    const script = async ({ Ravel }, options) => {
      const [first, second, wide] = [new Ravel(), new Ravel(), new Ravel()];
      await Promise.all([first.parse(options), second.check({ ...options, workers: 1 })]);
      await wide.check({ ...options, workers: 2 });
      const { text } = await wide.evaluate("1 + 1");
      return [text, (await wide.check({ ...options, workers: 2 })).verdict];
    };
    assert.deepEqual(await call(script, example("DieHard")), ["2", "violated"]);
    const modules = server.requests.map(({ path }) => path).filter((path) => path.endsWith(".wasm"));
    assert.deepEqual(modules, ["/single.wasm", "/threaded.wasm"]);
    assert.equal(workers, 1 + 1 + 3);
  });

  test("the full module is fetched for the first design, and then serves specs too", async (context) => {
    const { call, server } = await openFor(context, { isolated: false });
    const fetched = () => server.requests.map(({ path }) => path).filter((path) => /wasm$|worker/.test(path));
    const check = async (options) => (await call((api, options) => api.check(options), options)).verdict;
    assert.equal(await check(example("DieHard")), "violated");
    assert.deepEqual(fetched().sort(), ["/browser-worker.js", "/single.wasm"]);
    assert.deepEqual([await check(design("ring.aag")), await check(example("DieHard"))], ["holds", "violated"]);
    assert.deepEqual(fetched().slice(2).sort(), ["/browser-worker-full.js", "/single-full.wasm"]);
  });

  test("a proof, an induction and types need the full module and no other", async (context) => {
    const { call, server } = await openFor(context, { isolated: false });
    const script = async (api, options) => [
      (await api.typecheck(options)).variables.length,
      (await api.prove(options)).report.verdict,
      (await api.induct({ ...options, invariant: "Strong" })).inductive,
    ];
    assert.deepEqual(await call(script, fixture("Turns")), [2, "holds", "yes"]);
    const modules = server.requests.map(({ path }) => path).filter((path) => path.endsWith(".wasm"));
    assert.deepEqual(modules, ["/single-full.wasm"]);
  });

  test("a net fetches only the module for nets", async (context) => {
    const { run, server } = await openFor(context, { isolated: false });
    assert.equal((await run(instance("locks"))).report.verdict, "violated");
    const fetched = server.requests.map(({ path }) => path).filter((path) => /wasm$|worker/.test(path));
    assert.deepEqual(fetched.sort(), ["/browser-worker-petri.js", "/single-petri.wasm"]);
    assert.equal((await run(example("DieHard"))).report.verdict, "violated");
  });

  const guarding = async ({ Guard }, options) => (await Guard.create(options)).ask("ship").rules;

  test("guards and protocols share a module of their own, and a guard starts no worker", async (context) => {
    const { call, server } = await openFor(context, { isolated: true });
    const fetched = () => server.requests.map(({ path }) => path).filter((path) => /wasm$|worker/.test(path));
    assert.deepEqual(await call(guarding, SHIPPING), ["Green"]);
    assert.deepEqual(fetched(), ["/single-agents.wasm"]);
    assert.equal((await call((api, files) => api.verifyProtocol({ files }), BOOKING)).verdict, "holds");
    assert.deepEqual(fetched().slice(1), ["/browser-worker-agents.js"]);
  });

  test("without its module there is no guard, until the download works", async (context) => {
    const missing = "single-agents.wasm";
    const { call, routes } = await openFor(context, { isolated: false, missing, expectProblems: true });
    await assert.rejects(call(guarding, SHIPPING), /single-agents.wasm gave status 404/);
    delete routes[`/${missing}`];
    assert.deepEqual(await call(guarding, SHIPPING), ["Green"]);
  });

  test("a full module that does not load leaves a certificate unknown", async (context) => {
    const { call } = await openFor(context, { isolated: false, missing: "single-full.wasm", expectProblems: true });
    const { standing, reason } = await call((api) => api.verifyCertificate(new Uint8Array(9)));
    assert.deepEqual([standing, /404/.test(reason)], ["unknown", true]);
  });

  test("an error that a worker logs fails the test that opened its page", async () => {
    const { call, close } = await visit({ isolated: false, prelude: 'console.error("from a worker");' });
    await call((api) => api.evaluate("1"));
    await assert.rejects(close, /from a worker/);
  });

  test("a download that failed is tried again", async (context) => {
    const { call, routes } = await openFor(context, { isolated: false, missing: "single.wasm", expectProblems: true });
    const sum = (api) => api.evaluate("1 + 1");
    assert.match((await call(sum)).error.message, /single.wasm gave status 404/);
    delete routes["/single.wasm"];
    assert.equal((await call(sum)).text, "2");
  });

  describe("from another origin", () => {
    let files;
    before(async () => (files = await serve({ root: DIST, cors: true })));
    after(() => files.close());
    const sources = () =>
      `default-src 'self'; script-src ${files.origin} 'wasm-unsafe-eval'; connect-src ${files.origin}`;
    const options = { ...example("DieHard"), workers: 2 };

    for (const isolated of [true, false]) {
      test(`${isolated ? "with" : "without"} isolation, under the documented policy`, async (context) => {
        const { run, call } = await openFor(context, {
          isolated,
          from: files.origin,
          policy: `${sources()}; worker-src blob:`,
        });
        assert.equal((await run(options)).report.verdict, "violated");
        assert.equal((await run({ ...design("ring.aag"), workers: 2 })).report.verdict, "holds");
        assert.deepEqual(await call(guarding, SHIPPING), ["Green"]);
      });
    }

    test("a policy that forbids the worker is named as the cause", async (context) => {
      const settings = { isolated: false, from: files.origin, policy: sources(), expectProblems: true };
      assertUnknown((await (await openFor(context, settings)).run(options)).report, /worker-src blob:/);
    });

    test("in a page that is a local file, with no policy", async () => {
      const path = join(project, "local.html");
      writeFileSync(path, PAGE);
      const { page, close } = await open(pathToFileURL(path).href, { allowedOrigins: [files.origin] });
      assert.equal((await caller(page, `${files.origin}/browser.js`)(observe, options)).report.verdict, "violated");
      await close();
    });
  });

  describe("under Vite", () => {
    const settings = { root: project, configFile: false, logLevel: "error" };
    before(() => {
      const main = `import { check, Guard, verifyProtocol } from "ravel-check";
        const checks = ${JSON.stringify([example("DieHard"), design("ring.aag"), instance("tank")])}.map(check);
        const graded = Guard.create(${JSON.stringify(SHIPPING)}).then((guard) => guard.grade('"ship"')[0]);
        Promise.all([...checks, graded, verifyProtocol(${JSON.stringify({ files: BOOKING })})]).then((reports) => {
          const value = reports.map((report) => report.reason ?? report.verdict).join();
          document.body.append(Object.assign(document.createElement("output"), { value }));
        });`;
      writeFileSync(join(project, "main.js"), main);
      writeFileSync(join(project, "favicon.ico"), "");
      writeFileSync(join(project, "index.html"), `${PAGE}<script type="module" src="/main.js"></script>`);
    });

    async function assertChecks(url) {
      const { page, close } = await open(url);
      assert.equal(await page.locator("output").textContent(), "violated,holds,holds,violated,holds");
      await close();
    }

    test("the development server, which moves the package's scripts to its cache", async (context) => {
      const server = await vite.createServer({
        ...settings,
        server: { host: "127.0.0.1", port: 0, headers: ISOLATION },
      });
      context.after(() => server.close());
      await server.listen();
      await assertChecks(server.resolvedUrls.local[0]);
      assert.ok(existsSync(join(project, "node_modules/.vite/deps/ravel-check.js")));
    });

    test("a build, served from a folder under the strict policy", async (context) => {
      await vite.build({ ...settings, base: "./" });
      for (const isolated of [true, false]) {
        const server = await serve({ root: join(project, "dist"), base: "/app/", isolated, policy: true });
        context.after(server.close);
        await assertChecks(`${server.origin}/app/`);
      }
    });
  });
});
