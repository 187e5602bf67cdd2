// `ravel protocol run`, with scripted agents that are real processes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PEN, TOOLS, VOTE, alive, here, jsonLines, native, outcomes, start, until } from "./coordination.js";
import { acquire, ask, done, hearAny, part, receive, release, send, tell, workspace } from "./coordination.js";

const AGENT = `'${process.execPath}' '${here("coordination-agent.js")}' {prompt_file}`;
const writing = [acquire("pen"), release("pen"), acquire("desks"), release("desks"), done];

function run(context, protocol, scripts, { flags = [], words = "", json } = {}) {
  const prompts = Object.entries(scripts).map(([id, steps]) => [`prompts/runtime_b/${id}.md`, steps]);
  const root = workspace(protocol, { ...TOOLS, ...Object.fromEntries(prompts) });
  const started = start(context, ["run", root, "--wait", "300", "--command", `${AGENT} ${words}`, ...flags], { json });
  const log = (id) => (existsSync(join(root, `runs/1/${id}.log`)) ? jsonLines(join(root, `runs/1/${id}.log`)) : []);
  return { ...started, root, log };
}

test("each agent gets its prompt as text, its own token and its own tools, and the run is recorded", async (context) => {
  const tricky = ["report_progress", { label: "$(touch pwned); `id` {agent} 'a' \"b\" \u001b[2J" }];
  const scripts = {
    chair: ["describe", tricky, ...ask, hearAny, hearAny, ...tell("commit")],
    north: ["describe", ...part("north", "yes", ["tally", { amount: 4, note: "" }])],
    south: ["describe", ...part("south", "yes", ["charge", { amount: 9 }])],
  };
  const words = `'<{agent}> {prompt}' {url} {dir} {workspace} '{{agent}} \${home} {"a":{"b":"{agent}"}}' '*'`;
  const { end, root, log, temporary } = run(context, VOTE, scripts, { words });
  const { code, summary, stderr } = await end();
  assert.equal(code, 0, stderr);
  assert.deepEqual(outcomes(summary), { chair: "completed", north: "completed", south: "completed" });
  const recorded = JSON.parse(readFileSync(join(root, "runs/1/summary.json")));
  assert.deepEqual({ ...recorded, reason: null, diagnostics: [] }, summary);
  assert.equal(jsonLines(summary.trace).at(-1).verdict, "holds");
  assert.ok(!stderr.includes("\u001b"));

  const shared = join(root, "output/shared");
  const seen = Object.keys(scripts).map((id) => ({ id, ...log(id)[0] }));
  for (const { id, argv, env, cwd } of seen) {
    const literal = `{agent} \${home} {"a":{"b":"${id}"}}`;
    const url = `${env.TRACEFIX_COORD_URL}/mcp`;
    assert.deepEqual(argv.slice(1), [`<${id}> ${JSON.stringify(scripts[id])}`, url, shared, root, literal, "*"]);
    assert.deepEqual([cwd, env.TRACEFIX_AGENT_ID], [shared, id]);
    assert.match(env.TRACEFIX_COORD_TOKEN, /^[0-9a-f]{64}$/);
    const others = seen.filter((other) => other.id !== id);
    assert.ok(!JSON.stringify([argv, others]).includes(env.TRACEFIX_COORD_TOKEN));
  }
  assert.deepEqual(
    seen.map(({ tools }) => tools.slice(10)),
    [[], ["tally"], ["charge"]],
  );
  assert.deepEqual([log("north")[3].result.total, log("south")[3].amount], [4, 9]);
  assert.deepEqual([log("north")[3].result.pid, log("south")[3].pid].filter(alive), []);
  assert.deepEqual([readdirSync(shared), readdirSync(temporary)], [[], []]);
});

test("an agent that insists on a commit after a no is stopped, and nobody hears of the commit", async (context) => {
  const commit = send("to_north", "commit");
  const { end, log } = run(context, VOTE, {
    chair: [...ask, hearAny, hearAny, commit, commit, commit, "hang"],
    north: part("north", "yes"),
    south: part("south", "no"),
  });
  const { code, summary } = await end();
  assert.equal(code, 1);
  assert.deepEqual(outcomes(summary), { chair: "correction_failed", north: "incomplete", south: "incomplete" });
  // A voter's call may be on its way when the run stops that voter.
  const refusals = summary.refusals.filter(({ agent, error }) => agent === "chair" || error !== "ended");
  assert.deepEqual(
    refusals.map(({ agent, error }) => `${agent} ${error}`),
    ["chair out_of_order", "chair out_of_order", "chair correction_limit"],
  );
  assert.ok(log("north").every(({ label }) => label !== "commit"));
});

test("an agent that dies holding a lock is reported, with who waits for whom", async (context) => {
  const scripts = {
    chair: [...ask.slice(0, 2), ["receive_message", { channel_id: "moon" }], ask[2], hearAny, hearAny],
    north: [receive("to_north"), acquire("ledger"), "die"],
    south: [receive("to_south"), "awaitDeath", acquire("ledger")],
  };
  const { end, root } = run(context, VOTE, scripts, { json: false });
  const { code, stdout, stderr } = await end();
  assert.equal(code, 1);
  assert.match(stderr, /north has gone while holding ledger/);
  assert.match(stdout, /^failed: 0 of 3 agents/);
  assert.match(stdout, /north +error \(signal: 9 .*holding ledger/);
  assert.match(stdout, /south, at south_lock, waits in acquire_lock\("ledger"\): ledger is held by north/);
  assert.match(stdout, /refused +chair: receive_message\("moon"\): protocol_violation/);
  const { stuck, waits } = JSON.parse(readFileSync(join(root, "runs/1/summary.json")));
  assert.equal(stuck, true);
  assert.deepEqual(
    waits.map(({ agent, on }) => `${agent} ${on}`),
    ["chair north", "chair south", "south north"],
  );
});

test("agents that leave early are told apart, and the others go on", async (context) => {
  const { code, summary } = await run(context, PEN, { ann: [done], bob: [], cy: writing }).end();
  assert.deepEqual([code, outcomes(summary)], [1, { ann: "premature_done", bob: "incomplete", cy: "completed" }]);
});

test("agents are stopped at their time limit, and without a prompt on disk get a generated one", async (context) => {
  const root = workspace(PEN, { "description.md": "Write a sonnet." });
  const command = `'${process.execPath}' -e 'setTimeout(Date, 300000)'`;
  const { code, summary } = await start(context, ["run", root, "--command", command, "--agent-timeout", "0.1"]).end();
  assert.deepEqual([code, outcomes(summary)], [3, { ann: "timeout", bob: "timeout", cy: "timeout" }]);
  execFileSync(native, ["protocol", "prompts", root]);
  const read = (path) => readFileSync(join(root, path), "utf8");
  assert.equal(read("runs/1/bob.prompt.md"), read("prompts/runtime_b/bob.md"));
  assert.match(read("runs/1/bob.prompt.md"), /Write a sonnet/);
});

for (const [when, signal, last, expected] of [
  ["a run completes", undefined, writing, 0],
  ["an agent dies", undefined, ["die"], 1],
  ["Ctrl-C is pressed", "SIGINT", ["hang"], 3],
  ["it is told to terminate", "SIGTERM", ["hang"], 3],
]) {
  test(`no process and no temporary file is left when ${when}`, async (context) => {
    const { end, log, temporary } = run(context, PEN, { ann: ["litter", ...last], bob: writing, cy: writing });
    const { pids } = await until(() => log("ann")[0]);
    if (signal) assert.deepEqual(pids.filter(alive), pids);
    const { code, summary } = await end(signal);
    assert.deepEqual([code, summary.warnings], [expected, []]);
    assert.deepEqual([pids.filter(alive), readdirSync(temporary)], [[], []]);
  });
}

test("a command that cannot be read or started is an error", async (context) => {
  const root = workspace(PEN);
  for (const [flags, code, message] of [
    [["--command", "agent --key {token}"], "usage", /only in \$TRACEFIX_COORD_TOKEN/],
    [["--command", "agent {promt}"], "usage", /no placeholder \{promt\}/],
    [["--command", "agent 'open"], "usage", /quote/],
    [["--command", " "], "usage", /name a program/],
    [["--command", "{workspace}/absent"], "cannot-start-agent", /ann: cannot start .*absent/],
    [["--opencode", "{workspace}/absent"], "cannot-start-agent", /absent/],
  ]) {
    const attempt = start(context, ["run", root, ...flags]);
    const ended = await attempt.end();
    assert.deepEqual([ended.code, ended.summary.diagnostics[0].code, readdirSync(attempt.temporary)], [2, code, []]);
    assert.match(ended.summary.diagnostics[0].message, message);
  }
});
