// Runs jobs one after another, on the engine that the last one left if it fits, or else on a new one.

import { Engine, type Observers } from "./engine.js";
import { platform } from "./platform/current.js";
import type { Edition, Flavour } from "./platform/platform.js";
import { AUTHORING, type Job, type Outcome, type Task } from "./protocol.js";
import { Queue } from "./queue.js";
import { INTERRUPTED, unknown } from "./unanswered.js";

/** Stacks and states share 4 GB of addresses. The rest is for the model and for what the allocator wastes. */
const USABLE_BYTES = 3.25 * 2 ** 30;

/** Each thread's stack comes out of that space. The answer is the same with any number. */
const MOST_THREADS = 16;

/** The twins of `DesignFormat::of` and `is_net` in `core/report`. */
const DESIGN = /\.(aag|aig|btor2?)$/i;
const NET = /\.pnml$/i;

const PROOFS = ["certify", "prove", "circuit", "verify"];

/** The smallest that can do the job. */
function editionFor({ kind }: Task, spec: string): Edition {
  if (kind === "protocol") return "-agents";
  if ([...PROOFS, "induct", "typecheck", ...AUTHORING].includes(kind) || (kind === "check" && DESIGN.test(spec)))
    return "-full";
  return ["examine", "net", "netPosition"].includes(kind) || (kind === "check" && NET.test(spec)) ? "-petri" : "";
}

/** All engines share these, so each is fetched and compiled once. */
const modules = new Map<Flavour, Promise<WebAssembly.Module>>();

export async function compiled(flavour: Flavour): Promise<WebAssembly.Module> {
  try {
    const module = modules.get(flavour) ?? platform.compile(flavour);
    modules.set(flavour, module);
    return await module;
  } catch (error) {
    // The network may be back for the next job.
    modules.delete(flavour);
    throw error;
  }
}

/** How many threads a check gets if it asks for `wanted`. */
export function grantedThreads(wanted?: number | null): number {
  return platform.sharesMemory ? Math.min(wanted ?? platform.cores(), MOST_THREADS) : 1;
}

export class Runner {
  readonly #queue = new Queue();
  #engine: Engine | undefined;

  run<T extends Task>(job: Job<T>, observers: Observers): Promise<Outcome<T>> {
    const work = () => this.#perform(job, observers);
    return this.#queue.add(work, observers.signal, () => unknown(INTERRUPTED));
  }

  close(): void {
    this.#queue.clear();
    this.#engine?.close();
  }

  async #perform<T extends Task>({ task, request, files }: Job<T>, observers: Observers): Promise<Outcome<T>> {
    // Only these use the pool. The leader of any engine can do the rest.
    const workers = ["check", "examine", ...PROOFS].includes(task.kind) ? grantedThreads(request.workers) : undefined;
    const engine = this.#take(workers, editionFor(task, request.spec));
    const given = task.kind === "verify" ? task.certificate.length : 0;
    const room = USABLE_BYTES - (engine.threads + 1) * platform.shadowStackBytes - given;
    const memory = Math.floor(Math.min(request.memory ?? platform.memoryBytes(), room));
    return engine.run({ task, request: { ...request, workers: workers ?? 1, memory }, files }, observers);
  }

  #take(wanted: number | undefined, edition: Edition): Engine {
    const last = this.#engine;
    const able = edition === "-agents" ? [edition] : [edition, "-full"];
    const fits = last && (wanted ?? last.threads) === last.threads && able.includes(last.edition);
    if (fits && !last.discarded) return last;
    last?.close();
    const threads = wanted ?? 1;
    // One thread is quicker without the atomic instructions of the threaded flavour.
    const flavour: Flavour = threads > 1 && edition !== "-agents" ? `threaded${edition}` : `single${edition}`;
    return (this.#engine = new Engine(threads, edition, compiled(flavour)));
  }
}
