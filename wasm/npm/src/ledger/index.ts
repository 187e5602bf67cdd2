/// <reference lib="esnext.disposable" preserve="true" />

// `ravel-check/ledger`: an evidence ledger in memory. The other side is `wasm/ledger`.

import type { Opened } from "../../generated/ledger/ledger.js";
import { compile } from "./compile-browser.js";
import { copy } from "./copy.js";
import { checked, checkedId, stamped } from "./options.js";
import type * as api from "./types.js";

export type * from "./types.js";

/** An instance has 4 GB of addresses, for the text, the entries and an answer. */
const MOST_BYTES = 256 << 20;

/** Why a text is no ledger, or why a ledger refuses a call. A refused call has changed nothing. */
export class LedgerError extends Error {
  override name = "LedgerError";
  /** `no-answer` says that the engine did not load, has failed or is closed. */
  readonly code: "bad-ledger" | "ledger-refusal" | "no-answer";
  /** The line of the text, counted from 1. */
  readonly line: number | null;
  /** What to do about it. */
  readonly hint: string | null;

  constructor({
    code,
    message,
    line = null,
    hint = null,
  }: Pick<LedgerError, "code" | "message"> & Partial<LedgerError>) {
    super(line === null ? message : `line ${String(line)}: ${message}`);
    [this.code, this.line, this.hint] = [code, line, hint];
  }
}

/** The engine throws a refusal as JSON. Anything else is a trap. */
const errorOf = (thrown: unknown) =>
  new LedgerError(
    typeof thrown === "string"
      ? (JSON.parse(thrown) as LedgerError)
      : { code: "no-answer", message: `the engine failed: ${String(thrown)}` },
  );

let module: Promise<WebAssembly.Module> | undefined;

/**
 * Entries that cite what they rest on, in the format of `ravel ledger`. It answers at once, on the calling thread, and
 * touches no file. Each ledger has a WebAssembly instance of its own.
 */
export class Ledger {
  /** The number of a last line that a crash cut short. It is no entry, and `text()` leaves it out. */
  readonly tornLine: number | null;
  #opened: Opened | undefined;

  private constructor(opened: Opened) {
    this.#opened = opened;
    this.tornLine = opened.torn() ?? null;
  }

  /** Reads JSON lines. It rejects with a `LedgerError`, which names the first bad line. */
  static async open(text: string | Uint8Array): Promise<Ledger> {
    const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
    if (!(bytes instanceof Uint8Array)) throw new TypeError("Ledger.open() needs a string or a Uint8Array");
    if (bytes.length > MOST_BYTES) {
      const message = `the ledger is larger than the limit of ${String(MOST_BYTES >> 20)} MiB`;
      throw new LedgerError({ code: "bad-ledger", message, hint: "use the native `ravel ledger`" });
    }
    const engine = copy();
    try {
      await engine.default({ module_or_path: await (module ??= compile()) });
    } catch (error) {
      // The network may be back for the next call.
      module = undefined;
      throw errorOf(error);
    }
    try {
      return new Ledger(new engine.Opened(bytes));
    } catch (error) {
      throw errorOf(error);
    }
  }

  /** All entries, active or not, in the order of the text. */
  entries(): api.Entry[] {
    return this.#ask((it) => it.entries()) as api.Entry[];
  }

  /** Every retraction, replacement and undoing, the oldest first. */
  history(): api.Event[] {
    return this.#ask((it) => it.history()) as api.Event[];
  }

  /** What an entry rests on, and what retracting it would do. It changes nothing. */
  impact(id: string, options: api.StageOptions = {}): api.Impact {
    checkedId("impact", id);
    const { stage } = checked("impact", options, { stage: "string" });
    return this.#ask((it) => it.impact(id, stage)) as api.Impact;
  }

  /** Withdraws an entry, and every active entry that rests on it. */
  retract(id: string, options: api.ChangeOptions = {}): api.Withdrawal {
    checkedId("retract", id);
    const stamp = stamped("retract", options);
    return this.#ask((it) => it.retract(id, ...stamp)) as api.Withdrawal;
  }

  /** The same, but the entry `replacement` takes its place and stays active. */
  supersede(id: string, replacement: string, options: api.ChangeOptions = {}): api.Withdrawal {
    checkedId("supersede", id, replacement);
    const stamp = stamped("supersede", options);
    return this.#ask((it) => it.supersede(id, replacement, ...stamp)) as api.Withdrawal;
  }

  /** Takes back a retraction or a replacement: that of this entry, the event of this id, or else the latest. */
  undo(what?: string, options: api.ChangeOptions = {}): api.Undone {
    checkedId("undo", what ?? "");
    const stamp = stamped("undo", options);
    return this.#ask((it) => it.undo(what, ...stamp)) as api.Undone;
  }

  /** Folds the active verdicts of a stage into a conclusion. */
  aggregate(options: api.StageOptions = {}): api.Aggregate {
    const { stage } = checked("aggregate", options, { stage: "string" });
    return this.#ask((it) => it.aggregate(stage)) as api.Aggregate;
  }

  /** The structural view, with the impact cone of each entry. */
  view(options: api.ViewOptions = {}): api.View {
    const { activeOnly = false, entry } = checked("view", options, { activeOnly: "boolean", entry: "string" });
    return this.#ask((it) => it.view(activeOnly, entry)) as api.View;
  }

  /** Looks for dangling citations, cycles, obstructions and more among the active entries. */
  check(options: api.CheckOptions = {}): api.Findings {
    const given = checked("check", options, { checks: "list of strings", includeTerminal: "boolean" });
    return this.#ask((it) => it.check([...(given.checks ?? [])], given.includeTerminal ?? false)) as api.Findings;
  }

  /** The ledger as JSON lines, with its history. A line that no call has changed is as it was. */
  text(): string {
    return this.#enter((it) => it.text());
  }

  /** Lets go of the engine. Every later call throws. */
  close(): void {
    this.#opened = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #ask(call: (opened: Opened) => string): unknown {
    return JSON.parse(this.#enter(call));
  }

  #enter(call: (opened: Opened) => string): string {
    if (!this.#opened) throw new LedgerError({ code: "no-answer", message: "the ledger is closed" });
    try {
      return call(this.#opened);
    } catch (thrown) {
      // After a trap, the instance may hold half a change.
      if (thrown instanceof WebAssembly.RuntimeError) this.close();
      throw errorOf(thrown);
    }
  }
}
