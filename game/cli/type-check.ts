/** Runs TypeScript on copies of a mod's files, so that it sees only what the sandbox would, and no user config. */

import { spawnSync } from "node:child_process";
import fs, { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import module from "node:module";
import { tmpdir } from "node:os";
import path, { join } from "node:path";
import url from "node:url";
import { type CompiledMod, rootOf } from "#runtime";
import { writeTree } from "../server/files.ts";
import { SDK_TYPES } from "../server/package.ts";
import { compilerOptions } from "./editor-setup.ts";

export interface Diagnostic {
  /** The path relative to the mods folder. Null for a diagnostic about the run as a whole. */
  readonly file: string | null;
  readonly line: number;
  readonly column: number;
  /** Types are optional in JavaScript, so a diagnostic in a JavaScript file is only a warning. */
  readonly severity: "error" | "warning";
  readonly message: string;
}

/** An untrusted mod's types can be written so that checking them never ends. */
const TIMEOUT_MS = 60_000;
/** Matches the "… implicitly has an 'any' type" errors, which are normal in JavaScript. */
const IMPLICIT_ANY = /^TS70\d\d/;

function parseDiagnostics(output: string): Diagnostic[] {
  return output
    .split(/\r?\n(?! )/)
    .filter(Boolean)
    .flatMap((text): Diagnostic | [] => {
      const [, file = null, line, column, message = text] = /^(.+?)\((\d+),(\d+)\): error (.*)$/s.exec(text) ?? [];
      const isJavaScript = file !== null && /\.m?js$/.test(file);
      if (isJavaScript && IMPLICIT_ANY.test(message)) return [];
      return {
        file,
        line: Number(line),
        column: Number(column),
        severity: isJavaScript ? "warning" : "error",
        message,
      };
    });
}

/** TypeScript's `bin/tsc` starts the native compiler as a child, which would outlive a timeout that killed its parent. */
async function nativeCompiler(): Promise<string> {
  const manifest = url.pathToFileURL(module.createRequire(import.meta.url).resolve("typescript/package.json"));
  const { default: getExePath } = await import(/* @vite-ignore */ new URL("lib/getExePath.js", manifest).href);
  return getExePath({ fs, module, path, url });
}

export async function typeCheck(mod: CompiledMod, timeout = TIMEOUT_MS): Promise<Diagnostic[]> {
  const folder = mkdtempSync(join(tmpdir(), "rocketthink-check-"));
  try {
    const libraries = mod.libraries ?? [];
    for (const { source } of [mod, ...libraries]) writeTree(join(folder, rootOf(source)), Object.entries(source.files));
    const paths = Object.fromEntries(libraries.map(({ source, main }) => [source.id, [`./${main}`]]));
    const options = { ...compilerOptions(SDK_TYPES, paths), checkJs: true, skipLibCheck: true };
    writeFileSync(
      join(folder, "tsconfig.json"),
      JSON.stringify({ compilerOptions: options, files: [`./${mod.main}`, join(SDK_TYPES, "index.d.ts")] }),
    );
    const { stdout, stderr, error } = spawnSync(await nativeCompiler(), ["-p", ".", "--pretty", "false"], {
      cwd: folder,
      encoding: "utf8",
      timeout,
      killSignal: "SIGKILL",
    });
    return parseDiagnostics(error ? `TypeScript did not finish: ${error.message}` : stdout + stderr);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
