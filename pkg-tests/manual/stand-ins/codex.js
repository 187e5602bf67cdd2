// Keeps `ravel doctor` from starting a real one.

console.log("1.0");
