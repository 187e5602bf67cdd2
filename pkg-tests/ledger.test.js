// `ravel-check/ledger`, in Node and in Chromium, and beside the native command.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import { open, serve } from "./chromium.js";
import { CHECKOUT, chain, entry, lines } from "./ledgers.js";
import { native, project, root } from "./support.js";

const PAGE = "<!doctype html><title>Test</title>";
const DIST = join(project, "node_modules/ravel-check/dist");

writeFileSync(join(project, "entry.js"), 'export * from "ravel-check/ledger";');
const api = await import(pathToFileURL(join(project, "entry.js")));

/** `call(script, input)` runs `script(api, input)`. */
function testLedgers(call) {
  test("a retraction withdraws what its impact said, is recorded, and can be undone after a save", async () => {
    const seen = await call(async ({ Ledger }, text) => {
      const ledger = await Ledger.open(text);
      const [impact, same] = [ledger.impact("e4"), ledger.text() === text];
      const { closure } = ledger.retract("e4", { author: "operations", reason: "It is in UTC" });
      const again = await Ledger.open(new TextEncoder().encode(ledger.text()));
      const [event, { restored }] = [again.history()[0], again.undo()];
      const conclusions = [ledger, again].map((it) => it.aggregate().conclusion);
      return { impact, same, closure, event, restored, conclusions, entries: again.entries() };
    }, CHECKOUT);
    assert.ok(seen.same);
    assert.deepEqual(seen.closure.toSorted(), ["e11", "e12", "e6", "e8", "e9"]);
    assert.deepEqual(seen.impact.closure.toSorted(), seen.closure.toSorted());
    assert.deepEqual([seen.impact.conclusion, seen.impact.conclusion_without], ["changed", "maintained"]);
    assert.deepEqual(seen.conclusions, ["maintained", "changed"]);
    assert.deepEqual([seen.event.author, seen.event.reason], ["operations", "It is in UTC"]);
    assert.match(seen.event.time, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
    assert.equal(seen.restored.length, 6);
    assert.deepEqual(seen.entries, (await api.Ledger.open(CHECKOUT)).entries());
  });

  test("a replacement stays active, and unknown fields survive", async () => {
    const given = lines([entry("a", [], { own: [1] }), entry("b", ["a"]), entry("c", ["a"])]);
    const [statuses, text] = await call(async ({ Ledger }, text) => {
      const ledger = await Ledger.open(text);
      ledger.supersede("a", "c");
      return [ledger.entries().map(({ status }) => status), ledger.text()];
    }, given);
    assert.deepEqual(statuses, ["superseded", "superseded", "active"]);
    assert.deepEqual(JSON.parse(text.split("\n")[0]).own, [1]);
  });

  test("each mistake has its error, and changes nothing", async () => {
    const [errors, same] = await call(async ({ Ledger }, text) => {
      const [ledger, closed] = [await Ledger.open(text), await Ledger.open("")];
      closed.close();
      const calls = [
        () => Ledger.open(`${text}{"id": 5}\n`),
        () => Ledger.open(7),
        () => ledger.retract("e99"),
        () => ledger.retract(4),
        () => ledger.retract("e4", { why: "" }),
        () => ledger.undo(),
        () => ledger.check({ checks: ["cycles?"] }),
        () => closed.entries(),
      ];
      const told = (error) => `${error.code ?? error.name} ${error.message}`;
      const errors = await Promise.all(calls.map((it) => Promise.resolve().then(it).then(String, told)));
      return [errors, ledger.text() === text];
    }, CHECKOUT);
    const expected = [
      /^bad-ledger line 13: /,
      /^TypeError .*string or a Uint8Array/,
      /^ledger-refusal .*e99/,
      /^TypeError .*id as a string/,
      /^TypeError .*no option "why"; it has author, reason/,
      /^ledger-refusal /,
      /^ledger-refusal .*no check "cycles\?"/,
      /^no-answer the ledger is closed/,
    ];
    for (const [at, pattern] of expected.entries()) assert.match(errors[at], pattern);
    assert.ok(same);
  });

  test("a long chain falls as a whole, and leaves no evidence", async () => {
    const seen = await call(async ({ Ledger }, text) => {
      const ledger = await Ledger.open(text);
      return [ledger.check().findings, ledger.retract("e1").closure.length, ledger.aggregate().conclusion];
    }, chain(20_000));
    assert.deepEqual(seen, [[], 19_999, "no_evidence"]);
  });
}

describe("in Node", () => testLedgers((script, input) => script(api, input)));

describe("in Chromium", () => {
  const routes = { "/": PAGE };
  let server, site;
  before(async () => {
    server = await serve({ root: DIST, policy: true, routes });
    site = await open(server.origin);
  });
  after(() => site.close().finally(server.close));
  const run = (page, script, input) =>
    page.evaluate(`import("/ledger.js").then((api) => (${script})(api, ${JSON.stringify(input)}))`);
  testLedgers((script, input) => run(site.page, script, input));

  test("it has fetched its script and its module, once, and nothing else", () => {
    const fetched = server.requests.map(({ path }) => path).filter((path) => /\.(js|wasm)$/.test(path));
    assert.deepEqual(fetched, ["/ledger.js", "/ledger.wasm"]);
  });

  test("a download that failed is tried again", async () => {
    const { page, close } = await open(server.origin, { expectProblems: true });
    const opening = async ({ Ledger }) => (await Ledger.open("")).text();
    routes["/ledger.wasm"] = { status: 404 };
    await assert.rejects(run(page, opening), /ledger.wasm gave status 404/);
    delete routes["/ledger.wasm"];
    assert.equal(await run(page, opening), "");
    await close();
  });

  test("Vite finds the module, in its development server and in a build", async (t) => {
    const main = `import { Ledger } from "ravel-check/ledger";
      Ledger.open("").then((it) => (document.body.innerHTML = "<output>" + it.aggregate().conclusion));`;
    writeFileSync(join(project, "main.js"), main);
    writeFileSync(join(project, "favicon.ico"), "");
    writeFileSync(join(project, "index.html"), `${PAGE}<script type="module" src="/main.js"></script>`);
    const settings = { root: project, configFile: false, logLevel: "error" };
    const development = await vite.createServer({ ...settings, server: { host: "127.0.0.1", port: 0 } });
    t.after(() => development.close());
    await development.listen();
    await vite.build(settings);
    const built = await serve({ root: join(project, "dist"), policy: true });
    t.after(built.close);
    for (const url of [development.resolvedUrls.local[0], built.origin]) {
      const { page, close } = await open(url);
      assert.equal(await page.locator("output").textContent(), "no_evidence");
      await close();
    }
  });
});

test("the native command reads what it writes, and gives the same reports", async () => {
  const [ledger, store] = [await api.Ledger.open(CHECKOUT), join(project, "store.jsonl")];
  ledger.retract("e9");
  writeFileSync(store, ledger.text());
  const command = (...words) => JSON.parse(spawnSync(native, ["ledger", ...words, "--store", store, "--json"]).stdout);
  assert.deepEqual(ledger.aggregate(), command("aggregate"));
  assert.deepEqual(ledger.view({ activeOnly: true }), command("view", "--active-only"));
  assert.deepEqual(ledger.check({ checks: ["all"] }), command("check", "--check", "all"));
});

test("the declarations describe the answers exactly, in a strict project", async () => {
  const more = ["invariant", "completion_candidate"].map((kind) => entry(kind, ["e1", "gone"], { meta: { kind } }));
  const ledger = await api.Ledger.open(CHECKOUT + lines(more));
  const torn = await api.Ledger.open(`${CHECKOUT}{"id":"e13","ty`);
  assert.equal(torn.tornLine, 13);
  const answers = [
    ["impact", ledger.impact("e8")],
    ["aggregate", torn.aggregate()],
    ["view", ledger.view()],
    ["check", ledger.check({ checks: ["all"] })],
    ["retract", ledger.retract("e4", { reason: "wrong" })],
    ["supersede", ledger.supersede("e7", "e3")],
    ["undo", ledger.undo("e4")],
    ["entries", ledger.entries()],
    ["history", ledger.history()],
  ];
  // A literal with a field too many, or too few, does not compile.
  const literal = ([name, answer]) =>
    `export const ${name}: ReturnType<Ledger["${name}"]> = ${JSON.stringify(answer)};`;
  const source = ['import type { Ledger } from "ravel-check/ledger";', ...answers.map(literal)];
  writeFileSync(join(project, "typed.ts"), source.join("\n"));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"];
  assert.equal(spawnSync(join(root, "node_modules/.bin/tsc"), flags, { cwd: project, encoding: "utf8" }).stdout, "");
});
