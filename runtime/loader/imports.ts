/** Resolves imports. Only files in memory are considered, so no import can reach the disk. */

import type { Node } from "@babel/types";
import { InputError } from "../common/errors.ts";
import { closestMatch } from "../common/suggest.ts";
import { type CompiledMod, findModule, locateText, ownerOf, RESERVED_ID, rootOf } from "./mod.ts";
import { PACKAGE_MAIN, packageAt, packageFolder, packagesIn, splitSpecifier } from "./packages.ts";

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

/** The specifiers from which a module imports or exports anything but the default. */
export function specifiersOfNamedImports(body: readonly Node[]): string[] {
  return body.flatMap((node) => {
    if (node.type === "ExportAllDeclaration" || node.type === "ExportNamedDeclaration") return node.source?.value ?? [];
    const isNamed =
      node.type === "ImportDeclaration" && node.specifiers.some(({ type }) => type !== "ImportDefaultSpecifier");
    return isNamed ? node.source.value : [];
  });
}

export const COMMONJS_HINT =
  "Mods are ES modules, not CommonJS: use import and export, or `rocketthink add` for an npm package.";

function whyNotImportable({ source, manifest }: CompiledMod, specifier: string): string {
  const [name, subpath] = splitSpecifier(specifier);
  const added = packagesIn(source.files);
  if (subpath && added.includes(name))
    return `that subpath has not been added. Add ${name} again, which takes each subpath that the mod imports.`;
  const allowed = `a mod can import only "${SDK_MODULE}", its own files by paths that start with "./", the library mods in its mod.json, and added packages.`;
  const meant = closestMatch(specifier, [SDK_MODULE, ...Object.keys(manifest.dependencies ?? {}), ...added]);
  if (meant !== undefined && meant !== specifier) return `${allowed} Did you mean "${meant}"?`;
  const isPackageName = /^(@[\w.-]+\/)?\w[\w.-]*$/.test(name) && name !== RESERVED_ID;
  if (!isPackageName) return allowed;
  return `${allowed} For a library mod, list it under "dependencies" in a mod.json. For an npm package, run: rocketthink add ${source.id} ${name}`;
}

const withoutEnding = (path: string): string => path.replace(/\.m?[jt]s$/, "");

function whyNotFound({ source }: CompiledMod, path: string): string {
  const near = closestMatch(withoutEnding(path), Object.keys(source.files).map(withoutEnding));
  return `the mod has no such file.${near === undefined ? "" : ` Did you mean "${near}"?`}`;
}

/**
 * Returns the module's name, or else a function that gives the reason why it cannot be imported. The reason can hold a
 * spelling suggestion, which is too slow to make for a caller that will not show it.
 */
export function findImport(linked: CompiledMod, importer: string, specifier: string): string | (() => string) {
  if (specifier === SDK_MODULE) return specifier;
  const mod = ownerOf(linked, importer);
  if (!/^\.\.?(\/|$)/.test(specifier)) {
    const declared = Object.keys(mod.manifest.dependencies ?? {});
    const library = linked.libraries?.find(({ source }) => source.id === specifier && declared.includes(specifier));
    if (library) return library.main;
    const bundle = packageFolder(specifier) + PACKAGE_MAIN;
    const { files } = mod.source;
    if (Object.hasOwn(files, bundle) && packageAt(files, bundle) !== undefined) return rootOf(mod.source) + bundle;
    return () => whyNotImportable(mod, specifier);
  }
  if (/\.c[jt]s$/.test(specifier)) return () => COMMONJS_HINT;
  const root = rootOf(mod.source);
  if (root === "") return () => "a lone file has no others. Move it to a folder with a mod.json.";
  const path = joinPath(importer.slice(root.length), specifier);
  if (path === undefined) return () => "it is outside the mod's folder.";
  return findModule(mod.modules, path === "" ? `${root}index` : root + path) ?? (() => whyNotFound(mod, path));
}

/** Returns the module's name, or throws an InputError that points at the import. */
export function resolveImport(linked: CompiledMod, importer: string, specifier: string): string {
  const found = findImport(linked, importer, specifier);
  if (typeof found === "string") return found;
  const location = locateText(ownerOf(linked, importer), importer, `"${specifier}"`, `'${specifier}'`);
  throw new InputError(`Cannot import "${specifier}": ${found()}`, location);
}
