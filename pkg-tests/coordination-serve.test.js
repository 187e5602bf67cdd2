// `ravel protocol serve` and `connect`, with the official MCP client.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { PEN, TOOLS, VOTE, alive, connect, native, outcomes, serve, start, until } from "./coordination.js";
import { acquire, ask, done, hearAny, part, receive, release, send, tell, vote } from "./coordination.js";
import { workspace, write } from "./coordination.js";

const TEN = `acquire_lock release_lock send_message receive_message receive_any poll_channels signal_done post_content
  get_content report_progress`.split(/\s+/);
const names = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);
const poll = ["poll_channels", hearAny[1]];

async function assembly(context, ...flags) {
  const service = await serve(context, workspace(VOTE, TOOLS), ...flags);
  const chair = await service.agent("chair");
  const north = await service.agent("north", { headers: { "X-Tracefix-Token": service.tokens.north } });
  return { service, chair, north, south: await service.agent("south", { stdio: true }) };
}

test("agents finish a protocol over HTTP and standard input, with TraceFix's results", async (context) => {
  const { service, chair, north, south } = await assembly(context, "--until-done");
  assert.equal(statSync(service.tokensFile).mode & 0o777, 0o600);
  assert.match(service.url, /^http:\/\/127\.0\.0\.1:\d+$/);
  assert.deepEqual(await (await fetch(`${service.url}/health`)).json(), { status: "ok" });

  const read = ["get_content", { ref: "cs_1" }];
  const [byChair, bySouth] = await Promise.all([
    chair.follow([...ask, hearAny, hearAny, ...tell("commit")]),
    south.follow(part("south", "yes", read, ["get_content", { ref: "cs_2" }], ["report_progress", { label: "hm" }])),
    north.follow(part("north", "yes")),
  ]);
  assert.deepEqual(byChair.slice(0, 2), [
    { status: "ok", ref: "cs_1", content_type: "text" },
    { status: "sent", channel: "to_north", label: "motion", ref: "cs_1" },
  ]);
  assert.deepEqual(bySouth, [
    { status: "received", channel: "to_south", label: "motion", ref: "cs_1" },
    { status: "acquired", lock: "ledger" },
    { status: "ok", ref: "cs_1", sender: "chair", content_type: "text", content: "Buy a boat" },
    { status: "not_found", ref: "cs_2" },
    { status: "ok", label: "hm" },
    { status: "released", lock: "ledger" },
    { status: "sent", channel: "from_south", label: "yes" },
    { status: "received", channel: "to_south", label: "commit" },
    { status: "done", agent: "south" },
  ]);

  const { code, summary, stderr, stdout } = await service.end();
  assert.equal(code, 0);
  assert.deepEqual(outcomes(summary), { chair: "completed", north: "completed", south: "completed" });
  const [header, ...events] = service.trace();
  assert.equal(header.version, 1);
  assert.equal(events.filter(({ event }) => event === "step").length, 19);
  for (const { call, sent } of events.filter(({ call }) => call?.op === "receive")) {
    assert.deepEqual(events[sent - 1].call, { ...call, op: "send" });
  }
  assert.deepEqual(readdirSync(service.temporary), []);
  const kept = readdirSync(summary.folder).map((name) => readFileSync(join(summary.folder, name), "utf8"));
  for (const token of Object.values(service.tokens)) assert.ok(![stdout, stderr, ...kept].join().includes(token));
});

test("a commit after a no is refused and has no effect, and the third miss in a row is the last", async (context) => {
  const { service, chair, north, south } = await assembly(context);
  await chair.follow(ask);
  await south.follow(vote("south", "no"));
  await north.follow(vote("north", "yes"));
  // The oldest message comes first, whatever the order of the channels.
  assert.deepEqual(await chair.call(hearAny), { status: "received", channel: "from_south", label: "no" });
  assert.deepEqual(await chair.call(poll), { status: "received", channel: "from_north", label: "yes" });

  const { message, ...refusal } = await chair.call(send("to_north", "commit"));
  const legal_actions = [{ op: "send", channel: "to_north", label: "abort" }];
  assert.deepEqual(refusal, { status: "error", error: "out_of_order", legal_actions, correction_attempt: 1 });
  assert.match(message, /send_message\("to_north", "abort"\)/);
  const { queues, state_violations, current_states, state_tasks } = await service.monitoring();
  assert.deepEqual(queues, {});
  assert.deepEqual(state_violations[0].args, { channel_id: "to_north", label: "commit" });
  assert.equal(current_states.north, "north_told");
  assert.equal(state_tasks.north_work, "weigh the motion");
  assert.equal((await chair.call(done)).error, "cannot_terminate");

  await chair.follow([send("to_north", "abort")]);
  for (const error of ["out_of_order", "out_of_order", "correction_limit"]) {
    assert.equal((await chair.call(send("to_south", "commit"))).error, error);
  }
  assert.equal((await chair.call(send("to_south", "abort"))).error, "correction_limit");
  const { code, summary } = await service.end("SIGINT");
  assert.deepEqual([code, outcomes(summary).chair], [1, "correction_failed"]);
});

test("the topology, content refs and arguments are checked, and none of that counts as a miss", async (context) => {
  const { service, chair, north } = await assembly(context);
  await chair.follow([ask[0]]);
  for (const [step, error, message] of [
    [send("to_north", "motion"), "protocol_violation", /^Protocol violation: .* carries content/],
    [send("to_north", "motion", "cs_01"), "protocol_violation", /no content has the ref/],
    [send("to_north", "commit", "cs_1"), "protocol_violation", /carries no content/],
    [send("to_north", "motoin", "cs_1"), "protocol_violation", /no label "motoin"/],
    [send("from_north", "yes"), "protocol_violation", /cannot send/],
    [["receive_any", { channel_ids: ["from_north", "to_north"] }], "protocol_violation", /cannot receive/],
    [["receive_any", { channel_ids: [] }], "protocol_violation", /no channel/],
    [release("ledger"), "protocol_violation", /cannot release/],
    [acquire("moon"), "protocol_violation", /moon/],
    [acquire(7), "bad_arguments", /lock_id must have the type string/],
    [["receive_any", { channel_ids: [1] }], "bad_arguments", /array of strings/],
    [["send_message", { label: "yes" }], "bad_arguments", /channel_id is missing/],
    [["signal_done", { really: true }], "bad_arguments", /no argument "really"/],
    [["fly", {}], "unknown_tool", /fly/],
  ]) {
    const result = await chair.call(step);
    assert.equal(result.error, error, result.message);
    assert.match(result.message, message);
  }
  assert.deepEqual((await service.monitoring()).queues, {});
  assert.deepEqual(await chair.call(poll), { status: "none", channels: poll[1].channel_ids });
  await chair.follow(ask.slice(1));
  assert.equal((await chair.call(poll)).status, "none");
  await north.follow([receive("to_north"), acquire("ledger")]);
  assert.deepEqual(await north.call(acquire("ledger")), { status: "already_held", lock: "ledger" });
  assert.equal((await north.client.callTool({ name: "signal_done" })).isError, true);
});

test("only the token says who calls, and a claim to be another is refused and recorded", async (context) => {
  const service = await serve(context, workspace(PEN));
  const { url, tokens } = service;
  assert.equal(new Set(Object.values(tokens)).size, 3);
  const asBob = { resource_id: "pen", agent_id: "bob" };
  assert.equal((await service.rpc("ann", "acquire_lock", asBob)).error, "unauthorized");
  assert.equal((await service.rpc("ann", "get_held_locks", { agent_id: "bob" })).error, "unauthorized");
  const ann = await service.agent("ann");
  assert.equal((await ann.call(["acquire_lock", { lock_id: "pen", agent_id: "bob" }])).error, "unauthorized");

  const env = { TRACEFIX_COORD_URL: url, TRACEFIX_COORD_TOKEN: tokens.ann, TRACEFIX_AGENT_ID: "bob" };
  const front = spawnSync(native, ["protocol", "connect"], { env, encoding: "utf8" });
  assert.deepEqual([front.status, front.stdout], [2, ""]);
  assert.match(front.stderr, /claims to be "bob"/);
  assert.match(spawnSync(native, ["protocol", "connect", "--url", url], { env: {} }).stderr + "", /set TRACEFIX_COORD/);

  const both = { Authorization: `Bearer ${tokens.ann}`, "X-Tracefix-Token": tokens.bob };
  for (const headers of [{}, { Authorization: `Bearer ${tokens.ann.slice(1)}` }, { "X-Tracefix-Token": "" }, both]) {
    await assert.rejects(connect(url, "", { headers }), /unauthorized/);
  }
  const { state_violations, agents } = await service.monitoring();
  assert.deepEqual(
    state_violations.map(({ agent, error }) => `${agent} ${error}`),
    [...Array(4).fill("ann unauthorized"), ...Array(4).fill("null unauthorized")],
  );
  assert.ok(agents.every(({ steps }) => steps === 0));
  assert.equal(service.trace().filter(({ event }) => event === "refused").length, 8);
  assert.deepEqual(await service.rpc("bob", "acquire_lock", asBob), { status: "acquired", lock: "pen" });
  assert.deepEqual(await service.rpc("bob", "get_held_locks", { agent_id: "bob" }), ["pen"]);
});

test("pages from elsewhere are kept out, by host name and by origin", async (context) => {
  const service = await serve(context, workspace(PEN), "--allow-host", "agents.test");
  // Only the headers name another host. Every request goes to the service.
  const status = async (path, headers) => {
    const sent = request(service.url + path, { headers: { "X-Tracefix-Token": service.tokens.ann, ...headers } });
    const [response] = await once(sent.end(), "response");
    response.destroy();
    return response.statusCode;
  };
  for (const path of ["/health", "/monitoring", "/mcp", "/rpc"]) {
    for (const Host of ["rebound.test", "localhost.rebound.test", "rebound.test@localhost"]) {
      assert.equal(await status(path, { Host }), 403);
    }
    for (const Origin of ["http://page.test", "null", "http://127.0.0.1"]) {
      assert.equal(await status(path, { Origin }), 403);
    }
  }
  for (const headers of [{ Host: "localhost:1" }, { Host: "agents.test" }, { Origin: service.url }]) {
    assert.equal(await status("/health", headers), 200);
  }
  // Under a further name the service may be public, so the state of the run takes a token.
  assert.deepEqual([await status("/monitoring"), (await fetch(`${service.url}/monitoring`)).status], [200, 401]);
});

test("a lock goes to whoever has waited longest, even over a timeout, and counters count", async (context) => {
  const service = await serve(context, workspace(PEN));
  const [ann, bob, cy] = await Promise.all(["ann", "bob", "cy"].map((id) => service.agent(id)));
  await ann.follow([acquire("pen")]);
  const late = await service.rpc("cy", "acquire_lock", { resource_id: "pen", timeout: 0.01 });
  assert.deepEqual([late.status, late.lock], ["timeout", "pen"]);
  const forBob = bob.call(acquire("pen"));
  await service.saw("bob", "wait");
  const forCy = cy.call(acquire("pen"));
  await service.saw("cy", "wait", 2);
  await ann.follow([release("pen")]);
  assert.equal(await Promise.race([forCy.then(() => "cy"), forBob.then(() => "bob")]), "cy");
  await cy.follow([release("pen")]);
  assert.equal((await forBob).status, "acquired");

  assert.deepEqual(await ann.call(acquire("desks")), { status: "acquired", lock: "desks", remaining: 1 });
  await cy.follow([acquire("desks")]);
  const seated = bob.follow([release("pen"), acquire("desks")]);
  await service.saw("bob", "wait", 2);
  assert.deepEqual(await ann.call(release("desks")), { status: "released", lock: "desks", remaining: 1 });
  assert.equal((await seated)[1].remaining, 0);
  const { code, summary } = await service.end("SIGTERM");
  assert.deepEqual([code, summary.verdict], [3, "unknown"]);
});

test("--wait bounds a call, and a timeout names what was waited for", async (context) => {
  const { chair, north } = await assembly(context, "--wait", "0.05");
  const one = await north.call(receive("to_north"));
  assert.deepEqual([one.status, one.channel], ["timeout", "to_north"]);
  await chair.follow(ask);
  const any = await chair.call(hearAny);
  assert.deepEqual([any.status, any.channels], ["timeout", ["from_north", "from_south"]]);
});

const WAYS_TO_GO = {
  "cancels over HTTP": [{}, (_, abort) => abort()],
  "cancels over standard input": [{ stdio: true }, (_, abort) => abort()],
  "closes its connection": [{}, ({ client }) => client.close()],
  "closes standard input": [{ stdio: true }, ({ client }) => client.close()],
  "is killed": [{ stdio: true }, ({ transport }) => process.kill(transport.pid, "SIGKILL")],
};
for (const [way, [options, go]] of Object.entries(WAYS_TO_GO)) {
  test(`a call whose client ${way} eats no message and takes no lock`, async (context) => {
    const service = await serve(context, workspace(VOTE));
    const abandon = async (step, count) => {
      const [north, controller] = [await service.agent("north", options), new AbortController()];
      const rejected = assert.rejects(north.call(step, { signal: controller.signal }));
      await service.saw("north", "wait", count);
      await go(north, () => controller.abort());
      await Promise.all([rejected, service.saw("north", "cancelled", count)]);
    };
    await abandon(receive("to_north"), 1);
    await (await service.agent("chair")).follow(ask);
    assert.equal((await service.rpc("north", "receive", { channel_id: "to_north" })).ref, "cs_1");

    const south = await service.agent("south");
    await south.follow([receive("to_south"), acquire("ledger")]);
    await abandon(acquire("ledger"), 2);
    await south.follow([release("ledger")]);
    assert.deepEqual(await service.rpc("north", "get_held_locks", {}), []);
  });
}

test("a client that dies with a lock is reported, with who waits for it, and may come back", async (context) => {
  const service = await serve(context, workspace(PEN));
  const ann = await service.agent("ann", { stdio: true });
  await ann.follow([acquire("pen")]);
  process.kill(ann.transport.pid, "SIGKILL");
  assert.deepEqual((await service.saw("ann", "left")).holding, ["pen"]);
  for (const id of ["bob", "cy"]) {
    assert.equal((await service.monitoring()).stuck, false);
    assert.match((await service.rpc(id, "acquire_lock", { lock_id: "pen", timeout: 0 })).message, /ann, who has left/);
  }
  const { stuck, waits } = await service.monitoring();
  assert.equal(stuck, true);
  assert.deepEqual(
    waits.map(({ agent, on }) => `${agent} ${on}`),
    ["bob ann", "cy ann"],
  );

  const again = await service.agent("ann");
  // Only the stream that the client opens by itself can bring the agent back here.
  await service.saw("ann", "returned");
  await again.follow([release("pen")]);
  assert.equal((await service.monitoring()).stuck, false);
  await again.client.close();
  assert.deepEqual((await service.saw("ann", "left", 2)).holding, []);
});

// Limit: The result of a function in `tools_impl.py`
test("typed tools reach only their owners, with checked arguments", async (context) => {
  const { service, chair, north, south } = await assembly(context);
  assert.deepEqual(await names(chair), TEN);
  assert.deepEqual(await names(north), [...TEN, "tally"]);
  assert.deepEqual(await names(south), [...TEN, "charge"]);
  const tally = (amount, note = "") => ["tally", { amount, note }];
  const charge = (amount) => ["charge", { amount }];
  for (const [agent, step, error] of [
    [chair, tally(1), "unknown_tool"],
    [south, tally(1), "unknown_tool"],
    [north, charge(1), "unknown_tool"],
    [south, ["empty_account", {}], "unknown_tool"],
    [north, tally(1.5), "bad_arguments"],
    [north, ["tally", { amount: 1 }], "bad_arguments"],
    [south, charge("1"), "bad_arguments"],
    [south, ["charge", { amount: 1, to: "me" }], "bad_arguments"],
  ]) {
    assert.equal((await agent.call(step)).error, error);
  }

  const note = '"); import os #\n∈';
  const { status, result } = await north.call(tally(2, note));
  assert.deepEqual([status, result.total, result.note, result.token], ["ok", 2, note, null]);
  assert.equal((await north.call(tally(1, "raise"))).message, "ValueError: no such motion");
  assert.equal((await north.call(tally(3))).result.total, 5);
  assert.match((await north.call(tally(1, "crash"))).message, /ended before it answered/);
  assert.match((await north.call(tally(1, "huge"))).message, /over 4 MiB/);
  const fresh = (await north.call(tally(1))).result;
  assert.equal(fresh.total, 1);

  // A call that has begun is not cut off halfway when its caller gives up.
  const controller = new AbortController();
  const given = assert.rejects(north.call(tally(10, "slow"), { signal: controller.signal }));
  await until(() => existsSync(join(service.root, "started")));
  controller.abort();
  await given;
  await north.client.ping();
  write(service.root, { go: "" });
  assert.equal((await north.call(tally(0))).result.total, 11);

  assert.match((await south.call(charge(-1))).message, /no refunds/);
  const { pid, ...charged } = await south.call(charge(2.5));
  assert.deepEqual(charged, { amount: 2.5, calls: 1, for: "south" });
  await service.end("SIGTERM");
  assert.deepEqual([pid, fresh.pid].filter(alive), []);
  assert.equal(readFileSync(join(service.root, "saved"), "utf8"), "11");
});

test("a typed tool that hangs is stopped, and one with nothing behind it says so", async (context) => {
  const root = workspace(VOTE, { "tools_impl.py": TOOLS["tools_impl.py"] });
  const service = await serve(context, root, "--tool-timeout", "0.2");
  assert.match(await service.announced("warning:"), /charge cannot run/);
  const [north, south] = [await service.agent("north"), await service.agent("south")];
  assert.match((await north.call(["tally", { amount: 1, note: "hang" }])).message, /no answer in 0.2 s/);
  assert.match((await south.call(["charge", { amount: 1 }])).message, /no server in mcp.json/);
});

// Limit: A request to the service
// Limit: An id, a label, a ref or a content type in a call
// Limit: Channels in one call
// Limit: Posted content
// Limit: Waiting calls of one agent
// Limit: Events in the chart, and refusals and progress reports in `/monitoring` and the summary
// Limit: Recorded requests without a valid token
test("requests, names, content and waiting calls have limits", async (context) => {
  const service = await serve(context, workspace(PEN), "--quiet");
  const post = (id, bytes) => service.rpc(id, "post_content", { content: "x".repeat(bytes) });
  assert.equal((await post("ann", (1 << 20) + 1)).error, "limit");
  for (let count = 0; count < 64; count++) assert.equal((await post("ann", 1 << 20)).status, "ok");
  assert.match((await post("ann", 1)).message, /64 MiB/);
  assert.equal((await post("bob", 1)).status, "ok");
  // That byte counts as 1 KiB, so this fills the share.
  for (let count = 0; count < 63; count++) assert.equal((await post("bob", 1 << 20)).status, "ok");
  assert.equal((await post("bob", (1 << 20) - 1023)).error, "limit");
  assert.equal((await post("bob", (1 << 20) - 1024)).status, "ok");
  for (const [tool, most, args] of [
    ["receive_message", 1024, (size) => ({ channel_id: "x".repeat(size) })],
    ["report_progress", 1024, (size) => ({ label: "x".repeat(size) })],
    ["get_content", 1024, (size) => ({ ref: "x".repeat(size) })],
    ["post_content", 1024, (size) => ({ content: "x", content_type: "x".repeat(size) })],
    ["receive_any", 256, (size) => ({ channel_ids: Array(size).fill("c") })],
    ["poll_channels", 256, (size) => ({ channel_ids: Array(size).fill("c") })],
  ]) {
    const refusal = async (size) => (await service.rpc("cy", tool, args(size))).error;
    assert.notEqual(await refusal(most), "limit", tool);
    assert.equal(await refusal(most + 1), "limit", tool);
  }
  const headers = { "X-Tracefix-Token": service.tokens.ann };
  for (const path of ["/rpc", "/mcp"]) {
    const response = await fetch(service.url + path, { method: "POST", headers, body: " ".repeat((4 << 20) + 1) });
    assert.equal(response.status, 413);
  }
  const garbled = await fetch(`${service.url}/rpc`, { method: "POST", headers, body: "[".repeat(1000) });
  assert.equal((await garbled.json()).error, "bad_arguments");

  await service.rpc("ann", "acquire_lock", { lock_id: "pen" });
  const calls = Array.from({ length: 17 }, () => service.rpc("bob", "acquire_lock", { lock_id: "pen" }));
  assert.match((await Promise.race(calls)).message, /16 calls waiting/);
  await service.rpc("ann", "release_lock", { lock_id: "pen" });
  const statuses = (await Promise.all(calls)).map(({ status }) => status).sort();
  assert.deepEqual(statuses, ["acquired", ...Array(15).fill("already_held"), "error"]);

  for (let count = 0; count < 101; count++) await (await fetch(`${service.url}/rpc`, { method: "POST" })).text();
  assert.equal((await service.monitoring()).state_violations.filter(({ agent }) => agent === null).length, 100);

  for (let count = 0; count < 501; count++) await service.rpc("cy", "report_progress", { label: `${count}` });
  const { beacons, current_phases } = await service.monitoring();
  assert.deepEqual([beacons.length, beacons[0].label, current_phases], [500, "1", { cy: "500" }]);

  for (let count = 0; count < 501; count++) await service.rpc("cy", "release_lock", { lock_id: "pen" });
  const refused = (await service.monitoring()).state_violations.map(({ agent }) => agent);
  assert.deepEqual(refused, Array(500).fill("cy"));
});

test("a protocol with a flaw is not served, and a change on disk does not reach one that is", async (context) => {
  const flawed = workspace({ ...PEN, bodies: { ...PEN.bodies, ann: "ann_take: acquire_lock(pen);" } });
  for (const command of [["serve"], ["run", "--command", "true"]]) {
    const { code, summary, stderr } = await start(context, [...command, flawed, "--port", "0"]).end();
    assert.deepEqual([code, summary.verdict], [1, "violated"]);
    assert.match(stderr, /Nothing was started/);
  }
  assert.ok(!existsSync(join(flawed, "runs")));

  const root = workspace(PEN);
  const service = await serve(context, root);
  write(root, { "spec/Protocol.tla": readFileSync(join(flawed, "spec/Protocol.tla"), "utf8") });
  const ann = await service.agent("ann");
  await ann.follow([acquire("pen")]);
  assert.equal((await ann.call(done)).error, "cannot_terminate");
});

test("a port in use, a file in the way and a broken mcp.json are errors that cost nothing", async (context) => {
  const root = workspace(VOTE, { "mine.json": "mine" });
  const failure = async (...flags) => {
    const attempt = start(context, ["serve", root, ...flags]);
    const { code, summary } = await attempt.end();
    assert.deepEqual([code, readdirSync(attempt.temporary)], [2, []]);
    return summary.diagnostics[0].code;
  };
  const service = await serve(context, root, "--tokens", join(root, "tokens.json"));
  assert.equal(await failure("--port", new URL(service.url).port), "cannot-serve");
  assert.equal(await failure("--port", "0", "--tokens", join(root, "mine.json")), "unwritable-file");
  assert.equal(readFileSync(join(root, "mine.json"), "utf8"), "mine");
  write(root, { "mcp.json": "{" });
  assert.equal(await failure("--port", "0"), "bad-tool-servers");
  service.child.kill("SIGINT");
  await until(() => !existsSync(join(root, "tokens.json")));
});
