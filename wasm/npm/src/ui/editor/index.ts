// <ravel-editor>: shows and edits one file of a project at a time.

import { Compartment, EditorState, Prec, type Text } from "@codemirror/state";
import { EditorView, type ViewUpdate, keymap } from "@codemirror/view";
import type { Coverage, Diagnostic, Fix, Location } from "../../../generated/types.js";
import type { Project, Ravel } from "../../api.js";
import { define, emit, shadow } from "../dom.js";
import { same } from "../properties.js";
import { NO_ADVICE, changesOf, edited } from "./advice.js";
import type { Adviser } from "./adviser.js";
import { showCoverage } from "./coverage.js";
import { showDiagnostics } from "./diagnostics.js";
import css from "./editor.css";
import { OpenFile, fromHost } from "./file.js";
import { showHighlight } from "./highlight.js";
import { fileName } from "./lines.js";
import { type Services, services } from "./meaning.js";
import { cleaned, cursorAt, isCurrent, rangeOf } from "./places.js";
import popups from "./popups.css";
import { access, setup } from "./setup.js";
import tokens from "./tokens.css";
import { startOf } from "./tokens.js";

interface Properties {
  ravel: Pick<Ravel, "meaning" | "completions"> | null | undefined;
  /** Gives lint warnings, quick fixes and types. */
  adviser: Adviser | null | undefined;
  /** Its `files` hold strings. */
  project: Project | null | undefined;
  /** The path of the file that is shown. The default is the project's spec. */
  file: string | null | undefined;
  readOnly: boolean | null | undefined;
  /** The name for screen readers. The default is the file's path. */
  label: string | null | undefined;
  /** Those of other files are left out. */
  diagnostics: readonly Diagnostic[] | null | undefined;
  coverage: Coverage | null | undefined;
  /** The lines to light up and scroll to. */
  highlight: Location | null | undefined;
}

const PROPERTIES = [
  "ravel",
  "adviser",
  "project",
  "file",
  "readOnly",
  "label",
  "diagnostics",
  "coverage",
  "highlight",
] as const;

const accessSlot = new Compartment();

export class RavelEditor extends (HTMLElement as new () => HTMLElement & Properties) {
  readonly #root = shadow(this, tokens + css + popups);
  readonly #values: Partial<Properties> = {};
  /** The properties that were set since the last render. */
  readonly #changed = new Set<keyof Properties>();
  /** What the view has been given, as JSON, so that an equal copy changes nothing. */
  readonly #given = new Map<string, string>();
  readonly #files = new Map<string, OpenFile>();
  #shown: OpenFile | undefined;
  #view: EditorView | undefined;
  /** The text on which the diagnostics were placed. */
  #diagnosed: Text | undefined;
  #advice = NO_ADVICE;
  /** The files that the advice is about. Its fixes are for those alone. */
  #advised: Project["files"];
  #review: AbortController | undefined;
  /** A place to reveal as soon as its file is shown. */
  #wanted: Location | undefined;

  static {
    for (const name of PROPERTIES) {
      Object.defineProperty(this.prototype, name, {
        get(this: RavelEditor) {
          return this.#values[name];
        },
        // Rendering waits for a microtask, so that the order in which properties are set does not matter.
        set(this: RavelEditor, value: never) {
          this.#values[name] = value;
          this.#changed.add(name);
          queueMicrotask(() => {
            if (this.#changed.size > 0) this.#render();
          });
        },
      });
    }
  }

  constructor() {
    super();
    // The gutter's tooltip listens on the window, where it cannot tell that the pointer is on its own buttons.
    this.#root.addEventListener("mousemove", (event) => {
      if ((event.target as Element).closest(".cm-tooltip-lint")) event.stopPropagation();
    });
    // A property that was set before the element was defined hides its accessor.
    for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  connectedCallback(): void {
    this.#render();
  }

  disconnectedCallback(): void {
    this.#review?.abort();
    this.#view?.destroy();
    this.#view = this.#shown = undefined;
  }

  /** Puts the cursor at `location`, and the focus in the editor. */
  reveal(location: Location): void {
    this.#render();
    const view = this.#view;
    this.#wanted = view && location.file === this.#path ? undefined : location;
    if (!view || this.#wanted) return;
    const anchor = rangeOf(view.state.doc, location).from;
    const yMargin = view.scrollDOM.clientHeight / 3;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin }) });
    view.focus();
  }

  override focus(): void {
    this.#render();
    this.#view?.focus();
  }

  get #path(): string {
    return this.file ?? this.project?.spec ?? "";
  }

  #textOf(path: string): string | undefined {
    const files = this.project?.files;
    const contents = files && Object.hasOwn(files, path) ? files[path] : undefined;
    return contents instanceof Uint8Array ? new TextDecoder().decode(contents) : contents;
  }

  #render(): void {
    if (!this.isConnected) return;
    const changed = new Set(this.#changed);
    this.#changed.clear();
    if (changed.has("project")) {
      for (const [path, file] of this.#files) {
        file.outdated = true;
        // A file that was shown before the host gave it starts afresh, or else undo would empty it.
        const wasAwaited = file.missing && file.state.doc.length === 0;
        if (wasAwaited || this.#textOf(path) === undefined) this.#files.delete(path);
      }
    }
    const [view, file, switched] = this.#show(this.#path);
    const replacement = file.outdated ? file.receive(this.#textOf(this.#path) ?? "") : undefined;
    if (replacement) view.dispatch(replacement);

    const differs = (name: string, value: unknown) => {
      const [old, json] = [this.#given.get(name), JSON.stringify(value ?? null)];
      this.#given.set(name, json);
      return old !== json;
    };
    const isNew = (name: keyof Properties) => changed.has(name) && differs(name, this[name]);
    const anew = switched || replacement !== undefined;
    const rights = [this.readOnly ?? false, this.label ?? (this.#path || "Editor")] as const;
    if (differs("access", rights) || switched) view.dispatch({ effects: accessSlot.reconfigure(access(...rights)) });
    // Equal diagnostics are news after an edit, which may have removed their marks.
    if (isNew("diagnostics") || anew || (changed.has("diagnostics") && this.#diagnosed !== view.state.doc)) {
      this.#diagnose(view);
    }
    if (anew || changed.has("project") || changed.has("adviser")) void this.#advise(view);
    if (isNew("coverage") || anew) view.dispatch({ effects: showCoverage.of(this.coverage ?? null) });
    const moved = isNew("highlight");
    if (moved || anew)
      view.dispatch(showHighlight(view.state, this.highlight ?? null, moved || (anew && !file.scroll)));

    const wanted = this.#wanted;
    if (switched) this.#wanted = undefined;
    if (switched && wanted?.file === this.#path) this.reveal(wanted);
  }

  #diagnose(view: EditorView): void {
    const { state } = view;
    const given = this.diagnostics ?? [];
    // Until new advice comes, a warning stays for as long as its line does.
    const stays = (it: Diagnostic) =>
      it.file !== undefined &&
      isCurrent(state.doc, it) &&
      !given.some(({ code, file, line }) => code === it.code && file === it.file && line === it.line);
    const all = [...given, ...this.#advice.warnings.filter(stays)];
    view.dispatch(
      showDiagnostics(state, all, this.#isAdvised(state) ? this.#advice.fixes : [], (fix) => {
        this.#mend(view, fix);
      }),
    );
    this.#diagnosed = state.doc;
  }

  /** The project with the text that is shown, which the host's copy may lag behind. */
  #current({ doc }: EditorState, path = this.#path): Project {
    return { spec: path, ...this.project, files: { ...this.project?.files, [path]: doc.toString() } };
  }

  #isAdvised(state: EditorState): boolean {
    return same(this.#advised, this.#current(state).files);
  }

  async #advise(view: EditorView): Promise<void> {
    this.#review?.abort();
    const [{ signal }, project] = [(this.#review = new AbortController()), this.#current(view.state)];
    const advice = (!this.readOnly && (await this.adviser?.review(project, signal))) || NO_ADVICE;
    if (signal.aborted) return;
    // Showing the diagnostics again would close their tooltip.
    const isNews = !same(advice, this.#advice) || (advice.fixes.length > 0 && !same(project.files, this.#advised));
    [this.#advice, this.#advised] = [advice, project.files];
    if (isNews) this.#diagnose(view);
  }

  #mend(view: EditorView, { edits }: Fix): void {
    if (!this.#isAdvised(view.state)) return;
    for (const file of new Set(edits.map((it) => it.location.file))) {
      const own = edits.filter((it) => it.location.file === file);
      if (file === this.#path) view.dispatch({ changes: changesOf(view.state.doc, own), userEvent: "fix" });
      else emit(this, "ravel-edit", { file, text: edited(this.#textOf(file) ?? "", own) });
    }
    view.focus();
  }

  /** Puts the file into the view, and says whether it was not there before. */
  #show(path: string): [EditorView, OpenFile, boolean] {
    const file = this.#files.get(path) ?? this.#open(path);
    const switched = file !== this.#shown;
    if (this.#view && this.#shown && switched) {
      this.#shown.scroll = this.#view.scrollSnapshot();
      this.#view.setState(file.state);
      this.#view.scrollDOM.scrollTo(0, 0);
      if (file.scroll) this.#view.dispatch({ effects: file.scroll });
    }
    this.#shown = file;
    this.#view ??= new EditorView({ state: file.state, root: this.#root, parent: this.#root });
    return [this.#view, file, switched];
  }

  #open(path: string): OpenFile {
    const text = this.#textOf(path);
    const run = () => (emit(this, "ravel-run"), true);
    const listen = ({ state, transactions }: ViewUpdate) => {
      file.state = state;
      if (transactions.some((it) => it.docChanged && !it.annotation(fromHost))) {
        emit(this, "ravel-edit", { file: path, text: file.send() });
      }
    };
    const extensions = [
      fileName.of(path),
      services.of(this.#services(path)),
      accessSlot.of([]),
      Prec.highest(keymap.of([{ key: "Mod-Enter", run }])),
      EditorView.updateListener.of(listen),
      setup,
      // Columns mean nothing in a design or in XML.
      startOf(path).design ? [EditorView.lineWrapping, Prec.high(EditorState.tabSize.of(2))] : [],
    ];
    const file = new OpenFile(EditorState.create({ doc: cleaned(text ?? ""), extensions }), text);
    this.#files.set(path, file);
    return file;
  }

  #services(path: string): Services {
    const question = (state: EditorState, position: number) => ({
      ...this.#current(state, path),
      cursor: cursorAt(state.doc, path, position),
    });
    return {
      meaning: async (state, position) => (await this.ravel?.meaning(question(state, position))) ?? null,
      typeAt: (state, position) => this.adviser?.typeAt(question(state, position)),
      completions: async (state, position) => (await this.ravel?.completions(question(state, position))) ?? [],
      open: (location, library) => {
        if (location.file === path) this.reveal(location);
        else emit(this, "ravel-open", { location, library });
      },
    };
  }
}

define("ravel-editor", RavelEditor);

declare global {
  interface HTMLElementTagNameMap {
    "ravel-editor": RavelEditor;
  }
}
