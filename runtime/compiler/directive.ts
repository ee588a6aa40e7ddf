import type { Node } from "@babel/types";

export const DIRECTIVE = "use fast";

export function isFastFunction(node: Node): boolean {
  const body = "params" in node && "body" in node ? node.body : undefined;
  return body?.type === "BlockStatement" && body.directives.some(({ value }) => value.value === DIRECTIVE);
}
