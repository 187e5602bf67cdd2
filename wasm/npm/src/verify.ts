// Checking a certificate, for the API and the command alike.

import type { Verification, VerifyOptions } from "./api.js";
import { request } from "./options.js";
import type { Runner } from "./runner.js";
import { withoutClaim } from "./unanswered.js";

/** The file, its inflated contents and a copy of those have to fit in WebAssembly's memory at once. */
export const CERTIFICATE_BYTES = 512 << 20;

export async function verify(runner: Runner, certificate: Uint8Array, options: VerifyOptions): Promise<Verification> {
  if (certificate.length > CERTIFICATE_BYTES) {
    const limit = `${String(CERTIFICATE_BYTES >> 20)} MiB`;
    return withoutClaim(
      "unknown",
      `it is larger than the ${limit} that WebAssembly has room for; use the native binary`,
    );
  }
  const { against, files, signal, ...limits } = options;
  // The job may have to wait, so it holds copies. That of a view also leaves the rest of its buffer behind.
  const bytes = certificate.length > 0 ? new Uint8Array(certificate) : new Uint8Array();
  const task = { kind: "verify" as const, certificate: bytes, against: [...(against ?? [])] };
  const job = { task, request: request({ spec: "", ...limits }), files: files ? { ...files } : undefined };
  const outcome = await runner.run(job, { signal });
  return "standing" in outcome ? outcome : withoutClaim("unknown", outcome.reason);
}
