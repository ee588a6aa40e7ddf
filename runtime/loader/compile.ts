/**
 * Turns a mod's files into plain data that a sandbox can load. Types are stripped and nothing else changes, so line
 * numbers are preserved and the code that a user reads is the code that runs. No mod code runs here.
 */

import { transform } from "sucrase";
import { InputError, inFile } from "../common/errors.ts";
import { Hash } from "../common/hash.ts";
import { parseJsonFile } from "../common/json-file.ts";
import { API_VERSION, MAX_SOURCE_BYTES, MAX_SOURCE_FILES } from "../common/limits.ts";
import { suggest } from "../common/suggest.ts";
import { MANIFEST_FILE, type Manifest, parseManifest } from "./manifest.ts";
import { type CompiledMod, findModule, isCodeFile, type ModSource, type Module, RESERVED_ID, rootOf } from "./mod.ts";

/**
 * Sucrase silently drops a namespace and its contents. Without this check, the only symptom would be a missing name.
 */
function refuseNamespaces(file: string, source: string, code: string): void {
  const NAMESPACE = /^\s*(export\s+)?namespace\s+[\w$.]+\s*\{/;
  const kept = code.split("\n");
  const index = source.split("\n").findIndex((text, line) => NAMESPACE.test(text) && !NAMESPACE.test(kept[line] ?? ""));
  if (index < 0) return;
  throw new InputError(
    "A mod cannot have a namespace. Use a file of its own, or `declare namespace` for types alone.",
    { file, line: index + 1 },
  );
}

function stripTypes(file: string, source: string): string {
  try {
    return transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    if (error instanceof RangeError) throw new InputError("The code is nested too deeply.", inFile(file));
    if (!(error instanceof Error)) throw error;
    const [, message = error.message, line] = /^(.*) \((\d+):\d+\)$/s.exec(error.message) ?? [];
    throw new InputError(`SyntaxError: ${message}`, { file, line: line ? Number(line) : null });
  }
}

/** A file that does not compile is a problem only if something imports it. */
function compileModule(file: string, source: string): Module {
  try {
    if (/\.m?ts$/.test(file)) {
      const code = stripTypes(file, source);
      refuseNamespaces(file, source, code);
      return { code };
    }
    if (!file.endsWith(".json")) return { code: source };
    return { code: `export default ${parseJsonFile(file, source, JSON.stringify)};` };
  } catch (error) {
    if (error instanceof InputError) return { problem: error.toProblem() };
    throw error;
  }
}

function checkSize(files: [string, string][]): void {
  const size = files.reduce((sum, [, content]) => sum + content.length, 0);
  if (size > MAX_SOURCE_BYTES) throw new InputError(`The mod's code is over the limit of ${MAX_SOURCE_BYTES} bytes.`);
  if (files.length > MAX_SOURCE_FILES) throw new InputError(`The mod has over ${MAX_SOURCE_FILES} code files.`);
}

function findMain(id: string, root: string, manifest: Manifest, modules: CompiledMod["modules"]): string {
  const wanted = root === "" ? id : (manifest.main ?? "main").replaceAll("\\", "/").replace(/^\.\//, "");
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

/** Never throws on bad input. A mod that cannot be compiled has its `problem` set, which loading then reports. */
export function compileMod(source: ModSource): CompiledMod {
  const { id } = source;
  const root = rootOf(source);
  const files = Object.entries(source.files)
    .filter(([path]) => isCodeFile(path))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  try {
    if (id.toLowerCase() === RESERVED_ID) throw new InputError(`The id "${RESERVED_ID}" is reserved. Rename the mod.`);
    checkSize(files);
    const manifestText = source.files[MANIFEST_FILE];
    const manifest =
      manifestText === undefined ? { api: API_VERSION } : parseManifest(root + MANIFEST_FILE, manifestText);
    const modules = Object.fromEntries(files.map(([path, text]) => [root + path, compileModule(root + path, text)]));
    const hash = files.reduce((sum, [path, text]) => sum.text(path).text(text), new Hash()).toString();
    return { source, hash, manifest, main: findMain(id, root, manifest, modules), modules };
  } catch (error) {
    if (error instanceof InputError) return unloadableMod(source, error);
    throw error;
  }
}
