// Petri nets on every platform.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "./support.js";

const NETS = join(root, "native/tests/nets");

/** The options for a folder of the contest's kind, with its files in memory. */
export function instance(name) {
  const file = (file) => [`${name}/${file}`, readFileSync(join(NETS, name, file), "utf8")];
  return { spec: `${name}/model.pnml`, files: Object.fromEntries(readdirSync(join(NETS, name)).map(file)) };
}

const PAINT = { spec: "Paint.PNML", files: { "Paint.PNML": readFileSync(join(NETS, "paint.pnml"), "utf8") } };

const values = ({ answers }) => answers.map(({ value }) => value);

/** `call(script, input)` runs `script(api, input)` where the package is. Only JSON goes there and back. */
export function testNets(call, workers) {
  const ask = (name, options) => call((api, [name, options]) => api[name](options), [name, options]);

  test("a deadlock of a net can be played again", async () => {
    const { verdict, violation, trace, net } = await ask("check", { ...PAINT, workers });
    assert.deepEqual([verdict, violation.kind, trace.vars], ["violated", "deadlock", ["tins", "wall"]]);
    const { marking, enabled } = await ask("netPosition", { ...PAINT, firings: net.run.firings });
    assert.deepEqual([marking.map(({ place, tokens }) => [place, tokens]), enabled], [[[1, 2]], []]);
  });

  test("a formula is checked, or refused with its place", async () => {
    const check = (formula) => ask("check", { ...instance("locks"), workers, formula });
    assert.equal((await check("AG (busy1 + busy2 <= 1)")).verdict, "holds");
    const { verdict, diagnostics } = await check("AG (busy3 = 0)");
    assert.deepEqual([verdict, diagnostics[0].file, diagnostics[0].column], ["error", "formula", 5]);
  });

  test("the verdict about a net has a certificate", async () => {
    const script = async (api, options) => api.verifyCertificate((await api.certify(options)).certificate);
    const { standing, verdict } = await call(script, { ...instance("locks"), workers, formula: "AG (busy1 = 0)" });
    assert.deepEqual([standing, verdict], ["accepted", "violated"]);
  });

  test("a net is given for drawing, and a wrong firing is an error", async () => {
    const { places, arcs, size } = await ask("net", PAINT);
    assert.deepEqual([places[0].position, arcs.length, size.unfolded_places], [{ x: 10, y: 20 }, 2, 4]);
    assert.equal((await ask("netPosition", { ...PAINT, firings: [0, 0] })).diagnostics[0].code, "not-enabled");
    assert.equal((await ask("net", { spec: "a.pnml", files: { "a.pnml": "<pnml>" } })).verdict, "error");
  });

  test("an examination tells each answer once", async () => {
    const script = async (api, options) => {
      const told = [];
      const report = await api.examine({ ...options, onAnswer: (answer, index) => told.push([index, answer]) });
      return { report, told };
    };
    const { report, told } = await call(script, { ...instance("locks"), workers, examination: "StateSpace" });
    assert.deepEqual([report.status, values(report)], ["complete", ["6", "8", "1", "4"]]);
    assert.deepEqual(told, [...report.answers.entries()]);
  });

  test("an examination takes its formulas from any file, and gives runs", async () => {
    const options = { examination: "CTLCardinality", properties: "locks/ReachabilityCardinality.xml", runs: true };
    const report = await ask("examine", { ...instance("locks"), workers, ...options });
    assert.deepEqual([values(report), report.answers[1].run.firings.at(-1)], [["TRUE", "FALSE"], 1]);
    const missing = await ask("examine", { ...instance("locks"), workers, examination: "CTLCardinality" });
    assert.deepEqual([missing.status, missing.diagnostics[0].code], ["error", "file-not-found"]);
  });

  for (const ending of ["an abort", "the end of its engine"]) {
    test(`the answers of an examination outlast ${ending}`, async () => {
      const script = ({ Ravel }, { closes, ...options }) => {
        const [ravel, controller] = [new Ravel(), new AbortController()];
        const onAnswer = () => (closes ? ravel.close() : controller.abort());
        return ravel.examine({ ...options, signal: controller.signal, onAnswer }).finally(() => ravel.close());
      };
      const options = { ...instance("tank"), workers, examination: "CTLCardinality", closes: ending !== "an abort" };
      const report = await call(script, options);
      assert.deepEqual([report.status, values(report)], ["incomplete", ["TRUE", null]]);
      assert.match(report.reason, /interrupted/);
    });
  }
}
