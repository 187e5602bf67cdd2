// <ravel-certificate>: verifies a certificate, and says what it proves. `verify` shows it in a dialog over the work.

import { type CertifiedSource, Ravel, type Verification, type VerifyOptions } from "ravel-check";
import { prose } from "../../../wasm/npm/src/ui/diagnostic.js";
import { define, h, icon, shadow } from "../../../wasm/npm/src/ui/dom.js";
import headlineCss from "../../../wasm/npm/src/ui/headline.css";
import { capital, counted, duration, grouped, visible } from "../../../wasm/npm/src/ui/words.js";
import { withoutClaim } from "../../../wasm/npm/src/unanswered.js";
import { CERTIFICATE_BYTES } from "../../../wasm/npm/src/verify.js";
import css from "./certificate.css";
import common from "./common.css";
import { ICONS, button, size } from "./result.js";

/** The files that a certificate's sources are compared with, by name. */
type AtHand = Readonly<Record<string, string | Uint8Array | Blob>>;

const SOURCES_SHOWN = 200;

const STANDINGS = {
  accepted: { tone: "good", outline: ICONS.tick, meaning: "" },
  refused: { tone: "bad", outline: ICONS.cross, meaning: "The certificate proves nothing, one way or the other." },
  unreadable: { tone: "bad", outline: ICONS.alert, meaning: "It is no certificate that this release can read." },
  unknown: { tone: "warn", outline: ICONS.question, meaning: "The certificate is neither accepted nor refused." },
};

async function examine(file: File, ravel: Ravel, options: VerifyOptions): Promise<Verification> {
  if (file.size > CERTIFICATE_BYTES) {
    return withoutClaim("unknown", `a tab has room for ${size(CERTIFICATE_BYTES)}; use \`ravel cert-check\``);
  }
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (!bytes) return withoutClaim("unreadable", "the browser cannot read the file, which may have changed");
  return ravel.verifyCertificate(new Uint8Array(bytes), options);
}

/** How a source relates to the file of its name. A page that is not secure has no SHA-256, and says nothing. */
async function likeness({ path, sha256, built_in }: CertifiedSource, atHand: AtHand): Promise<HTMLElement | false> {
  if (built_in) return h("span", { class: "tag" }, "built in");
  const name = [path, path.replace(/^.*[\\/]/, "")].find((name) => Object.hasOwn(atHand, name));
  if (name === undefined || !isSecureContext) return false;
  const digest = await crypto.subtle.digest("SHA-256", await new Blob([atHand[name] as BlobPart]).arrayBuffer());
  const isSame = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("") === sha256;
  return h(
    "span",
    { class: `tag ${isSame ? "good" : "warn"}` },
    isSame ? "same as your file" : "differs from your file",
  );
}

async function sourceList(sources: CertifiedSource[], atHand: AtHand): Promise<HTMLElement[]> {
  const item = async (source: CertifiedSource) =>
    h(
      "li",
      {},
      h("p", {}, h("bdi", {}, visible(source.path)), " ", await likeness(source, atHand).catch(() => false as const)),
      h("code", { class: "muted" }, source.sha256),
    );
  const rest = sources.length - SOURCES_SHOWN;
  const more = rest > 0 ? [h("li", { class: "muted" }, `and ${grouped(rest)} more`)] : [];
  return [...(await Promise.all(sources.slice(0, SOURCES_SHOWN).map(item))), ...more];
}

function section(title: string, kind: string, items: HTMLElement[]): HTMLElement[] {
  return items.length > 0 ? [h("dt", { class: "muted" }, title), h("dd", {}, h("ul", { class: kind }, ...items))] : [];
}

/** A claim is never cut short, since its end may be what narrows it. */
const lines = (texts: string[]) => texts.map((text) => h("li", {}, capital(visible(text))));

class RavelCertificate extends HTMLElement {
  readonly #name = h("p", { class: "muted" });
  readonly #action = h("button", { type: "button", click: this.#toggle.bind(this) });
  readonly #status = h("div", { role: "status" });
  readonly #details = h("dl");
  #job: { file: File; atHand: AtHand; ravel: Ravel; workers: number } | undefined;
  #running: AbortController | undefined;

  constructor() {
    super();
    const head = h("div", { class: "head" }, this.#name, this.#action);
    shadow(this, headlineCss + common + css).append(head, this.#status, this.#details);
  }

  start(file: File, atHand: AtHand, ravel: Ravel, workers: number): void {
    this.#job = { file, atHand, ravel, workers };
    this.#name.textContent = `${visible(file.name)} · ${size(file.size)}`;
    this.#toggle();
  }

  #toggle(): void {
    if (this.#running) this.#running.abort();
    else void this.#verify();
  }

  async #verify(): Promise<void> {
    if (!this.#job) return;
    const { file, atHand, ravel, workers } = this.#job;
    const { signal } = (this.#running = new AbortController());
    // It stays one button, so that it keeps the focus.
    this.#action.replaceChildren(icon(ICONS.stop), "Stop");
    this.#details.replaceChildren();
    const where = `It is checked in this tab, on ${counted(workers, "thread")}. Nothing is uploaded.`;
    this.#say("busy", "", ["Verifying…"], where);

    const found = await examine(file, ravel, { workers, signal });
    const sources = await sourceList(found.sources, atHand);

    this.#running = undefined;
    this.#action.replaceChildren(icon(ICONS.again), "Verify again");
    const { tone, outline, meaning } = STANDINGS[found.standing];
    const [claim = "", ...scope] = found.claim;
    const summary = found.reason === null ? [visible(claim)] : prose(found.reason);
    const proves = found.verdict === "violated" ? "It proves a violation. " : "";
    const note = found.standing === "accepted" ? `${proves}Verified in ${duration(found.seconds)}.` : meaning;
    this.#say(tone, outline, [h("strong", {}, `${capital(found.standing)}:`), " ", ...summary], note);
    this.#details.append(
      ...section("Scope", "", lines(scope)),
      ...section("Evidence", "", lines(found.evidence === null ? [] : [found.evidence])),
      ...section("Sources, with SHA-256", "sources", sources),
      ...section(
        "Trusted base",
        "trusted",
        found.trusted.map((part) => h("li", {}, part)),
      ),
    );
  }

  #say(tone: string, outline: string, headline: (string | Node)[], note: string): void {
    const badge = h("span", { class: "badge" }, icon(outline));
    this.#status.className = `standing ${tone}`;
    this.#status.replaceChildren(h("p", { class: "headline" }, badge, ...headline), h("p", { class: "muted" }, note));
  }
}

define("ravel-certificate", RavelCertificate);

/** The dialog has an engine of its own, so a check goes on behind it, and closing it ends the verifying. */
export function verify(files: File[], atHand: AtHand, workers: number): void {
  const [ravel, title] = [new Ravel(), files.length > 1 ? "Certificates" : "Certificate"];
  const body = h("div", { class: "dialog-body" });
  const shut = () => {
    dialog.close();
  };
  const closer = button("m4 4 8 8M12 4l-8 8", "", shut, "Close");
  closer.className = "quiet square";
  const dialog: HTMLDialogElement = h(
    "dialog",
    {
      id: "dialog",
      class: "roomy",
      "aria-label": title,
      close() {
        dialog.remove();
        ravel.close();
      },
    },
    h("div", { class: "dialog-head" }, h("h2", {}, title), closer),
    body,
  );
  document.querySelector("dialog")?.close();
  document.body.appendChild(dialog).showModal();
  for (const file of files) body.appendChild(new RavelCertificate()).start(file, atHand, ravel, workers);
}
