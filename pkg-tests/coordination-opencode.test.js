// The real opencode completes a run against a scripted model. $RAVEL_OPENCODE names its binary.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { TOOLS, VOTE, ask, folder, hearAny, outcomes, part, send, start, tell } from "./coordination.js";
import { alive, workspace, write } from "./coordination.js";

const { RAVEL_OPENCODE } = process.env;
const skip = !RAVEL_OPENCODE && "set RAVEL_OPENCODE to the path of opencode's binary";

/** An OpenAI-compatible model that makes each agent's calls in turn. Any other request is refused, and kept in `strays`. */
async function model(context, scripts) {
  const [latest, strays] = [{}, []];
  const server = createServer(async (request, response) => {
    if (request.url !== "/v1/chat/completions") return strays.push(request.url) && response.writeHead(403).end();
    const body = await json(request);
    const id = JSON.stringify(body.messages[0]).match(/You play (\w+)/)[1];
    latest[id] = body;
    const turn = body.messages.filter(({ role }) => role === "tool").length;
    const [name, args] = scripts[id][turn] ?? [];
    const call = { name: ["bash", "write"].includes(name) ? name : `ravel_${name}`, arguments: JSON.stringify(args) };
    const tool_calls = [{ index: 0, id: `call_${turn}`, type: "function", function: call }];
    const choices = [
      { delta: { role: "assistant", ...(name ? { tool_calls } : { content: "Finished." }) } },
      { delta: {}, finish_reason: name ? "tool_calls" : "stop" },
    ];
    const chunk = (choice) => JSON.stringify({ id: "reply", model: "script", choices: [{ index: 0, ...choice }] });
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    response.end([...choices.map(chunk), "[DONE]"].map((data) => `data: ${data}\n\n`).join(""));
  });
  server.on("connect", (request, socket) => strays.push(request.url) && socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, latest, strays };
}

/** A home in which opencode knows only the scripted model, and has no reason to call anyone else. */
function environment(origin) {
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${origin}/v1`, apiKey: "none" },
    models: { script: { tool_call: true, limit: { context: 100_000, output: 1000 } } },
  };
  const off = { autoupdate: false, share: "disabled", snapshot: false, lsp: false, formatter: false };
  const dependencies = { "@opencode-ai/plugin": "*" };
  const home = write(folder(), {
    "config/opencode/opencode.json": { ...off, enabled_providers: ["scripted"], provider: { scripted } },
    // opencode installs its plugin library unless these say that it is there.
    "config/opencode/node_modules/.keep": "",
    "config/opencode/package-lock.json": { packages: { "": { dependencies } } },
  });
  const disabled = "AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD PROJECT_CONFIG CLAUDE_CODE EXTERNAL_SKILLS";
  return Object.fromEntries([
    ...Object.entries({ PATH: process.env.PATH, HOME: home, OPENCODE_PURE: "1", SECRET: "not for the model" }),
    ...["CONFIG", "DATA", "CACHE", "STATE"].map((name) => [`XDG_${name}_HOME`, join(home, name.toLowerCase())]),
    ...disabled.split(" ").map((name) => [`OPENCODE_DISABLE_${name}`, "1"]),
    // Whatever it asked of another host all the same would end up among the strays.
    ...["HTTP_PROXY", "HTTPS_PROXY", "npm_config_registry"].map((name) => [name, origin]),
    ["NO_PROXY", "127.0.0.1"],
  ]);
}

test("opencode completes a run, with only its own tools, and is corrected on the way", { skip }, async (context) => {
  const nothing = ["get_content", { ref: "cs_9" }];
  const daemon = ["bash", { command: "sleep 300 >/dev/null 2>&1 & echo $! > pid", description: "Linger" }];
  const { origin, latest, strays } = await model(context, {
    chair: [...ask, hearAny, hearAny, send("to_north", "commit"), ...tell("abort")],
    north: part("north", "yes", ["tally", { amount: 4, note: "" }], nothing, nothing, nothing, nothing, daemon),
    south: part("south", "no", ["charge", { amount: 9 }], ["write", { filePath: "minutes.txt", content: "No." }]),
  });
  const prompt = (id) => `You play ${id}. This is text: {env:SECRET} {file:/absent} "$HOME"`;
  const prompts = VOTE.ir.agents.map(({ id }) => [`prompts/runtime_b/${id}.md`, prompt(id)]);
  const root = workspace(VOTE, { ...TOOLS, ...Object.fromEntries(prompts) });
  const flags = ["--opencode", `'${resolve(RAVEL_OPENCODE)}'`, "--model", "scripted/script", "--wait", "300"];
  const run = start(context, ["run", root, ...flags], { env: environment(origin) });
  const { code, summary, stderr } = await run.end();
  const read = (path) => readFileSync(join(root, path), "utf8");
  assert.equal(code, 0, stderr + read("runs/1/north.log"));
  context.diagnostic(stderr);
  assert.deepEqual(outcomes(summary), { chair: "completed", north: "completed", south: "completed" });
  assert.ok(summary.agents.every(({ detail }) => detail === null));

  for (const [id, typed] of Object.entries({ chair: [], north: ["ravel_tally"], south: ["ravel_charge"] })) {
    const offered = latest[id].tools.map((tool) => tool.function.name);
    const served = offered.filter((name) => name.startsWith("ravel_"));
    assert.deepEqual(offered.filter((name) => !served.includes(name)).sort(), ["bash", "edit", "read", "write"]);
    assert.deepEqual([served.length, served.filter((name) => /tally|charge/.test(name))], [10 + typed.length, typed]);
    assert.ok(latest[id].messages[0].content.includes(prompt(id)));
  }
  const results = (id) => latest[id].messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  assert.match(results("chair")[5], /out_of_order.*abort/);
  assert.match(results("north")[2], /"total":4/);
  assert.equal(read("output/shared/minutes.txt"), "No.");
  assert.deepEqual([alive(+read("output/shared/pid")), readdirSync(run.temporary), strays], [false, [], []]);
});
