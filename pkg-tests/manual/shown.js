// Compares what a page shows with the real text.

/** Times differ from run to run, and so does the padding beside them. */
const lines = (text) =>
  text
    .replace(/\b(?:under )?\d[\d.,]* (?:µs|ms|s)\b/g, "TIME")
    .split("\n")
    .map((line) => line.trim().replace(/\s+/g, " "))
    .filter(Boolean);

const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** In `shown`, a line `...` stands for any lines, and `...` within a line for any text there. */
export function fits(shown, real, { excerpt = false } = {}) {
  const pattern = (line) => (line === "..." ? "(?:.*\n)*?" : `${line.split("...").map(escape).join(".*")}\n`);
  const wanted = lines(excerpt ? `...\n${shown}\n...` : shown).map(pattern);
  const text = lines(real).map((line) => `${line}\n`);
  return new RegExp(`^${wanted.join("")}$`).test(text.join(""));
}
