// Runs this machine's build of a program as if it had been run directly. It writes no file.
const { accessSync, constants, existsSync, readdirSync } = require("node:fs");
const { join } = require("node:path");

const programs = join(__dirname, "programs");
const windows = process.platform === "win32";

/** Node's own code for an error is 1, which would mean that shots differ. */
function fail(message) {
  console.error(`onionskin: ${message}`);
  process.exit(2);
}

function find(name) {
  const platform = `${process.platform}-${process.arch}`;
  if (!existsSync(join(programs, platform))) {
    const held = existsSync(programs) ? readdirSync(programs).join(", ") : "none";
    fail(`this package has no program for ${platform}. It has: ${held}. In a clone of Onionskin, "go install ./cmd/..." builds one.`);
  }
  const program = join(programs, platform, windows ? `${name}.exe` : name);
  try {
    accessSync(program, constants.X_OK);
  } catch (error) {
    fail(`cannot run ${program} (${error.code}). Install the package again, on a disk that lets programs run.`);
  }
  return program;
}

function supervise(program, args) {
  // Windows tells every program of a console itself, and can pass a signal on only by killing.
  const signals = windows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  for (const signal of signals) process.on(signal, () => windows || child.kill(signal));
  const child = require("node:child_process").spawn(program, args, { stdio: "inherit" });
  child.on("error", (error) => fail(`cannot run ${program} (${error.code})`));
  child.on("exit", (code, signal) => {
    // The second is for a signal that does not end Node, such as SIGPIPE.
    process.exitCode = code ?? 128 + require("node:os").constants.signals[signal];
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

module.exports = (name) => {
  const program = find(name);
  const args = process.argv.slice(2);
  // From version 22.15, Node can give its process to the program.
  if (process.execve && !windows) process.execve(program, [program, ...args], process.env);
  else supervise(program, args);
};
