/** Writes the licence of every package whose code ends up in the page, its workers or the runtime. */

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

/** These packages have no module id in the build: they arrive inside another package's bundle, or as raw bytes. */
const INDIRECT = ["@jitl/quickjs-wasmfile-release-sync", "dompurify", "marked", "@vscode/diff"];
const bundled = new Set(INDIRECT);

/** MIT packages that are published without a licence file. The copyright lines are from their repositories. */
const COPYRIGHTS: Record<string, string> = {
  tweakpane: "Copyright (c) 2016 cocopon <cocopon@me.com>",
  "@tweakpane/core": "Copyright (c) 2016 cocopon <cocopon@me.com>",
};

function licenceOf(root: string, name: string): string {
  const folder = join(root, "node_modules", name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  // Monaco has TypeScript and other projects inside it, and lists their licences in a second file.
  const inner = readdirSync(folder).filter((entry) => /^ThirdPartyNotices/i.test(entry));
  if (file) return [file, ...inner].map((entry) => readFileSync(join(folder, entry), "utf8")).join("\n");
  const copyright = COPYRIGHTS[name];
  if (!copyright) throw new Error(`${name} is bundled, but has no licence file to pass on`);
  return readFileSync(join(root, "LICENSE"), "utf8").replace(/^Copyright.*/m, copyright);
}

function notice(root: string, name: string): string {
  const manifest = readFileSync(join(root, "node_modules", name, "package.json"), "utf8");
  const { version, license } = JSON.parse(manifest) as Record<string, string>;
  return `## ${name} ${version} (${license})\n\n\`\`\`\n${licenceOf(root, name).trim()}\n\`\`\`\n`;
}

/** Vite builds workers separately, so they need their own instance of the plugin. All instances add to `bundled`. */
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
      // The notices go in the page's folder, because the page is what users redistribute.
      mkdirSync(join(root, "dist/client"), { recursive: true });
      writeFileSync(
        join(root, "dist/client/THIRD-PARTY-NOTICES.md"),
        ["# Third-party notices\n", ...notices].join("\n"),
      );
    },
  };
}
