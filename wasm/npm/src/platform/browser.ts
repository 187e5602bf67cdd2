import type { Notice } from "../protocol.js";
import { locate } from "./locate.js";
import type { Platform } from "./platform.js";

async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} gave status ${String(response.status)}`);
  return response;
}

const copies = new Map<string, Promise<string>>();

/** A worker's script must have the page's origin. One from elsewhere is started from a copy, which does. */
async function workerScript(full: boolean): Promise<string> {
  const url = locate(full ? "browser-worker-full.js" : "browser-worker.js");
  if (url.origin === location.origin) return url.href;
  const copy =
    copies.get(url.href) ??
    download(url).then(async (response) =>
      URL.createObjectURL(new Blob([await response.arrayBuffer()], { type: "text/javascript" })),
    );
  copies.set(url.href, copy);
  try {
    return await copy;
  } catch (error) {
    // The network may be back for the next call.
    copies.delete(url.href);
    throw error;
  }
}

export const platform: Platform = {
  sharesMemory: globalThis.crossOriginIsolated,
  stackBytes: 400 << 10,
  shadowStackBytes: 8 << 20,
  cores: () => navigator.hardwareConcurrency || 1,
  memoryBytes: () => Infinity,

  async compile(flavour) {
    const response = await download(locate(`${flavour}.wasm`));
    // Streaming is quicker, but not every server names the type that it insists on.
    return response.headers.get("Content-Type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer());
  },

  spawn(full, listen) {
    const fail = (why: string) => {
      listen({ kind: "crash", reason: `a worker failed: ${why}` });
    };
    const started = workerScript(full).then((script) => {
      const worker = new Worker(script, { name: "ravel" });
      worker.onmessage = (event: MessageEvent<Notice>) => {
        listen(event.data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        const hint = script.startsWith("blob:") ? "; a content security policy must have `worker-src blob:`" : "";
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
