/** Teaches Monaco what a mod can use: the SDK, the sandbox's globals, its libraries, its packages and the schemas. */

import { schemas, sdkTypes, standardTypes } from "virtual:editor-data";
import { jsonDefaults } from "monaco-editor/languages/features/json/register";
import { typescriptDefaults } from "monaco-editor/languages/features/typescript/register";
import { packageAt, SDK_MODULE, VENDOR_FOLDER } from "#runtime";
import { monaco } from "./monaco.ts";

export interface TypedMod {
  readonly id: string;
  /** The path of the main file, from the mods folder. */
  readonly main: string;
  readonly files: Readonly<Record<string, string>>;
}

/** Monaco's own enums stop short of these values of TypeScript's. */
const TYPESCRIPT = { es2024: 11, preserve: 200, bundler: 100, force: 3 };

/** @param file A path from the mods folder. */
export function uriOf(file: string): monaco.Uri {
  // Monaco takes any ending but .ts for JavaScript. TypeScript finds `a.mts.ts` for an import of `a.mts`.
  return monaco.Uri.file(`/${file.replace(/\.mts$/, ".mts.ts")}`);
}

/** JavaScript goes to TypeScript's worker too, which tells the two apart by their endings. */
export function languageOf(path: string): string {
  if (/\.m?[jt]s$/.test(path)) return "typescript";
  return path.endsWith(".json") ? "json" : path.endsWith(".md") ? "markdown" : "plaintext";
}

const extraFile = (file: string, content: string): { filePath: string; content: string } => ({
  filePath: uriOf(file).toString(true),
  content,
});

const ALWAYS_THERE = [
  ...Object.entries(sdkTypes).map(([name, text]) => extraFile(`node_modules/${SDK_MODULE}/${name}`, text)),
  ...Object.entries(standardTypes).map(([name, text]) => extraFile(`.rocketthink/lib/${name}`, text)),
  // The worker cannot read JSON as a module, so an import of data has no type.
  extraFile(".rocketthink/json.d.ts", 'declare module "*.json";'),
];

typescriptDefaults.setEagerModelSync(true);
typescriptDefaults.setExtraLibs(ALWAYS_THERE);
typescriptDefaults.setCompilerOptions({
  target: TYPESCRIPT.es2024 as number,
  module: TYPESCRIPT.preserve as number,
  moduleResolution: TYPESCRIPT.bundler as number,
  moduleDetection: TYPESCRIPT.force,
  noLib: true,
  skipLibCheck: true,
  strict: true,
  isolatedModules: true,
  allowImportingTsExtensions: true,
  allowJs: true,
  noEmit: true,
});

const MATCHES = { mod: "mod.json", scenario: "scenarios/**/*.json", map: "maps/**/*.json" } as const;

jsonDefaults.setDiagnosticsOptions({
  validate: true,
  comments: "ignore",
  trailingCommas: "ignore",
  enableSchemaRequest: false,
  schemaRequest: "ignore",
  // These addresses are where the `$schema` of a mod from `rocketthink new` leads.
  schemas: Object.entries(MATCHES).map(([name, pattern]) => ({
    uri: uriOf(`.rocketthink/${name}.schema.json`).toString(),
    fileMatch: [`**/${pattern}`],
    schema: schemas[name as keyof typeof MATCHES],
  })),
});

/** Added packages go in the mod's `node_modules`, where TypeScript looks for them. */
function packageFiles({ id, files }: TypedMod): typeof ALWAYS_THERE {
  return Object.entries(files).flatMap(([path, text]) =>
    packageAt(files, path) && /\.(m?ts|json)$/.test(path)
      ? extraFile(`${id}/node_modules${path.slice(VENDOR_FOLDER.length)}`, text)
      : [],
  );
}

function libraryFiles({ id, main, files }: TypedMod): typeof ALWAYS_THERE {
  const root = main.includes("/") ? `${id}/` : "";
  const scripts = Object.keys(files).filter((path) => languageOf(path) === "typescript" && !packageAt(files, path));
  const entry = JSON.stringify(`../../${main}`);
  return [
    ...scripts.map((path) => extraFile(root + path, files[path] ?? "")),
    extraFile(`node_modules/${id}/index.ts`, `export * from ${entry};`),
  ];
}

let lastImportable = "[]";

/** Sets what the open mod can import besides its own files and the SDK. */
export function setImportable(mod: TypedMod, libraries: readonly TypedMod[]): void {
  const files = [...[mod, ...libraries].flatMap(packageFiles), ...libraries.flatMap(libraryFiles)];
  if (JSON.stringify(files) !== lastImportable) typescriptDefaults.setExtraLibs([...ALWAYS_THERE, ...files]);
  lastImportable = JSON.stringify(files);
}
