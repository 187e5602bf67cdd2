/** Lets calls take turns, in the order in which they were made. */
export class Queue {
  readonly #waiting = new Set<{ start(): Promise<void>; withdraw(): void }>();
  #busy = false;

  /** If `signal` aborts before its turn, `work` never runs, and the result is at once that of `instead`. */
  add<T>(work: () => Promise<T>, signal: AbortSignal | undefined, instead: () => T): Promise<T> {
    if (signal?.aborted) return Promise.resolve(instead());
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.#waiting.delete(call);
        signal?.removeEventListener("abort", call.withdraw);
      };
      const call = {
        start: () => {
          leave();
          return work().then(resolve, reject);
        },
        withdraw: () => {
          leave();
          resolve(instead());
        },
      };
      signal?.addEventListener("abort", call.withdraw);
      this.#waiting.add(call);
      if (!this.#busy) void this.#serve();
    });
  }

  /** Withdraws every call that has not started. */
  clear(): void {
    for (const call of this.#waiting) call.withdraw();
  }

  async #serve(): Promise<void> {
    this.#busy = true;
    // A set's iterator also visits what is added on the way.
    for (const call of this.#waiting) await call.start();
    this.#busy = false;
  }
}
