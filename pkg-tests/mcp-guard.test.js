// `ravel guard POLICY -- COMMAND` between the official MCP client and a server made with the official SDK.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { CallToolResultSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { connect, folderOf, native, root } from "./mcp-client.js";

const POLICY = String.raw`---- MODULE Ship ----
VARIABLES green, built
Init == green = FALSE /\ built = FALSE
IsGreen == green
IsBuilt == built
RunTests(ok) == green' = ok /\ UNCHANGED built
Build == IsGreen /\ built' = TRUE /\ UNCHANGED green
Deploy == IsGreen /\ IsBuilt /\ built' = FALSE /\ UNCHANGED green
Next == (\E ok \in BOOLEAN : RunTests(ok)) \/ Build \/ Deploy
====`;

async function guarded(t, ...flags) {
  const folder = folderOf({ "Ship.tla": POLICY });
  const server = [process.execPath, join(root, "pkg-tests/mcp-server.js")];
  const words = ["guard", "Ship.tla", "--ignore", "history", ...flags, "--", ...server];
  return Object.assign(await connect(t, folder, words, { elicitation: { form: {} } }), { folder });
}

async function prepare(call) {
  await call("run_tests", { pass: true });
  assert.equal((await call("build")).text, "built");
}

test("a refused call never reaches the server, and the log grades clean", async (t) => {
  const session = await guarded(t, "--log", "run.jsonl");
  const { call, client, folder } = session;
  assert.equal(client.getServerVersion().name, "workshop");
  const refusal = await call("deploy");
  assert.ok(refusal.isError);
  assert.match(refusal.text, /^Refused by the policy.*IsBuilt and IsGreen.*RunTests/);
  assert.equal((await call("run_tests", { pass: false })).text, "1 failed");
  assert.match((await call("build")).text, /IsGreen/);
  assert.match((await call("wipe")).text, /no action for wipe/);
  await prepare(call);
  assert.equal((await call("deploy")).text, "deployed");
  const { history, pid } = await call("history");
  assert.deepEqual(history, ["run_tests", "run_tests", "build", "deploy"]);

  await client.close();
  assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
  assert.match(session.stderr, /no action for the tool `wipe`/);
  const words = ["guard", "Ship.tla", "--ignore", "history", "--trace", "run.jsonl", "--output", "json"];
  const { verdict, total } = JSON.parse(spawnSync(native, words, { cwd: folder }).stdout);
  assert.deepEqual([verdict, total.calls, total.refused], ["holds", 8, 3]);
});

test("of two calls at once only one passes, while the server asks the client a question", async (t) => {
  const { call, client } = await guarded(t);
  client.setRequestHandler(ElicitRequestSchema, async () => {
    await client.ping();
    return { action: "accept", content: {} };
  });
  await prepare(call);
  const [first, second] = await Promise.all([call("deploy", { confirm: true }), call("deploy")]);
  assert.equal(first.text, "deployed");
  assert.match(second.text, /IsBuilt/);
});

test("a cancellation reaches the server, and then the guard does not guess", async (t) => {
  const { call } = await guarded(t, "--wait", "0.05");
  await prepare(call);
  const stop = new AbortController();
  await assert.rejects(call("deploy", { hang: true }, { signal: stop.signal, onprogress: () => stop.abort() }));
  assert.match((await call("deploy")).text, /deploy was cancelled/);
  assert.deepEqual((await call("history")).history, ["run_tests", "build", "deploy", "aborted"]);
});

test("a task counts by its result", async (t) => {
  const { call, client } = await guarded(t);
  async function asTask(name, args) {
    let last;
    const stream = client.experimental.tasks.callToolStream({ name, arguments: args }, CallToolResultSchema, {
      task: {},
    });
    for await (const message of stream) last = message;
    return last.result?.content[0].text ?? last.error.message;
  }
  assert.equal(await asTask("run_tests", { pass: false }), "1 failed");
  assert.match(await asTask("build", {}), /Refused by the policy.*IsGreen/);
  assert.equal(await asTask("run_tests", { pass: true }), "all passed");
  assert.equal((await call("build")).text, "built");
});
