/** As JSON. It throws where `JSON.stringify` would drop or change data, since the policy would then judge another call. */
export function faithful(value: unknown): string {
  if (value === undefined) throw new TypeError("it is undefined");
  return JSON.stringify(value, keep);
}

const CONTAINERS = ["[object Object]", "[object Array]"];

function keep(_name: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`JSON has no ${String(value)}`);
  if (typeof value === "function" || typeof value === "symbol") throw new TypeError(`JSON has no ${typeof value}`);
  if (typeof value === "object" && value !== null) {
    const kind = Object.prototype.toString.call(value);
    if (!CONTAINERS.includes(kind)) throw new TypeError(`JSON has no ${kind.slice("[object ".length, -1)}`);
  }
  return value;
}
