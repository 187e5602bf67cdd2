// Messages, and the places in the source that they are about. The styles are in diagnostic.css.

import type { Diagnostic, Location } from "../api.js";
import { emit, h } from "./dom.js";
import { capital, counted, cut, grouped, visible } from "./words.js";

/** A chain of calls can be long. Its innermost ones explain the error. */
const NOTES_SHOWN = 8;

function locationOf(diagnostic: Diagnostic): Location | null {
  if (diagnostic.file === undefined) return null;
  const { file, line, column, end_line, end_column, source } = diagnostic;
  return { file, line, column, end_line, end_column, source };
}

/** A line of source with the range marked, which opens that place when it is clicked. */
export function snippet(location: Location): HTMLElement {
  const line = Array.from(visible(location.source));
  const start = Math.max(location.column - 1, 0);
  // Only the first line of a longer range is known.
  const end = location.end_line > location.line ? line.length : Math.max(location.end_column - 1, start);
  const before = line.slice(0, start).join("").trimStart();
  const place = `${visible(location.file.split("/").at(-1) ?? "")}:${String(location.line)}`;
  const button = h(
    "button",
    { type: "button", class: "snippet", title: `Go to ${place}` },
    h(
      "code",
      {},
      h("span", { class: "lead" }, h("bdi", { dir: "ltr" }, before.slice(-100))),
      h("mark", {}, cut(line.slice(start, end).join(""), 300) || " "),
      h("span", { class: "tail" }, cut(line.slice(end).join(""), 100)),
    ),
    h("span", { class: "place" }, place),
  );
  button.addEventListener("click", () => {
    emit(button, "ravel-open", { location, library: null });
  });
  return button;
}

/** A message, in which what stands between backticks is code. */
export function prose(text: string): (string | HTMLElement)[] {
  const pieces = cut(visible(text), 2000).split(/`([^`\n]+)`/);
  return pieces.map((piece, at) => (at % 2 === 1 ? h("code", {}, piece) : piece));
}

export function hint(text: string): HTMLElement {
  return h("p", { class: "hint" }, h("b", {}, "Hint:"), " ", ...prose(text));
}

/** `opens` says which places are in files that the user has. */
export function diagnostic(it: Diagnostic, opens: (location: Location) => boolean = () => true): HTMLElement {
  const location = locationOf(it);
  const notes = it.notes.filter(opens);
  const hidden = notes.length - NOTES_SHOWN;
  return h(
    "div",
    { class: `diagnostic ${it.severity}` },
    h(
      "p",
      {},
      h("b", {}, `${capital(it.severity)}:`),
      " ",
      ...prose(it.message),
      " ",
      h("span", { class: "code mono muted" }, it.code),
    ),
    location && opens(location) && snippet(location),
    it.hint && hint(it.hint),
    notes.length > 0 &&
      h(
        "details",
        { open: notes.length === 1 },
        h("summary", {}, counted(notes.length, "related place")),
        ...notes.slice(0, NOTES_SHOWN).flatMap((note) => [h("p", {}, ...prose(note.message)), snippet(note)]),
        hidden > 0 && h("p", { class: "muted" }, `and ${grouped(hidden)} more`),
      ),
  );
}
