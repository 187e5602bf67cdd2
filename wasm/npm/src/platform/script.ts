// How a browser gets the package's other files.

export async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} gave status ${String(response.status)}`);
  return response;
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
