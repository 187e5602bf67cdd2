// Fetching the gallery's files and hosted specs.

const PATIENCE_MS = 20_000;

/** The address of the text of the file that `address` names. GitHub's page for a file stands for the file. */
export function fileAddress(address: string, base: string): string {
  const url = new URL(address, base);
  if (url.protocol !== "https:" && url.protocol !== "http:") throw new Error("only http and https addresses are read");
  return url.href.replace(/^https:\/\/github\.com\/([^/]+\/[^/]+)\/blob\//, "https://raw.githubusercontent.com/$1/");
}

/** Nothing if there is no such file. It rejects with the reason, for the user. */
export async function fetchBytes(url: string, most: number): Promise<Uint8Array | undefined> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const fail = (reason: string) => (cause: unknown) => {
    const late = `its host cannot be reached, or is too slow to send it in ${String(PATIENCE_MS / 1000)} seconds`;
    throw new Error(signal.aborted ? late : reason, { cause });
  };
  const response = await fetch(url, { referrerPolicy: "no-referrer", signal }).catch(
    fail("its host cannot be reached, or does not let other sites read it (CORS)"),
  );
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(`its host answered with status ${String(response.status)}`);
  const [chunks, reader] = [[] as Uint8Array<ArrayBuffer>[], response.body?.getReader()];
  for (let size = 0, chunk; (chunk = (await reader?.read().catch(fail("the connection broke")))?.value);) {
    chunks.push(chunk);
    if ((size += chunk.length) > most) {
      await reader?.cancel();
      throw new Error(`it is larger than the limit of ${String(most >> 20)} MiB`);
    }
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
