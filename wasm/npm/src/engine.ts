// One WebAssembly instance and its workers: a leader that runs jobs and, for several threads, rayon's pool.
//
// A trap on a pool thread leaves the leader waiting for ever. So the calling thread starts every worker itself, hears
// from each of them directly, and ends them all if one fails.

import type { CheckOptions, NetAnswer, Progress } from "./api.js";
import { platform } from "./platform/current.js";
import type { Edition, Thread } from "./platform/platform.js";
import type { Job, Notice, Outcome, StopFlag, Task } from "./protocol.js";
import { INTERRUPTED, unknown } from "./unanswered.js";

/**
 * How long the engine gets to stop by itself, which spares a restart. Without shared memory it hears of an abort only
 * when a check pauses.
 */
const ABORT_GRACE_MS = 250;
const TIMEOUT_GRACE_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An instance never gives memory back, so one that has grown by more than this is not kept for another job. */
const KEPT_BYTES = 256 << 20;

/**
 * A pool's memory passes through the calling thread, so it is freed only when that thread collects its garbage. The
 * collector does not know how large it has grown, but a buffer that is dropped at once hurries it, and costs no pages.
 */
function hurryCollector(): void {
  try {
    new ArrayBuffer(KEPT_BYTES).slice(0, 0);
  } catch {
    // Failing to allocate has had the same effect.
  }
}

export type Observers = Pick<CheckOptions, "signal" | "onProgress" | "onPrint"> & {
  /** Called with each file that is read from disk. */
  onRead?: (path: string) => void;
  /** Called with all the questions of an examination: at first, and whenever one has been answered. */
  onAnswers?: (answers: NetAnswer[]) => void;
};

export class Engine {
  readonly threads: number;
  readonly edition: Edition;
  readonly #module: Promise<WebAssembly.Module>;
  readonly #stop: StopFlag;
  readonly #workers: Thread[] = [];
  #leader: Promise<Thread> | undefined;
  #listen: ((notice: Notice) => void) | undefined;
  #discarded = false;

  /** `module` is of the threaded flavour if there are several threads. */
  constructor(threads: number, edition: Edition, module: Promise<WebAssembly.Module>) {
    this.threads = threads;
    this.edition = edition;
    this.#module = module;
    // A failure is reported by the job that needs the module.
    module.catch(() => undefined);
    this.#stop = new Int32Array(platform.sharesMemory ? new SharedArrayBuffer(4) : new ArrayBuffer(4));
  }

  get discarded(): boolean {
    return this.#discarded;
  }

  /** Ends the workers, and with them the job that is running. */
  close(): void {
    this.#receive({ kind: "crash", reason: INTERRUPTED });
  }

  #discard(): void {
    this.#discarded = true;
    // A browser lets a terminated worker run on for a while.
    Atomics.store(this.#stop, 0, 1);
    for (const worker of this.#workers.splice(0)) worker.terminate();
    if (this.threads > 1) hurryCollector();
  }

  /** Runs one job. The next may start when this one has ended, unless the engine has been discarded. */
  async run<T extends Task>(job: Job<T>, observers: Observers): Promise<Outcome<T>> {
    const { signal, onProgress, onPrint, onRead, onAnswers } = observers;
    if (signal?.aborted) return unknown(INTERRUPTED);
    const timers: ReturnType<typeof setTimeout>[] = [];
    const giveUp = (reason: string) => {
      this.#receive({ kind: "crash", reason });
    };
    const giveUpAfter = (ms: number, reason: string) => {
      if (ms <= LONGEST_TIMER_MS) timers.push(setTimeout(giveUp, ms, reason));
    };
    let sent = false;
    let withdraw: () => void;
    const abort = () => {
      if (!sent) {
        // The engine goes on starting, for the next job.
        withdraw();
        return;
      }
      Atomics.store(this.#stop, 0, 1);
      this.#workers[0]?.send({ kind: "stop" });
      giveUpAfter(ABORT_GRACE_MS, INTERRUPTED);
    };
    let latest: Progress | undefined;
    const report = new Promise<Outcome<T>>((resolve, reject: (reason: Error) => void) => {
      withdraw = () => {
        resolve(unknown(INTERRUPTED));
      };
      this.#listen = (notice) => {
        try {
          if (notice.kind === "progress") {
            latest = { ...notice.progress, workers: this.threads };
            onProgress?.(latest);
          } else if (notice.kind === "read") {
            onRead?.(notice.path);
          } else if (notice.kind === "answers") {
            onAnswers?.(notice.answers);
          } else if (notice.kind === "print") {
            for (const line of notice.lines) onPrint?.(line);
          } else if (notice.kind === "report") {
            if (notice.memoryBytes > KEPT_BYTES + this.threads * platform.shadowStackBytes) this.#discard();
            const outcome: unknown = JSON.parse(notice.json);
            resolve((notice.file ? { ...(outcome as object), file: notice.file } : outcome) as Outcome<T>);
          } else if (notice.kind === "crash") {
            this.#discard();
            resolve(unknown(notice.reason, latest?.stats));
          }
        } catch (error) {
          this.#discard();
          reject(error as Error);
        }
      };
    });

    Atomics.store(this.#stop, 0, 0);
    signal?.addEventListener("abort", abort);
    for (const worker of this.#workers) worker.hold(true);
    (this.#leader ??= this.#start())
      .then((leader) => {
        if (signal?.aborted || this.#discarded) return;
        sent = true;
        leader.send({ kind: "run", job, stackBytes: platform.stackBytes });
        giveUpAfter((job.request.timeout ?? Infinity) * 1000 + TIMEOUT_GRACE_MS, "the time limit was reached");
      })
      .catch((error: unknown) => {
        giveUp(`the engine could not start: ${error instanceof Error ? error.message : String(error)}`);
      });
    try {
      return await report;
    } finally {
      this.#listen = undefined;
      signal?.removeEventListener("abort", abort);
      timers.forEach(clearTimeout);
      for (const worker of this.#workers) worker.hold(false);
    }
  }

  /** The workers boot while the module compiles. */
  async #start(): Promise<Thread> {
    const spawn = () => {
      const worker = platform.spawn(this.edition, (notice) => {
        this.#receive(notice);
      });
      this.#workers.push(worker);
      return worker;
    };
    const leader = spawn();
    if (this.threads > 1) Array.from({ length: this.threads }, spawn);
    const { shadowStackBytes } = platform;
    leader.send({
      kind: "lead",
      module: await this.#module,
      stop: this.#stop,
      threads: this.threads,
      shadowStackBytes,
    });
    return leader;
  }

  #receive(notice: Notice): void {
    if (this.#discarded) return;
    if (notice.kind === "pool") {
      const order = { pool: notice.pool, stop: this.#stop, shadowStackBytes: platform.shadowStackBytes };
      void this.#module.then((module) => {
        for (const worker of this.#workers.slice(1)) worker.send({ kind: "serve", module, ...order });
      });
    } else if (this.#listen) {
      this.#listen(notice);
    } else if (notice.kind === "crash") {
      this.#discard();
    }
  }
}
