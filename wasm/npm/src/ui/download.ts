import { h } from "./dom.js";

/** Hands the user a file to save. */
export function download(name: string, contents: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  h("a", { href, download: name }).click();
  // Some browsers read the address only after the user has answered their prompt.
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
