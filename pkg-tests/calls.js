// What the calls other than `check` do, on every platform.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUnknown } from "./behaviour.js";
import { evaluating, example, fixture } from "./support.js";

const CLOCK = `---- MODULE Clock ----
EXTENDS Naturals
CONSTANT Top
VARIABLE n
Init == n \\in {0, 1}
\\* One step up.
Tick == n < Top /\\ n' = n + 1
Reset == n = Top /\\ n' = 0
Next == Tick \\/ Reset
Low == n < Top
Shown == [double |-> 2 * n]
====`;

function clock(rest = "") {
  return {
    spec: "Clock.tla",
    files: { "Clock.tla": CLOCK, "Clock.cfg": `CONSTANT Top = 2 INIT Init NEXT Next ${rest}` },
  };
}

/** It takes hours, and next to no memory. */
const ENDLESS = "\\E a \\in 1..1000000 : \\E b \\in 1..1000000 : a + b = 0";

const ALGORITHM = `---- MODULE Once ----
EXTENDS Naturals
(* --algorithm Once { variable x = 0; { Step: x := x + 1 } } *)
====`;

/** `call(script, input)` runs `script(api, input)` where the package is, so a script may be sent to a page as text. */
export function testCalls(call) {
  test("parse gives names and mistakes, and proposes a configuration", async () => {
    const parse = (options) => call((api, input) => api.parse(input), options);
    const { module, diagnostics, symbols, proposal } = await parse({ ...clock(), config: null });
    assert.deepEqual([module, diagnostics, proposal], ["Clock", [], null]);
    assert.equal(symbols.find(({ name }) => name === "n").kind, "variable");
    assert.equal((await parse(fixture("Typo"))).diagnostics[0].line, 5);
    const bare = await parse({ spec: "Clock.tla", files: { "Clock.tla": CLOCK } });
    assert.equal(bare.proposal.constants[0].name, "Top");
  });

  test("meaning and completions look at a cursor", async () => {
    const script = async ({ Ravel }, options) => {
      const ravel = new Ravel();
      const at = (line, column) => ({ ...options, cursor: { file: "Clock.tla", line, column } });
      const calls = [ravel.meaning(at(9, 10)), ravel.meaning(at(900, 1)), ravel.completions(at(9, 10))];
      return Promise.all(calls).finally(() => ravel.close());
    };
    const [{ symbol }, nothing, names] = await call(script, clock());
    assert.deepEqual([symbol.name, symbol.location.line, symbol.comment, nothing], ["Tick", 7, "One step up.", null]);
    assert.ok(names.some(({ name }) => name === "Reset"));
  });

  test("translate gives the whole module, or says what is wrong", async () => {
    const translate = (text) =>
      call((api, input) => api.translate({ spec: "Once.tla", files: { "Once.tla": input } }), text);
    assert.match((await translate(ALGORITHM)).text, /^---- MODULE Once[^]*BEGIN TRANSLATION[^]*x' = x \+ 1[^]*====/);
    const { text, diagnostics } = await translate(ALGORITHM.replace(":=", "=="));
    assert.deepEqual([text, diagnostics[0].line], [null, 3]);
  });

  test("graph gives all states and steps, or a report", async () => {
    const graph = (options) => call((api, input) => api.graph(input), options);
    const { states, edges } = await graph(clock());
    assert.deepEqual([states.length, edges.map(({ action }) => action).sort()], [3, ["Reset", "Tick", "Tick"]]);
    assertUnknown(await graph({ ...fixture("Endless"), maxStates: 10 }), /state/);
  });

  const evaluate = (...input) => call((api, given) => api.evaluate(...given), input);

  test("evaluate works without a spec, and in a step of one", async () => {
    assert.deepEqual(await evaluate("Len(<<7, 8>>) - 3"), { text: "-1", value: { "#bigint": "-1" }, error: null });
    assert.equal((await evaluate("x * N", { state: { x: "6" }, constants: { N: 7 } })).text, "42");
    assert.equal((await evaluate("Top + 1", clock())).text, "3");
    const step = { ...clock(), state: { n: "0" }, next: { n: "1" } };
    assert.equal((await evaluate("<<Tick, Reset, n'>>", step)).text, "<<TRUE, FALSE, 1>>");
    assert.match((await evaluate("Tock", step)).error.message, /Tock/);
  });

  test("evaluateAll follows a trace, also behind an ALIAS, and one mistake spoils nothing else", async () => {
    const script = async ({ Ravel, stateAt }, options) => {
      const ravel = new Ravel();
      const { trace } = await ravel.check(options);
      const states = trace.states.map((_, index) => stateAt(trace, index));
      return ravel.evaluateAll(["n' - n", "1 +", "Low"], { ...options, states }).finally(() => ravel.close());
    };
    const rows = await call(script, clock("INVARIANT Low ALIAS Shown"));
    assert.deepEqual(
      rows.map((row) => row.map(({ text }) => text).join()),
      ["1,,TRUE", "0,,FALSE"],
    );
  });

  test("a deep value arrives whole or is refused with its cause", async () => {
    const nested = (depth) => `LET f[i \\in 0..${depth}] == IF i = 0 THEN 0 ELSE 0 :> f[i - 1] IN f[${depth}]`;
    // In ITF this nests 720 deep, which is more than many a JSON reader allows.
    const deepest = `${"(0 :> ".repeat(240)}TRUE${")".repeat(240)}`;
    let { value, error } = await evaluate("x", { state: { x: deepest } });
    assert.equal(error, null);
    for (let depth = 0; depth < 240; depth++) value = value["#map"][0][1];
    assert.equal(value, true);
    for (const expression of [nested(5000), `${"{".repeat(20000)}${"}".repeat(20000)}`]) {
      ({ error } = await evaluate(expression));
      assert.match(error.message, /nest|deep/);
      assert.notEqual(error.code, "no-answer");
    }
  });

  test("a counterexample's path leads to its violation", async () => {
    const script = async (api, options) => {
      const path = api.pathOf((await api.check(options)).trace);
      return (await api.session({ ...options, path })).position;
    };
    const { trace, violated } = await call(script, example("DieHard"));
    assert.deepEqual([trace.states.length, violated], [7, ["NotSolved"]]);
  });

  test("a session takes steps in order, goes back, and stays put when a step fails", async () => {
    const script = async (api, options) => {
      const session = await api.session(options);
      const refusal = (promise) => promise.then(() => "accepted", String);
      const seen = { first: session.choices.map(({ state }) => state.n), several: await refusal(session.take("Init")) };
      const calls = [
        session.take(session.choices[0]),
        session.take("Tick"),
        session.take("Tick"),
        session.evaluate("n"),
      ];
      const [, , top, value] = await Promise.all(calls);
      seen.top = [top.violated, top.disabled.map(({ guard }) => guard), value.text];
      seen.disabled = await refusal(session.take("Tick"));
      seen.invented = await refusal(session.take({ action: "Reset", state: { n: "7" } }));
      const abort = new AbortController();
      const interrupted = session.back(9, { signal: abort.signal });
      abort.abort();
      seen.aborted = [(await interrupted).diagnostics[0].code, session.path.length];
      await session.back();
      return { ...seen, state: session.state };
    };
    const { several, disabled, invented, ...seen } = await call(script, clock("INVARIANT Low"));
    assert.deepEqual(seen, {
      first: ["0", "1"],
      top: [["Low"], ["n < Top"], "2"],
      aborted: ["no-answer", 3],
      state: { n: "1" },
    });
    assert.match(several, /RangeError: Init leads to several states/);
    assert.match(disabled, /RangeError: Tick is not among .*: Reset/);
    assert.match(invented, /RangeError: the path leaves the spec at state 4/);
  });

  test("an abort or a time limit ends a query or a graph that is running, and the next call works", async () => {
    const script = async ({ Ravel }, { options, endless }) => {
      const ravel = new Ravel();
      await ravel.evaluate("0");
      const soon = () => ({ signal: AbortSignal.timeout(100), timeout: 3600 });
      const results = [
        await ravel.evaluate(endless, soon()),
        await ravel.graph({ ...options, ...soon() }),
        await ravel.position({ ...options, path: [], ...soon() }),
        await ravel.evaluate(endless, { timeout: 0.1 }),
        await ravel.evaluate("1 + 1"),
      ];
      ravel.close();
      return results;
    };
    const [aborted, graph, position, late, sum] = await call(script, {
      options: evaluating(ENDLESS),
      endless: ENDLESS,
    });
    assert.match(aborted.error.message, /interrupted/);
    assertUnknown(graph, /interrupted/);
    assert.match(position.diagnostics[0].message, /interrupted/);
    assert.match(late.error.message, /time/);
    assert.equal(sum.text, "2");
  });

  test("calls take turns, an aborted one does not wait for its turn, and close ends them all", async () => {
    const script = async ({ Ravel }, { endless, small }) => {
      const [ravel, abort, order] = [new Ravel(), new AbortController(), []];
      const noted = (name, promise) => promise.finally(() => order.push(name));
      let running;
      await new Promise((onProgress) => (running = noted("running", ravel.check({ ...endless, onProgress }))));
      const waiting = noted("waiting", ravel.parse(small));
      const aborted = noted("aborted", ravel.check({ ...small, signal: abort.signal }));
      abort.abort();
      await aborted;
      const before = [...order];
      ravel.close();
      const again = ravel.check(small);
      // A call that has to wait must not see later edits.
      const files = { ...small.files };
      const last = ravel.check({ ...small, files });
      files[small.spec] = "";
      return Promise.all([before, running, waiting, aborted, again, last]).finally(() => ravel.close());
    };
    const input = { endless: fixture("Endless"), small: { ...clock(), workers: 1 } };
    const [before, running, waiting, aborted, again, last] = await call(script, input);
    assert.deepEqual(before, ["aborted"]);
    for (const report of [running, aborted]) assertUnknown(report, /interrupted/);
    assert.ok(running.stats.distinct > 0);
    assert.match(waiting.diagnostics[0].message, /interrupted/);
    assert.deepEqual([again.verdict, last.verdict], ["holds", "holds"]);
  });

  test("a link holds the work", async () => {
    const script = async (api, work) => api.decodeLink(await api.encodeLink(work));
    const { spec, files } = await call(script, clock());
    assert.deepEqual({ spec, files }, clock());
  });
}
