/** Adds probes to a mod's functions, for tracing. All code stays on its line. */

import type { Node } from "@babel/types";
import { PROBE_CALLS } from "../common/probe-calls.ts";
import { isFastFunction } from "../compiler/directive.ts";
import { compileSource } from "./compile.ts";
import { linkMod } from "./link.ts";
import { type CompiledMod, isCodeFile, rootOf } from "./mod.ts";
import { packageAt } from "./packages.ts";
import { applyEdits, type Edit, endOf, isTypeOnly, lineOf, parentsOf, parseNodes, startOf, wrap } from "./syntax.ts";

export interface Probe {
  readonly type: keyof typeof PROBE_CALLS;
  readonly file: string;
  readonly line: number;
  /** Offsets in the file's text. */
  readonly start: number;
  readonly end: number;
  /** The offset of the function that the probe is in. */
  readonly owner: number;
  /** What stands before a value when it is shown, such as "aim = ". */
  readonly label: string;
}

const STATEMENT_LISTS = ["BlockStatement", "SwitchCase"];
const UNSHOWN = /Literal$|Function|^Class|^SpreadElement$/;
const MAX_LABEL_LENGTH = 32;

const isFunction = ({ type }: Node): boolean => /^(Arrow)?Function(Expression|Declaration)$|Method$/.test(type);
/** Wrapping a function or a class would take its name away, and a literal's value can be read off the page. */
const isWorthShowing = (node: Node | null | undefined): node is Node => Boolean(node && !UNSHOWN.test(node.type));

function namesIn(pattern: Node | null): string[] {
  if (pattern?.type === "Identifier") return [pattern.name];
  if (pattern?.type === "AssignmentPattern") return namesIn(pattern.left);
  if (pattern?.type === "RestElement") return namesIn(pattern.argument);
  if (pattern?.type === "ObjectProperty") return namesIn(pattern.value);
  if (pattern?.type === "ObjectPattern") return pattern.properties.flatMap(namesIn);
  return pattern?.type === "ArrayPattern" ? pattern.elements.flatMap(namesIn) : [];
}

/** The expressions directly inside a node whose values are shown, each with its label. */
function shownIn(node: Node, parent: Node, textOf: (part: Node) => string): [Node | null | undefined, string][] {
  if (node.type === "VariableDeclarator")
    return node.id.type === "Identifier" ? [[node.init, `${node.id.name} = `]] : [];
  if (node.type === "AssignmentExpression") return [[node.right, `${textOf(node.left)} ${node.operator} `]];
  if (node.type === "IfStatement") return [[node.test, "if "]];
  if (node.type === "ReturnStatement") return [[node.argument, "return "]];
  // A call that stands alone is a command, and what matters is what it was given.
  if (node.type !== "CallExpression" || parent.type !== "ExpressionStatement") return [];
  const name = textOf(node.callee.type === "MemberExpression" ? node.callee.property : node.callee);
  return node.arguments.map((argument) => [argument, `${name} ← `]);
}

function instrumentFile(file: string, source: string, probes: Probe[]): string {
  const nodes = parseNodes(file, source) ?? [];
  const parents = parentsOf(nodes);
  const textOf = (part: Node): string => source.slice(startOf(part), endOf(part)).slice(0, MAX_LABEL_LENGTH);
  const owners = new Map<Node | undefined, Node | undefined>();
  const compiled = new Set<Node | undefined>();
  const edits = nodes.flatMap(({ node, parent }): Edit[] => {
    // A compiled function counts its own lines.
    if (compiled.has(parent) || isFastFunction(node)) compiled.add(node);
    if (compiled.has(node)) return [];
    const owner = parent && isFunction(parent) ? parent : owners.get(parent);
    // An enum's values are worked out by the loader.
    owners.set(node, node.type === "TSEnumDeclaration" ? undefined : owner);
    if (!owner || !parent || isTypeOnly(node)) return [];
    const call = (type: Probe["type"], at: Node, label = ""): string => {
      const probe = { type, file, line: lineOf(at), start: startOf(at), end: endOf(at), owner: startOf(owner), label };
      return `${PROBE_CALLS[type]}(${probes.push(probe) - 1}`;
    };
    const found: Edit[] = [];
    const isInList = STATEMENT_LISTS.includes(parent.type);
    const isStatement =
      /Statement$/.test(node.type) && node.type !== "BlockStatement" && parent.type !== "LabeledStatement";
    if (isInList && (isStatement || node.type === "VariableDeclaration")) {
      const patterns =
        node.type === "VariableDeclaration" ? node.declarations.filter(({ id }) => id.type !== "Identifier") : [];
      const unpacked = patterns.flatMap(({ id }) => namesIn(id));
      const after = unpacked.map((name) => `;${call("value", node, `${name} = `)}, ${name});`);
      found.push(...wrap(node, `;${call("reach", node)});`, after.join("")));
    } else if (isStatement) found.push(...wrap(node, `{${call("reach", node)});`, "}"));

    const isBranch = parent.type === "ConditionalExpression" && parent.test !== node;
    if (isBranch || (parent.type === "ArrowFunctionExpression" && parent.expression && parent.body === node))
      found.push(...wrap(node, `(${call("reach", node)}), `, ")"));
    const label = shownIn(parent, parents.get(parent) ?? parent, textOf).find(([shown]) => shown === node)?.[1];
    if (label !== undefined && isWorthShowing(node))
      found.push(...wrap(node, ` ${call("value", node, label)}, (`, "))"));
    // A call that is a whole statement is followed by the next statement's own probe.
    else if (node.type === "CallExpression" && parent.type !== "ExpressionStatement" && !isBranch)
      found.push(...wrap(node, ` ${call("resume", node)}, `, ")"));
    // Two wrappers of one node have the same rank, so the later is moved inside the earlier.
    return found.map((edit, index) => ({ ...edit, rank: edit.rank * (1 + Math.floor(index / 2) * 1e-9) }));
  });
  return applyEdits(source, edits);
}

/** Added packages get no probes, so their ops count as those of the line that calls them. */
export function instrumentMod(mod: CompiledMod): { instrumented: CompiledMod; probes: Probe[] } {
  const probes: Probe[] = [];
  const instrument = ({ source }: CompiledMod): CompiledMod => {
    const files = Object.entries(source.files).map(([path, text]) => {
      const isScript = isCodeFile(path) && !path.endsWith(".json") && !packageAt(source.files, path);
      return [path, isScript ? instrumentFile(rootOf(source) + path, text, probes) : text];
    });
    return compileSource({ id: source.id, files: Object.fromEntries(files) }, true);
  };
  const libraries = (mod.libraries ?? []).map(instrument);
  return { instrumented: linkMod(instrument(mod), (id) => libraries.find(({ source }) => source.id === id)), probes };
}
