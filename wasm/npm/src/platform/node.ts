import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { readIfThere } from "../disk.js";
import type { Platform } from "./platform.js";

const STACK_MB = 16;

export const platform: Platform = {
  sharesMemory: true,
  stackBytes: (STACK_MB - 1) << 20,
  shadowStackBytes: (STACK_MB * 4) << 20,
  cores: availableParallelism,
  memoryBytes: () => Math.min(totalmem(), process.constrainedMemory() || Infinity) * 0.75,

  compile: (flavour) => WebAssembly.compile(readFileSync(new URL(`./${flavour}.wasm`, import.meta.url))),

  read: readIfThere,

  spawn(edition, listen) {
    // The process's own flags, such as --input-type or a loader, are not meant for this script.
    const options = { execArgv: [], resourceLimits: { stackSizeMb: STACK_MB } };
    const worker = new Worker(new URL(`./node-worker${edition}.cjs`, import.meta.url), options);
    worker.on("message", listen);
    worker.on("error", (error) => {
      listen({ kind: "crash", reason: `a worker failed: ${error.message}` });
    });
    worker.on("exit", () => {
      listen({ kind: "crash", reason: "a worker ended unexpectedly" });
    });
    return {
      send(order) {
        worker.postMessage(order);
      },
      hold: (held) => {
        if (held) worker.ref();
        else worker.unref();
      },
      terminate: () => void worker.terminate(),
    };
  },
};
