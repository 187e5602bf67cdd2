// The script of a worker in Node.

import { closeSync, openSync, readSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { parentPort } from "node:worker_threads";
import type { Order } from "../protocol.js";
import { connect, crash } from "./host.js";
import { obey } from "./obey.js";

/** A file's size cannot be trusted: it may be a pipe, or a device without an end. */
function readAtMost(path: string, most: number): Uint8Array {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafeSlow(most);
    let length = 0;
    for (let got = 1; got > 0 && length < most; length += got)
      got = readSync(file, buffer, length, most - length, null);
    return buffer.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

connect({
  post: (notice) => parentPort?.postMessage(notice),
  breathe: () => new Promise((resolve) => setImmediate(resolve)),
  readDisk(path, most) {
    try {
      return readAtMost(path, most);
    } catch (cause) {
      const { code, errno, message } = cause as NodeJS.ErrnoException;
      if (code === "ENOENT" || code === "ENOTDIR") return undefined;
      throw new Error(getSystemErrorMap().get(errno ?? 0)?.[1] ?? message, { cause });
    }
  },
});

parentPort?.on("message", (order: Order) => {
  obey(order).catch(crash);
});

// A trap inside a Rust future does not reject the future's promise. It surfaces in one of these two ways.
process.on("uncaughtException", crash);
process.on("unhandledRejection", crash);
