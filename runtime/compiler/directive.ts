import type { Node } from "@babel/types";
import { DIRECTIVE } from "../common/program.ts";

export function isFastFunction(node: Node): boolean {
  const body = "params" in node && "body" in node ? node.body : undefined;
  return body?.type === "BlockStatement" && body.directives.some(({ value }) => value.value === DIRECTIVE);
}
