// The script of a worker in a browser.

import type { Order } from "../protocol.js";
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
  obey(event.data).catch(crash);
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
