// Registers the elements for proofs and induction. None of this is part of the first load.

import "./findings.js";
import "./induction.js";
