// Files in Node.

import * as fs from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMap } from "node:util";

/** Why a call to the system failed, without the call's name and arguments. */
export function reason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** A file's size cannot be trusted: it may be a pipe, or a device without an end. A number is an open file. */
export function readAtMost(path: string | number, most: number): Uint8Array {
  const file = typeof path === "number" ? path : fs.openSync(path, "r");
  try {
    let buffer = Buffer.allocUnsafeSlow(Math.min(fs.fstatSync(file).size + 4096, most));
    let length = 0;
    for (let got = 1; got > 0 && length < most; length += got) {
      if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, most));
      got = fs.readSync(file, buffer, length, buffer.length - length, null);
    }
    return buffer.subarray(0, length);
  } finally {
    if (file !== path) fs.closeSync(file);
  }
}

/** Nothing if there is no such file. The message of an error is the reason, for the user. */
export function readIfThere(path: string, most: number): Uint8Array | undefined {
  try {
    return readAtMost(path, most);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new Error(reason(cause), { cause });
  }
}

export function exists(path: string): boolean {
  return fs.existsSync(path);
}

/** The path without links, if there is such a file. */
export function real(path: string): string | undefined {
  try {
    return fs.realpathSync(path);
  } catch {
    return undefined;
  }
}

/** Makes the file's folders if need be. Returns the reason if it fails. */
export function tryWrite(path: string, contents: string | Uint8Array, append: boolean): string | undefined {
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, contents, { flag: append ? "a" : "w" });
    return undefined;
  } catch (error) {
    return reason(error);
  }
}

/** Whatever happens, the file is either the old one or the new one. It keeps its permissions, and a link stays a link. */
export function replace(path: string, bytes: Uint8Array): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  if (old && (old.mode & 0o222) === 0) throw new Error("permission denied");
  const target = old ? fs.realpathSync(path) : path;
  const draftPath = `${target}.${String(process.pid)}.tmp`;
  const draft = fs.openSync(draftPath, "wx");
  try {
    try {
      if (old) fs.fchmodSync(draft, old.mode);
      fs.writeFileSync(draft, bytes);
      fs.fsyncSync(draft);
    } finally {
      fs.closeSync(draft);
    }
    fs.renameSync(draftPath, target);
  } finally {
    fs.rmSync(draftPath, { force: true });
  }
}
