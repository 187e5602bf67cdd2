// The script of a worker in a browser.

import { MIXED_RELEASES, workerName } from "../platform/build.js";
import type { Notice, Order } from "../protocol.js";
import { connect, crash } from "./host.js";
import { obey } from "./obey.js";

// Timers are slowed down when they nest and in hidden tabs. Messages are not.
const turns = new MessageChannel();

connect({
  post(notice) {
    postMessage(notice);
  },
  breathe: () =>
    new Promise((resolve) => {
      turns.port1.onmessage = () => {
        resolve();
      };
      turns.port2.postMessage(null);
    }),
});

addEventListener("message", (event: MessageEvent<Order>) => {
  if (self.name === workerName()) obey(event.data).catch(crash);
  else postMessage({ kind: "crash", reason: MIXED_RELEASES } satisfies Notice);
});

// A trap inside a Rust future does not reject the future's promise. It surfaces in one of these two ways.
addEventListener("error", (event) => {
  event.preventDefault();
  crash(event.error ?? event.message);
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  crash(event.reason);
});
