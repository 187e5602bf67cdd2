import type { Notice } from "../protocol.js";
import { workerName } from "./build.js";
import { locate } from "./locate.js";
import type { Platform } from "./platform.js";
import { ADVICE, compileFrom, workerScript } from "./script.js";

export const platform: Platform = {
  sharesMemory: globalThis.crossOriginIsolated,
  stackBytes: 400 << 10,
  shadowStackBytes: 8 << 20,
  cores: () => navigator.hardwareConcurrency || 1,
  // The system ends a tab that takes all there is. Only some browsers tell how much that is, in GiB.
  memoryBytes: () => ((navigator as { deviceMemory?: number }).deviceMemory ?? Infinity) * 2 ** 30 * 0.5,

  compile: (flavour) => compileFrom(locate(`${flavour}.wasm`)),

  spawn(edition, listen) {
    const fail = (why: string) => {
      listen({ kind: "crash", reason: `a worker failed: ${why}` });
    };
    const started = workerScript(locate(`browser-worker${edition}.js`)).then((script) => {
      const worker = new Worker(script, { name: workerName() });
      worker.onmessage = (event: MessageEvent<Notice>) => {
        listen(event.data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        const hint = script.startsWith("blob:") ? "; a content security policy must have `worker-src blob:`" : ADVICE;
        fail(event.message || `its script did not load${hint}`);
      };
      return worker;
    });
    const use = (action: (worker: Worker) => void) => {
      started.then(action).catch((error: unknown) => {
        fail(String(error));
      });
    };
    return {
      send(order) {
        use((worker) => {
          worker.postMessage(order);
        });
      },
      hold: () => undefined,
      terminate() {
        use((worker) => {
          worker.terminate();
        });
      },
    };
  },
};
