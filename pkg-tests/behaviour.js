// What `check` does on every platform and with any number of threads.

import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluating, example, fixture } from "./support.js";

/**
 * Runs where the package does, so it may be sent to a page as text.
 * `abortOn` is the callback whose first call aborts the check, or "start". `call` may be "simulate".
 */
export async function observe(api, { abortOn, call = "check", ...options }) {
  const abort = new AbortController();
  const seen = { progress: [], print: [] };
  const listener = (kind) => (item) => {
    seen[kind].push(item);
    if (abortOn === kind) abort.abort();
  };
  const callbacks = { signal: abort.signal, onProgress: listener("progress"), onPrint: listener("print") };
  const report = api[call]({ ...options, ...callbacks });
  if (abortOn === "start") abort.abort();
  return { report: await report, ...seen };
}

export function assertUnknown(report, reason) {
  assert.equal(report.verdict, "unknown", JSON.stringify(report));
  assert.match(report.reason, reason);
}

/** The engine itself said no, with a place: the stack did not overflow. */
function assertRefused(report, cause) {
  assert.ok(["error", "unknown"].includes(report.verdict), report.verdict);
  assert.match(JSON.stringify([report.reason, report.diagnostics]), cause);
  assert.ok(
    report.diagnostics.some(({ line }) => line > 0),
    JSON.stringify(report),
  );
}

/** `run` calls `observe` with these options. */
export function testBehaviour(run) {
  const check = async (options) => (await run(options)).report;

  test("a violation comes with its shortest trace", async () => {
    const { verdict, violation, trace } = await check(example("DieHard"));
    assert.deepEqual([verdict, violation.name, trace.states.length], ["violated", "NotSolved", 7]);
    assert.deepEqual(trace.states[6].big, { "#bigint": "4" });
  });

  test("a correct spec holds, with exact counts", async () => {
    const { verdict, stats, scope } = await check(example("Resend"));
    assert.deepEqual([verdict, stats.distinct, stats.depth], ["holds", 2046, 25]);
    assert.deepEqual(scope.constants, { Bound: "5" });
  });

  test("options change the model", async () => {
    assert.equal((await check({ ...example("TicketLock"), constants: { Numbers: 2 } })).verdict, "violated");
    assert.equal((await check({ ...example("Transfers"), noDeadlock: true })).verdict, "holds");
    const { spec, files } = fixture("Borrower");
    files["lib/Wheel.tla"] = "---- MODULE Wheel ----\nTurn(n) == 1\n====";
    assert.equal((await check({ spec: `./${spec}`, files, library: ["lib/"] })).stats.distinct, 2);
  });

  test("a temporal property fails on a lasso", async () => {
    const { violation, trace, coverage } = await check({ ...example("Elevator"), coverage: true });
    assert.equal(violation.kind, "liveness");
    assert.ok(trace.loop < trace.states.length - 1);
    assert.ok(coverage.actions.some(({ name }) => name === "Move"));
    assert.equal((await check({ ...example("Elevator"), constants: { Sweeps: "TRUE" } })).verdict, "holds");
  });

  test("generated code gives the report of the portable evaluator", async () => {
    const timeless = ({ stats, ...report }) => ({ ...report, stats: { ...stats, seconds: 0 } });
    // If no code could be generated, the report has a warning more.
    for (const name of ["DieHard", "Resend", "Elevator", "Transfers", "TwoPhaseCommit"]) {
      const generated = await check({ ...example(name), codegen: true });
      assert.deepEqual(timeless(generated), timeless(await check({ ...example(name), codegen: false })));
    }
    assertRefused(await check({ ...fixture("Recursion"), codegen: true }), /recurs/);
  });

  test("a simulation that finds nothing is unknown", async () => {
    const report = await check({ ...example("DieHard"), call: "simulate", seed: 7, depth: 3, walks: 20 });
    assertUnknown(report, /20 random walks/);
  });

  test("a simulation shows its progress until it is aborted", async () => {
    const { report, progress } = await run({ ...fixture("Endless"), call: "simulate", abortOn: "progress" });
    assertUnknown(report, /interrupted/);
    assert.ok(report.stats.generated >= progress[0].stats.generated && report.stats.generated > 0);
  });

  test("every thread reads the given files, and writes among them if allowed", async () => {
    const options = fixture("Outside");
    options.files["in.json"] = '["a"]';
    assert.equal((await check(options)).verdict, "error");
    assert.deepEqual((await check({ ...options, allowWrite: true })).trace.states[2].seen, ["a"]);
  });

  test("a mistake is reported with its place", async () => {
    const { verdict, diagnostics } = await check(fixture("Typo"));
    assert.deepEqual([verdict, diagnostics[0].file, diagnostics[0].line], ["error", "Typo.tla", 5]);
    assert.equal((await check({ spec: "Missing.tla", files: {} })).verdict, "error");
  });

  test("an abort gives the counts so far, and the next check is not affected", async () => {
    const { report, progress, print } = await run({ ...fixture("Endless"), abortOn: "progress" });
    assertUnknown(report, /interrupted/);
    assert.ok(report.stats.distinct >= progress[0].stats.distinct && report.stats.distinct > 0);
    assert.deepEqual(print, ['"started"']);
    assert.equal((await check(example("TicketLock"))).verdict, "holds");
  });

  test("an abort works before the search starts", async () => {
    assertUnknown(await check({ ...fixture("Endless"), abortOn: "start" }), /interrupted/);
  });

  test("each limit ends in unknown with counts", async () => {
    const limits = { time: { timeout: 1 }, state: { maxStates: 5000 }, memory: { memory: 16 << 20 } };
    for (const [reason, limit] of Object.entries(limits)) {
      const report = await check({ ...fixture("Endless"), ...limit });
      assertUnknown(report, new RegExp(reason));
      assert.ok(report.stats.distinct > 0);
    }
  });

  test("the time limit ends one long evaluation", async () => {
    assertUnknown(await check({ ...fixture("Stuck"), timeout: 0.3 }), /time/);
  });

  test("endless recursion is refused", async () => {
    assertRefused(await check(fixture("Recursion")), /recurs/);
  });

  test("deep nesting is refused", async () => {
    for (const [open, close] of ["()", "{}", ["<<", ">>"], ["IF TRUE THEN 0 ELSE ", ""]]) {
      assertRefused(await check(evaluating(`${open.repeat(20000)}1${close.repeat(20000)}`)), /nest/);
    }
  });

  test("nesting within the limit is checked", async () => {
    const { violation, trace } = await check(evaluating(`${"{".repeat(90)}1${"}".repeat(90)}`));
    assert.equal(violation.kind, "deadlock");
    assert.equal(trace.states[0]["#meta"].text[0].length, 181);
  });

  test("a huge set is refused", async () => {
    assertRefused(await check(evaluating("{s \\cup {0} : s \\in SUBSET (1..100)}")), /large|many|limit/);
  });
}
