// In the bundles for Node, `bundle.js` puts `node.ts` in the place of this file.

export { platform } from "./browser.js";
