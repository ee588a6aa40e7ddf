// Installs and builds whatever is missing or stale, so that any npm script can be the first one run in a
// fresh clone. It is JavaScript on Node's built-ins alone, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const SOURCES = ["sdk", "runtime", "game", "vite.config.ts", "package.json", "package-lock.json"];

/** @param {string} command @param {string[]} args @param {boolean} shell @returns {void} */
function run(command, args, shell = false) {
  // Standard output belongs to whatever command comes next, such as `npm pack --json`.
  const { status } = spawnSync(command, args, { cwd: root, shell, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} name @param {string} script @param {string[]} args @returns {void} */
function runTool(name, script, args) {
  const folder = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  run(process.execPath, [join(folder, script), ...args]);
}

/** @param {string} path @returns {string[]} */
function filesUnder(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesUnder(join(path, name))) : [path];
}

/** @param {string} stampFile @param {string[]} inputs @param {() => void} make @returns {void} */
function whenStale(stampFile, inputs, make) {
  // npm leaves out the native packages that do not suit the Node and the system that it is run on.
  const hash = createHash("sha256").update(`${process.versions.node} ${process.platform} ${process.arch}`);
  for (const file of inputs.flatMap((input) => filesUnder(join(root, input)))) {
    hash.update(file.slice(root.length)).update(readFileSync(file));
  }
  const stamp = hash.digest("hex");
  const path = join(root, stampFile);
  if (existsSync(path) && readFileSync(path, "utf8") === stamp) return;
  make();
  writeFileSync(path, stamp);
}

// These are the versions in package.json's `engines`, which are those that every dependency supports.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (!((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major >= 24)) {
  console.error(
    `Rocketthink needs Node 20 (from 20.19), 22 (from 22.12), or 24 or later. This is ${process.versions.node}.`,
  );
  process.exit(1);
}

whenStale("node_modules/.rocketthink-installed", ["package-lock.json"], () => {
  if (process.argv.includes("--installed") && existsSync(join(root, "node_modules/vite"))) return;
  console.error("Installing dependencies…");
  // npm is a batch file on Windows, which only a shell can start.
  run("npm ci --ignore-scripts --include=dev --global=false --no-dry-run --no-audit --no-fund", [], true);
});

whenStale("dist/.built", SOURCES, () => {
  console.error("Building…");
  rmSync(join(root, "dist"), { recursive: true, force: true });
  // The declarations come first, because the page's editor is built with them.
  runTool("typescript", "bin/tsc", ["-p", "game/build/tsconfig.types.json"]);
  runTool("vite", "bin/vite.js", ["build", "--logLevel", "warn"]);
  // npm makes the command executable only when it links it, so a later build would break an earlier `npm link`.
  chmodSync(join(root, "dist/node/cli.js"), 0o755);
});
