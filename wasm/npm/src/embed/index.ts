// `ravel-check/embed`: registers <ravel-spec>. On a server it does nothing.

import type { Report } from "../api.js";
import { define } from "../ui/dom.js";
import { RavelSpec } from "./element.js";

export type { RavelSpec };

if (typeof customElements !== "undefined") define("ravel-spec", RavelSpec);

declare global {
  interface HTMLElementTagNameMap {
    "ravel-spec": RavelSpec;
  }
  interface GlobalEventHandlersEventMap {
    "ravel-report": CustomEvent<Report>;
  }
}
