// In the bundle for Node, `bundle.js` puts `compile-node.ts` in the place of this file.

import { compileFrom } from "../platform/script.js";

/** The two forms are those of `platform/locate.ts`, which every page loads and which therefore leaves this file out. */
export function compile(): Promise<WebAssembly.Module> {
  const here = import.meta.url;
  const inPackage = new URL("ravel-check/dist/ledger.wasm", import.meta.url);
  const rewritten = inPackage.href !== new URL("ravel-check/dist/ledger.wasm", here).href;
  return compileFrom(rewritten ? inPackage : new URL("./ledger.wasm", import.meta.url));
}
