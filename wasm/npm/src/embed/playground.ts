import { encodeLink } from "../link.js";
import type { Sources } from "./sources.js";

/** A playground serves this script from its folder `ravel/`. */
const HOME = /^([^?#]*\/)ravel\/[^/]*$/.exec(import.meta.url)?.[1];

/** The link that opens these files in the playground, if one is known and they fit. */
export async function playgroundLink(host: Element, sources: Sources): Promise<string | undefined> {
  const meta = document.querySelector('meta[name="ravel-playground"]');
  const address = host.getAttribute("playground") ?? meta?.getAttribute("content") ?? HOME;
  if (!address) return undefined;
  try {
    const url = new URL(address, document.baseURI);
    if (url.protocol !== "http:" && url.protocol !== "https:") return undefined;
    url.hash = await encodeLink({ ...sources, settings: { translate: true } });
    return url.href;
  } catch {
    return undefined;
  }
}
