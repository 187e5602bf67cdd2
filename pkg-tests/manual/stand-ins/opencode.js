// Stands in for opencode. `coordination-opencode.test.js` runs the real one.

import "./my-agent.js";
