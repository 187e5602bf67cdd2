import { readFile } from "node:fs/promises";

export const compile = async (): Promise<WebAssembly.Module> =>
  WebAssembly.compile(await readFile(new URL("./ledger.wasm", import.meta.url)));
