/**
 * Checks a pack's paths. Writing and reading use the same rules, so any pack that is written installs on any system.
 */

import { InputError } from "../common/errors.ts";
import { caseKey, whyUnportable } from "../common/file-names.ts";
import { MAX_PATH_DEPTH, MAX_PATH_LENGTH } from "./limits.ts";

export function checkPaths(paths: Iterable<string>): void {
  const seen = new Map<string, { path: string; isFile: boolean }>();
  for (const full of paths) {
    const parts = full.split("/");
    if (full.length > MAX_PATH_LENGTH || parts.length > MAX_PATH_DEPTH) {
      throw new InputError(
        `"${full.slice(0, MAX_PATH_LENGTH)}" is over the limit of ${MAX_PATH_LENGTH} characters and ${MAX_PATH_DEPTH} levels.`,
      );
    }
    for (const [index, name] of parts.entries()) {
      const reason = whyUnportable(name);
      if (reason) throw new InputError(`The name "${name}" in "${full}" ${reason}.`);
      const path = parts.slice(0, index + 1).join("/");
      const isFile = index === parts.length - 1;
      const other = seen.get(caseKey(path));
      if (other && other.path !== path)
        throw new InputError(
          `"${other.path}" and "${path}" differ only by case, and would collide on macOS and Windows.`,
        );
      if (other && (isFile || other.isFile)) throw new InputError(`"${path}" is there twice.`);
      seen.set(caseKey(path), { path, isFile });
    }
  }
}
