/** Resolves imports. Only files in memory are considered, so no import can reach the disk. */

import { InputError } from "../common/errors.ts";
import { closestMatch } from "../common/suggest.ts";
import { type CompiledMod, findModule, locateText, ownerOf, rootOf } from "./mod.ts";

export const SDK_MODULE = "rocketthink/sdk";

/** Resolves a relative path against the file that names it. Returns undefined if the path climbs above the root. */
export function joinPath(importer: string, specifier: string): string | undefined {
  const parts = importer.split("/").slice(0, -1);
  for (const part of specifier.normalize("NFC").split("/")) {
    if (part === "..") {
      if (parts.pop() === undefined) return undefined;
    } else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

const withoutEnding = (path: string): string => path.replace(/\.m?[jt]s$/, "");

/** Returns the module's name, or throws an InputError that points at the import. */
export function resolveImport(linked: CompiledMod, importer: string, specifier: string): string {
  if (specifier === SDK_MODULE) return specifier;
  const mod = ownerOf(linked, importer);
  const refuse = (reason: string): never => {
    const quoted = [`"${specifier}"`, `'${specifier}'`];
    throw new InputError(`Cannot import "${specifier}": ${reason}`, locateText(mod, importer, ...quoted));
  };
  if (!/^\.\.?(\/|$)/.test(specifier)) {
    const declared = Object.keys(mod.manifest.dependencies ?? {});
    const library = linked.libraries?.find(({ source }) => source.id === specifier && declared.includes(specifier));
    if (library) return library.main;
    const meant = closestMatch(specifier, [SDK_MODULE, ...declared]);
    const allowed = `a mod can import only "${SDK_MODULE}", its own files by paths that start with "./", and the dependencies in its mod.json.`;
    return refuse(meant === undefined || meant === specifier ? allowed : `${allowed} Did you mean "${meant}"?`);
  }
  const root = rootOf(mod.source);
  if (root === "") return refuse("a lone file has no others. Move it to a folder with a mod.json.");
  const path = joinPath(importer.slice(root.length), specifier);
  if (path === undefined) return refuse("it is outside the mod's folder.");
  const found = findModule(mod.modules, path === "" ? `${root}index` : root + path);
  if (found !== undefined) return found;
  const own = Object.keys(mod.source.files).map(withoutEnding);
  const near = closestMatch(withoutEnding(path), own);
  return refuse(`the mod has no such file.${near === undefined ? "" : ` Did you mean "${near}"?`}`);
}
