// The page's side of `worker.ts`.

import type { Answer, Order } from "./messages.js";

export class Clerk {
  readonly #worker = new Worker(new URL("ledger-worker.js", import.meta.url), { type: "module", name: "ledger" });
  readonly #broken = new Promise<Answer>((resolve) => {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      resolve({ failure: `A worker failed: ${event.message || "its script did not load"}.` });
    };
  });
  #last: Promise<unknown> = Promise.resolve();

  /** Orders take turns. One that `isWanted` no longer when its turn comes has no answer. */
  ask(order: Order, isWanted = () => true): Promise<Answer | undefined> {
    const send = () =>
      new Promise<Answer>((resolve) => {
        this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => {
          resolve(data);
        };
        this.#worker.postMessage(order);
      });
    const turn = this.#last.then(() => (isWanted() ? Promise.race([this.#broken, send()]) : undefined));
    this.#last = turn;
    return turn;
  }

  close(): void {
    this.#worker.terminate();
  }
}
