// `ravel-check/markdown`: a plugin for markdown-it.

import { findSamples, type Sample } from "./fences.js";

/** What the plugin needs of markdown-it. */
export interface Parser {
  core: { ruler: { after(rule: string, name: string, run: (state: ParserState) => void): void } };
}

/** What the plugin needs of markdown-it's state. */
export interface ParserState {
  tokens: { type: string; info: string; content: string; map: [number, number] | null }[];
  env: unknown;
}

/** Turns each fence that declares a verdict into a `<ravel-spec>`. A faulty setting makes rendering throw. */
export default function ravelSpecs(parser: Parser): void {
  parser.core.ruler.after("block", "ravel-spec", (state) => {
    const { samples, problems } = findSamples(state.tokens);
    const { relativePath } = (state.env ?? {}) as { relativePath?: string };
    const place = relativePath ? `${relativePath}:` : "line ";
    const errors = problems.map(({ line, message, hint }) => `${place}${String(line)}: ${message}; ${hint}`);
    if (errors.length > 0) throw new Error(errors.join("\n"));

    // One sample may read the fence of another, so all are written before any is replaced.
    for (const [{ fence, files }, content] of samples.map((sample) => [sample, element(sample)] as const)) {
      Object.assign(fence.token, { type: "html_block", info: "", content });
      // A configuration that has prose of its own stays where it is.
      const at = state.tokens.indexOf(fence.token) + 1;
      if ([...files.values()].some(({ token, module }) => !module && token === state.tokens[at])) {
        state.tokens.splice(at, 1);
      }
    }
  });
}

/** `v-pre` tells Vue that there is no component and no template here. */
function element({ fence, files }: Sample): string {
  const flags = (["readonly", "autocheck"] as const).filter((flag) => fence.settings[flag]);
  const blocks = [...files].map(
    ([name, { token }]) => `<pre data-file="${escape(name)}"><code>${escape(token.content)}</code></pre>`,
  );
  return `<${["ravel-spec", "v-pre", ...flags].join(" ")}>${blocks.join("")}</ravel-spec>\n`;
}

/** Braces too, for the template languages that run after Markdown. */
function escape(text: string): string {
  return text.replace(/[&<>"{}]/g, (character) => `&#${String(character.charCodeAt(0))};`);
}
