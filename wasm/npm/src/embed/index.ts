// `ravel-check/embed`: registers <ravel-spec>. On a server it does nothing.

import { define } from "../ui/dom.js";
import { RavelSpec } from "./element.js";

if (typeof customElements !== "undefined") define("ravel-spec", RavelSpec);
