/** Where a mod keeps the npm packages that `rocketthink add` has bundled for it. */

export const VENDOR_FOLDER = "vendor";
export const PACKAGE_MAIN = "index.js";

type Files = Readonly<Record<string, unknown>>;

/** Splits `@scope/name/part` into the package's name and the rest. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const [, name = specifier, subpath = ""] = /^((?:@[^/]*\/)?[^/]*)(.*)$/s.exec(specifier) ?? [];
  return [name, subpath];
}

export const packageFolder = (name: string): string => `${VENDOR_FOLDER}/${name}/`;

/** Returns the name of the added package that holds this path inside a mod, if one does. */
export function packageAt(files: Files, path: string): string | undefined {
  if (!path.startsWith(`${VENDOR_FOLDER}/`)) return undefined;
  const [name] = splitSpecifier(path.slice(VENDOR_FOLDER.length + 1));
  return ["package.json", PACKAGE_MAIN].every((file) => Object.hasOwn(files, packageFolder(name) + file))
    ? name
    : undefined;
}

export function packagesIn(files: Files): string[] {
  return [...new Set(Object.keys(files).flatMap((path) => packageAt(files, path) ?? []))];
}
