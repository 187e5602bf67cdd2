// <ravel-spec>: a spec in a page, which the reader can edit and check.

import type { Progress, Ravel, Report } from "../api.js";
import { emit } from "../ui/dom.js";
import { upgrade } from "../ui/properties.js";
import { budget } from "./budget.js";
import { load } from "./load.js";
import { playgroundLink, settings } from "./playground.js";
import { assemble, type Block, download, readContent, readFiles, type Sources } from "./sources.js";
import { View } from "./view.js";

/** Diagnostics wait for this long a pause in typing. */
const PAUSE_MS = 120;

/** The page's checks, in the order in which they get the Worker. */
const checks = new Set<AbortController>();

// A server has no elements, but may well import this.
const Base = (typeof HTMLElement === "undefined" ? Object : HTMLElement) as typeof HTMLElement;

/** `<ravel-spec>`: a spec on a page, which the reader can edit and check. */
export class RavelSpec extends Base {
  static readonly observedAttributes = ["src", "config", "readonly", "playground", "autocheck"];

  readonly #view: View;
  readonly #sight = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.#check(true);
  });
  /** What the `files` property was set to. */
  #given: unknown;
  /** All that the files were last read from, as text. */
  #origin: string | undefined;
  #reading: Promise<void> | undefined;
  #original: Sources | undefined;
  #sources: Sources | undefined;
  #report: Report | null = null;
  #checking: AbortController | undefined;
  #parsing: AbortController | undefined;

  constructor() {
    super();
    this.#view = new View(this, {
      toggle: () => {
        if (this.#checking) this.stop();
        else void this.check();
      },
      run: () => void this.check(),
      reset: () => {
        this.reset();
      },
      wantEditor: () => this.#load(() => void this.#load()),
      edit: (file, text) => {
        this.#edit(file, text);
      },
    });
    // Frameworks fill an element after they have made it, and highlighters rewrite its content.
    const changes = { childList: true, subtree: true, characterData: true, attributeFilter: ["data-file"] };
    new MutationObserver(() => {
      this.#refresh();
    }).observe(this, changes);
    upgrade(this);
  }

  /** The present text of each file, by name. Setting it replaces the content and `src`; the first module is the root. */
  get files(): Record<string, string> | null {
    return this.#sources ? { ...this.#sources.files } : null;
  }

  set files(files: Record<string, string> | null) {
    this.#given = files;
    this.#refresh();
  }

  /** The report on the present text, if it has been checked. */
  get report(): Report | null {
    return this.#report;
  }

  /** Resolves to `null` if there was nothing to check, or if the text changed or left the page meanwhile. */
  async check(): Promise<Report | null> {
    this.#refresh();
    await this.#reading;
    return this.#check(false);
  }

  stop(): void {
    this.#checking?.abort();
  }

  /** Goes back to the text that the page gave. */
  reset(): void {
    this.#setSources(this.#original);
    this.#view.clearResult();
    this.#view.setStatus("");
    this.#watch();
  }

  connectedCallback(): void {
    this.#refresh();
    this.#watch();
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back by then.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#abandon();
      this.#sight.disconnect();
    });
  }

  attributeChangedCallback(name: string): void {
    if (name === "readonly") this.#view.code.setReadOnly(this.hasAttribute("readonly"));
    else if (name === "playground") void this.#relink();
    else if (name === "autocheck") this.#watch();
    else this.#refresh();
  }

  /** Reads the files again if they may have changed. */
  #refresh(): void {
    if (!this.isConnected) return;
    // The parser may be in the middle of the content.
    if (document.readyState === "loading") {
      this.#reading ??= new Promise((resolve) => {
        const parsed = () => {
          this.#reading = undefined;
          this.#refresh();
          resolve(this.#reading);
        };
        document.addEventListener("readystatechange", parsed, { once: true });
      });
      return;
    }
    const [src, config] = [this.getAttribute("src"), this.getAttribute("config")];
    const content = readContent(this);
    const origin = JSON.stringify(this.#given ?? [src, config, content]);
    if (origin === this.#origin) return;
    this.#origin = origin;
    this.#reading = this.#read(origin, src, config, content);
  }

  async #read(origin: string, src: string | null, config: string | null, content: Block[]): Promise<void> {
    const given = this.#given ?? null;
    const remote = given === null && [src, config].some(Boolean);
    this.#view.setDownloading(remote);
    let read: Sources | Error;
    try {
      read = assemble(remote ? await download(src, config, content) : given === null ? content : readFiles(given));
    } catch (error) {
      read = error as Error;
    }
    if (origin !== this.#origin) return;
    this.#view.setDownloading(false);
    const retry = () => void (this.#reading = this.#read(origin, src, config, content));
    if (read instanceof Error) this.#view.setFailure(read.message, remote ? retry : undefined);
    this.#original = read instanceof Error ? undefined : read;
    this.reset();
  }

  #setSources(sources: Sources | undefined): void {
    this.#abandon();
    this.#sources = sources;
    this.#report = null;
    this.#view.setReady(Boolean(sources));
    this.#view.setEdited(JSON.stringify(sources) !== JSON.stringify(this.#original));
    if (sources) this.#view.code.show(sources);
    void this.#relink();
  }

  async #relink(): Promise<void> {
    const [sources, playground] = [this.#sources, this.getAttribute("playground")];
    const link = sources && (await playgroundLink(this, sources));
    if (sources === this.#sources && playground === this.getAttribute("playground")) this.#view.setLink(link);
  }

  /** Has the spec checked when it comes into view, if that is wanted and still to do. */
  #watch(): void {
    this.#sight.disconnect();
    const untouched = this.#sources && this.#sources === this.#original && !this.#report && !this.#checking;
    if (untouched && this.isConnected && this.hasAttribute("autocheck")) this.#sight.observe(this);
  }

  #edit(file: string, text: string): void {
    if (!this.#sources) return;
    const sources = { ...this.#sources, files: { ...this.#sources.files, [file]: text } };
    this.#setSources(sources);
    if (this.#view.outdate()) this.#view.setStatus("Edited since the last check");
    const { signal } = (this.#parsing = new AbortController());
    const parse = async () => {
      const analysis = await (await load()).ravel.parse({ ...sources, ...settings(this), signal });
      if (!signal.aborted) this.#view.code.mark(analysis.diagnostics);
    };
    setTimeout(() => void (signal.aborted || parse()), PAUSE_MS);
  }

  /** Ends the work under way, and forgets it. */
  #abandon(): void {
    this.#parsing?.abort();
    this.stop();
    if (this.#checking) this.#setChecking(undefined);
  }

  #setChecking(checking: AbortController | undefined): void {
    if (this.#checking) checks.delete(this.#checking);
    this.#checking = checking;
    this.#view.setRunning(Boolean(checking));
    this.#view.setStatus("");
  }

  /** Fetches the rest of the code and shows the editor, or says that this failed. */
  async #load(retry?: () => void): Promise<Ravel | undefined> {
    this.#view.setFailure();
    try {
      const live = await load();
      this.#view.code.upgrade(live);
      return live.ravel;
    } catch {
      this.#view.setFailure("Could not load the editor and the checker.", retry ?? (() => void this.#load()));
      return undefined;
    }
  }

  async #check(automatic: boolean): Promise<Report | null> {
    this.#sight.disconnect();
    if (!this.#sources) return null;
    const project = { ...this.#sources, ...settings(this) };
    this.#abandon();
    const checking = new AbortController();
    const { signal } = checking;
    const isCurrent = () => this.#checking === checking;
    this.#setChecking(checking);
    this.#view.outdate();
    this.#view.setStatus("Loading…");
    try {
      const limits = budget(this.getAttribute("timeout"), automatic);
      const stopped = new Promise<undefined>((resolve) => {
        signal.onabort = () => {
          resolve(undefined);
        };
      });
      const ravel = await Promise.race([this.#load(() => void this.check()), stopped]);
      if (!ravel || !isCurrent()) return null;

      this.#view.setStatus(checks.size > 0 ? "Waiting for another check…" : "Checking…");
      checks.add(checking);
      const onProgress = (progress: Progress) => {
        if (isCurrent()) this.#view.setStatus(describe(progress));
      };
      // Asked for together, so that no other element's check comes between them.
      const [analysis, report] = await Promise.all([
        ravel.parse({ ...project, signal }),
        ravel.check({ ...project, ...limits, workers: 1, signal, onProgress }),
      ]);
      if (!isCurrent()) return null;

      this.#setChecking(undefined);
      this.#report = report;
      const animated = analysis.symbols.some(({ name }) => name === "AnimView");
      this.#view.setResult(report, { ravel, project, animated });
      if (automatic && report.verdict === "unknown") this.#view.setStatus("Press Check for a longer search");
      emit(this, "ravel-report", report);
      return report;
    } catch (error) {
      this.#view.setFailure((error as Error).message);
      return null;
    } finally {
      if (isCurrent()) this.#setChecking(undefined);
    }
  }
}

function describe({ stats }: Progress): string {
  return `${stats.distinct.toLocaleString("en")} states, depth ${stats.depth.toLocaleString("en")}, ${stats.seconds.toFixed(0)} s`;
}
