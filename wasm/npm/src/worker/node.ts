// The script of a worker in Node.

import { spawnSync } from "node:child_process";
import { parentPort } from "node:worker_threads";
import { readIfThere, reason, tryWrite } from "../disk.js";
import type { Order } from "../protocol.js";
import { connect, crash, type Machine } from "./host.js";
import { obey } from "./obey.js";

const machine: Machine = {
  read: readIfThere,

  write(path, bytes, append) {
    const failure = tryWrite(path, bytes, append);
    if (failure !== undefined) throw new Error(failure);
  },

  environment: () => Object.entries(process.env).map(([name, value]) => [name, value ?? ""]),

  execute([program, ...words], environment, folder) {
    if (program === undefined) throw new Error("the command is empty");
    const env = { ...process.env, ...Object.fromEntries(environment) };
    const { error, status, stdout, stderr } = spawnSync(program, words, {
      env,
      cwd: folder || ".",
      maxBuffer: 2 ** 28,
    });
    if (error) throw new Error(reason(error), { cause: error });
    // A command that a signal ended has no code.
    return { code: status ?? -1, stdout, stderr };
  },
};

connect({
  post: (notice) => parentPort?.postMessage(notice),
  breathe: () => new Promise((resolve) => setImmediate(resolve)),
  machine,
});

parentPort?.on("message", (order: Order) => {
  obey(order).catch(crash);
});

// A trap inside a Rust future does not reject the future's promise. It surfaces in one of these two ways.
process.on("uncaughtException", crash);
process.on("unhandledRejection", crash);
