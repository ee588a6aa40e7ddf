/** Writes the licence of every package whose code ends up in the page, its workers or the runtime. */

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

/** These reach the build inside another package's own bundle, or as bytes. */
const INDIRECT = ["@jitl/quickjs-wasmfile-release-sync", "eventemitter3"];
const bundled = new Set(INDIRECT);

/** MIT packages that are published without their licence file. The lines are from their repositories. */
const COPYRIGHTS: Record<string, string> = {
  tweakpane: "Copyright (c) 2016 cocopon <cocopon@me.com>",
  "@tweakpane/core": "Copyright (c) 2016 cocopon <cocopon@me.com>",
};

function licenceOf(root: string, name: string): string {
  const folder = join(root, "node_modules", name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (file) return readFileSync(join(folder, file), "utf8");
  const copyright = COPYRIGHTS[name];
  if (!copyright) throw new Error(`${name} is bundled, but has no licence file to pass on`);
  return readFileSync(join(root, "LICENSE"), "utf8").replace(/^Copyright.*/m, copyright);
}

function notice(root: string, name: string): string {
  const manifest = readFileSync(join(root, "node_modules", name, "package.json"), "utf8");
  const { version, license } = JSON.parse(manifest) as Record<string, string>;
  return `## ${name} ${version} (${license})\n\n\`\`\`\n${licenceOf(root, name).trim()}\n\`\`\`\n`;
}

/** Workers are built apart, so they need an instance of their own. All instances add to one list. */
export function noticesPlugin(root: string): Plugin {
  return {
    name: "rocketthink:notices",
    apply: "build",
    generateBundle(_options, bundle): void {
      for (const id of Object.values(bundle).flatMap((output) => (output.type === "chunk" ? output.moduleIds : []))) {
        const name = /.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(id)?.[1];
        if (name) bundled.add(name.replace("\\", "/"));
      }
    },
    writeBundle(): void {
      const notices = [...bundled].sort().map((name) => notice(root, name));
      // It goes with the page, since the page is what gets passed on.
      mkdirSync(join(root, "dist/client"), { recursive: true });
      writeFileSync(
        join(root, "dist/client/THIRD-PARTY-NOTICES.md"),
        ["# Third-party notices\n", ...notices].join("\n"),
      );
    },
  };
}
