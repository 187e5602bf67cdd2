// Registers the elements for designs and certificates. None of this is part of the first load.

import "./aiger.js";
import "./certified.js";
import "./design.js";

export { verify } from "./certificate.js";
