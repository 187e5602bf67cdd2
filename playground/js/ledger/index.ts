// Ledgers open in a dialog over the work, which stays as it is. None of this is part of the first load.

import { h } from "../../../wasm/npm/src/ui/dom.js";
import { short } from "../agents/headline.js";
import { button, ICONS } from "../elements/result.js";
import { isLedger } from "./recognise.js";
import { RavelLedger } from "./view.js";

const UNSAVED = "The changes to this ledger have not been downloaded. Discard them?";

/** The open ledger. `leave` closes it, unless the user would rather keep its changes. */
let current: { view: RavelLedger; leave: () => boolean } | undefined;

addEventListener("beforeunload", (event) => {
  if (current?.view.unsaved) event.preventDefault();
});

/** Whether there was a ledger among the files. */
export async function open(files: File[]): Promise<boolean> {
  const marks = await Promise.all(files.map(isLedger));
  const file = files[marks.indexOf(true)];
  if (file) show(file, files.length > 1 ? "Only this file was opened" : undefined);
  return file !== undefined;
}

export function show(file: File, note?: string): void {
  if (current && !current.leave()) return;
  const view = new RavelLedger();
  const leave = () => {
    if (view.unsaved && !confirm(UNSAVED)) return false;
    current = undefined;
    dialog.close();
    dialog.remove();
    return true;
  };
  const closer = button(ICONS.cross, "", leave, "Close");
  closer.className = "quiet square";
  const title = h("h2", {}, short(file.name), note && h("span", { class: "muted" }, ` · ${note}`));
  // It is not `#dialog`, which the app closes without asking. So it takes dropped files itself.
  const dialog: HTMLDialogElement = h(
    "dialog",
    {
      class: "whole",
      "aria-label": "Ledger",
      cancel(event: Event) {
        event.preventDefault();
        if (event.cancelable) leave();
      },
      // A browser lets a page refuse Escape only once in a row.
      close() {
        if (current?.view === view && !leave()) dialog.showModal();
      },
      dragenter(event: DragEvent) {
        event.stopPropagation();
      },
      dragover(event: DragEvent) {
        event.preventDefault();
      },
      drop(event: DragEvent) {
        const files = Array.from(event.dataTransfer?.files ?? []);
        if (files.length === 0) return;
        event.preventDefault();
        void open(files).then((opened) => {
          if (!opened) view.say("That is not a ledger. Close this one to open other files.");
        });
      },
    },
    h("div", { class: "dialog-head" }, title, closer),
    view,
  );
  current = { view, leave };
  document.querySelector("dialog")?.close();
  document.body.appendChild(dialog).showModal();
  view.open(file);
}
