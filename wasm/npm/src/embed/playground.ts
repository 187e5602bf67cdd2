import { encodeLink } from "../link.js";
import type { Sources } from "./sources.js";

/** A playground serves this script from its folder `ravel/`. */
const HOME = /^([^?#]*\/)ravel\/[^/]*$/.exec(import.meta.url)?.[1];

/** What an element's attributes say about its checks. The playground gets the same, and so gives the same verdict. */
export function settings(host: Element): { noDeadlock: boolean; translate: boolean } {
  return { noDeadlock: host.hasAttribute("allow-deadlock"), translate: !host.hasAttribute("stored-translation") };
}

/** The link that opens these files in the playground, if one is known and they fit. */
export async function playgroundLink(host: Element, sources: Sources): Promise<string | undefined> {
  const meta = document.querySelector('meta[name="ravel-playground"]');
  const address = host.getAttribute("playground") ?? meta?.getAttribute("content") ?? HOME;
  if (!address) return undefined;
  try {
    const url = new URL(address, document.baseURI);
    if (url.protocol !== "http:" && url.protocol !== "https:") return undefined;
    url.hash = await encodeLink({ ...sources, settings: settings(host) });
    return url.href;
  } catch {
    return undefined;
  }
}
