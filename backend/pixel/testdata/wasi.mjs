// Runs a Go test binary built for GOOS=wasip1: go test -exec "node testdata/wasi.mjs"
import fs from "node:fs";
import v8 from "node:v8";
import { WASI } from "node:wasi";

// Node's fast WASI calls can start a garbage collection where V8 allows none, and crash once memory has grown.
v8.setFlagsFromString("--no-turbo-fast-api-calls");

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: { PWD: process.cwd() }, preopens: { "/": "/" }, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(fs.readFileSync(args[0]), wasi.getImportObject());
process.exit(wasi.start(instance));
