// What an element needs to take its properties from any framework.

/** Whether two pieces of plain data are equal. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return (a ?? null) === (b ?? null);
  const [left, right] = [a as Record<string, unknown>, b as Record<string, unknown>];
  const names = Object.keys(left);
  return names.length === Object.keys(right).length && names.every((name) => same(left[name], right[name]));
}

/** A property that was set before the element was defined hides its setter. This passes it through. */
export function upgrade(element: HTMLElement): void {
  const prototype = Object.getPrototypeOf(element) as object;
  for (const [name, value] of Object.entries(element)) {
    if (Object.hasOwn(prototype, name) && Reflect.deleteProperty(element, name)) Reflect.set(element, name, value);
  }
}
