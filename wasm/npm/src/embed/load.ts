// Loads the heavy part once for all elements.

export type Live = typeof import("./live.js");

let loading: Promise<Live> | undefined;
let failures = 0;

/** After a failure, the next call tries again. */
export async function load(): Promise<Live> {
  const attempt = (loading ??= import("./live.js").catch(importAfresh));
  try {
    return await attempt;
  } catch (error) {
    if (loading === attempt) loading = undefined;
    throw error;
  }
}

/** Chromium remembers that an address failed, and names it in the error. With a query, it is a new one. */
async function importAfresh(error: unknown): Promise<Live> {
  const address = /dynamically imported module: (https?:\S+)$/.exec(String(error))?.[1];
  if (failures++ === 0 || !address) throw error;
  const url = new URL(address);
  url.searchParams.set("retry", String(failures));
  return (await import(url.href)) as Live;
}
