// The package's API in Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertUnknown, observe, testBehaviour } from "./behaviour.js";
import { example, FAULTS, fixture, probe, project, root } from "./support.js";

writeFileSync(join(project, "entry.js"), 'export * from "ravel-check";');
const { check } = await import(pathToFileURL(join(project, "entry.js")));

for (const workers of [1, 2]) {
  describe(`on ${workers} thread(s)`, { timeout: 300_000 }, () => {
    testBehaviour((options) => observe(check, { ...options, workers }));
  });
}

test("without files, paths are read from disk; with files, never", async () => {
  const spec = join(root, "examples/TicketLock.tla");
  assert.equal((await check({ spec })).verdict, "holds");
  assert.equal((await check({ spec, files: {} })).verdict, "error");
});

test("files may be bytes", async () => {
  const { spec, files } = example("TicketLock");
  files[spec] = Buffer.from(`\ufeff${files[spec]}`, "utf16le");
  assert.equal((await check({ spec, files })).verdict, "holds");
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
    import { check, type Report } from "ravel-check";
    const report: Report = await check({ spec: "A.tla", onProgress: ({ stats }) => stats.distinct.toFixed() });
    export const line: number | undefined = report.diagnostics[0]?.line;
    export const action: string | undefined = report.trace?.states[0]?.["#meta"].action;
    // @ts-expect-error
    export const verdict: "holds" = report.verdict;
    // @ts-expect-error
    await check({ spec: "A.tla", workers: "2" });`;
  writeFileSync(join(project, "typed.ts"), source);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"];
  assert.equal(execFileSync(join(root, "node_modules/.bin/tsc"), flags, { cwd: project, encoding: "utf8" }), "");
});
