/** Makes the files of one added package, as they are kept in a mod. */

import { digest, type Engine, InputError, PACKAGE_MAIN } from "#runtime";
import { bundlePackage } from "./bundle.ts";
import { type Declarations, gatherDeclarations, untypedDeclarations } from "./declarations.ts";
import { type NpmProject, readPackageJson } from "./install.ts";
import { licencesOf } from "./licences.ts";

const VENDOR_FORMAT = 1;
const MANIFEST = "package.json";

export interface VendoredPackage {
  readonly name: string;
  readonly summary: string;
  /** Keyed by path inside the package's folder. */
  readonly files: ReadonlyMap<string, string>;
}

/** Git may change a file's line endings, which is no edit. */
function digestOfContents(files: ReadonlyMap<string, string>): string {
  const contents = [...files].filter(([path]) => path !== MANIFEST).sort(([a], [b]) => (a < b ? -1 : 1));
  return digest(Buffer.from(contents.flat().join("\0").replaceAll("\r\n", "\n")));
}

export function isAsAdded(files: ReadonlyMap<string, string>): boolean {
  return files.get(MANIFEST)?.includes(digestOfContents(files)) ?? false;
}

/** Many packages in the registry have their types in DefinitelyTyped's package of the same name. */
async function findDeclarations(project: NpmProject, name: string): Promise<Declarations | undefined> {
  const own = await gatherDeclarations(project.folder, name);
  if (own || !project.isFromRegistry(name)) return own;
  try {
    await project.install([`@types/${name.replace(/^@(.*)\//, "$1__")}`]);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
  return gatherDeclarations(project.folder, name);
}

export async function vendorPackage(engine: Engine, project: NpmProject, name: string): Promise<VendoredPackage> {
  const { code, exports, files: sources } = await bundlePackage(engine, project.folder, name);
  const typed = await findDeclarations(project, name);
  const declarations = typed ?? untypedDeclarations(exports);
  const { version, license } = readPackageJson(project.folderOf(name));
  const files = new Map([
    [PACKAGE_MAIN, code],
    ["LICENSE.txt", licencesOf([...sources, ...declarations.files])],
    ...declarations.contents,
  ]);
  const rocketthink = { format: VENDOR_FORMAT, sha256: digestOfContents(files) };
  const manifest = { name, version, license, main: PACKAGE_MAIN, types: declarations.main, rocketthink };
  files.set(MANIFEST, `${JSON.stringify(manifest, null, 2)}\n`);
  const facts = [
    `${Math.ceil(code.length / 1024)} KiB`,
    typeof license === "string" ? license : "no licence named",
    typed ? "with types" : "no types",
  ];
  return { name, files, summary: `${name} ${version} (${facts.join(", ")})` };
}
