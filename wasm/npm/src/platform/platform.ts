// What differs between a browser and Node, as the calling thread sees it.

import type { Notice, Order } from "../protocol.js";

/**
 * What a module has: TLA+ alone, Petri nets alone, guards and protocols, or everything but those two. It ends the names
 * of the module and of its workers.
 */
export type Edition = "" | "-petri" | "-agents" | "-full";

export type Flavour = `single${Edition}` | `threaded${Exclude<Edition, "-agents">}`;

export interface Thread {
  send(order: Order): void;
  /** Whether the thread keeps the process from exiting. */
  hold(held: boolean): void;
  terminate(): void;
}

export interface Platform {
  sharesMemory: boolean;
  /** How much of its stack a worker can use. Recursion limits follow from it. */
  stackBytes: number;
  /**
   * The stack that a pool thread has in linear memory, for values whose address is taken. Nothing guards its end, so
   * it is several times the size of the worker's own stack, which then overflows first and does so safely.
   */
  shadowStackBytes: number;
  cores(): number;
  /** The memory that the machine can spare, if it says. */
  memoryBytes(): number;
  compile(flavour: Flavour): Promise<WebAssembly.Module>;
  /** Up to `most` bytes of a file, or nothing if there is no such file. A browser has no disk. */
  read?: (path: string, most: number) => Uint8Array | undefined;
  /** Starts a worker. If it fails in any way, `listen` gets a crash. */
  spawn(edition: Edition, listen: (notice: Notice) => void): Thread;
}
