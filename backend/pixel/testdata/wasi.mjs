// Runs a Go test binary built for GOOS=wasip1: go test -exec "node testdata/wasi.mjs"
import fs from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: { PWD: process.cwd() }, preopens: { "/": "/" }, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(fs.readFileSync(args[0]), wasi.getImportObject());
process.exit(wasi.start(instance));
