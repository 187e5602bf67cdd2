// The little that has to be known of a module's text before the engine has loaded.

export function moduleName(text: string): string | undefined {
  return /----[ \t]*MODULE\s+(\w+)/.exec(text)?.[1];
}

/** Whether the configuration stands in the same file, as TLC allows. */
export function hasConfigBlock(text: string): boolean {
  return /^[ \t]*-{4,}[ \t]*CONFIG[ \t]/m.test(text);
}
