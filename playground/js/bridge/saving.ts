// Where saved work lies. What the browser's storage refuses stays with the tab, until there is room for it.

const PREFIX = "ravel-work:";

/** Browsers refuse a page that rewrites its history too often. */
const HISTORY_PAUSE_MS = 400;

/** Room can come free without an event. Firefox keeps a tab's view of storage until it has lain unused for 5 seconds. */
const RETRY_MS = 6000;

interface Refused {
  text: string;
  /** What storage had under that name at the time. */
  over: string | undefined;
}

/** By name. The tab's history entry has a copy, which needs no storage and outlasts a reload. */
const refused = new Map(history.state instanceof Map ? (history.state as Map<string, Refused>) : []);

/** Storage throws where it is full, and where the browser or the user has turned it off. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const stored = (name: string) => attempt(() => localStorage.getItem(PREFIX + name)) ?? undefined;

/** Has this module and the app look at storage again. */
const lookAgain = () => dispatchEvent(new StorageEvent("storage"));

let nextTry: ReturnType<typeof setTimeout> | undefined;

function put(name: string, text: string): void {
  try {
    localStorage.setItem(PREFIX + name, text);
  } catch {
    refused.set(name, { text, over: stored(name) });
    clearTimeout(nextTry);
    nextTry = setTimeout(lookAgain, RETRY_MS);
  }
}

/** There may be room now. What another tab has saved meanwhile stays, and this tab's work then gets a new name. */
function retry(): void {
  for (const [name, { text, over }] of [...refused]) {
    refused.delete(name);
    const now = stored(name) ?? over;
    put(now === over || now === text ? name : Math.random().toString(16).slice(2), text);
  }
}

/** What each entry of the tab's history has to hold. */
export const historyState = () => (refused.size > 0 ? refused : null);

function updateHistory(): void {
  if (refused.size === 0 && history.state === null) return;
  attempt(() => {
    history.replaceState(historyState(), "");
  });
}

let pause: ReturnType<typeof setTimeout> | undefined;

export const readWork = (name: string) => refused.get(name)?.text ?? stored(name);

/** Without a text it deletes the work. */
export function writeWork(name: string, text?: string): void {
  refused.delete(name);
  if (text === undefined) {
    attempt(() => {
      localStorage.removeItem(PREFIX + name);
    });
  } else put(name, text);
  if (!refused.has(name)) retry();
  pause ??= setTimeout(() => {
    pause = undefined;
    updateHistory();
  }, HISTORY_PAUSE_MS);
}

export function workNames(): string[] {
  const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  return [...new Set([...refused.keys(), ...keys.map((key) => key.slice(PREFIX.length))])];
}

/** Whether this work, or without a name any work, would go with the tab. */
export const isUnsaved = (name?: string) => (name === undefined ? refused.size > 0 : refused.has(name));

retry();
addEventListener("storage", retry);
addEventListener("popstate", updateHistory);
addEventListener("beforeunload", (event) => {
  retry();
  updateHistory();
  if (isUnsaved()) event.preventDefault();
});
// A page that the Back button revives has heard nothing of what other tabs have saved.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) lookAgain();
});
