// Workspaces, a running `ravel protocol serve` or `run`, and the official MCP client.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));
export const native = resolve(process.env.RAVEL_NATIVE ?? here("../target/debug/ravel"));

let scratch;
export function folder() {
  if (!scratch) {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "ravel-coordination-")));
    process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, "work "));
}

const member = (id, tag) => `
  ${id}_asked: receive(to_${id}, msg);
  ${id}_lock: acquire_lock(ledger);
  ${id}_work: skip; \\* domain: weigh the motion [tool: ${tag}]
  ${id}_unlock: release_lock(ledger);
  ${id}_vote: either { send(from_${id}, "yes"); } or { send(from_${id}, "no"); };
  ${id}_told: receive(to_${id}, msg);`;
const hear = (label) => `
  ${label}: either { receive(from_north, msg); } or { receive(from_south, msg); };
  ${label}_count: if (msg = "no") { outcome := "abort"; };`;

/** A chair puts a motion to two members, who share a ledger. It commits only if both say yes. */
export const VOTE = {
  ir: {
    agents: [{ id: "chair" }, { id: "north" }, { id: "south" }],
    resources: [{ id: "ledger", type: "Lock" }],
    channels: ["north", "south"].flatMap((id) => [
      { id: `to_${id}`, from: "chair", to: id, labels: ["motion", "commit", "abort"], content_labels: ["motion"] },
      { id: `from_${id}`, from: id, to: "chair", labels: ["yes", "no"] },
    ]),
  },
  locals: { chair: ', outcome = "commit"' },
  bodies: {
    chair: `
  ask_north: send(to_north, "motion");
  ask_south: send(to_south, "motion");${hear("first")}${hear("second")}
  tell_north: send(to_north, outcome);
  tell_south: send(to_south, outcome);`,
    north: member("north", "tally(amount: integer, note: string) -> {total}; impl: local"),
    south: member("south", "charge(amount: number) -> {ok}; impl: external"),
  },
};

const writers = ["ann", "bob", "cy"];
/** Three writers each take the pen, and then one of two desks. */
export const PEN = {
  ir: {
    agents: writers.map((id) => ({ id })),
    resources: [
      { id: "pen", type: "Lock" },
      { id: "desks", type: "Counter", config: { initial: 2 } },
    ],
    channels: [],
  },
  bodies: Object.fromEntries(
    writers.map((id) => [
      id,
      `${id}_take: acquire_lock(pen); ${id}_give: release_lock(pen);
       ${id}_sit: acquire_counter(desks); ${id}_rise: release_counter(desks);`,
    ]),
  ),
};

export function write(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), typeof text === "string" ? text : JSON.stringify(text));
  }
  return root;
}

export function workspace({ ir, bodies, locals = {} }, files = {}) {
  const root = write(folder(), { "spec/ir.json": ir, ...files });
  execFileSync(native, ["protocol", "scaffold", root]);
  let spec = readFileSync(join(root, "spec/Protocol.tla"), "utf8");
  for (const [id, body] of Object.entries(bodies)) {
    const empty = new RegExp(`;\\s*\\{\\s*${id}_start:\\s*skip;\\s*${id}_done:\\s*skip;`);
    assert.match(spec, empty);
    spec = spec.replace(empty, () => `${locals[id] ?? ""};\n{${body}`);
  }
  return write(root, { "spec/Protocol.tla": spec });
}

/** What backs the typed tools of `VOTE`. */
export const TOOLS = {
  "tools_impl.py": `import atexit, os, time
total = 0
atexit.register(lambda: open("saved", "w").write(str(total)))
def tally(amount, note):
    global total
    print("noise on standard output")
    if note == "raise": raise ValueError("no such motion")
    if note == "crash": os._exit(1)
    if note == "hang": time.sleep(1000)
    while note == "slow" and not os.path.exists("go"):
        open("started", "w").close()
        time.sleep(0.02)
    if note == "huge": return "x" * (4 << 20)
    total += amount
    return {"total": total, "note": note, "pid": os.getpid(), "token": os.environ.get("TRACEFIX_COORD_TOKEN")}
`,
  "mcp.json": {
    mcpServers: { bank: { command: process.execPath, args: [here("coordination-bank.js")], tools: ["charge"] } },
  },
};

export const send = (channel_id, label, ref) => ["send_message", { channel_id, label, ref }];
export const receive = (channel_id) => ["receive_message", { channel_id }];
export const acquire = (lock_id) => ["acquire_lock", { lock_id }];
export const release = (lock_id) => ["release_lock", { lock_id }];
export const hearAny = ["receive_any", { channel_ids: ["from_north", "from_south"] }];
export const done = ["signal_done", {}];

export const ask = [
  ["post_content", { content: "Buy a boat" }],
  send("to_north", "motion", "cs_1"),
  send("to_south", "motion", "cs_1"),
];
export const tell = (outcome) => [send("to_north", outcome), send("to_south", outcome), done];
export const vote = (id, answer, ...work) => [
  receive(`to_${id}`),
  acquire("ledger"),
  ...work,
  release("ledger"),
  send(`from_${id}`, answer),
];
export const part = (id, answer, ...work) => [...vote(id, answer, ...work), receive(`to_${id}`), done];

/** Waits until `probe` gives something. */
export async function until(probe) {
  for (let tries = 0; tries < 6000; tries++) {
    const found = await probe();
    if (found) return found;
    await sleep(20);
  }
  assert.fail(`never true: ${probe}`);
}

export const jsonLines = (path) =>
  readFileSync(path, "utf8")
    .split("\n")
    .slice(0, -1)
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));

/** Starts `ravel protocol WORDS` with a temporary folder of its own. It is stopped when the test ends. */
export function start(context, words, { env = process.env, json = true } = {}) {
  const temporary = folder();
  const child = spawn(native, ["protocol", ...words, ...(json ? ["--output", "json"] : [])], {
    env: { ...env, TMPDIR: temporary },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const closed = once(child, "close");
  const end = async (signal) => {
    if (signal) child.kill(signal);
    const [code] = await closed;
    return { code, ...output, summary: json && output.stdout ? JSON.parse(output.stdout) : undefined };
  };
  context.after(() => end("SIGTERM"));
  /** What follows `word` on a line of standard error. */
  const announced = (word) =>
    until(() => {
      const found = output.stderr.match(new RegExp(`^${word} +(.*)\n`, "m"))?.[1];
      assert.ok(found || child.exitCode === null, output.stderr + output.stdout);
      return found;
    });
  return { child, temporary, announced, end };
}

/** An MCP client, over HTTP or through `ravel protocol connect`. `call` gives a result as JSON. */
export async function connect(url, token, { stdio = false, headers = { Authorization: `Bearer ${token}` } } = {}) {
  const client = new Client({ name: "test", version: "1" });
  const env = { TRACEFIX_COORD_URL: url, TRACEFIX_COORD_TOKEN: token };
  const transport = stdio
    ? new StdioClientTransport({ command: native, args: ["protocol", "connect"], env })
    : new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit: { headers } });
  await client.connect(transport);
  const call = async ([name, args], options) => {
    const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000, ...options });
    return JSON.parse(result.content[0].text);
  };
  const follow = async (steps) => {
    const results = [];
    for (const step of steps) results.push(await call(step));
    assert.deepEqual(
      results.filter(({ status }) => status === "error" || status === "timeout"),
      [],
    );
    return results;
  };
  return { client, transport, call, follow };
}

export async function serve(context, root, ...flags) {
  const waits = flags.includes("--wait") ? [] : ["--wait", "300"];
  const service = start(context, ["serve", root, "--port", "0", ...waits, ...flags]);
  const tokensFile = await service.announced("tokens");
  const { url, tokens } = JSON.parse(readFileSync(tokensFile, "utf8"));
  const trace = () => jsonLines(join(root, "runs/1/trace.jsonl"));
  return {
    ...service,
    root,
    url,
    tokens,
    tokensFile,
    trace,
    /** Waits for the `count`th event of a kind by an agent. */
    saw: (agent, event, count = 1) =>
      until(() => trace().filter((line) => line.agent === agent && line.event === event)[count - 1]),
    monitoring: async () => (await fetch(`${url}/monitoring`)).json(),
    async agent(id, options) {
      const agent = await connect(url, tokens[id], options);
      context.after(() => agent.client.close());
      return agent;
    },
    async rpc(id, method, args, options) {
      const headers = { "X-Tracefix-Token": tokens[id] };
      const body = JSON.stringify({ method, args });
      return (await fetch(`${url}/rpc`, { method: "POST", headers, body, ...options })).json();
    },
  };
}

export function alive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const outcomes = ({ agents }) => Object.fromEntries(agents.map(({ id, outcome }) => [id, outcome]));
