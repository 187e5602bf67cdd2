// An agent for `ravel protocol run`. Its prompt is a list of calls, and it logs each result as a line of JSON.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect, until } from "./coordination.js";

const { TRACEFIX_AGENT_ID: id, TRACEFIX_COORD_URL: url, TRACEFIX_COORD_TOKEN: token } = process.env;
const agent = await connect(url, token, { stdio: id === "south" });
const log = (value) => console.log(JSON.stringify(value));

const acts = {
  die: () => process.kill(process.pid, "SIGKILL"),
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
  awaitDeath: () =>
    until(async () => (await (await fetch(`${url}/monitoring`)).json()).agents.some(({ gone }) => gone)),
  describe: async () => {
    const { tools } = await agent.client.listTools();
    log({ argv: process.argv.slice(2), env: process.env, cwd: process.cwd(), tools: tools.map(({ name }) => name) });
  },
  /** Leaves a temporary file, and processes that ignore the request to end. One is in a session of its own. */
  async litter() {
    writeFileSync(join(tmpdir(), "litter"), "");
    process.on("SIGTERM", () => {});
    const stubborn = "process.on('SIGTERM', () => {}); console.log(); setTimeout(() => {}, 300000)";
    const pids = [process.pid];
    for (const detached of [false, process.platform === "linux"]) {
      const child = spawn(process.execPath, ["-e", stubborn], { detached });
      await once(child.stdout, "data");
      pids.push(child.pid);
    }
    log({ pids });
  },
};

for (const step of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  if (typeof step === "string") await acts[step]();
  else log(await agent.call(step));
}
process.exit(0);
