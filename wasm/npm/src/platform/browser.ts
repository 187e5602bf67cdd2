import type { Notice } from "../protocol.js";
import type { Platform } from "./platform.js";

// Bundlers find the worker and the modules by these literal `new URL` expressions.
export const browser: Platform = {
  sharesMemory: globalThis.crossOriginIsolated,
  stackBytes: 400 << 10,
  shadowStackBytes: 8 << 20,
  cores: () => navigator.hardwareConcurrency || 1,
  memoryBytes: () => Infinity,

  async compile(flavour) {
    const url =
      flavour === "threaded" ? new URL("./threaded.wasm", import.meta.url) : new URL("./single.wasm", import.meta.url);
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url.href} gave status ${String(response.status)}`);
    // Streaming is quicker, but not every server names the type that it insists on.
    return response.headers.get("Content-Type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer());
  },

  spawn(listen) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module", name: "ravel" });
    worker.onmessage = (event: MessageEvent<Notice>) => {
      listen(event.data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      listen({ kind: "crash", reason: `a worker failed: ${event.message || "its script did not load"}` });
    };
    return {
      send(order) {
        worker.postMessage(order);
      },
      hold: () => undefined,
      terminate() {
        worker.terminate();
      },
    };
  },
};
