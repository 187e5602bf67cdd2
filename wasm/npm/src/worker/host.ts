// What the Rust side imports, and the state of this worker that it needs.

import type { NetAnswer, Progress } from "../../generated/types.js";
import type { Files } from "../api.js";
import { MIXED_RELEASES } from "../platform/build.js";
import type { Notice, StopFlag } from "../protocol.js";

/** What differs between a browser and Node, as a worker sees it. */
export interface Port {
  post(notice: Notice): void;
  /** Resolves once the event loop has had a turn. */
  breathe(): Promise<void>;
  machine?: Machine;
}

/** What a browser lacks. Each function throws an error whose message is the reason, for the user. */
export interface Machine {
  /** Up to `most` bytes of a file, or nothing if there is no such file. */
  read(path: string, most: number): Uint8Array | undefined;
  write(path: string, bytes: Uint8Array, append: boolean): void;
  environment(): Variable[];
  execute(command: string[], environment: Variable[], folder: string): Executed;
}

type Variable = [name: string, value: string];

interface Executed {
  code: number;
  stdout: Uint8Array;
  stderr: Uint8Array;
}

let port: Port;
let stop: StopFlag;
let memory: WebAssembly.Memory;
let files: Files | undefined;
let enclosed: Uint8Array | undefined;
let panic: string | undefined;

export function connect(to: Port): void {
  port = to;
}

export function attach(flag: StopFlag, instanceMemory: WebAssembly.Memory): void {
  stop = flag;
  memory = instanceMemory;
}

export function begin(given: Files | undefined): void {
  files = given;
  // A shared flag is cleared by its owner, who may have set it again since.
  if (stop.buffer instanceof ArrayBuffer) stop[0] = 0;
}

/** Sets this worker's copy of a flag that is not shared. */
export function cancel(): void {
  if ((stop as StopFlag | undefined)?.buffer instanceof ArrayBuffer) stop[0] = 1;
}

/** Reports an exception that came out of WebAssembly. The instance is of no use afterwards. */
export function crash(error: unknown): void {
  port.post({ kind: "crash", reason: explain(String(error)) });
}

export function explain(error: string): string {
  if (panic !== undefined) return `Ravel has a bug, please report it: ${panic.replaceAll("\n", " ")}`;
  // Rust aborts without a panic only when an allocation fails.
  if (/unreachable|memory\b.*allocat|allocat.*\bmemory|out of memory/i.test(error)) {
    return "WebAssembly has no more memory to give";
  }
  if (/call stack|too much recursion/i.test(error)) return "the spec recurses too deeply for this thread's stack";
  // The module is of another release than this script.
  if (error.startsWith("LinkError")) return MIXED_RELEASES;
  return `the engine stopped: ${error}`;
}

// Rust calls the functions from here on.

export function normal(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export function givenPaths(): string[] | undefined {
  return files && Object.keys(files);
}

export function givenFile(path: string, most: number): Uint8Array {
  const contents = files?.[path] ?? "";
  return (typeof contents === "string" ? new TextEncoder().encode(contents) : contents).subarray(0, most);
}

export function read(path: string, most: number): Uint8Array | undefined {
  const bytes = port.machine?.read(path, most);
  if (bytes) port.post({ kind: "read", path });
  return bytes;
}

export function write(path: string, bytes: Uint8Array, append: boolean): void {
  if (!port.machine) throw new Error("a browser has no disk");
  port.machine.write(path, bytes, append);
}

export function environment(): Variable[] {
  return port.machine?.environment() ?? [];
}

export function execute(order: string): Executed {
  if (!port.machine) throw new Error("a browser cannot run commands");
  return port.machine.execute(...(JSON.parse(order) as Parameters<Machine["execute"]>));
}

export function now(): number {
  return (performance.timeOrigin + performance.now()) / 1000;
}

export function cancelled(): boolean {
  return Atomics.load(stop, 0) !== 0;
}

export function print(lines: string[]): void {
  if (lines.length > 0) port.post({ kind: "print", lines });
}

export function pause(progress: Progress): Promise<void> {
  port.post({ kind: "progress", progress });
  return port.breathe();
}

export function answers(json: string): void {
  port.post({ kind: "answers", answers: JSON.parse(json) as NetAnswer[] });
}

/** `bytes` is a view of the instance's memory. */
export function enclose(bytes: Uint8Array): void {
  enclosed = bytes.slice();
}

export function finish(json: string): void {
  port.post({ kind: "report", json, file: enclosed, memoryBytes: memory.buffer.byteLength });
  enclosed = undefined;
}

export function panicked(message: string): void {
  panic = message;
}

/** wasm-bindgen-rayon's half of starting a pool. */
interface PoolBuilder {
  receiver(): number;
  build(): void;
}

const builders: PoolBuilder[] = [];

/**
 * Takes the place of wasm-bindgen-rayon's script. That one starts workers from inside this worker, in a way that only
 * browsers know, and can neither size their stacks nor notice their traps.
 */
export function startWorkers(_module: unknown, shared: WebAssembly.Memory, builder: PoolBuilder): Promise<void> {
  // The threads read from the builder, so it must never be collected.
  builders.push(builder);
  port.post({ kind: "pool", pool: { memory: shared, receiver: builder.receiver() } });
  builder.build();
  return Promise.resolve();
}
