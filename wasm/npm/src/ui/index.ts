// Registers the elements that the playground and the embed are made of.

import "./editor/index.js";
import "./trace/index.js";
import "./verdict.js";
