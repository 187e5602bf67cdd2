// <ravel-aiger>: stands where the editor would for a binary design, and tells what its header says.

import type { Project } from "ravel-check";
import { define, h, shadow } from "../../../wasm/npm/src/ui/dom.js";
import { upgrade } from "../../../wasm/npm/src/ui/properties.js";
import { grouped } from "../../../wasm/npm/src/ui/words.js";
import css from "./aiger.css";
import common from "./common.css";
import { size } from "./result.js";

/** The header's numbers after the first. */
const COUNTS = ["Inputs", "Latches", "Outputs", "AND gates", "Bad states", "Constraints", "Justice", "Fairness"];

class RavelAiger extends HTMLElement {
  readonly #root = shadow(this, common + css);

  constructor() {
    super();
    upgrade(this);
  }

  set project({ spec, files }: Project) {
    const bytes = files?.[spec];
    if (!(bytes instanceof Uint8Array)) return;
    const header = /^a[ai]g \d+ ((?:\d{1,10} ?)+)\r?\n/.exec(new TextDecoder().decode(bytes.subarray(0, 120)));
    const numbers = header?.[1]?.trim().split(" ").map(Number) ?? [];
    const rows = COUNTS.flatMap((name, at) =>
      numbers[at] ? h("div", {}, h("dt", { class: "muted" }, name), h("dd", {}, grouped(numbers[at]))) : [],
    );
    this.#root.replaceChildren(
      h("h2", {}, "A binary design"),
      h("p", { class: "muted" }, `Its ${size(bytes.length)} are checked as they are, and cannot be edited here.`),
      h("dl", {}, ...rows),
    );
  }
}

define("ravel-aiger", RavelAiger);
