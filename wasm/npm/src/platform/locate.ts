// Where a browser finds the package's other files.

import type { Edition, Flavour } from "./platform.js";

type Name = `${Flavour}.wasm` | `browser-worker${Edition}.js` | "layout-worker.js";

/**
 * Bundlers find files by literal `new URL` expressions, and rewrite those. Vite's development server first moves this
 * script to a cache, from where only the form with the package's name can be followed.
 */
export function locate(name: Name): URL {
  const here = import.meta.url;
  const inPackage = {
    "single.wasm": new URL("ravel-check/dist/single.wasm", import.meta.url),
    "threaded.wasm": new URL("ravel-check/dist/threaded.wasm", import.meta.url),
    "browser-worker.js": new URL("ravel-check/dist/browser-worker.js", import.meta.url),
    "single-petri.wasm": new URL("ravel-check/dist/single-petri.wasm", import.meta.url),
    "threaded-petri.wasm": new URL("ravel-check/dist/threaded-petri.wasm", import.meta.url),
    "browser-worker-petri.js": new URL("ravel-check/dist/browser-worker-petri.js", import.meta.url),
    "single-full.wasm": new URL("ravel-check/dist/single-full.wasm", import.meta.url),
    "threaded-full.wasm": new URL("ravel-check/dist/threaded-full.wasm", import.meta.url),
    "browser-worker-full.js": new URL("ravel-check/dist/browser-worker-full.js", import.meta.url),
    "single-agents.wasm": new URL("ravel-check/dist/single-agents.wasm", import.meta.url),
    "browser-worker-agents.js": new URL("ravel-check/dist/browser-worker-agents.js", import.meta.url),
    "layout-worker.js": new URL("ravel-check/dist/layout-worker.js", import.meta.url),
  }[name];
  const rewritten = inPackage.href !== new URL(`ravel-check/dist/${name}`, here).href;
  if (rewritten) return inPackage;
  return {
    "single.wasm": new URL("./single.wasm", import.meta.url),
    "threaded.wasm": new URL("./threaded.wasm", import.meta.url),
    "browser-worker.js": new URL("./browser-worker.js", import.meta.url),
    "single-petri.wasm": new URL("./single-petri.wasm", import.meta.url),
    "threaded-petri.wasm": new URL("./threaded-petri.wasm", import.meta.url),
    "browser-worker-petri.js": new URL("./browser-worker-petri.js", import.meta.url),
    "single-full.wasm": new URL("./single-full.wasm", import.meta.url),
    "threaded-full.wasm": new URL("./threaded-full.wasm", import.meta.url),
    "browser-worker-full.js": new URL("./browser-worker-full.js", import.meta.url),
    "single-agents.wasm": new URL("./single-agents.wasm", import.meta.url),
    "browser-worker-agents.js": new URL("./browser-worker-agents.js", import.meta.url),
    "layout-worker.js": new URL("./layout-worker.js", import.meta.url),
  }[name];
}
