// The package as a user gets it: packed, and unpacked where only its declared dependencies can be found.
import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, tempFolder } from "./folders.ts";

/** @param others The user's own packages. */
export function installPackage(others = []) {
  const home = tempFolder({ "package.json": { type: "module" } });
  const installed = join(home, "node_modules/rocketthink");
  const tarball = execSync(`npm pack --ignore-scripts --silent "${ROOT}"`, { cwd: home, encoding: "utf8" })
    .trim()
    .split("\n")
    .at(-1);
  execSync(`tar -xzf ${tarball}`, { cwd: home });
  mkdirSync(dirname(installed));
  renameSync(join(home, "package"), installed);
  const manifest = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of [...Object.keys(manifest.dependencies), ...others]) {
    mkdirSync(dirname(join(home, "node_modules", name)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), join(home, "node_modules", name), "junction");
  }
  return { home, installed, manifest };
}
