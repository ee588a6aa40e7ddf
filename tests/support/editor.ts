import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./folders.ts";

/** What an editor would report: TypeScript's output under the `tsconfig.json` in this folder. */
export function editorErrors(folder) {
  const args = [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", ".", "--pretty", "false"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  return stdout + stderr;
}
