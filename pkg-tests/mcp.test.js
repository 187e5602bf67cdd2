// `ravel mcp`, through the official MCP client.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect, folderOf, native, root } from "./mcp-client.js";

const moduleOf = (name, text) => `---- MODULE ${name} ----\n${text}\n====`;
const inline = (text, config = "") => ({
  files: { "M.tla": moduleOf("M", text), "M.cfg": `INIT Init NEXT Next ${config}` },
});

const DOOR = String.raw`EXTENDS Naturals
CONSTANT P
VARIABLES pc, seen
Init == pc = [p \in P |-> "out"] /\ seen = {}
Enter(p) == pc[p] = "out" /\ pc' = [pc EXCEPT ![p] = "in"] /\ seen' = seen \cup {p}
Next == \E p \in P : Enter(p)
Apart(p, q) == p # q => pc[p] # pc[q] \/ pc[p] = "out"
Typed == pc \in [P -> {"out", "in"}]
Safe == /\ Typed
        /\ \A p, q \in P : Apart(q, p)
        /\ LET all == P
               few == /\ TRUE
                      /\ seen # all
           IN few
Still == [][\A p \in P : pc'[p] = pc[p]]_pc
Served == \A p \in P : pc[p] = "out" ~> pc[p] = "in"`;
const door = (config) => inline(DOOR, `CONSTANT P = {a, b} ${config}`);

const counter = (config) =>
  inline("EXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = n + 1\nLow == n < 3000", config);
const ENDLESS = inline(String.raw`EXTENDS Naturals
VARIABLES a, b, c
Init == a = 0 /\ b = 0 /\ c = 0
Next == \E i, j, k \in 0..1 : a' = a + i /\ b' = b + j /\ c' = c + k`);

const server = (t, files = {}, ...flags) => connect(t, folderOf(files), ["mcp", ...flags]);

test("each tool is described, read-only, and says what its budgets are", async (t) => {
  const { tools, client } = await server(t, {}, "--timeout", "7", "--timeout-ceiling", "9");
  const names = tools.map(({ name }) => name);
  assert.deepEqual(names, ["parse", "check", "simulate", "prove", "explain", "step", "verify_protocol"]);
  for (const { description, annotations, inputSchema } of tools) {
    assert.ok(description && annotations.readOnlyHint);
    assert.ok(Object.values(inputSchema.properties).every((it) => it.description && typeof it.type === "string"));
    assert.match(inputSchema.properties.timeout.description, /Default 7, at most 9/);
  }
  await assert.rejects(client.callTool({ name: "shell" }), /no tool `shell`/);
});

test("parse finds errors and proposes a configuration that works, and explain knows every code", async (t) => {
  const { call } = await server(t);
  const broken = await call("parse", inline("VARIABLE n\nInit == m = 0"));
  const [{ code, at }] = broken.diagnostics;
  assert.deepEqual([broken.verdict, broken.isError, code, at], ["error", true, "unknown-name", "M.tla:3:9"]);
  assert.match((await call("explain", { code: `error[${code}]` })).text, /not defined or declared/);
  assert.match((await call("explain", { code: "unknown-nam" })).text, /alike: unknown-name/);
  const manual = readFileSync(join(root, "docs/errors.md"), "utf8").split("\n");
  const last = manual.findLast((line) => line.startsWith("| `")).split("`")[1];
  assert.equal((await call("explain", { code: last })).meanings[0].code, last);

  const files = { "M.tla": moduleOf("M", DOOR) };
  const parsed = await call("parse", { files });
  assert.deepEqual([parsed.verdict, parsed.symbols.variables], ["ok", ["pc", "seen"]]);
  assert.equal((await call("check", { files: { ...files, "M.cfg": parsed.proposed_config } })).isError, false);
});

test("a counterexample is explained down to its false conjuncts, even after the file has changed", async (t) => {
  const folder = folderOf(door("INVARIANTS Typed Safe").files);
  const { call } = await connect(t, folder, ["mcp"]);
  const { verdict, isError, trace, counterexample, read } = await call("check", { spec: "M.tla" });
  assert.deepEqual([verdict, isError, read], ["violated", false, ["M.cfg", "M.tla"]]);
  assert.deepEqual(
    trace.map(({ action }) => action),
    ["Init", "Enter(a)", "Enter(b)"],
  );
  writeFileSync(join(folder, "M.tla"), "gone");
  const { causes, last_changes, steps, text } = await call("explain", { counterexample });
  assert.deepEqual(
    causes.map(({ text }) => text),
    ["`\\A p, q \\in P : Apart(q, p)` is false for `p = b`, `q = a`", "`few` is false"],
  );
  assert.deepEqual(causes[1].because, [
    { text: "`seen # all` is false", at: "M.tla:14:26", values: ["seen = {a, b}", "all = {a, b}"] },
  ]);
  assert.ok(last_changes.some(({ text, states }) => text.startsWith("`pc[a]` goes") && states[0] === 2));
  assert.deepEqual(steps[2].changes, ['pc[b] goes from "out" to "in"', "seen gains b"]);
  assert.match(text, /invariant Safe is false in state 3[^]*seen # all[^]*3\. Enter\(b\)/);
});

test("deadlocks, action properties, liveness and PlusCal are explained too", async (t) => {
  const { call } = await server(t);
  assert.deepEqual((await call("explain", door(""))).causes[0].because[0].values, ['pc[a] = "in"']);
  assert.match((await call("explain", door("PROPERTY Still"))).text, /pc'\[a\] = "in"\s+pc\[a\] = "out"/);
  const { fairness, loop_start } = await call("explain", { ...door("PROPERTY Served"), no_deadlock: true });
  assert.deepEqual([fairness[0].text.split("`")[1], loop_start], ["WF_vars(Enter(a))", 1]);
  const algorithm = String.raw`EXTENDS Naturals
(* --algorithm M { variable s = <<"a, b", {}>>; define { Fine == s[1] # "" /\ s[2] = {} } { go: s[2] := {"}"} } } *)`;
  const { causes, steps } = await call("explain", inline(algorithm, "INVARIANT Fine"));
  assert.deepEqual([causes.map(({ text }) => text), steps[1].changes[1]], [["`s[2] = {}` is false"], 's[2] gains "}"']);
  assert.match(
    (await call("explain", { ...door("INVARIANT Typed"), no_deadlock: true })).text,
    /^holds[^]*no counterexample/,
  );
});

// Limit: Counterexamples kept for `explain` and `step`
test("step follows names and numbers, and starts from a counterexample", async (t) => {
  const { call } = await server(t);
  const start = await call("step", door("INVARIANT Safe"));
  assert.deepEqual([start.taken, start.choices[1].action], [["Init"], "Enter(b)"]);
  const end = await call("step", { ...door("INVARIANT Safe"), path: ["2", "Enter"], evaluate: ["seen = P", "what"] });
  assert.deepEqual(
    [end.taken, end.violated, end.values[0].value],
    [["Init", "Enter(b)", "Enter(a)"], ["Safe"], "TRUE"],
  );
  assert.match(end.values[1].error, /not defined/);
  for (const [path, message] of [
    [["Enter"], /fits several choices/],
    [[1, "Enter(a)"], /item 2 of `path` cannot be taken: Enter\(a\) needs/],
    [["3"], /choices there number 2/],
  ]) {
    const { isError, text, state } = await call("step", { ...door(""), path });
    assert.ok(isError && state && message.test(text), text);
  }
  const { counterexample } = await call("check", door(""));
  assert.equal((await call("step", { counterexample, state: 2 })).state.seen, "{a}");
  for (let more = 0; more < 16; more++) await call("check", door(""));
  assert.match((await call("step", { counterexample })).text, /only the last 16 are kept/);
});

test("prove gives an invariant, and simulate never says that a spec holds", async (t) => {
  const { call } = await server(t);
  const sound = { ...door("INVARIANT Typed"), no_deadlock: true };
  const proof = await call("prove", sound);
  assert.ok(proof.verdict === "holds" && proof.text.includes(proof.invariant.split("\n")[0]), proof.text);
  const { counterexample } = await call("prove", { ...door("INVARIANT Safe"), no_deadlock: true });
  assert.equal((await call("explain", { counterexample })).causes.length, 2);
  assert.equal((await call("simulate", { ...sound, walks: 5 })).verdict, "unknown");
  const walk = await call("simulate", door("INVARIANT Safe"));
  assert.equal(walk.verdict, "violated");
  assert.deepEqual((await call("simulate", { ...door("INVARIANT Safe"), seed: walk.seed })).trace, walk.trace);
});

test("verify_protocol passes one example and finds the other's deadlock", async (t) => {
  const { call } = await server(t, {}, "--root", join(root, "examples/agents"));
  assert.equal((await call("verify_protocol", { folder: "booking" })).verdict, "holds");
  const file = (name) => [`spec/${name}`, readFileSync(join(root, "examples/agents/handbook", name), "utf8")];
  const files = Object.fromEntries(["ir.json", "Protocol.tla", "Protocol.cfg"].map(file));
  const { flaw, run } = await call("verify_protocol", { files });
  assert.ok(flaw.kind === "deadlock" && flaw.waits.length >= 2 && run.length >= 2);
});

// Limit: Time, states and memory of a call
test("the budgets have their defaults", async (t) => {
  const { properties } = (await server(t)).tools.find(({ name }) => name === "check").inputSchema;
  const defaults = ["timeout", "max_states", "memory_mb"].map((it) =>
    properties[it].description.match(/Default (\d+)/),
  );
  assert.deepEqual(
    defaults.map((it) => Number(it[1])),
    [30, 10_000_000, 1024],
  );
});

// Limit: Time, states and memory of a call
test("a spent budget is unknown with its reason, and a ceiling cannot be passed", async (t) => {
  const { call } = await server(t, {}, "--max-states-ceiling", "4000000000");
  const spent = async (tool, args) => {
    const { verdict, reason, isError } = await call(tool, args);
    assert.deepEqual([verdict, isError], ["unknown", false]);
    return reason;
  };
  assert.match(await spent("check", { ...ENDLESS, max_states: 100 }), /limit of 100 states/);
  assert.match(await spent("check", { ...ENDLESS, max_states: 4e9, timeout: 0.1 }), /time limit of 0.1 s/);
  assert.match(await spent("check", { ...ENDLESS, max_states: 4e9, memory_mb: 1 }), /memory ran out/);
  const slow = String.raw`\A i, j \in 1..100000 : i + j > 0`;
  assert.match(await spent("step", { ...ENDLESS, evaluate: [slow], timeout: 0.2 }), /time limit/);
  const strict = await server(t, {}, "--max-states-ceiling", "50");
  const { reason, notes } = await strict.call("check", { ...ENDLESS, max_states: 1000 });
  assert.match(`${reason} ${notes}`, /limit of 50 states.*lowered to 50/);
});

// Limit: The size of a result
test("a reply is cut to size, and keeps its verdict and both ends of the trace", async (t) => {
  const { call } = await server(t);
  for (const reply_bytes of [2048, 5000, undefined]) {
    const { result, verdict, trace, cut, text } = await call("check", { ...counter("INVARIANT Low"), reply_bytes });
    assert.ok(Buffer.byteLength(JSON.stringify(result)) <= (reply_bytes ?? 24 << 10));
    assert.deepEqual([verdict, cut, trace[0].state, trace.at(-1).state], ["violated", ["trace"], 1, 3001]);
    assert.match(text, /^violated[^]*cut to fit[^]*n = 3000/);
  }
  const { result } = await call("check", { spec: '"é'.repeat(100_000), reply_bytes: 2048 });
  assert.ok(result.isError && Buffer.byteLength(JSON.stringify(result)) <= 2048);
});

// Limit: A request, with its files
// Limit: False conjuncts in an explanation
// Limit: Printed lines in a result
test("printed lines, false conjuncts and requests have limits", async (t) => {
  const { call } = await server(t);
  const loud = String.raw`EXTENDS Naturals, TLC
VARIABLE n
Init == n = 0 /\ \A i \in 1..200 : PrintT(1..1000 \cup {n})
Next == n' = n
Many == ${"/\\ n > 0 ".repeat(20)}`;
  const { printed, counterexample } = await call("check", { ...inline(loud, "INVARIANT Many"), reply_bytes: 1 << 20 });
  assert.deepEqual([printed.length, printed[0].length], [100, 2000]);
  assert.equal((await call("explain", { counterexample })).causes.length, 12);
  const huge = { name: "parse", arguments: { spec: "x".repeat(16 << 20) } };
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const requests = [
    ["initialize", hello],
    ["tools/call", huge],
    ["ping", {}],
  ];
  const input = requests
    .map(([method, params], id) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`)
    .join("");
  const answers = spawnSync(native, ["mcp"], { input, encoding: "utf8" }).stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual(Object.fromEntries(answers.map(({ id, error }) => [id, error?.code ?? 0])), {
    0: 0,
    1: -32600,
    2: 0,
  });
});

test("a long call tells of its progress, and cancelling it frees its turn", async (t) => {
  const { call, client } = await server(t, {}, "--jobs", "1", "--workers", "1");
  const [stop, messages] = [new AbortController(), []];
  // Progress that was under way when the call was cancelled is no fault.
  client.onerror = undefined;
  const onprogress = ({ message }) => (messages.push(message), stop.abort());
  await assert.rejects(
    call("check", { ...ENDLESS, timeout: 600, max_states: 1e9 }, { signal: stop.signal, onprogress }),
  );
  assert.match(messages[0], /^checking/);
  assert.equal((await call("parse", ENDLESS)).verdict, "ok");
});

test("a spec reads only under the root, and cannot write, run or see the environment", async (t) => {
  const data = '"swordfish"';
  const folder = folderOf({ "outside.json": data, "root/.env": data, "root/data.json": '"plain"' });
  symlinkSync(join(folder, "outside.json"), join(folder, "root/link.json"));
  spawnSync("mkfifo", [join(folder, "root/pipe")]);
  const { call } = await connect(t, folder, ["mcp", "--root", "root"]);
  const printing = (expression) =>
    call(
      "check",
      inline(`EXTENDS IOUtils, Json, TLC\nVARIABLE x\nInit == x = ${expression} /\\ PrintT(x)\nNext == x' = x`),
    );
  assert.deepEqual((await printing('JsonDeserialize("data.json")')).printed, ['"plain"']);
  const outside = ["../outside.json", "../missing.json", join(folder, "outside.json"), "link.json"];
  for (const [expression, message] of [
    ...outside.map((path) => [`JsonDeserialize("${path}")`, /outside the server's root/]),
    ['JsonDeserialize(".env")', /no hidden file/],
    ['JsonDeserialize("pipe")', /not a regular file/],
    ['JsonSerialize("new.json", 1)', /not-allowed/],
    ['IOExec(<<"touch", "new.json">>)', /not-allowed/],
    ["IOEnv.SECRET", /no environment/],
  ]) {
    const { text, verdict } = await printing(expression);
    assert.ok(verdict !== "holds" && message.test(text) && !text.includes("swordfish"), text);
  }
  assert.match((await call("parse", { ...ENDLESS, config: "../outside.json" })).text, /outside the server's root/);
  assert.deepEqual(readdirSync(join(folder, "root")).sort(), [".env", "data.json", "link.json", "pipe"]);
});

test("a wrong argument is named, in a result that the model gets to see", async (t) => {
  const { call } = await server(t);
  for (const [tool, args, message] of [
    ["check", {}, /as `spec`/],
    ["check", { spec: 3 }, /`spec` is wrong/],
    ["check", { spec: moduleOf("M", "") }, /goes in `files`/],
    ["check", { spec: "M.tla", allow_exec: true }, /no argument `allow_exec`/],
    ["check", { spec: "M.tla", timeout: -1 }, /`timeout` must be at least/],
    ["check", { spec: "net.pnml" }, /TLA\+ and PlusCal/],
    ["check", { spec: "M.tla", config: null }, /no file M.tla/],
    ["explain", {}, /give one of/],
    ["step", { ...ENDLESS, state: 1 }, /needs a `counterexample`/],
  ]) {
    const { isError, text } = await call(tool, args);
    assert.ok(isError && message.test(text), text);
  }
});

test("the command keeps its mistakes off standard output, and ends with its input", () => {
  const run = (...words) => spawnSync(native, ["mcp", ...words], { cwd: folderOf({}), input: "", encoding: "utf8" });
  for (const words of [
    ["--root", "missing"],
    ["--timeout", "9", "--timeout-ceiling", "1"],
    ["--reply", "1K"],
  ]) {
    const { status, stdout, stderr } = run(...words);
    assert.deepEqual([status, stdout, stderr.slice(0, 5)], [2, "", "error"]);
  }
  assert.equal(run().status, 0);
});

test("the skill has the front matter of its format, and its examples work", async (t) => {
  const skill = readFileSync(join(root, "skills/ravel/SKILL.md"), "utf8");
  assert.match(skill, /^---\nname: ravel\ndescription: [^:\n]{1,1024}\n(\w+: .+\n)*---\n/);
  const [spec, config, policy] = [...skill.matchAll(/```(?:tla|cfg) .*\n([^`]*)```/g)].map((match) => match[1]);
  const { call } = await server(t);
  assert.equal(
    (await call("check", { files: { "Seats.tla": spec, "Seats.cfg": config } })).violation.name,
    "NeverOversold",
  );
  const input = '{"record": {"action": "backup", "ok": false}}\n{"ask": {"action": "drop", "args": {"table": "logs"}}}';
  const { stdout } = spawnSync(native, ["guard", "Tables.tla"], { cwd: folderOf({ "Tables.tla": policy }), input });
  assert.deepEqual(JSON.parse(String(stdout).split("\n")[1]).rules, ["HasBackup"]);
});
