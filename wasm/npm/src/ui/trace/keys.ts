// The player's keys, which work wherever the focus is unless the control there needs them.

import type { Commands } from "./transport.js";

export function press(event: KeyboardEvent, commands: Commands, index: number): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (target.matches("select, [type=text]") || (event.key === " " && target.matches("button, summary"))) return;
  // Among the values and in an error, the vertical keys scroll.
  if (target.closest(".values, .problem") && /Up|Down/.test(event.key)) return;
  const { first, previous, toggle, next, last, seek } = commands;
  const leap = (by: number) => () => {
    seek(index + by);
  };
  // A slider goes up where a list goes down.
  const down = target.matches("[type=range]") ? -1 : 1;
  const keys: Record<string, (() => void) | undefined> = {
    ArrowLeft: previous,
    ArrowRight: next,
    ArrowUp: down > 0 ? previous : next,
    ArrowDown: down > 0 ? next : previous,
    PageUp: leap(-10 * down),
    PageDown: leap(10 * down),
    Home: first,
    End: last,
    " ": toggle,
  };
  const command = keys[event.key];
  if (!command) return;
  event.preventDefault();
  command();
}
