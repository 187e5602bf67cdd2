// The files of one release. Their names are the same in every release, so each is known by its digest.

declare const self: ServiceWorkerGlobalScope;
/** bundle.js fills in these two: the digest of the whole site, and that of each file by its path. */
declare const RELEASE: string;
declare const FILES: Record<string, string>;

const digests = FILES;
export const FILE_PATHS = Object.keys(digests);
export const PAGE = "index.html";
export const SCOPE = self.registration.scope;

/** An origin's caches are shared by every playground on it. An address has no space, so no prefix begins another. */
const PREFIX = `ravel ${SCOPE} `;
const CACHE = PREFIX + RELEASE;

const underWay = new Map<string, Promise<Response>>();

/** Whether storage has refused a file since this worker started. */
let isFull = false;

/** How many files are fetched ahead at a time. A browser has few connections, and the page needs some. */
const LANES = 4;

/** It stops when there is no room. The rest would be fetched in vain on each visit, and hold up an upgrade. */
export async function keepEverything(): Promise<void> {
  const paths = FILE_PATHS.values();
  const lane = async () => {
    for (const path of paths) if (!isFull) await get(path);
  };
  await Promise.all(Array.from({ length: LANES }, lane));
}

/** A file of this release. `seenAt` is an address under which the browser may already have it. */
export async function get(path: string, seenAt = SCOPE + path): Promise<Response> {
  let loading = underWay.get(path);
  if (!loading) {
    loading = load(path, seenAt).finally(() => underWay.delete(path));
    underWay.set(path, loading);
  }
  return (await loading).clone();
}

async function load(path: string, seenAt: string): Promise<Response> {
  const url = SCOPE + path;
  // Without storage there is no working offline, but there are still threads.
  const cache = await caches.open(CACHE).catch(() => undefined);
  if (!cache) isFull = true;
  const kept = await cache?.match(url).catch(() => undefined);
  if (kept) return kept;

  // The nearest copy is as good as any if it is the right one: an earlier release's, the browser's, the server's.
  const sources = [
    () => caches.match(url).catch(() => undefined),
    () => fetch(seenAt, { cache: "force-cache" }),
    () => fetch(`${url}?${RELEASE}`, { cache: "reload" }),
  ];
  let response: Response | undefined;
  for (const source of sources) {
    const found = await source();
    if (!found) continue;
    const bytes = await found.arrayBuffer();
    response = isolated(found, bytes);
    if (found.ok && (await belongs(path, bytes))) {
      await cache?.put(url, response.clone()).catch(() => (isFull = true));
      return response;
    }
  }
  // Some hosts rewrite what they serve. That is fit to use, as long as it is this release that they rewrite.
  if (response && self.registration.installing === null && !(await isWithdrawn())) return response;
  throw new Error(`the server no longer has this release's ${path}`);
}

async function belongs(path: string, bytes: ArrayBuffer): Promise<boolean> {
  // Many hosts add to a page, so it is known by the release that it names.
  if (path === PAGE) return new TextDecoder().decode(bytes).includes(RELEASE);
  const digest = new DataView(await crypto.subtle.digest("SHA-256", bytes)).getBigUint64(0);
  return digest === BigInt(`0x${digests[path] ?? ""}`);
}

function isolated({ headers: given, status }: Response, bytes: ArrayBuffer): Response {
  const headers = new Headers(given);
  for (const name of ["Content-Encoding", "Content-Length", "Vary"]) headers.delete(name);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(bytes, { headers, status });
}

export async function isComplete(): Promise<boolean> {
  const kept = await caches
    .open(CACHE)
    .then((cache) => cache.keys())
    .catch(() => []);
  return kept.length === FILE_PATHS.length;
}

/** Whether the server answers, and has another release. */
export async function isWithdrawn(): Promise<boolean> {
  const script = await fetch(self.location.href, { cache: "no-cache" }).catch(() => undefined);
  return script?.ok === true && !(await script.text()).includes(RELEASE);
}

/** The cache of the release that tabs run. It is the oldest, since a later one takes over by dropping the others. */
const inUse = async () => (await caches.keys().catch(() => [])).find((name) => name.startsWith(PREFIX));

export const isInUse = async () => (await inUse()) === CACHE;

/** For the active worker, the cache of a later release that has taken over. */
export async function successor(): Promise<string | undefined> {
  const name = self.registration.waiting ? await inUse() : undefined;
  return name === CACHE ? undefined : name;
}

/** A file that is in this cache. Looking does not bring back a cache that has been dropped. */
export const cached = (path: string, cacheName = CACHE) =>
  caches.match(SCOPE + path, { cacheName }).catch(() => undefined);

export async function dropOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}
