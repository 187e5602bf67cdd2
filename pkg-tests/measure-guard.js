// Measures the built package's guard in Node, for docs/npm.md: node pkg-tests/measure-guard.js POLICY RUNS
//
// RUNS has a run on each line, as `{"trace": [...]}`. Where a line also has `step` and `rules`, the guard must agree.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Guard } from "../wasm/npm/dist/node.js";

const ROUNDS = 20;

const [policy, path] = process.argv.slice(2);
if (!path) throw new Error("usage: node pkg-tests/measure-guard.js POLICY RUNS");
const runs = readFileSync(path, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function report(name, samples, unit) {
  samples.sort((a, b) => a - b);
  const at = (share) => samples[Math.floor(share * (samples.length - 1))].toFixed(1);
  console.log(`${name}: ${at(0.5)} ${unit} (99th percentile ${at(0.99)}, of ${samples.length})`);
}

const starts = [];
let guard;
while (starts.length <= ROUNDS) {
  const start = performance.now();
  guard = await Guard.create({ policy });
  starts.push(performance.now() - start);
}
report("the first guard", starts.splice(0, 1), "ms");
report("a further guard", starts, "ms");

/** The microseconds of each decision, in one pass over the runs. */
function round() {
  const samples = [];
  const timed = (how, event) => {
    const start = performance.now();
    const decision = guard[how](event);
    samples.push((performance.now() - start) * 1000);
    return decision;
  };
  for (const { trace, ...expected } of runs) {
    guard.reset();
    let found = { step: null, rules: [] };
    for (const [at, event] of trace.entries()) {
      const [asked, { allowed, rules }] = [timed("ask", event), timed("record", event)];
      assert.deepEqual([asked.allowed, asked.failure], [allowed, null]);
      if (allowed) continue;
      found = { step: at + 1, rules };
      break;
    }
    if ("step" in expected)
      assert.deepEqual(found, { step: expected.step, rules: expected.rules }, JSON.stringify(trace));
  }
  return samples;
}

report("a decision, in the first round", round(), "µs");
report("a decision, later", Array.from({ length: ROUNDS }, round).flat(), "µs");
console.log(`${runs.filter((run) => "step" in run).length} of ${runs.length} runs have a recorded step, and got it`);
