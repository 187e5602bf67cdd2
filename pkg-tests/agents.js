// Guards and protocols on every platform.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOKING, CHATTER, HANDBOOK, policy, SHIPPING, SLOW, WIDE } from "./agent-specs.js";

const allowed = (decisions) => decisions.map((decision) => decision.allowed);

function assertFailed(decision, reason) {
  assert.deepEqual([decision.allowed, decision.rules], [false, []]);
  assert.match(decision.failure.message, reason);
  assert.match(decision.message, /^Refused by the policy/);
}

/** `call(script, input)` runs `script(api, input)` where the package is. Only JSON goes there and back. */
export function testGuards(call) {
  test("a guard answers at once, and only an allowed record changes it", async () => {
    const seen = await call(async ({ Guard }, options) => {
      const guard = await Guard.create(options);
      const early = guard.record("ship");
      const asked = guard.ask({ action: "test", ok: true });
      const untouched = guard.states();
      const red = [guard.record({ tool: "test", ok: false }), guard.ask("ship")];
      const green = [guard.record({ action: "Test", ok: true }), guard.ask("ship")];
      const [states, legal] = [guard.states(), guard.legal()];
      guard.reset();
      return { outline: guard.outline, early, asked, untouched, red, green, states, legal, reset: guard.states() };
    }, SHIPPING);
    assert.equal(seen.outline.name, "Policy");
    assert.deepEqual(seen.outline.actions.find(({ name }) => name === "Mail").parameters, ["to"]);
    assert.deepEqual([seen.early.allowed, seen.early.rules, seen.early.failure], [false, ["Green"], null]);
    assert.match(seen.early.message, /^Refused by the policy.*Green/s);
    assert.ok(seen.early.alternatives.some(({ action }) => action === "Test"));
    assert.deepEqual(allowed([seen.asked, ...seen.red, ...seen.green]), [true, true, false, true, true]);
    assert.deepEqual(seen.untouched, [{ green: "FALSE", shipped: "0" }]);
    assert.deepEqual(seen.states, [{ green: "TRUE", shipped: "0" }]);
    assert.ok(seen.legal.some(({ text }) => text === "Ship"));
    assert.deepEqual(seen.reset, seen.untouched);
  });

  test("arguments, constants and ignored tools reach the policy", async () => {
    const decisions = await call(async ({ Guard }, options) => {
      const guard = await Guard.create({ ...options, constants: { Most: 2 }, ignore: ["search"] });
      const mails = ["team", "press"].map((to) => ({ name: "mail", arguments: { to } }));
      const events = [...mails, "search", "browse", { action: "test", ok: true }, "ship", "ship", "ship"];
      return events.map((event) => guard.record(event));
    }, SHIPPING);
    assert.deepEqual(allowed(decisions), [true, false, true, false, true, true, true, false]);
    assert.deepEqual(decisions.at(-1).rules, ["Seldom"]);
  });

  test("a faulty policy rejects with its diagnostics, and a faulty option with a TypeError", async () => {
    const [faulty, missing, misspelt] = await call(async ({ Guard, PolicyError }, options) => {
      const tell = (error) => ({
        ...error,
        name: error.name,
        message: error.message,
        is: error instanceof PolicyError,
      });
      const all = [options, { policy: "No.tla", files: {} }, { ...options, timeOut: 1 }];
      return Promise.all(all.map((it) => Guard.create(it).then(() => ({}), tell)));
    }, policy("VARIABLE n\nInit == n = 0\nNext == n' = m"));
    assert.deepEqual([faulty.is, faulty.name, faulty.diagnostics[0].line], [true, "PolicyError", 5]);
    assert.match(faulty.message, /^Policy\.tla:5: .*`m`/);
    assert.match(missing.message, /No\.tla/);
    assert.deepEqual([misspelt.name, /no option "timeOut"/.test(misspelt.message)], ["TypeError", true]);
  });

  test("an event that JSON would change is refused, and the guard goes on", async () => {
    const { refusals, after } = await call(async ({ Guard }, options) => {
      const guard = await Guard.create({ ...options, ignore: ["*"] });
      const ring = {};
      ring.ring = ring;
      const deep = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
      const throwing = {
        toJSON() {
          throw "mine";
        },
      };
      const values = [ring, 1n, NaN, new Set(["press"]), () => 1, "\ud800", deep(500), deep(100_000), throwing];
      const events = [undefined, null, 7, {}, ...values.map((to) => ({ action: "note", args: { to } }))];
      return { refusals: events.map((event) => guard.record(event)), after: guard.record("note") };
    }, SHIPPING);
    for (const decision of refusals) assertFailed(decision, /cannot be read/);
    assert.equal(after.allowed, true);
  });

  test("a closed guard refuses", async () => {
    const [decisions, legal, states, [grade]] = await call(async ({ Guard }, options) => {
      const guard = await Guard.create(options);
      guard[Symbol.dispose]();
      guard.reset();
      const wrapped = await guard
        .wrap("test", () => "ran")()
        .catch((error) => error.decision);
      return [[guard.ask("test"), guard.record("test"), wrapped], guard.legal(), guard.states(), guard.grade("")];
    }, SHIPPING);
    for (const decision of decisions) assertFailed(decision, /closed/);
    assert.deepEqual([legal, states, grade.verdict, grade.ok], [[], [], "unknown", false]);
  });

  test("a decision that takes too long or recurses without end is refused, and the guard goes on", async () => {
    const [spin, dive, tick] = await call(async ({ Guard }, options) => {
      const guard = await Guard.create({ ...options, timeout: 1 });
      return [
        guard.record({ action: "spin", args: [2000] }),
        guard.record({ action: "dive", args: [1] }),
        guard.record("tick"),
      ];
    }, SLOW);
    assertFailed(spin, /time/);
    assertFailed(dive, /deep|recurs/);
    assert.equal(tick.allowed, true);
  });

  test("a trap ends its guard for good, and no other", async () => {
    const { trapped, later, states, others } = await call(async ({ Guard }, options) => {
      const [first, second] = await Promise.all([Guard.create(options), Guard.create(options)]);
      for (const guard of [first, second]) guard.record({ action: "test", ok: true });
      // The engine reads the clock in the midst of a decision.
      performance.now = () => {
        throw new WebAssembly.RuntimeError("memory access out of bounds");
      };
      const trapped = first.record("ship");
      delete performance.now;
      first.reset();
      const third = await Guard.create(options);
      const others = [second.record("ship"), second.record("ship"), third.record("ship"), third.ask("test")];
      return { trapped, later: first.ask("test"), states: first.states(), others };
    }, SHIPPING);
    for (const decision of [trapped, later]) assertFailed(decision, /out of bounds/);
    assert.deepEqual([states, allowed(others)], [[], [true, false, false, true]]);
  });

  test("a caller that has used up the stack gets a refusal or an exception, and never a pass", async () => {
    const [passes, refusals] = await call(async ({ Guard }, options) => {
      const guard = await Guard.create(options);
      const decisions = [];
      const dive = () => {
        try {
          dive();
        } catch {
          // The end of the stack.
        }
        if (decisions.length < 2000) decisions.push(guard.record("ship"));
      };
      dive();
      return [true, false].map((kind) => decisions.filter((it) => it.allowed === kind).length);
    }, SHIPPING);
    assert.deepEqual([passes, refusals], [0, 2000]);
  });

  test("a log is graded, to its first bad step or its last", async () => {
    const [first, all, broken, states] = await call(async ({ Guard }, options) => {
      const guard = await Guard.create(options);
      guard.record({ action: "test", ok: true });
      const log = ['{"action":"test","ok":false}', '"ship"', '{"action":"mail","args":["press"]}'].join("\n");
      const bytes = new TextEncoder().encode(log);
      return [guard.grade(log), guard.grade(bytes, { all: true, name: "a.jsonl" }), guard.grade("{"), guard.states()];
    }, SHIPPING);
    assert.deepEqual(
      first.map(({ verdict, step, rules }) => [verdict, step, rules]),
      [["violated", 2, ["Green"]]],
    );
    assert.deepEqual([all[0].run, all[0].violations.map(({ step }) => step)], ["a.jsonl", [2, 3]]);
    assert.deepEqual([broken[0].verdict, states[0].green], ["error", "FALSE"]);
  });

  test("a wrapped tool runs only if it may, and its outcome is recorded", async () => {
    const { outcomes, ran } = await call(async ({ Guard, Refusal }, options) => {
      const [guard, ran, outcomes] = [await Guard.create(options), [], []];
      const ship = guard.wrap("ship", () => (ran.push("ship"), new Map()));
      const mail = guard.wrap("mail", ({ to }, signature) => `${to}, ${signature}`);
      const test = guard.wrap("test", async (_, exit) => exit(), { ok: (code) => code === 0 });
      const crash = () => Promise.reject(new Error("crashed"));
      const mails = ["team", "press"].map((to) => () => mail({ to }, "me"));
      const tests = [() => 1, () => 0, crash, () => 0].map((exit) => () => test({}, exit));
      for (const step of [...mails, tests[0], ship, tests[1], tests[2], ship, tests[3], ship]) {
        const failed = (error) => (error instanceof Refusal ? [error.ran, ...error.decision.rules] : error.message);
        outcomes.push(await step().then(String, failed));
      }
      return { outcomes, ran };
    }, SHIPPING);
    const red = [false, "Green"];
    assert.deepEqual(outcomes, ["team, me", [false, "Inside"], "1", red, "0", "crashed", red, "0", "[object Map]"]);
    assert.deepEqual(ran, ["ship"]);
  });

  test("of two wrapped calls that overlap, the second is judged after the first", async () => {
    const [statuses, runs] = await call(async ({ Guard }, options) => {
      const guard = await Guard.create(options);
      guard.record({ action: "test", ok: true });
      let runs = 0;
      const tool = () => new Promise((resolve) => setTimeout(resolve, 10, runs++));
      const settled = await Promise.allSettled([guard.wrap("ship", tool)(), guard.wrap("ship", tool)()]);
      return [settled.map(({ status }) => status), runs];
    }, SHIPPING);
    assert.deepEqual([statuses, runs], [["fulfilled", "rejected"], 1]);
  });

  test("after a call that ran and could not be recorded, nothing passes until a reset", async () => {
    const lines = "VARIABLE n\nInit == n = 0\nRoll(result) == n' = result\nNext == \\E r \\in 1..6 : Roll(r)";
    const [states, ran, blocked, again] = await call(async ({ Guard }, options) => {
      const guard = await Guard.create(options);
      await guard.wrap("roll", () => 4)();
      const states = guard.states();
      const { ran } = await guard
        .wrap("roll", () => NaN)()
        .catch((error) => error);
      const blocked = guard.ask("roll");
      guard.reset();
      return [states, ran, blocked, guard.ask("roll")];
    }, policy(lines));
    assert.deepEqual([states, ran, again.allowed], [[{ n: "4" }], true, true]);
    assertFailed(blocked, /needs a reset/);
  });
}

export function testProtocols(call) {
  const verify = (options) => call((api, options) => api.verifyProtocol(options), options);

  test("a protocol that holds comes with one of its runs", async () => {
    const { verdict, flaw, topology, run } = await verify({ files: BOOKING });
    assert.deepEqual([verdict, flaw], ["holds", null]);
    const done = run.filter(({ call }) => call?.op === "done").map(({ agent }) => agent);
    assert.deepEqual(done.sort(), topology.agents.map(({ id }) => id).sort());
  });

  test("a deadlock says who waits for whom, in a flat workspace or a nested one", async () => {
    const within = (folder) =>
      Object.fromEntries(Object.entries(HANDBOOK).map(([name, text]) => [folder + name, text]));
    for (const files of [within("work/"), within("work/spec/")]) {
      const { verdict, flaw } = await verify({ files, folder: "work" });
      assert.deepEqual([verdict, flaw.kind], ["violated", "deadlock"]);
      const [first, second] = flaw.waits;
      assert.deepEqual([first.on, second.on], [[second.agent], [first.agent]]);
    }
  });

  test("an endless run is a flaw, unless it is allowed", async () => {
    const { flaw, loop_start, run } = await verify({ files: CHATTER });
    assert.deepEqual([flaw.kind, loop_start < run.length], ["endless", true]);
    assert.equal((await verify({ files: CHATTER, allowEndless: true })).verdict, "holds");
  });

  test("a faulty topology is an error", async () => {
    const { verdict, topology, diagnostics } = await verify({ files: { ...BOOKING, "ir.json": '{"agents": []}' } });
    assert.deepEqual([verdict, topology, diagnostics[0].severity], ["error", null, "error"]);
  });

  test("an abort and a limit give unknown, and the engine goes on to other work", async () => {
    const reports = await call(
      async ({ Ravel }, [files, small]) => {
        const [ravel, stop] = [new Ravel(), new AbortController()];
        const reports = [
          await ravel.verifyProtocol({ files, signal: stop.signal, onProgress: () => stop.abort() }),
          await ravel.verifyProtocol({ files, signal: stop.signal }),
          await ravel.verifyProtocol({ files, timeout: 0.2 }),
          await ravel.evaluate("6 * 7"),
          await ravel.verifyProtocol({ files: small }),
        ];
        ravel.close();
        return reports;
      },
      [WIDE, BOOKING],
    );
    for (const [at, reason] of [/interrupted/, /interrupted/, /time/].entries()) {
      assert.deepEqual([reports[at].verdict, reports[at].flaw, reports[at].run], ["unknown", null, []]);
      assert.match(reports[at].reason, reason);
    }
    assert.deepEqual([reports[3].text, reports[4].verdict], ["42", "holds"]);
  });
}
