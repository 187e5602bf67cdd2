// Input past the limits of docs/limits.md, where no test of the feature itself goes that far.

import assert from "node:assert/strict";
import { linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { SHIPPING } from "./agent-specs.js";
import { open, serve } from "./chromium.js";
import { chain, entry, lines } from "./ledgers.js";
import { Editor } from "./lsp-client.js";
import { connect, folderOf } from "./mcp-client.js";
import { counter, eventually, link, module, recordJobs, site, visit, work } from "./playground.js";
import { evaluating, project } from "./support.js";

writeFileSync(join(project, "entry.js"), 'export * from "ravel-check"; export { Ledger } from "ravel-check/ledger";');
const api = await import(pathToFileURL(join(project, "entry.js")));

const times = (length, make) => Array.from({ length }, (_, at) => make(at));

const recursion = (depth) => ({
  ...evaluating(`Count(${depth})`, "RECURSIVE Count(_)\nCount(n) == IF n = 0 THEN 0 ELSE 1 + Count(n - 1)"),
  workers: 1,
});
const counted = ({ trace, reason }) => trace?.states[0]["#meta"].text[0] ?? reason;

describe("the package in Node", () => {
  // Limit: A simple recursion in Node
  test("a recursion goes 5,000 calls deep", async () => {
    assert.equal(counted(await api.check(recursion(5000))), "5000");
  });

  // Limit: Threads of a check
  test("a check that asks for more threads gets 16", async () => {
    const threads = new Set();
    const endless = work("Endless", "VARIABLE n\nInit == n = 0\nNext == n' = n + 1", "INIT Init NEXT Next");
    const [ravel, stop] = [new api.Ravel(), new AbortController()];
    const onProgress = ({ workers }) => (threads.add(workers), stop.abort());
    await ravel.check({ ...endless, workers: 17, signal: stop.signal, onProgress });
    ravel.close();
    assert.deepEqual([...threads], [16]);
  });

  // Limit: A query, such as `evaluate` or `position`
  test("a query without a timeout ends by itself", async () => {
    const { error } = await api.evaluate(String.raw`\E a, b \in 1..4000000000 : a + b < 0`);
    assert.match(error.message, /time/);
  });

  // Limit: A ledger in the package
  test("a ledger past 256 MiB is refused", async () => {
    await assert.rejects(api.Ledger.open(new Uint8Array((256 << 20) + 1)), /limit of 256 MiB/);
  });

  // Limit: A link, once inflated
  test("what is too much for a link is neither written nor read", async () => {
    const files = (count) => ({ spec: "0", files: Object.fromEntries(times(count, (at) => [at, ""])) });
    const watches = (count) => ({ ...counter, watches: times(count, String) });
    for (const fullest of [files(200), watches(50)]) {
      assert.deepEqual(await api.decodeLink(await api.encodeLink(fullest)), fullest);
    }
    for (const [content, reason] of [
      [files(201), /limit of 200 files/],
      [watches(51), /limit of 50 watches/],
      [work("Long", " ".repeat(4 << 20)), /limit of 4 MiB/],
    ]) {
      await assert.rejects(api.encodeLink(content), reason);
      await assert.rejects(api.decodeLink(link(content)), reason);
    }
  });
});

describe("the servers", () => {
  // Limit: Entries of folders that `ravel lsp` looks at in a workspace
  test("the language server does not look past 100,000 entries", async (t) => {
    const folder = folderOf({
      "Near.tla": module("Near", "FoundNear == 1"),
      "crowd/deeper/Far.tla": module("Far", "FoundFar == 1"),
      ...Object.fromEntries(times(100, (at) => [`crowd/${at}`, ""])),
    });
    const found = async () => {
      const editor = await new Editor(folder, ["--workers", "1"]).start();
      t.after(() => editor.stop());
      return (await editor.request("workspace/symbol", { query: "Found" })).map(({ name }) => name).sort();
    };
    assert.deepEqual(await found(), ["FoundFar", "FoundNear"]);
    // Links are cheaper than files, but one file can have only so many.
    for (let at = 100; at < 100_000; at++) linkSync(join(folder, `crowd/${at % 100}`), join(folder, `crowd/${at}`));
    assert.deepEqual(await found(), ["FoundNear"]);
  });

  // Limit: Counterexamples kept for `explain` and `step`
  test("large counterexamples push out earlier ones before there are 16", async (t) => {
    const { call } = await connect(t, folderOf({}), ["mcp", "--workers", "1"]);
    const files = { ...counter.files, "Counter.tla": counter.files["Counter.tla"] + " ".repeat(14 << 20) };
    const kept = [];
    while (kept.length < 5) kept.push((await call("check", { files, timeout: 300 })).counterexample);
    assert.match((await call("step", { counterexample: kept[0] })).text, /there is no counterexample/);
    assert.equal((await call("step", { counterexample: kept[4], timeout: 300 })).isError, false);
  });
});

/** An empty page of a site. */
async function blank(t, root) {
  const server = await serve({ root, routes: { "/blank.html": "<!doctype html><title>Test</title><body>" } });
  const { page, close } = await open(`${server.origin}/blank.html`);
  t.after(() => close().finally(server.close));
  return page;
}

describe("the package in Chromium", () => {
  const root = join(project, "node_modules/ravel-check/dist");

  // Limit: A simple recursion in a browser
  test("a recursion goes 200 calls deep, and a far deeper one is refused", async (t) => {
    const page = await blank(t, root);
    const check = (options) => page.evaluate(async (it) => (await import("./browser.js")).check(it), options);
    assert.equal(counted(await check(recursion(200))), "200");
    assert.match(counted(await check(recursion(50_000))), /recursion of `Count` goes deeper/);
  });

  // Limit: A query, such as `evaluate` or `position`
  test("a query gets 5 s, or its timeout", async (t) => {
    const page = await blank(t, root);
    await page.evaluate(recordJobs);
    const timeouts = await page.evaluate(async () => {
      const { evaluate } = await import("./browser.js");
      await evaluate("1");
      await evaluate("1", { timeout: 70 });
      return window.jobs.map(({ timeout }) => timeout);
    });
    assert.deepEqual(timeouts, [5, 70]);
  });

  // Limit: Guards that are open in one page
  test("a guard for which there are no addresses is refused, and the others go on", async (t) => {
    const page = await blank(t, root);
    const { count, refusal, rules } = await page.evaluate(async (options) => {
      const [{ Guard }, guards] = [await import("./browser.js"), []];
      let refusal;
      while (!refusal && guards.length < 1000) {
        await Guard.create(options).then(
          (guard) => guards.push(guard),
          (error) => (refusal = error.message),
        );
      }
      return { count: guards.length, refusal, rules: [guards[0], guards.at(-1)].map((it) => it.ask("ship").rules) };
    }, SHIPPING);
    t.diagnostic(`${count} guards, and then: ${refusal}`);
    assert.ok(count >= 100 && (count === 1000 || /memory/i.test(refusal)), `${count}: ${refusal}`);
    assert.deepEqual(rules, [["Green"], ["Green"]]);
  });

  /** Shows the counterexample to `Ok`. */
  async function play(page, body, properties) {
    const spec = work("M", body, "INIT Init NEXT Next INVARIANT Ok");
    spec.files["M.tla"] = spec.files["M.tla"].replace("Integers", "Integers, SVG");
    await page.evaluate(
      async ([project, properties]) => {
        const [{ Ravel }] = await Promise.all([import("./browser.js"), import("./ui.js")]);
        const ravel = (window.ravel ??= new Ravel());
        const { trace } = await ravel.check({ ...project, workers: 1 });
        const player = Object.assign(document.createElement("ravel-trace"), { ravel, project, trace, ...properties });
        document.body.replaceChildren(player);
      },
      [spec, properties],
    );
    await page.locator("[role=option]").first().waitFor();
  }

  // Limit: Lanes
  test("there are lanes for 32 processes and none for more", async (t) => {
    const page = await blank(t, root);
    for (const count of [32, 33]) {
      const start = String.raw`[p \in 1..${count} |-> 0]`;
      await play(page, `VARIABLE pc\nInit == pc = ${start}\nNext == pc' = [pc EXCEPT ![1] = 1]\nOk == pc[1] = 0`);
      assert.equal(await page.getByRole("button", { name: "Lanes" }).count(), count === 32 ? 1 : 0);
    }
  });

  // Limit: A `digraph` in a picture
  test("a digraph with too many nodes or edges is left out, and named", async (t) => {
    const page = await blank(t, root);
    for (const [nodes, edges] of [
      ["1..41", "{}"],
      ["1..8", String.raw`((1..8) \X (1..8)) \ ({1} \X (1..3))`],
    ]) {
      const view = `AnimView == SVGElem("digraph", [V |-> ${nodes}, E |-> ${edges}], <<>>, "")`;
      await play(page, `VARIABLE x\nInit == x = 0\nNext == x' = 1\nOk == x = 0\n${view}`, { animated: true });
      await page.getByText("a graph of more than 40 nodes or 60 edges").waitFor();
    }
  });
});

describe("the playground", () => {
  // Limit: A check, graph or step that starts by itself in the playground
  test("a check that starts by itself gets little", async (t) => {
    const { page, status } = await visit(t, link(counter), { script: recordJobs });
    await status("Violated");
    const { timeout, workers, memory } = await page.evaluate(() => window.jobs.find(({ kind }) => kind === "check"));
    assert.deepEqual([timeout, workers, memory], [2, 1, 128 << 20]);
  });

  // Limit: Entries in the picture of a ledger
  test("a ledger of 100 entries is drawn whole, and one of 101 is not", async (t) => {
    const { page, pick, says } = await visit(t, link(counter));
    await says("#spec-editor", "Counter");
    await pick({ "whole.jsonl": chain(100) });
    await eventually(async () => assert.equal(await page.locator("ravel-ledger .state").count(), 100));
    await page.keyboard.press("Escape");
    await pick({ "part.jsonl": chain(101) });
    await says("ravel-ledger .legend", "Too many to draw");
  });

  // Limit: Arrows of a state graph
  test("a graph with too many arrows is not drawn", async (t) => {
    const page = await blank(t, site);
    const dense = work("Dense", String.raw`VARIABLE x Init == x = 0 Next == x' \in 0..71`, "INIT Init NEXT Next");
    await page.evaluate(async (dense) => {
      const { Ravel, loadGraph } = await import("./bridge.js");
      const [graph] = await Promise.all([new Ravel().graph(dense), loadGraph()]);
      document.body.append(Object.assign(document.createElement("ravel-graph"), { graph }));
    }, dense);
    await page.getByText(/too big to draw.*5,000 arrows/).waitFor();
  });

  // Limit: A file that is opened or fetched
  // Limit: A ledger in the playground
  test("a large file is refused by name, and the work stays", async (t) => {
    const large = (text, mebibytes) => text + " ".repeat(mebibytes << 20);
    const routes = { "/Far.tla": large(module("Far", ""), 4), "/far.jsonl": large(chain(1), 4) };
    const { page, home, server, pick, says, press } = await visit(t, link(counter), { routes });
    await says("#spec-editor", "Counter");
    await pick({ "Big.tla": large(module("Big", ""), 4) });
    await says(".notice", "Big.tla is larger than the limit of 4 MiB");
    // Playwright sends at most 50 MB as bytes.
    const folder = folderOf({ "big.jsonl": large(chain(1), 64) });
    await page.locator("header [type=file]").setInputFiles(join(folder, "big.jsonl"));
    await says("ravel-ledger .alert", "larger than the limit of 64.0 MiB");
    await page.keyboard.press("Escape");
    await says("#spec-editor", "Counter");
    for (const path of Object.keys(routes)) {
      await press("Dismiss");
      await page.goto(`${home}?url=${server.origin}${path}`);
      await says(".notice", "it is larger than the limit of 4 MiB");
    }
  });

  // Limit: Modules that a hosted spec brings
  test("a hosted spec brings 40 modules, and the next is said to be missing", async (t) => {
    const text = (at) => `---- MODULE M${at} ----\nEXTENDS M${at + 1}\n====`;
    const routes = { "/M0.cfg": "", ...Object.fromEntries(times(50, (at) => [`/M${at}.tla`, text(at)])) };
    const { server, says } = await visit(t, "?url=/M0.tla", { routes });
    await says("main", "cannot find module M41");
    assert.equal(server.requests.filter(({ path }) => /^\/M\d+\.tla$/.test(path)).length, 41);
  });

  // Limit: The wait for a file that is fetched
  test("a host that stays silent is given up", async (t) => {
    // The time runs out when the test says so.
    const script = () => {
      window.timers = [];
      AbortSignal.timeout = (milliseconds) => {
        const controller = new AbortController();
        window.timers.push([milliseconds, () => controller.abort(new DOMException("late", "TimeoutError"))]);
        return controller.signal;
      };
    };
    let asked = false;
    const routes = { "/Silent.tla": () => void (asked = true) };
    const { page, says } = await visit(t, "?url=/Silent.tla", { routes, script });
    await eventually(() => assert.ok(asked));
    await page.evaluate(() => window.timers.forEach(([milliseconds, ring]) => milliseconds === 20_000 && ring()));
    await says(".notice", "its host cannot be reached");
  });

  // Limit: Printed lines that are shown
  test("of many printed lines the first 500 are shown", async (t) => {
    const loud = work("Loud", String.raw`INSTANCE TLC ASSUME \A i \in 1..501 : PrintT(i)`, " ");
    const { page, press, says } = await visit(t, link(loud));
    await press("Check");
    await says(".printed summary", "500 lines, and perhaps more");
    assert.equal((await page.locator(".printed pre").textContent()).split("\n").at(-1), "500");
  });

  // Limit: Arrows in the picture of a ledger
  test("of a dense ledger, 300 arrows are drawn", async (t) => {
    const { pick, says } = await visit(t, link(counter));
    await says("#spec-editor", "Counter");
    const ids = (count) => times(count, (at) => `e${at}`);
    await pick({ "dense.jsonl": lines(times(26, (at) => entry(`e${at}`, ids(at)))) });
    await says("ravel-ledger .legend", "25 arrows are left out");
  });
});
