//! Goals decided on the decision diagram of all reachable markings.
