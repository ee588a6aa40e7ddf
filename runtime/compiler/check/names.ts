/** Finds what a name means at the top level of a file, through any imports. */

import { parse } from "@babel/parser";
import type { Node, TSEnumDeclaration, VariableDeclarator } from "@babel/types";
import contact from "../../../sdk/contact.ts?raw";
import engagement from "../../../sdk/engagement.ts?raw";
import matrix from "../../../sdk/matrix.ts?raw";
import numbers from "../../../sdk/numbers.ts?raw";
import vec from "../../../sdk/vec.ts?raw";
import world from "../../../sdk/world.ts?raw";
import type { Id } from "../ir.ts";
import { commentBefore, declarationsInComments } from "./jsdoc.ts";
import { bare, type FunctionNode, isFunction, keyOf, namesIn, type SourceFile } from "./syntax.ts";

interface TopStatement {
  readonly file: SourceFile;
  readonly statement: Node;
  readonly text: string;
  /** The comment before the statement, which may give types in JSDoc. */
  readonly comment: string;
}

interface Declared extends TopStatement {
  readonly id: Id;
  readonly name: string;
}

export interface FunctionMeaning extends Declared {
  readonly kind: "function";
  readonly node: FunctionNode;
}

export interface ConstantMeaning extends Declared {
  readonly kind: "constant";
  readonly node: VariableDeclarator;
}

export interface EnumMeaning extends Declared {
  readonly kind: "enum";
  readonly node: TSEnumDeclaration;
}

export type Meaning =
  | FunctionMeaning
  | ConstantMeaning
  | EnumMeaning
  | (Declared & { readonly kind: "variable" | "class" | "type"; readonly node: Node })
  | { readonly kind: "namespace"; readonly file: SourceFile }
  /** Such as "Math.sin". */
  | { readonly kind: "global"; readonly name: string }
  /** From a file that is not compiled with this one. */
  | { readonly kind: "foreign"; readonly specifier: string };

type Entry = Meaning | { readonly kind: "import"; readonly specifier?: string | undefined; readonly name: string };
/** TypeScript lets a type and a value have one name. */
export type Space = "value" | "type";

interface TopLevel {
  readonly names: Record<Space, Map<string, Entry>>;
  readonly exports: Map<string, Entry>;
  /** The specifiers of `export * from`. */
  readonly stars: string[];
}

/** A chain of re-exports that is longer than this is taken for a circle. */
const MAX_HOPS = 16;

let sdk: SourceFile | undefined;

/** The SDK's arithmetic is inlined from its own source, so that it has one definition. */
export function sdkFile(): SourceFile {
  if (sdk) return sdk;
  const text = [vec, numbers, engagement, matrix, contact, world].join("\n").replace(/^import .*/gm, "");
  const { body } = parse(text, { sourceType: "module", plugins: ["typescript"], attachComment: false }).program;
  sdk = { path: "the SDK", text, body, isSdk: true };
  return sdk;
}

const declared = (top: TopStatement, name: string): Declared => ({ ...top, name, id: `${top.file.path}#${name}` });

function declarationsIn(top: TopStatement, node: Node): (Meaning & Declared)[] {
  if (node.type === "VariableDeclaration")
    return node.declarations.flatMap((declarator) =>
      namesIn(declarator.id).map((name): Meaning & Declared => {
        const value = declarator.init && bare(declarator.init);
        if (node.kind !== "const" || node.declare) return { ...declared(top, name), kind: "variable", node };
        if (value && isFunction(value)) return { ...declared(top, name), kind: "function", node: value };
        return { ...declared(top, name), kind: "constant", node: declarator };
      }),
    );
  const name = "id" in node && node.id ? keyOf(node.id) : undefined;
  if (name === undefined) return [];
  if (node.type === "FunctionDeclaration") return [{ ...declared(top, name), kind: "function", node }];
  if (node.type === "TSEnumDeclaration") return [{ ...declared(top, name), kind: "enum", node }];
  if (node.type === "ClassDeclaration") return [{ ...declared(top, name), kind: "class", node }];
  const isType = node.type === "TSInterfaceDeclaration" || node.type === "TSTypeAliasDeclaration";
  return isType ? [{ ...declared(top, name), kind: "type", node }] : [];
}

function readTopLevel(file: SourceFile): TopLevel {
  const top: TopLevel = { names: { value: new Map(), type: new Map() }, exports: new Map(), stars: [] };
  const declare = (name: string, entry: Entry, isValue = entry.kind !== "type"): void => {
    if (isValue) top.names.value.set(name, entry);
    if (!["function", "constant", "variable"].includes(entry.kind)) top.names.type.set(name, entry);
  };
  const inComments = file.isSdk ? new Map<Node, string>() : declarationsInComments(file);
  for (const statement of [...inComments.keys(), ...file.body]) {
    // What a comment imports is not there when the mod runs.
    const isReal = !inComments.has(statement);
    const specifier =
      "source" in statement && statement.source?.type === "StringLiteral" ? statement.source.value : undefined;
    const imported = (name: Node | string): Entry => ({
      kind: "import",
      specifier,
      name: typeof name === "string" ? name : (keyOf(name) ?? ""),
    });
    if (statement.type === "ExportAllDeclaration") top.stars.push(statement.source.value);
    for (const item of ("specifiers" in statement && statement.specifiers) || []) {
      if (item.type === "ImportSpecifier") declare(item.local.name, imported(item.imported), isReal);
      else if (item.type === "ImportDefaultSpecifier") declare(item.local.name, imported("default"), isReal);
      else if (item.type === "ImportNamespaceSpecifier") declare(item.local.name, imported("*"), isReal);
      else top.exports.set(keyOf(item.exported) ?? "", imported(item.type === "ExportSpecifier" ? item.local : "*"));
    }
    const isDefault = statement.type === "ExportDefaultDeclaration";
    const inner = isDefault || statement.type === "ExportNamedDeclaration" ? statement.declaration : undefined;
    if (isDefault && inner?.type === "Identifier") top.exports.set("default", imported(inner));
    const text = inComments.get(statement) ?? file.text.slice(statement.start ?? 0, statement.end ?? 0);
    const comment = isReal ? commentBefore(file, statement) : "";
    for (const meaning of declarationsIn({ file, statement, text, comment }, inner ?? statement)) {
      declare(meaning.name, meaning);
      if (inner) top.exports.set(isDefault ? "default" : meaning.name, imported(meaning.name));
    }
  }
  return top;
}

/** All that the check of a function may ask about code outside that function. */
export interface Names {
  lookUp(file: SourceFile, name: string, space?: Space): Meaning;
  typeFrom(file: SourceFile, specifier: string, name: string): Meaning;
  exportOf(file: SourceFile, name: string, space?: Space): Meaning | undefined;
  /** A method of the SDK's `Vec`. */
  methodOfVec(name: string, isStatic: boolean): FunctionMeaning | undefined;
}

/** The SDK's file is the same object for every mod, so its top level is read only once. */
const topLevels = new WeakMap<SourceFile, TopLevel>();

export class ModNames implements Names {
  /** The files that a name has led to, by path. */
  readonly files = new Map<string, SourceFile>();

  /** @param findFile Returns "sdk" for the SDK, and undefined for a file that is not among the mod's own scripts. */
  constructor(private readonly findFile: (importer: SourceFile, specifier: string) => SourceFile | "sdk" | undefined) {}

  private topOf(file: SourceFile): TopLevel {
    const top = topLevels.get(file) ?? readTopLevel(file);
    topLevels.set(file, top);
    this.files.set(file.path, file);
    return top;
  }

  /** The value with this id, whose file has to be among `files`. */
  declarationOf(id: Id): Meaning {
    const split = id.lastIndexOf("#");
    return this.lookUp(this.files.get(id.slice(0, split)) ?? sdkFile(), id.slice(split + 1));
  }

  functionsIn(file: SourceFile): FunctionMeaning[] {
    return [...this.topOf(file).names.value.values()].filter((entry) => entry.kind === "function");
  }

  lookUp(file: SourceFile, name: string, space: Space = "value", hops = 0): Meaning {
    const entry = this.topOf(file).names[space].get(name);
    return entry ? this.follow(file, entry, space, hops) : { kind: "global", name };
  }

  typeFrom(file: SourceFile, specifier: string, name: string): Meaning {
    return this.follow(file, { kind: "import", specifier, name }, "type", 0);
  }

  private follow(file: SourceFile, entry: Entry, space: Space, hops: number): Meaning {
    if (entry.kind !== "import") return entry;
    const { specifier, name } = entry;
    if (specifier === undefined && hops < MAX_HOPS) return this.lookUp(file, name, space, hops + 1);
    const found = specifier === undefined || hops >= MAX_HOPS ? undefined : this.findFile(file, specifier);
    const source = found === "sdk" ? sdkFile() : found;
    if (source) this.files.set(source.path, source);
    const meaning =
      source &&
      (name === "*" ? { kind: "namespace" as const, file: source } : this.exportOf(source, name, space, hops + 1));
    return meaning ?? { kind: "foreign", specifier: specifier ?? file.path };
  }

  exportOf(file: SourceFile, name: string, space: Space = "value", hops = 0): Meaning | undefined {
    const files = new Set([file]);
    for (const exporter of files) {
      const { exports, stars } = this.topOf(exporter);
      const entry = exports.get(name);
      if (entry) return this.follow(exporter, entry, space, hops);
      for (const found of stars.map((specifier) => this.findFile(exporter, specifier)))
        if (found) files.add(found === "sdk" ? sdkFile() : found);
    }
    return undefined;
  }

  methodOfVec(name: string, isStatic: boolean): FunctionMeaning | undefined {
    const vec = this.lookUp(sdkFile(), "Vec");
    const members = vec.kind === "class" && vec.node.type === "ClassDeclaration" ? vec.node.body.body : [];
    const node = members.find(
      (member) =>
        member.type === "ClassMethod" &&
        member.kind === "method" &&
        member.static === isStatic &&
        keyOf(member.key) === name,
    );
    if (node?.type !== "ClassMethod") return undefined;
    return { ...declared({ file: sdkFile(), statement: node, text: "", comment: "" }, name), kind: "function", node };
  }
}

export const isVecClass = (meaning: Meaning | undefined): boolean =>
  meaning?.kind === "class" && meaning.file.isSdk === true;
