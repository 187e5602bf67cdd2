// What the Leptos app imports: the npm package, and the little that is plainer in TypeScript.

import "ravel-check/ui";

export { decodeLink, encodeLink, pathOf, Ravel, stateAt, threads } from "ravel-check";
export { download } from "../../wasm/npm/src/ui/download.js";
export { fetchBytes, fileAddress } from "./bridge/fetch.js";

export async function loadGraph(): Promise<void> {
  await import("./graph/index.js");
}
