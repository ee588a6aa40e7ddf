// Runs the built command, as a user would.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ROOT } from "./folders.ts";

export const CLI = join(ROOT, "dist/node/cli.js");

/**
 * V8 optimises hot functions on other threads, which is a third of all that a short command costs and is of no use to
 * it. This flag, which only some versions of Node have, makes V8 wait ten times as long.
 */
const V8_FLAGS =
  import.meta.env.MODE !== "bench" && execFileSync(process.execPath, ["--v8-options"]).includes("--interrupt-budget (")
    ? ["--interrupt-budget=700000"]
    : [];

/** @param script A script's path, or a list of Node's flags that ends with one. */
export function startCli(cwd, args, script = CLI) {
  const child = spawn(process.execPath, [V8_FLAGS, script, args].flat(), { cwd });
  const running = { child, stdout: "", stderr: "", exited: once(child, "close").then(([status]) => status) };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      running[stream] += text;
    });
  }
  /** Resolves with the first match of the pattern in the command's output. */
  running.waitFor = (pattern, stream = "stdout") =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(running[stream]);
        if (match) resolve(match);
      };
      child[stream].on("data", look);
      running.exited.then(() =>
        reject(new Error(`It ended without printing ${pattern}:\n${running.stdout}${running.stderr}`)),
      );
      look();
    });
  running.stop = () => {
    child.kill();
    return running.exited;
  };
  return running;
}

export async function cli(cwd, ...args) {
  const running = startCli(cwd, args);
  const status = await running.exited;
  return { status, stdout: running.stdout, stderr: running.stderr };
}

export async function startServer(cwd, args = ["play", "--port", "0"], script = CLI) {
  const running = startCli(cwd, [...args, "--no-open"], script);
  const [url, port] = await running.waitFor(/http:\/\/127\.0\.0\.1:(\d+)\/\S*/);
  return Object.assign(running, { url, port: Number(port) });
}

/** On loopback alone, so that a test opens nothing to the network. */
export async function startHost(cwd, args = []) {
  const running = startCli(cwd, ["host", "--bind", "127.0.0.1", "--port", "0", "--no-open", ...args]);
  const [, guestUrl, port, hostUrl] = await running.waitFor(/join at (http:\S+:(\d+)\/#\w+)\n.* is (http:\S+)\n/);
  return Object.assign(running, { guestUrl, hostUrl, port: Number(port) });
}
