// Serves one release of the site, with the headers that threads need, and offline.

import {
  FILE_PATHS,
  PAGE,
  SCOPE,
  cached,
  dropOtherReleases,
  get,
  isComplete,
  isInUse,
  isWithdrawn,
  keepEverything,
  successor,
} from "./release.js";

declare const self: ServiceWorkerGlobalScope;

/** Whether this worker has only just been fetched, so that the server surely has its release. */
let fresh = false;

self.addEventListener("install", (event) => {
  fresh = true;
  // A page is waiting for the first release. A later one is fetched as far as there is room, and then waits its turn.
  if (self.registration.active) event.waitUntil(keepEverything());
});

self.addEventListener("activate", (event) => {
  event.waitUntil(Promise.allSettled([dropOtherReleases(), self.clients.claim()]));
});

self.addEventListener("message", (event) => {
  // What cannot be fetched now is fetched on the next visit.
  if (event.data === "keep everything" && !self.registration.waiting) {
    event.waitUntil(keepEverything().catch(() => undefined));
  }
  const answer = (yes: boolean) => event.ports[0]?.postMessage(yes);
  if (event.data === "take over") event.waitUntil(takeOver().then(answer));
  if (event.data === "retire") event.waitUntil(retire().then(answer));
});

/** Only if it has to: a visit that was cut short leaves part of a release, and the server may no longer have the rest. */
const retire = async () => !(await isComplete()) && (await isWithdrawn()) && self.registration.unregister();

/**
 * The tab that asks is about to reload. Any other would go on with the old release's code and this one's files.
 *
 * The old worker goes on to serve these files. `skipWaiting` will not do: in Chromium, a request that arrives while the
 * old worker stops postpones the change until the next navigation, and that navigation then never ends.
 */
async function takeOver(): Promise<boolean> {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const alone = tabs.filter(({ url }) => url.startsWith(SCOPE)).length <= 1;
  const takesOver = alone && !(await isInUse()) && (await isComplete());
  if (takesOver) await dropOtherReleases();
  return takesOver;
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const address = origin + pathname;
  if (request.method !== "GET" || !address.startsWith(SCOPE)) return;
  const path = address.slice(SCOPE.length) || PAGE;
  if (self.registration.waiting) event.respondWith(fromEitherRelease(path, request));
  else if (FILE_PATHS.includes(path)) event.respondWith(fromThisRelease(path, request));
});

async function fromEitherRelease(path: string, request: Request): Promise<Response> {
  // In this order, since the later release may take over at any moment.
  const [own, later] = [await cached(path), await successor()];
  if (later !== undefined) return (await cached(path, later)) ?? fetch(request);
  if (!FILE_PATHS.includes(path)) return fetch(request);
  return path !== PAGE && own ? own : fromThisRelease(path, request);
}

const fromThisRelease = (path: string, request: Request) =>
  path === PAGE && request.mode === "navigate" ? open(request) : get(path);

async function open({ url }: Request): Promise<Response> {
  const trusted = fresh;
  fresh = false;
  return !trusted && (await retire()) ? Response.redirect(url) : get(PAGE, url);
}
