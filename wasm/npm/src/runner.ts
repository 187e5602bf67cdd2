// Gives each check an engine: the one that the last check left idle if it fits, or else a new one.

import { Engine, type Observers } from "./engine.js";
import type { Flavour, Platform } from "./platform/platform.js";
import type { Job, Outcome, Task } from "./protocol.js";

/** Stacks and states share 4 GB of addresses. The rest is for the model and for what the allocator wastes. */
const USABLE_BYTES = 3.25 * 2 ** 30;

/** Each thread's stack comes out of that space. The answer is the same with any number. */
const MOST_THREADS = 16;

export class Runner {
  readonly #platform: Platform;
  readonly #modules = new Map<Flavour, Promise<WebAssembly.Module>>();
  #idle: Engine | undefined;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  async run<T extends Task>({ task, request, files }: Job<T>, observers: Observers): Promise<Outcome<T>> {
    const platform = this.#platform;
    const workers = platform.sharesMemory ? Math.min(request.workers ?? platform.cores(), MOST_THREADS) : 1;
    const room = USABLE_BYTES - (workers + 1) * platform.shadowStackBytes;
    const memory = Math.floor(Math.min(request.memory ?? platform.memoryBytes(), room));
    const engine = this.#take(workers);
    try {
      return await engine.run({ task, request: { ...request, workers, memory }, files }, observers);
    } finally {
      this.#idle?.discard();
      this.#idle = engine.discarded ? undefined : engine;
    }
  }

  #take(threads: number): Engine {
    const idle = this.#idle;
    this.#idle = undefined;
    if (idle?.threads === threads && !idle.discarded) return idle;
    idle?.discard();
    // One thread is quicker without the atomic instructions of the threaded flavour.
    return new Engine(this.#platform, threads, this.#module(threads > 1 ? "threaded" : "single"));
  }

  async #module(flavour: Flavour): Promise<WebAssembly.Module> {
    try {
      const module = this.#modules.get(flavour) ?? this.#platform.compile(flavour);
      this.#modules.set(flavour, module);
      return await module;
    } catch (error) {
      // The network may be back for the next check.
      this.#modules.delete(flavour);
      throw error;
    }
  }
}
