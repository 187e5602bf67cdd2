// Proofs of specs, induction and types, on every platform.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUnknown, observe } from "./behaviour.js";
import { design } from "./proofs.js";
import { example, fixture } from "./support.js";

/** `call(script, input)` runs `script(api, input)` where the package is. Only JSON goes there and back. */
export function testSymbolic(call, workers) {
  const run = (name, options) => call(observe, { call: name, workers, ...options });
  const answer = async (name, options) => (await run(name, options)).report;
  const typecheck = (options) => call((api, options) => api.typecheck(options), options);

  test("a proof gives an invariant that is inductive, and a certificate that is accepted", async () => {
    const script = async (api, { solver, ...options }) => {
      const { report, certificate } = await api.prove({ ...options, solver });
      const { inductive } = await api.induct({ ...options, invariant: report.proof.invariant });
      const { standing, verdict } = await api.verifyCertificate(certificate, { workers: options.workers });
      return [report.verdict, inductive, standing, verdict];
    };
    for (const options of [fixture("Turns"), { ...example("TwoPhaseCommit"), solver: "varisat" }]) {
      assert.deepEqual(await call(script, { workers, ...options }), ["holds", "yes", "accepted", "holds"]);
    }
  });

  test("a depth finds only the violations within it", async () => {
    for (const depth of [0, 5]) {
      const { report, certificate } = await answer("prove", { ...example("DieHard"), depth });
      assertUnknown(report, /nothing is violated within/);
      assert.deepEqual([report.proof.depth, certificate], [depth, null]);
    }
    const { report } = await answer("prove", { ...example("DieHard"), depth: 6 });
    assert.deepEqual([report.verdict, report.trace.states.length], ["violated", 7]);
  });

  test("prove checks a design, and refuses an option that is for searches", async () => {
    assert.equal((await answer("prove", design("ring.aag"))).report.verdict, "holds");
    const { report } = await answer("prove", { ...fixture("Turns"), maxStates: 5 });
    assert.deepEqual([report.verdict, report.diagnostics[0].code], ["error", "usage"]);
  });

  test("induction names the action and the conjunct that breaks", async () => {
    const report = await answer("induct", { ...fixture("Turns"), invariant: "TypeOK /\\ Exclusive" });
    const broken = report.conjuncts.flatMap(({ text, cells }) =>
      cells.flatMap(({ counterexample }, at) => (counterexample === null ? [] : [text, report.actions[at].name])),
    );
    assert.deepEqual([report.inductive, broken], ["no", ["Exclusive", "Enter"]]);
    assert.equal(report.counterexamples[0].trace.states.length, 2);
    assert.equal((await answer("induct", { ...fixture("Turns"), invariant: "Strnog" })).inductive, "error");
  });

  test("an abort or a limit ends a proof and an induction in unknown", async () => {
    for (const [limit, reason] of [
      [{ abortOn: "start" }, /interrupted/],
      [{ abortOn: "progress" }, /interrupted/],
      [{ timeout: 0.3 }, /time limit/],
    ]) {
      const { report, certificate } = await answer("prove", { ...fixture("Pigeons"), ...limit });
      assertUnknown(report, reason);
      assert.equal(certificate, null);
      const induction = await answer("induct", { ...fixture("Pigeons"), invariant: "TypeOK", ...limit });
      assert.equal(induction.inductive, "unknown");
      assert.match(induction.reason, reason);
    }
  });

  test("typecheck gives types and domains, or a conflict", async () => {
    const { variables, diagnostics } = await typecheck(fixture("Turns"));
    const { name, type, domain } = variables[1];
    assert.deepEqual([name, type, domain.set, domain.origin, diagnostics], ["free", "Bool", "BOOLEAN", "declared", []]);
    assert.equal((await typecheck(fixture("Clash"))).diagnostics[0].severity, "error");
    const abort = (api, options) => api.typecheck({ ...options, signal: AbortSignal.abort() });
    const aborted = await call(abort, fixture("Turns"));
    assert.deepEqual([aborted.variables, aborted.diagnostics[0].code], [[], "no-answer"]);
  });
}
