// <ravel-certified>: offers the certificate that Certify has made, or says why there is none.

import type { Report } from "ravel-check";
import { prose } from "../../../wasm/npm/src/ui/diagnostic.js";
import { define, h, shadow } from "../../../wasm/npm/src/ui/dom.js";
import { download } from "../../../wasm/npm/src/ui/download.js";
import { upgrade } from "../../../wasm/npm/src/ui/properties.js";
import { verify } from "./certificate.js";
import css from "./certified.css";
import common from "./common.css";
import { ICONS, type Result, button, size, stem } from "./result.js";

function whyNone({ verdict, diagnostics }: Report): string {
  const given = diagnostics.find((it) => it.code === "no-certificate")?.message;
  if (given) return given.replace(/^there is no certificate: /, "");
  return verdict === "error" ? "an error left no verdict to certify" : "the check ended before it had a verdict";
}

class RavelCertified extends HTMLElement {
  readonly #root = shadow(this, common + css);

  constructor() {
    super();
    upgrade(this);
  }

  set result({ report, certificate, project, workers }: Result) {
    if (!certificate) {
      const reason = h("p", {}, h("strong", {}, "No certificate: "), ...prose(whyNone(report)), ".");
      this.#root.replaceChildren(h("div", { class: "strip warn" }, reason));
      return;
    }
    const file = new File([certificate], `${stem(project.spec)}.cert`);
    const what = h(
      "strong",
      {},
      report.verdict === "holds" ? "Certificate of the proof" : "Certificate of the violation",
    );
    const check = () => {
      verify([file], project.files ?? {}, workers);
    };
    const save = () => {
      download(file.name, file, "application/octet-stream");
    };
    const strip = h(
      "div",
      { class: "strip" },
      h("p", {}, what, h("br"), h("span", { class: "muted" }, `${file.name} · ${size(file.size)}`)),
      button(ICONS.seal, "Verify", check, "Verify the certificate"),
      button(ICONS.download, "Download", save, "Download the certificate"),
    );
    this.#root.replaceChildren(strip);
  }
}

define("ravel-certified", RavelCertified);
