// The first script of the page. It sets the theme, gets the page isolated if that is possible, and starts the app.

/** The app's script and all that it imports. bundle.js fills in both lists. */
declare const MODULES: string[];
/** The files of the example that a first visit opens. */
declare const EXAMPLE: string[];

const WORKER = new URL("service-worker.js", location.href).href;
const RELEASE = document.querySelector("meta[name=ravel-release]")?.getAttribute("content") ?? "";
/** Each release has its own, since in Chromium a page without isolation may still see one that an isolated page removed. */
const RELOADED = `ravel-reloaded ${WORKER} ${RELEASE}`;

/** How long the app waits for the service worker, in milliseconds. After that it starts as it is. */
const PATIENCE = 4000;

/** Storage and service workers throw where the browser or the user has turned them off. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const workers = attempt<ServiceWorkerContainer | undefined>(() => navigator.serviceWorker);

let started = false;
let handover: Promise<unknown> | undefined;

const after = (milliseconds: number, value: boolean) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds, value));

/** Whether the worker got to `state`, or beyond. */
function reaches(worker: ServiceWorker, state: "installed" | "activated"): Promise<boolean> {
  return new Promise((resolve) => {
    const look = () => {
      if (worker.state === "redundant") resolve(false);
      else if (worker.state === state || worker.state === "activated") resolve(true);
    };
    worker.addEventListener("statechange", look);
    look();
  });
}

/** Whether the worker agrees. */
function ask(worker: ServiceWorker, request: "take over" | "retire"): Promise<boolean> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      resolve(data === true);
    };
    worker.postMessage(request, [port2]);
  });
}

/** Whether the worker was outdated, and is gone. It stays for as long as a page of its own does. */
async function retires(worker: ServiceWorker): Promise<boolean> {
  const gone = new Promise<boolean>((resolve) => {
    const look = () => {
      if (worker.state === "redundant") resolve(true);
    };
    worker.addEventListener("statechange", look);
    look();
  });
  return (await Promise.race([gone, ask(worker, "retire")])) && gone;
}

/** Registers the service worker, and gives it once it is in charge. */
async function install(container: ServiceWorkerContainer): Promise<ServiceWorker | undefined> {
  const { active, waiting, installing } = await container.register(WORKER);
  // In Chromium, registering revives a worker that has retired but is not yet gone.
  if (active && (await retires(active))) return install(container);
  const worker = active ?? waiting ?? installing;
  return worker && (await reaches(worker, "activated")) ? worker : undefined;
}

/** Puts a newer release in charge, if there is one and no other tab runs this one. */
async function upgrade(container: ServiceWorkerContainer): Promise<boolean> {
  const registration = await container.getRegistration();
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // Whoever reloads wants what the server has now. Other visits do not wait for the network.
  if (visit?.type === "reload" && navigator.onLine) {
    await registration?.update().catch(() => undefined);
    if (registration?.installing) await reaches(registration.installing, "installed");
  }
  const next = registration?.waiting;
  if (!next || started) return false;
  // Unless it refuses, its files may be served at any moment, and this page must not start with them.
  handover = Promise.race([ask(next, "take over"), after(PATIENCE, true)]);
  return (await handover) === true;
}

/** Whether loading the page again would bring threads or a newer release. */
async function worthReloading(container: ServiceWorkerContainer): Promise<boolean> {
  if (container.controller?.scriptURL === WORKER) return upgrade(container);
  // A frame is isolated only if the page around it is.
  if (crossOriginIsolated || window.top !== window) return false;
  return (await install(container)) !== undefined;
}

/** False just after a reload of ours, and where we could not tell that it was one. So there can be no loop. */
function mayReload(): boolean {
  const first = attempt(() => sessionStorage.getItem(RELOADED) === null);
  attempt(() => {
    sessionStorage.removeItem(RELOADED);
  });
  return first === true;
}

function preload(href: string, rel: "preload" | "modulepreload"): void {
  const as = rel === "preload" ? "fetch" : "script";
  document.head.append(Object.assign(document.createElement("link"), { rel, as, href, crossOrigin: "anonymous" }));
}

async function start(): Promise<void> {
  started = true;
  // Only now, since a reload would throw away what is under way.
  const module = fetch("ravel-playground_bg.wasm");
  preload("ravel/single.wasm", "preload");
  for (const path of MODULES) preload(path, "modulepreload");
  // A worker cannot use what the page preloads, and the example may not be wanted, so these only fill the caches.
  for (const path of ["ravel/browser-worker.js", ...EXAMPLE]) {
    fetch(path)
      .then((response) => response.blob())
      .catch(() => undefined);
  }
  const script = import(new URL("ravel-playground.js", WORKER).href) as Promise<{
    default(options: { module_or_path: Response | ArrayBuffer }): Promise<unknown>;
  }>;
  const [app, response] = await Promise.all([script, module, parsed]);
  if (!response.ok) throw new Error(`${response.url} gave status ${String(response.status)}`);
  const streams = response.headers.get("Content-Type") === "application/wasm";
  await app.default({ module_or_path: streams ? response : await response.arrayBuffer() });
}

async function refuse(message: string): Promise<void> {
  await parsed;
  const place = document.querySelector("#loading p") ?? document.body.appendChild(document.createElement("p"));
  place.setAttribute("role", "alert");
  place.textContent = message;
}

async function boot(): Promise<void> {
  if (typeof WebAssembly !== "object") {
    return refuse("The playground needs WebAssembly, which this browser lacks or has turned off.");
  }
  if (location.protocol === "file:") {
    return refuse("The playground cannot run from a file. Serve this folder with any web server.");
  }
  if (workers && mayReload()) {
    const timeout = after(PATIENCE, false).then(() => handover);
    const reload = await Promise.race([worthReloading(workers).catch(() => false), timeout]);
    // The app has not started, so nobody has typed anything that the reload could lose.
    if (reload && attempt(() => (sessionStorage[RELOADED] = "yes"))) {
      location.reload();
      return;
    }
  }
  await start();
}

const theme = attempt(() => localStorage.getItem("ravel-theme"));
if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;

const parsed = new Promise((resolve) => {
  document.addEventListener("DOMContentLoaded", resolve);
});

addEventListener(
  "ravel-ready",
  () => {
    if (!workers) return;
    // Registering needs the network, which a page that the worker served may not have.
    const ready = workers.controller?.scriptURL === WORKER ? Promise.resolve(workers.controller) : install(workers);
    ready.then((worker) => worker?.postMessage("keep everything")).catch(() => undefined);
  },
  { once: true },
);

boot().catch((error: unknown) => {
  const reason = error instanceof Error ? error.message : String(error);
  void refuse(`The playground could not start. Check the connection and reload the page. (${reason})`);
  console.error(error);
});

export {};
