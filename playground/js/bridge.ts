// What the Leptos app imports: the npm package, and the little that is plainer in TypeScript.

import type { Project, Ravel } from "ravel-check";
import "ravel-check/ui";
import type { Adviser } from "../../wasm/npm/src/ui/editor/adviser.js";
import type { Question } from "./agents/index.js";
import { isCertificate } from "./bridge/bytes.js";

export { decodeLink, encodeLink, pathOf, Ravel, stateAt, threads } from "ravel-check";
export { download } from "../../wasm/npm/src/ui/download.js";
export { toBase64, withBytes } from "./bridge/bytes.js";
export { fetchBytes, fileAddress } from "./bridge/fetch.js";
export { historyState, isUnsaved, readWork, workNames, writeWork } from "./bridge/saving.js";

/** The first result does not wait for what it can do without. */
const ready = new Promise((resolve) => {
  addEventListener("ravel-ready", resolve, { once: true });
});

/** It also registers the element that explains a trace. Without it the page works, only with less to say. */
const authoring = () => ready.then(() => import("./authoring/index.js")).catch(() => undefined);

/** Advice needs a large module, so it waits until the user turns to an editor, or to a mark in one. */
const editing = new Promise<void>((resolve) => {
  for (const [type, part] of Object.entries({
    focusin: "ravel-editor",
    pointerover: ".cm-lint-marker, .cm-lintRange",
  })) {
    addEventListener(type, (event) => {
      if (event.composedPath().some((target) => target instanceof Element && target.matches(part))) resolve();
    });
  }
});

export const adviser = (): Adviser => ({
  review: async (project, signal) => {
    const [loaded] = await Promise.all([authoring(), editing]);
    return loaded?.review(project, signal) ?? null;
  },
  typeAt: async (options) => (await authoring())?.typeAt(options) ?? null,
});

/** The connection is down, or a later release has taken this one's place. The work is saved, so reloading is safe. */
const missing = (subject: string) => (cause: unknown) => {
  throw new Error(`The views for ${subject} cannot be loaded. Check the connection and reload the page.`, { cause });
};

export async function loadGraph(): Promise<void> {
  await import("./graph/index.js").catch(missing("graphs"));
}

/** Verifies a protocol, or judges the calls of a policy. It also registers the element that shows the result. */
export async function checkAgents(ravel: Ravel, options: Question) {
  const agents = await import("./agents/index.js").catch(missing("agents"));
  return agents.check(ravel, options);
}

export async function loadElements(net = false, proofs = false) {
  const others = [net && import("./net/index.js"), proofs && import("./proof/index.js")];
  const subject = net ? "nets" : proofs ? "proofs" : "designs and certificates";
  return (await Promise.all([import("./elements/index.js"), ...others]).catch(missing(subject)))[0];
}

const ledgers = () => import("./ledger/index.js").catch(missing("ledgers"));

export async function openLedger(name: string, text: string): Promise<void> {
  (await ledgers()).show(new File([text], name));
}

/**
 * Whether there was a certificate or a ledger among the files, which open in a dialog. A certificate is compared with
 * the other files, or else with the project's.
 */
export async function openApart(files: File[], project: Project, workers: number): Promise<boolean> {
  const marks = await Promise.all(files.map(isCertificate));
  if (!marks.includes(true)) return files.some(({ name }) => /\.jsonl$/i.test(name)) && (await ledgers()).open(files);
  const others = files.filter((_, at) => !marks[at]);
  const atHand = others.length > 0 ? Object.fromEntries(others.map((file) => [file.name, file])) : project.files;
  (await loadElements()).verify(
    files.filter((_, at) => marks[at]),
    atHand ?? {},
    workers,
  );
  return true;
}
