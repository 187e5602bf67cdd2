// The package's API in Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { testGuards, testProtocols } from "./agents.js";
import { assertUnknown, observe, testBehaviour } from "./behaviour.js";
import { testCalls } from "./calls.js";
import { testNets } from "./nets.js";
import { testProofs } from "./proofs.js";
import { example, FAULTS, fixture, probe, project, root } from "./support.js";
import { testSymbolic } from "./symbolic.js";

writeFileSync(join(project, "entry.js"), 'export * from "ravel-check";');
const api = await import(pathToFileURL(join(project, "entry.js")));
const { check } = api;

for (const workers of [1, 2]) {
  describe(`on ${workers} thread(s)`, { timeout: 300_000 }, () => {
    testBehaviour((options) => observe(api, { ...options, workers }));
    testNets(async (script, input) => script(api, input), workers);
    testProofs(async (script, input) => script(api, input), workers);
    testSymbolic(async (script, input) => script(api, input), workers);
  });
}

describe("the other calls", { timeout: 300_000 }, () => {
  testCalls(async (script, input) => script(api, input));
});

describe("agents", { timeout: 300_000 }, () => {
  testGuards(async (script, input) => script(api, input));
  testProtocols(async (script, input) => script(api, input));

  test("without files, a policy and a protocol are read from disk; with files, never", async () => {
    const [policy, folder] = ["Release.tla", "booking"].map((name) => join(root, "examples/agents", name));
    assert.equal((await api.Guard.create({ policy })).outline.name, "Release");
    await assert.rejects(api.Guard.create({ policy, files: {} }), api.PolicyError);
    assert.equal((await api.verifyProtocol({ folder })).verdict, "holds");
    assert.equal((await api.verifyProtocol({ folder, files: {} })).verdict, "error");
  });
});

test("progress and threads() say how many threads search", async () => {
  const { progress } = await observe(api, { ...fixture("Endless"), abortOn: "progress" });
  const expected = Math.min(availableParallelism(), 16);
  assert.deepEqual([progress[0].workers, api.threads()], [expected, expected]);
});

test("without files, paths are read from disk; with files, never", async () => {
  const spec = join(root, "examples/TicketLock.tla");
  assert.equal((await check({ spec })).verdict, "holds");
  assert.equal((await check({ spec, files: {} })).verdict, "error");
  assert.equal((await api.parse({ spec })).module, "TicketLock");
});

test("files may be bytes", async () => {
  const { spec, files } = example("TicketLock");
  files[spec] = Buffer.from(`\ufeff${files[spec]}`, "utf16le");
  assert.equal((await check({ spec, files })).verdict, "holds");
});

test("an extension may be in capitals", async () => {
  const { files } = example("TicketLock");
  const capitals = { "TicketLock.TLA": files["TicketLock.tla"], "TicketLock.CFG": files["TicketLock.cfg"] };
  assert.equal((await check({ spec: "TicketLock.TLA", files: capitals })).verdict, "holds");
});

test("translate reads any encoding, and leaves the file alone", async () => {
  const spec = join(project, "Count.tla");
  const source = `${readFileSync(join(root, "native/tests/specs/Count.tla"), "utf8")}café\n`;
  for (const bytes of [Buffer.from(source), Buffer.from(source, "latin1"), Buffer.from(`\ufeff${source}`, "utf16le")]) {
    writeFileSync(spec, bytes);
    assert.match((await api.translate({ spec })).text, /^-+ MODULE Count[^]*Next ==[^]*café\n$/);
    assert.deepEqual(readFileSync(spec), bytes);
  }
});

test("reduce is passed on, and reported", async () => {
  const [reduced, full] = [await check({ ...example("Transfers"), reduce: true }), await check(example("Transfers"))];
  assert.deepEqual([reduced.verdict, reduced.reduction.applied, full.reduction], [full.verdict, true, undefined]);
});

test("checks can run at the same time", async () => {
  const reports = await Promise.all(["DieHard", "TicketLock", "Transfers"].map((name) => check(example(name))));
  assert.deepEqual(
    reports.map(({ violation }) => violation?.kind),
    ["invariant", undefined, "deadlock"],
  );
});

test("an invalid option and a throwing callback reject", async () => {
  await assert.rejects(check({}), /"spec" must be a path/);
  await assert.rejects(check({ spec: "A.tla", maxstates: 5 }), /no option "maxstates"/);
  await assert.rejects(check({ spec: "A.tla", workers: 0 }), /"workers" must be/);
  await assert.rejects(check({ ...fixture("Endless"), onProgress: () => assert.fail("mine") }), /mine/);
});

test("each call names the option that is wrong", async () => {
  const [ravel, spec] = [new api.Ravel(), "A.tla"];
  const calls = [
    [() => ravel.parse(), /parse\(\) needs an object/],
    [() => ravel.check({ spec, depth: 3 }), /check\(\) has no option "depth"/],
    [() => ravel.simulate({ spec, walks: 0 }), /simulate\(\)'s option "walks" must be/],
    [() => ravel.prove({ spec, depth: -1 }), /prove\(\)'s option "depth" must be/],
    [() => ravel.induct({ spec }), /"invariant" must be/],
    [() => ravel.typecheck({ spec, invariant: "Inv" }), /typecheck\(\) has no option "invariant"/],
    [() => ravel.graph({ spec, maxStates: 1.5 }), /"maxStates" must be/],
    [() => ravel.translate({ spec: null }), /"spec" must be/],
    [() => ravel.meaning({ spec }), /"cursor" must be/],
    [() => ravel.completions({ spec, cursor: { file: spec, line: 0, column: 1 } }), /"cursor" must be/],
    [() => ravel.evaluate({ spec }), /first argument must be an expression/],
    [() => ravel.evaluate("x", { state: { x: 1 } }), /"state" must be/],
    [() => ravel.evaluate("x'", { next: { x: "1" } }), /"next" needs "state"/],
    [() => ravel.evaluateAll("x", { spec, states: [] }), /first argument must be an array/],
    [() => ravel.evaluateAll(["x"], { spec, states: [new Map()] }), /"states" must be/],
    [() => ravel.position({ spec, path: [{ action: "Init" }] }), /"path" must be/],
    [() => ravel.check({ spec, formula: 1 }), /"formula" must be/],
    [() => ravel.examine({ spec, examination: "Deadlock" }), /"examination" must be one of StateSpace, /],
    [() => ravel.examine({ spec, examination: "OneSafe", maxStates: 1 }), /examine\(\) has no option "maxStates"/],
    [() => ravel.verifyProtocol({ spec }), /verifyProtocol\(\) has no option "spec"/],
    [() => api.Guard.create({ policy: spec, ignore: "*" }), /"ignore" must be/],
    [() => ravel.net({}), /"spec" must be/],
    [() => ravel.netPosition({ spec, firings: [2 ** 32] }), /"firings" must be/],
    [() => ravel.session({ spec, signal: {} }), /"signal" must be/],
  ];
  for (const [call, message] of calls) await assert.rejects(call, { name: "TypeError", message });
});

test("a server can import every entry point, and exits though it has not closed its engine", () => {
  const script = `
    import { Ravel } from "ravel-check";
    import "ravel-check/embed";
    import "ravel-check/markdown";
    import "ravel-check/ui";
    import "ravel-check/ui/net";
    console.log((await new Ravel().evaluate("6 * 7")).text);`;
  const options = { cwd: project, encoding: "utf8", timeout: 120_000 };
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "--eval", script], options), "42\n");
});

test("the package depends on nothing, and has the licences of what it bundles", () => {
  const read = (path) => readFileSync(join(project, "node_modules/ravel-check", path), "utf8");
  assert.equal(JSON.parse(read("package.json")).dependencies, undefined);
  for (const name of ["@codemirror/view", "markdown-it"]) {
    assert.match(read("dist/NOTICES.txt"), new RegExp(`^${name} [\\d.]+ \\(MIT\\)\\n\\n.*(License|Copyright)`, "m"));
  }
});

/** Checks Busy on two probed threads, in a process that has to exit by itself afterwards. */
function probed(fault) {
  const preload = join(project, "probe.cjs");
  writeFileSync(preload, `if (!require("node:worker_threads").isMainThread) ${probe(fault)}`);
  const script = `
    import { check } from "ravel-check";
    const channel = new BroadcastChannel("probe"), threads = [];
    channel.onmessage = ({ data }) => threads.push(data);
    const report = await check(${JSON.stringify({ ...fixture("Busy"), workers: 2 })});
    channel.close();
    console.log(JSON.stringify({ report, threads }));`;
  const options = { cwd: project, env: { ...process.env, NODE_OPTIONS: `--require "${preload}"` }, timeout: 120_000 };
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "--eval", script], options));
}

test("both threads search", () => {
  const { report, threads } = probed();
  assert.equal(report.verdict, "holds");
  assert.equal(threads.filter((thread) => thread === "pool").length, 2);
});

test("a trap on a pool thread ends in unknown", () => {
  for (const [fault, reason] of FAULTS) assertUnknown(probed(fault).report, reason);
});

test("the declarations type a strict project", () => {
  const source = `
    import { certify, check, encodeLink, evaluate, graph, Guard, pathOf, Ravel, session, simulate, verifyCertificate } from "ravel-check";
    import type { Report, Session, SpecSymbol, Verification, Work } from "ravel-check";
    import "ravel-check/embed";
    import "ravel-check/markdown";
    import "ravel-check/ui";
    import "ravel-check/ui/net";
    const report: Report = await check({ spec: "A.tla", onProgress: ({ stats }) => stats.distinct.toFixed() });
    export const line: number | undefined = report.diagnostics[0]?.line;
    export const action: string | undefined = report.trace?.states[0]?.["#meta"].action;
    const spec = "A.tla", ravel: Ravel = new Ravel();
    await simulate({ spec, walks: 5, onProgress: ({ workers }) => workers.toFixed() });
    export const names: SpecSymbol[] = (await ravel.parse({ spec })).symbols;
    export const text: string | null = (await evaluate("1")).text;
    const stepping: Session = await session({ spec, path: report.trace ? pathOf(report.trace) : [] });
    await stepping.take(stepping.choices[0]!);
    const work: Work = { spec, files: {}, path: stepping.path };
    export const link: string = await encodeLink(work);
    const { certificate, report: { design } } = await certify({ spec: "a.aag", property: "b0", export: "vcd" });
    export const declared: number | undefined = design?.declared;
    export const verification: Verification = await verifyCertificate(certificate!, { against: [spec] });
    const invariant: string = (await ravel.prove({ spec, depth: 3 })).report.proof?.invariant ?? "TRUE";
    export const met: boolean | undefined = (await ravel.induct({ spec, invariant })).conjuncts[0]?.cells[0]?.met;
    export const set: string | undefined = (await ravel.typecheck({ spec })).variables[0]?.domain?.set;
    // @ts-expect-error
    await ravel.induct({ spec });
    const { answers } = await ravel.examine({ spec, examination: "OneSafe", onAnswer: ({ id }) => id.trim() });
    const reached = await ravel.netPosition({ spec, firings: answers[0]?.run?.firings ?? [] });
    export const firing: number | undefined = "verdict" in reached ? 0 : reached.enabled[0]?.bindings[0]?.firing;
    // @ts-expect-error
    await ravel.examine({ spec, examination: "Safe" });
    const guard: Guard = await Guard.create({ policy: spec, ignore: ["search"] });
    export const rules: string[] = guard.ask({ action: "edit", args: { path: "a" } }).rules;
    const edit = guard.wrap("edit", async ({ path }: { path: string }) => path.length, { ok: (length) => length > 0 });
    export const length: number = await edit({ path: "a" });
    // @ts-expect-error
    await edit({ path: 1 });
    export const waiter: string | undefined = (await ravel.verifyProtocol({ folder: "." })).flaw?.waits[0]?.agent;
    const drawn = await graph({ spec });
    export const edges: number = "verdict" in drawn ? 0 : drawn.edges.length;
    document.createElement("ravel-trace").ravel = ravel;
    document.createElement("ravel-net").run = report.net?.run;
    // @ts-expect-error
    document.createElement("ravel-verdict").report = drawn;
    // @ts-expect-error
    await ravel.meaning({ spec });
    // @ts-expect-error
    export const verdict: "holds" = report.verdict;
    // @ts-expect-error
    await check({ spec: "A.tla", workers: "2" });`;
  writeFileSync(join(project, "typed.ts"), source);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"];
  assert.equal(execFileSync(join(root, "node_modules/.bin/tsc"), flags, { cwd: project, encoding: "utf8" }), "");
});

test("every export of every entry point has a comment in the declarations", () => {
  const folder = join(project, "node_modules/ravel-check");
  const { exports } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const entries = Object.values(exports).flatMap(({ types }) => (types ? join(folder, types) : []));
  const program = ts.createProgram(entries, { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const symbols = entries
    .flatMap((entry) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))))
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));
  const names = (chosen) => chosen.map(({ name }) => name);
  for (const name of ["check", "Report", "Ledger", "RavelSpec"]) assert.ok(names(symbols).includes(name), name);
  assert.deepEqual(names(symbols.filter((symbol) => symbol.getDocumentationComment(checker).length === 0)), []);
});
