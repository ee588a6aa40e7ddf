/** Bundles an installed package and all that it imports into one readable ES module that loads in the sandbox. */

import { writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { build, type Plugin } from "rolldown";
import { type Engine, InputError, inMiB, MAX_SOURCE_BYTES } from "#runtime";
import { checkGlobals, exportsOf } from "./trial.ts";

export interface Bundle {
  readonly code: string;
  readonly exports: readonly string[];
  /** The installed files that it was made from. */
  readonly files: readonly string[];
}

/**
 * Libraries such as lodash read the clock as they load, or test for a Date, by name or on the global object. The mod's
 * own code still has no `Date`.
 */
const STOPPED_CLOCK = `export class Date {
  constructor() { throw new TypeError("A mod has no clock: use world.time or rocket.age."); }
  static now() { return 0; }
}
export const global = /* @__PURE__ */ new Proxy(globalThis, { get: (real, key) => (key === "Date" ? Date : real[key]) });`;

/** A virtual module has no file. The bundler makes one for each module that a package's `browser` field leaves out. */
const isVirtual = (id: string): boolean => id.startsWith("\0");

/** Refuses an import that would leave the bundle incomplete, or put a file from elsewhere on this computer into it. */
function importCheck(project: string, refuse: (reason: string) => void): Plugin {
  return {
    name: "rocketthink:imports",
    async resolveId(specifier, importer, { kind }) {
      if (!importer) return null;
      const found = await this.resolve(specifier, importer, { kind });
      if (found && !found.external && (found.id.startsWith(project + sep) || isVirtual(found.id))) return found;
      if (isBuiltin(specifier)) refuse(`it needs Node's "${specifier}" module, which the sandbox does not have.`);
      else if (importer.startsWith(join(project, "entry")))
        refuse("it has no main entry, and only that can be bundled. If it is a folder, has it been built?");
      else refuse(`it imports "${specifier}", which is not in the package or its dependencies.`);
      return { id: specifier, external: true };
    },
  };
}

async function bundleEntry(project: string, entry: string): Promise<Omit<Bundle, "exports">> {
  const refusals: string[] = [];
  const clock = join(project, "stopped-clock.js");
  writeFileSync(clock, STOPPED_CLOCK);
  const input = join(project, "entry.js");
  writeFileSync(input, entry);
  const { output } = await build({
    input,
    cwd: project,
    platform: "browser",
    resolve: { mainFields: ["module", "browser", "main"] },
    tsconfig: false,
    logLevel: "silent",
    transform: {
      target: "es2023",
      define: { "process.env.NODE_ENV": '"production"' },
      inject: { Date: [clock, "Date"], "globalThis.Date": [clock, "Date"], global: [clock, "global"] },
    },
    plugins: [importCheck(project, (reason) => refusals.push(reason))],
    write: false,
    // The types carry the documentation, and comments would count towards the mod's limit.
    output: { format: "es", codeSplitting: false, comments: { legal: true, annotation: false, jsdoc: false } },
  }).catch(({ message }: Error) => {
    throw new InputError(
      refusals[0] ??
        `it could not be bundled. ${stripVTControlCharacters(message).split("\n").filter(Boolean).slice(1, 3).join(" ")}`,
    );
  });
  if (refusals[0]) throw new InputError(refusals[0]);
  const [{ code, moduleIds }] = output;
  if (code.length > MAX_SOURCE_BYTES)
    throw new InputError(
      `it is too large: ${Math.ceil(code.length / 1024)} KiB, and a mod's code may be ${inMiB(MAX_SOURCE_BYTES)}.`,
    );
  return { code, files: moduleIds.filter((id) => !isVirtual(id)) };
}

/** A CommonJS package's exports are known only once it has run, so a first bundle is loaded to list them. */
export async function bundlePackage(engine: Engine, project: string, name: string): Promise<Bundle> {
  const from = `from ${JSON.stringify(name)}`;
  const whole = await bundleEntry(project, `import * as all ${from}; export default all;`);
  checkGlobals(whole.code);
  const exports = exportsOf(engine, whole.code);
  const bundle = await bundleEntry(
    project,
    `export { ${exports.map((key) => JSON.stringify(key)).join(", ")} } ${from};`,
  );
  return { ...bundle, exports };
}
