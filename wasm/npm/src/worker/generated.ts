// Instantiates the code that the engine generates for a spec. The other side is `wasm/src/compiler.rs`.

export function tableLength(table: WebAssembly.Table): number {
  return table.length;
}

export function install(
  bytes: Uint8Array,
  memory: WebAssembly.Memory,
  table: WebAssembly.Table,
  slots: number,
): boolean {
  try {
    // A view of shared memory cannot be compiled.
    const module = new WebAssembly.Module(bytes.slice());
    const runtime: WebAssembly.ModuleImports = {};
    for (const { kind, name } of WebAssembly.Module.imports(module)) {
      if (kind === "function") runtime[name] = table.get(Number(name)) as WebAssembly.ImportValue;
    }
    table.grow(Math.max(0, slots - table.length));
    new WebAssembly.Instance(module, { runtime, host: { memory, table } });
    return true;
  } catch {
    return false;
  }
}
