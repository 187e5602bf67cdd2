// Keeps the open ledger. It answers on the thread that asks it, and on the page's a large one would freeze the page.

import { type Entry, type Event, Ledger, LedgerError } from "ravel-check/ledger";
import { capital, cut } from "../../../wasm/npm/src/ui/words.js";
import type { Answer, Brief, Order, Sight, Some } from "./messages.js";
import { linksAmong, MOST_WHOLE, Web } from "./neighbourhood.js";

const MOST_LISTED = 30;
const MOST_TEXT = 4000;
const AUTHOR = "playground";

const some = <T, U>(all: T[], show: (item: T) => U): Some<U> => ({
  first: all.slice(0, MOST_LISTED).map(show),
  count: all.length,
});

const brief = (it: Entry): Brief => ({
  id: it.id,
  type: it.type,
  status: it.status,
  class: it.class,
  text: cut(it.text, 200),
});

const briefEvent = (event: Event): Event => ({ ...event, reason: event.reason && cut(event.reason, MOST_TEXT) });

/** All that stays the same while the user only looks around. */
function survey(ledger: Ledger, wanted: string | undefined) {
  const [web, aggregated, history] = [new Web(ledger.entries()), ledger.aggregate(), ledger.history()];
  const decided = web.entries.flatMap(({ type, stage }) => (type === "decision" && stage !== null ? stage : []));
  const stage = wanted ?? (decided.includes(aggregated.stage) ? undefined : decided.at(-1)) ?? aggregated.stage;
  const fold = stage === aggregated.stage ? aggregated : ledger.aggregate({ stage });
  const findings = ledger.check().findings.sort((a, b) => +(b.status === "blocked") - +(a.status === "blocked"));
  const standing = history.filter((event) => event.standing && event.action !== "undo").reverse();
  const summary = {
    entries: web.entries.length,
    active: web.entries.filter(({ status }) => status === "active").length,
    tornLine: ledger.tornLine,
    stage,
    stages: [...new Set([stage, ...decided])].slice(0, MOST_LISTED).sort(),
    conclusion: fold.conclusion,
    open: some(fold.open ?? [], (text) => cut(text, 200)),
    verdicts: {
      overturn: fold.overturn.length,
      conditional: fold.conditional.length,
      reject: fold.reject.length,
      maintain: fold.maintain.length,
      unclassified: fold.unclassified.length,
    },
    findings: some(findings, ({ status, text, source_entry_ids: ids }) => ({
      status,
      text: cut(text, 200),
      entry: ids.find((id) => web.places.has(id)),
    })),
    standing: some(standing, briefEvent),
  };
  return { web, history, summary, start: fold.overturn[0] ?? fold.records.at(-1)?.id ?? web.entries.at(-1)?.id };
}

class Desk {
  readonly #ledger: Ledger;
  #known: ReturnType<typeof survey>;
  #selected: string | undefined;
  #centre: string | undefined;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    this.#known = survey(ledger, undefined);
    this.#centre = this.#known.start;
  }

  obey(order: Order): Answer {
    const { stage } = this.#known.summary;
    if (order.kind === "download") return { text: new Blob([this.#ledger.text()]) };
    if (order.kind === "select") this.#selected = order.id;
    if (order.kind === "find") {
      const found = this.#find(order.words);
      if (!found) return { failure: `No entry has the id or the words “${cut(order.words, 80)}”.` };
      this.#selected = found.id;
    }
    if (order.kind === "retract") this.#ledger.retract(order.id, { author: AUTHOR, reason: order.reason || undefined });
    if (order.kind === "undo") this.#ledger.undo(order.event, { author: AUTHOR });
    if (order.kind === "retract" || order.kind === "undo") this.#known = survey(this.#ledger, stage);
    if (order.kind === "stage") this.#known = survey(this.#ledger, order.stage);
    return { sight: this.#sight() };
  }

  /** The entry of this id, or else the next one that has the words. */
  #find(words: string): Entry | undefined {
    const [{ web }, wanted] = [this.#known, words.toLowerCase()];
    const after = web.places.get(this.#selected ?? "") ?? -1;
    const fits = ({ text }: Entry) => text.toLowerCase().includes(wanted);
    return web.get(words) ?? web.entries.find((it, at) => at > after && fits(it)) ?? web.entries.find(fits);
  }

  #sight(): Sight {
    const { web, history, summary } = this.#known;
    const entry = web.get(this.#selected);
    const impact = entry && this.#ledger.impact(entry.id, { stage: summary.stage });
    const [falls, ground] = [new Set(impact?.closure), new Set(impact?.rests_on)];
    this.#centre = entry?.id ?? this.#centre;
    const centre = web.entries.length > MOST_WHOLE ? this.#centre : undefined;
    const drawn = centre === undefined ? web.entries : web.around(centre);
    const event = history.find(({ id }) => id === entry?.withdrawn_in);
    const cited = (id: string) => {
      const found = web.get(id);
      return found ? brief(found) : id;
    };
    return {
      ...summary,
      centre,
      drawn: drawn.map((it) => ({
        ...brief(it),
        role: falls.has(it.id) ? "falls" : ground.has(it.id) ? "ground" : "",
      })),
      links: linksAmong(drawn),
      selection: impact && {
        ...brief(entry),
        text: cut(entry.text, MOST_TEXT),
        author: entry.author,
        stage: entry.stage,
        cites: some(entry.citations, cited),
        closure: some(
          impact.closure.flatMap((id) => web.get(id) ?? []),
          brief,
        ),
        without: impact.conclusion_without,
        event: event && briefEvent(event),
      },
    };
  }
}

let desk: Desk | undefined;

async function obey(order: Order): Promise<Answer> {
  if (order.kind === "open") desk = new Desk(await Ledger.open(new Uint8Array(await order.file.arrayBuffer())));
  return desk?.obey(order) ?? { failure: "No ledger is open." };
}

// The page sends the next order only when it has the answer.
addEventListener("message", ({ data }: MessageEvent<Order>) => {
  obey(data).then(postMessage, (error: unknown) => {
    const hint = error instanceof LedgerError && error.hint ? ` ${capital(error.hint)}.` : "";
    postMessage({ failure: `${cut(error instanceof Error ? error.message : String(error), 400)}.${hint}` });
  });
});
