/**
 * Turns a mod's files into plain data that a sandbox can load. Types are stripped and lines are marked, and all code
 * stays on the line where its author wrote it. No mod code runs here.
 */

import { describeLocation, InputError, type Problem } from "../common/errors.ts";
import { Hash } from "../common/hash.ts";
import { parseJsonFile } from "../common/json-file.ts";
import { API_VERSION, MAX_DISTINCT_FAULTS, MAX_SOURCE_BYTES, MAX_SOURCE_FILES } from "../common/limits.ts";
import { DIRECTIVE } from "../common/program.ts";
import { suggest } from "../common/suggest.ts";
import type { Compilation, Sources } from "../compiler/index.ts";
import { editsToFill, sourcesOf } from "./fast-functions.ts";
import { joinPath, specifiersOfNamedImports } from "./imports.ts";
import { markLines } from "./line-marks.ts";
import { MANIFEST_FILE, type Manifest, parseManifest } from "./manifest.ts";
import { type CompiledMod, findModule, isCodeFile, type ModSource, type Module, RESERVED_ID, rootOf } from "./mod.ts";
import { namesOf } from "./module-names.ts";
import { type Files, isJson, type ParsedScript, parseScripts } from "./scripts.ts";
import { applyEdits, type Edit, isTypeScript } from "./syntax.ts";
import { prepareForStripping, refuseUnsupported, stripTypes } from "./typescript.ts";

/** The compiler of `"use fast"` functions is handed in, so that an asynchronous caller can import it on demand. */
type CompileFunctions = (sources: Sources) => Compilation;

export const asksForCompiler = ({ files }: ModSource): boolean =>
  Object.entries(files).some(([path, text]) => isCodeFile(path) && text.includes(DIRECTIVE));

function compileScript({ path: file, text: source, nodes }: ParsedScript, fills: readonly Edit[]): Module {
  refuseUnsupported(file, nodes);
  const marks = [...markLines(file, nodes), ...fills];
  const code = isTypeScript(file)
    ? stripTypes(file, applyEdits(source, [...marks, ...prepareForStripping(source, nodes)]))
    : applyEdits(source, marks);
  return { code, names: namesOf(nodes) };
}

/** An export for each key takes ops to load, so they are made only for a file that is imported by its keys. */
function compileJson(file: string, source: string, isImportedByKey: boolean): string {
  const [value, json] = parseJsonFile(file, source, (parsed) => [parsed, JSON.stringify(parsed)] as const);
  if (!isImportedByKey || typeof value !== "object" || value === null) return `export default ${json};`;
  const keys = Object.keys(value).filter((key) => key !== "default");
  const exports = keys.map(
    (key, index) => `const v${index} = all[${JSON.stringify(key)}]; export { v${index} as ${JSON.stringify(key)} };`,
  );
  return `const all = ${json}; export default all; ${exports.join("")}`;
}

/** A file that does not compile is a problem only if something imports it. */
function compileModules(
  source: ModSource,
  files: Files,
  main: string,
  compileFunctions: CompileFunctions | undefined,
): Pick<CompiledMod, "modules" | "program"> {
  const scripts = parseScripts(source, files);
  const { problems = [], fills = [], program } = compileFunctions?.(sourcesOf(source.id, main, scripts)) ?? {};
  const namedImports = new Set(
    scripts.flatMap(({ path, body }) => specifiersOfNamedImports(body).map((specifier) => joinPath(path, specifier))),
  );
  const compile = (file: string, text: string): Module => {
    const script = scripts.find(({ path }) => path === file);
    try {
      if (!script) return { code: isJson(file) ? compileJson(file, text, namedImports.has(file)) : text };
      const edits = [...fills].flatMap(([declared, slot]) =>
        declared.file === script ? editsToFill(source.id, declared, slot) : [],
      );
      return compileScript(script, edits);
    } catch (error) {
      if (error instanceof InputError) return { problem: error.toProblem() };
      throw error;
    }
  };
  const root = rootOf(source);
  const jsonLast = files.toSorted(([a], [b]) => Number(isJson(a)) - Number(isJson(b)));
  const modules = Object.fromEntries(jsonLast.map(([path, text]) => [root + path, compile(root + path, text)]));
  return { modules: withRefusals(modules, main, problems), ...(program && { program }) };
}

/** What the compiler refuses stops the mod from loading. A syntax error is reported first, as it may be the cause. */
function withRefusals(
  modules: CompiledMod["modules"],
  main: string,
  problems: readonly Problem[],
): CompiledMod["modules"] {
  const distinct = [...new Map(problems.toReversed().map((one) => [describeLocation(one), one])).values()];
  const [first, ...others] = distinct.sort((a, b) =>
    a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : `${a.file}` < `${b.file}` ? -1 : 1,
  );
  if (!first) return modules;
  const syntaxError = Object.values(modules).find(
    (module) => "problem" in module && module.problem.file === first.file,
  );
  return {
    ...modules,
    [main]: syntaxError ?? { problem: { ...first, others: others.slice(0, MAX_DISTINCT_FAULTS - 1) } },
  };
}

function checkSize(files: [string, string][]): void {
  const size = files.reduce((sum, [, content]) => sum + content.length, 0);
  if (size > MAX_SOURCE_BYTES) throw new InputError(`The mod's code is over the limit of ${MAX_SOURCE_BYTES} bytes.`);
  if (files.length > MAX_SOURCE_FILES) throw new InputError(`The mod has over ${MAX_SOURCE_FILES} code files.`);
}

function findMain(id: string, root: string, manifest: Manifest, files: Files): string {
  const modules = Object.fromEntries(files.map(([path]) => [root + path, true]));
  const wanted =
    root === ""
      ? (Object.keys(modules)[0] ?? id)
      : (manifest.main ?? "main").replaceAll("\\", "/").replace(/^\.\//, "");
  const main = findModule(modules, root + wanted);
  if (main !== undefined) return main;
  const present = Object.keys(modules).map((path) => path.slice(root.length));
  const missing = manifest.main ?? "main.ts";
  const others = present.filter((path) => path !== MANIFEST_FILE);
  const advice = present.length > 1 ? ` ${suggest(missing, others)}` : "";
  throw new InputError(`The main file "${missing}" is missing.${advice}`, { file: root + MANIFEST_FILE, line: null });
}

/** Returns a placeholder for a mod that cannot be read or compiled. It has no modules, and holds the problem. */
export function unloadableMod(source: ModSource, error: InputError): CompiledMod {
  const hash = new Hash().text(error.message);
  for (const [path, content] of Object.entries(source.files)) if (isCodeFile(path)) hash.text(path).text(content);
  return {
    source,
    hash: hash.toString(),
    manifest: { api: API_VERSION },
    main: "",
    modules: {},
    problem: error.toProblem(),
  };
}

/** @param compileFunctions Has to be given if `asksForCompiler(source)`. */
export function compileFiles(source: ModSource, compileFunctions: CompileFunctions | undefined): CompiledMod {
  const { id } = source;
  const root = rootOf(source);
  const files = Object.entries(source.files)
    .filter(([path]) => isCodeFile(path))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  try {
    if (id.toLowerCase() === RESERVED_ID) throw new InputError(`The id "${RESERVED_ID}" is reserved. Rename the mod.`);
    checkSize(files);
    const manifestText = source.files[MANIFEST_FILE];
    const warnings: string[] = [];
    const manifest =
      manifestText === undefined
        ? { api: API_VERSION }
        : parseManifest(root + MANIFEST_FILE, manifestText, (warning) => warnings.push(warning));
    if (manifest.id !== undefined && manifest.id !== id)
      warnings.push(`${MANIFEST_FILE} gives the id "${manifest.id}", but a mod's id is the name of its folder.`);
    const main = findMain(id, root, manifest, files);
    const hash = files.reduce((sum, [path, text]) => sum.text(path).text(text), new Hash()).toString();
    return { source, hash, manifest, main, ...compileModules(source, files, main, compileFunctions), warnings };
  } catch (error) {
    if (error instanceof InputError) return unloadableMod(source, error);
    throw error;
  }
}
