// How a browser gets the package's other files.

/** A file may also be missing because a later release has taken its place. */
export const ADVICE = "; check the connection, or reload the page";

export async function download(url: URL): Promise<Response> {
  const response = await fetch(url).catch((cause: unknown) => {
    throw new Error(`${url.href} did not load${ADVICE}`, { cause });
  });
  if (!response.ok) throw new Error(`${url.href} gave status ${String(response.status)}${ADVICE}`);
  return response;
}

export async function compileFrom(url: URL): Promise<WebAssembly.Module> {
  const response = await download(url);
  // Streaming is quicker, but not every server names the type that it insists on.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

const copies = new Map<string, Promise<string>>();

/** A worker's script must have the page's origin. One from elsewhere is started from a copy, which does. */
export async function workerScript(url: URL): Promise<string> {
  if (url.origin === location.origin) return url.href;
  const copy =
    copies.get(url.href) ??
    download(url).then(async (response) =>
      URL.createObjectURL(new Blob([await response.arrayBuffer()], { type: "text/javascript" })),
    );
  copies.set(url.href, copy);
  try {
    return await copy;
  } catch (error) {
    // The network may be back for the next call.
    copies.delete(url.href);
    throw error;
  }
}
