// The words after a fence's language, such as `verdict=violated invariant=Safe`.

import type { Verdict } from "../../generated/types.js";

export interface Settings {
  verdict?: Verdict;
  invariant?: string;
  property?: string;
  deadlock?: true;
  code?: string;
  readonly?: true;
  autocheck?: true;
}

/** What the author has to change. */
export interface Mistake {
  message: string;
  hint: string;
}

interface Rule {
  /** A setting without this takes no value. */
  value?: [pattern: RegExp, description: string];
  /** The verdict that it says more about. */
  detail?: Verdict;
}

const RULES: Record<keyof Settings, Rule> = {
  verdict: { value: [/^(holds|violated|error|unknown)$/, "holds, violated, error or unknown"] },
  invariant: { value: [/^[\w!]+$/, "the name of an invariant"], detail: "violated" },
  property: { value: [/^[\w!]+$/, "the name of a property"], detail: "violated" },
  deadlock: { detail: "violated" },
  code: { value: [/^[a-z-]+$/, "the code of an error, such as unknown-name"], detail: "error" },
  readonly: {},
  autocheck: {},
};

/** Docs generators' own marks: highlighted lines, line numbers, and two forms of title. */
const FOREIGN = /\{[\d,\s-]+\}|:(no-)?line-numbers(=\d+)?|\[[^\]=]*\]|\btitle="[^"]*"/g;

/** `text` is the info string without its language. */
export function readSettings(text: string): Settings | Mistake {
  const settings: Record<string, string | true> = {};
  let detailed: string | undefined;
  for (const word of text.replace(FOREIGN, " ").match(/[^\s,]+/g) ?? []) {
    const [, name = "", value] = /^([^=]*)(?:="?(.*?)"?)?$/.exec(word) ?? [];
    if (!Object.hasOwn(RULES, name)) {
      return { message: `there is no setting \`${name}\``, hint: `the settings are ${Object.keys(RULES).join(", ")}` };
    }
    const rule = RULES[name as keyof Settings];
    if (name in settings) return { message: `\`${name}\` is set twice`, hint: "remove one of them" };
    if (rule.value ? !rule.value[0].test(value ?? "") : value !== undefined) {
      const hint = rule.value ? `after \`${name}=\`, write ${rule.value[1]}` : `write just \`${name}\``;
      return { message: `\`${word}\` is not a valid setting`, hint };
    }
    if (rule.detail && detailed) {
      return { message: `\`${detailed}\` and \`${name}\` exclude each other`, hint: "a check has only one outcome" };
    }
    if (rule.detail) detailed = name;
    settings[name] = value ?? true;
  }
  for (const name of Object.keys(settings)) {
    const { detail } = RULES[name as keyof Settings];
    if (detail ? settings.verdict !== detail : !settings.verdict) {
      return { message: `\`${name}\` does not fit the verdict`, hint: `it goes with \`verdict=${detail ?? "..."}\`` };
    }
  }
  return settings;
}
