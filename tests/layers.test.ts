// Holds every import in the source to the tables under "Layers" in docs/architecture.md, which are the only copy.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";
import { parse } from "@babel/parser";
import { traverseFast } from "@babel/types";
import { expect, test } from "vitest";
import { SHIPPED_IDS } from "../game/store/shipped.ts";
import { ROOT, tempFolder } from "./support/folders.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const namesIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, name]) => name);
const isWithin = (path, folder) => path === folder || path.startsWith(`${folder}/`);
/** Any other package may be imported from anywhere in `game/` and `runtime/`. */
const isRestricted = (name) => /^(phaser|rocketthink)(\/|$)|^#/.test(name);

/**
 * Reads two kinds of table. One headed "Folder" gives what each layer may import. One headed "In `some/folder`" puts
 * that folder's parts in order: a part imports only from its own row and the rows below.
 */
function readLayers(page) {
  const [section] = /^## Layers\n.*?(?=^## |(?!.))/ms.exec(page);
  const mayImport = new Map();
  const orders = [];
  for (const [table] of section.matchAll(/(^\|.*\n)+/gm)) {
    const [[heading], , ...rows] = table.match(/.+/g).map((line) => line.split("|").slice(1, -1));
    if (heading.trim() === "Folder") {
      for (const [cell, , imports] of rows) {
        const [layer] = namesIn(cell);
        const inFull = (name) => (name === "sdk" || isRestricted(name) ? name : `${layer.split("/")[0]}/${name}`);
        mayImport.set(layer, namesIn(imports).map(inFull));
      }
    } else {
      const [folder] = namesIn(heading);
      orders.push({ folder, rows: rows.map(([cell]) => namesIn(cell).map((name) => `${folder}/${name}`)) });
    }
  }
  return { mayImport, orders };
}

function specifiersIn(path, code) {
  const plugins = [["typescript", { dts: path.endsWith(".d.ts") }], ...(path.endsWith("x") ? ["jsx"] : [])];
  const found = [];
  traverseFast(parse(code, { sourceType: "module", plugins, createImportExpressions: true }), (node) => {
    const [first, second] = node.arguments ?? [];
    const isWorkerEntry = node.callee?.name === "URL" && second?.object?.type === "MetaProperty";
    if (isWorkerEntry && /\.[jt]sx?$/.test(first.value)) found.push(first.value.replace(/^(?!\.)/, "./"));
    else found.push((node.type === "TSImportType" ? node.argument : node.source)?.value);
  });
  return found.filter((specifier) => typeof specifier === "string");
}

/** Returns a line for each import that the layers refuse, and for each file that they give no place. */
function violations({ mayImport, orders }, files) {
  const layers = [...mayImport.keys()].sort((a, b) => b.length - a.length);
  // The row `runtime` is for the files at its top, so that a new folder there needs a row of its own.
  const layerOf = (path) =>
    layers.find((layer) => (layer === "runtime" ? posix.dirname(path) === layer : isWithin(path, layer)));
  const rowOf = (path, { rows }) => rows.findIndex((parts) => parts.some((part) => isWithin(path, part)));
  const ordersOf = (path) => orders.filter(({ folder }) => isWithin(path, folder));

  function isAllowed(path, specifier) {
    const layer = layerOf(path);
    const allowed = mayImport.get(layer);
    if (!specifier.startsWith(".")) {
      if (specifier === "#runtime") return isWithin(path, "game");
      const isClosed = layer === "sdk" || layer === "mods";
      return (
        allowed.some((name) => isRestricted(name) && isWithin(specifier, name)) ||
        !(isClosed || isRestricted(specifier))
      );
    }
    const target = posix.join(posix.dirname(path), specifier.replace(/\?.*/, ""));
    if (layer === "mods") return isWithin(target, path.split("/", 2).join("/"));
    const runsUp = (order) => isWithin(target, order.folder) && rowOf(target, order) < rowOf(path, order);
    if (ordersOf(path).some(runsUp)) return false;
    return layerOf(target) === layer || allowed.includes(layerOf(target)) || allowed.includes(target);
  }

  return Object.entries(files).flatMap(([path, code]) => {
    if (!layerOf(path) || ordersOf(path).some((order) => rowOf(path, order) < 0)) return `${path} has no row`;
    return specifiersIn(path, code)
      .filter((specifier) => !isAllowed(path, specifier))
      .map((specifier) => `${path} may not import ${specifier}`);
  });
}

const LAYERS = readLayers(read("docs/architecture.md"));

test("every import in the source follows the layers in docs/architecture.md", () => {
  const filesIn = (folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((path) => `${folder}/${path.replaceAll("\\", "/")}`);
  // A clone's mods folder also holds its owner's mods, which may import libraries and packages.
  const folders = ["game", "runtime", "sdk", ...SHIPPED_IDS.map((id) => `mods/${id}`)];
  const paths = folders.flatMap(filesIn).filter((path) => /\.[jt]sx?$/.test(path));
  expect(violations(LAYERS, Object.fromEntries(paths.map((path) => [path, read(path)])))).toEqual([]);

  const named = [...LAYERS.mayImport.keys(), ...LAYERS.orders.flatMap(({ rows }) => rows.flat())];
  expect(named.filter((name) => !existsSync(join(ROOT, name)))).toEqual([]);
});

test("a layer is allowed only layers from the rows below its own", () => {
  const rows = [...LAYERS.mayImport];
  const upwards = rows.flatMap(([layer, allowed], row) =>
    rows.slice(0, row).flatMap(([above]) => (allowed.includes(above) ? `${layer} → ${above}` : [])),
  );
  expect(upwards).toEqual([]);
});

test.each([
  ["game/sim/a.ts", 'import { a } from "../lab/a.ts";'],
  ["game/sim/rockets/a.ts", 'import type { A } from "../../lab/a.ts";'],
  ["game/sim/a.ts", 'export * from "../lab/a.ts";'],
  ["game/sim/a.ts", 'const load = () => import("../lab/a.ts");'],
  ["game/sim/a.ts", 'type A = import("../lab/a.ts").A;'],
  ["game/sim/a.ts", 'new Worker(new URL("../lab/a.ts", import.meta.url));'],
  ["game/sim/a.tsx", 'import A from "../lab/a.ts?worker"; <A />;'],
  ["game/sim/a.ts", 'import "../../runtime/internal.ts";'],
  ["game/sim/a.ts", 'import "../../tests/support/fly.ts";'],
  ["game/session/a.ts", 'import "phaser";'],
  ["game/session/a.ts", 'import "../net/server/room.ts";'],
  ["game/net/a.ts", 'import "./client/guest.ts";'],
  ["game/client/main.tsx", 'import "../server/router.ts";'],
  ["runtime/sandbox/a.ts", 'import "../quickjs/layout.ts";'],
  ["runtime/sandbox/a.ts", 'import "../internal.ts";'],
  ["runtime/node/a.ts", 'import "../index.ts";'],
  ["runtime/world/a.ts", 'import "#runtime";'],
  ["runtime/index.ts", 'import "./node/index.ts";'],
  ["sdk/a.ts", 'import "valibot";'],
  ["mods/lead/main.ts", 'import "../pronav/main.ts";'],
  ["mods/lead/main.ts", 'import "rocketthink/runtime";'],
])("%s is refused: %s", (path, code) => {
  expect(violations(LAYERS, { [path]: code })).toEqual([expect.stringContaining(`${path} may not import`)]);
});

test("a new folder needs a row", () => {
  const files = { "game/new/a.ts": "", "runtime/new/a.ts": "" };
  expect(violations(LAYERS, files)).toEqual(["game/new/a.ts has no row", "runtime/new/a.ts has no row"]);
});

test("the parts of a folder that has an order import only downwards", () => {
  const layers = readLayers(`## Layers
| Folder | Holds | May import |
|---|---|---|
| \`game/page\` | | |

| In \`game/page\` | Holds |
|---|---|
| \`main.ts\`, \`views\` | |
| \`state\` | |
`);
  const files = {
    "game/page/main.ts": 'import "./views/a.ts"; import "./state/a.ts";',
    "game/page/state/a.ts": 'import "./b.ts"; import "../views/a.ts";',
    "game/page/other.ts": "",
  };
  expect(violations(layers, files)).toEqual([
    "game/page/state/a.ts may not import ../views/a.ts",
    "game/page/other.ts has no row",
  ]);
});

test("the linter refuses an import cycle, even of types", () => {
  const files = {
    "game/sim/a.ts": 'import type { B } from "./b.ts";\nexport type A = B[];\n',
    "game/sim/b.ts": 'import type { A } from "./a.ts";\nexport type B = { a: A };\n',
  };
  const cwd = tempFolder({ ...files, "biome.json": read("biome.json") });
  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  const command = [biome, "lint", "--vcs-enabled=false", "--reporter=json"];
  const { diagnostics } = JSON.parse(spawnSync(process.execPath, command, { cwd, encoding: "utf8" }).stdout);
  const inCycle = diagnostics.filter(({ category }) => category.endsWith("noImportCycles"));
  expect(inCycle.map(({ location }) => location.path.replaceAll("\\", "/")).sort()).toEqual(Object.keys(files));
});
