// Cargo's runner for a `wasm32-unknown-unknown` program. It has no output there, and a panic traps.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exit(instance.exports.main(0, 0));
