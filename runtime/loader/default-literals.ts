/** Finds where a param's default is written in a mod's source. No mod code runs here. */

import type { Node } from "@babel/types";
import { joinPath } from "./imports.ts";
import type { ParamValue } from "./params.ts";
import { endOf, lineOf, parseNodes, startOf } from "./syntax.ts";

/** Returns the path and text of the mod's own module that an import of this path means. */
export type ReadModule = (path: string) => { readonly file: string; readonly text: string } | undefined;

export interface DefaultExpression {
  readonly file: string;
  readonly line: number;
  /** Offsets into the file's text. */
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly isLiteral: boolean;
}

interface Scope {
  readonly file: string;
  readonly text: string;
  readonly statements: readonly Node[];
}

interface Found {
  readonly node: Node;
  readonly scope: Scope;
}

/** The most names and spreads that one search follows, which also ends a circle of them. */
const MAX_LOOK_UPS = 200;

const nameOf = (node: Node): string | undefined =>
  node.type === "Identifier" ? node.name : "value" in node ? String(node.value) : undefined;

/** Strips brackets and type assertions. */
function bare(node: Node): Node {
  const isWrapper = /^(ParenthesizedExpression|TSAsExpression|TSSatisfiesExpression|TSTypeAssertion)$/.test(node.type);
  return isWrapper && "expression" in node ? bare(node.expression as Node) : node;
}

function isLiteral(node: Node): boolean {
  if (node.type === "UnaryExpression") return "+-".includes(node.operator) && node.argument.type === "NumericLiteral";
  return /^(Numeric|String|Boolean)Literal$/.test(node.type);
}

class Finder {
  private lookUps = 0;
  private readonly scopes = new Map<string, Scope>();

  constructor(private readonly read: ReadModule) {}

  exported(path: string | undefined, name: string | undefined): Found | undefined {
    const module = path === undefined ? undefined : this.read(path);
    if (!module) return undefined;
    const scope = this.scopes.get(module.file) ?? { ...module, statements: statementsOf(module.file, module.text) };
    this.scopes.set(module.file, scope);
    for (const statement of scope.statements) {
      if (statement.type === "ExportDefaultDeclaration" && name === "default")
        return { node: statement.declaration, scope };
      if (statement.type !== "ExportNamedDeclaration") continue;
      const specifier = statement.specifiers.find(({ exported }) => nameOf(exported) === name);
      if (specifier?.type !== "ExportSpecifier") continue;
      const local = nameOf(specifier.local);
      return statement.source ? this.imported(scope, statement.source.value, local) : this.declared(scope, local);
    }
    return this.declared(scope, name);
  }

  private imported({ file }: Scope, specifier: string, name: string | undefined): Found | undefined {
    return ++this.lookUps > MAX_LOOK_UPS ? undefined : this.exported(joinPath(file, specifier), name);
  }

  /** What a top-level variable or import with this name is set to. */
  private declared(scope: Scope, name: string | undefined): Found | undefined {
    for (const statement of scope.statements) {
      const node = (statement.type === "ExportNamedDeclaration" && statement.declaration) || statement;
      const variables = node.type === "VariableDeclaration" ? node.declarations : [];
      const variable = variables.find(({ id }) => nameOf(id) === name);
      if (variable?.init) return { node: variable.init, scope };
      if (node.type !== "ImportDeclaration") continue;
      const specifier = node.specifiers.find(({ local }) => local.name === name);
      if (specifier)
        return this.imported(
          scope,
          node.source.value,
          "imported" in specifier ? nameOf(specifier.imported) : "default",
        );
    }
    return undefined;
  }

  /** Follows names, and calls such as `defineGuidance(…)` that return their argument, to an object literal. */
  private objectOf(found: Found | undefined): Found | undefined {
    if (!found || ++this.lookUps > MAX_LOOK_UPS) return undefined;
    const [node, { scope }] = [bare(found.node), found];
    if (node.type === "Identifier") return this.objectOf(this.declared(scope, node.name));
    if (node.type === "CallExpression") return this.objectOf(node.arguments[0] && { node: node.arguments[0], scope });
    return node.type === "ObjectExpression" ? { node, scope } : undefined;
  }

  property(of: Found | undefined, key: string): Found | undefined {
    const object = this.objectOf(of);
    if (object?.node.type !== "ObjectExpression") return undefined;
    const { node, scope } = object;
    for (const member of node.properties.toReversed()) {
      if (member.type === "ObjectProperty" && nameOf(member.key) === key) return { node: member.value, scope };
      const spread = member.type === "SpreadElement" && this.property({ node: member.argument, scope }, key);
      if (spread) return spread;
    }
    return undefined;
  }
}

function statementsOf(file: string, text: string): readonly Node[] {
  const program = parseNodes(file, text)?.[0]?.node;
  return program?.type === "Program" ? program.body : [];
}

/** This reads the source's shape and can be misled, so load the mod to check what any edit has done. */
export function findDefault(main: string, param: string, read: ReadModule): DefaultExpression | undefined {
  const finder = new Finder(read);
  const spec = finder.property(finder.property(finder.exported(main, "default"), "params"), param);
  const found = finder.property(spec, "default") ?? spec;
  if (!found) return undefined;
  const [node, { file, text }] = [bare(found.node), found.scope];
  const [start, end] = [startOf(node), endOf(node)];
  return { file, line: lineOf(node), start, end, text: text.slice(start, end), isLiteral: isLiteral(node) };
}

/** Writes a value in ASCII, which every encoding can hold, and with the quotes of the literal that it replaces. */
export function literalOf(value: ParamValue, replaced: string): string {
  if (typeof value !== "string") return String(value);
  const quote = replaced.startsWith("'") ? "'" : '"';
  const escaped = value.replace(/[^ -~]|[\\"']/g, (unit) =>
    unit >= " " && unit <= "~" ? `\\${unit}` : `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return quote + escaped + quote;
}
