/** The fuel that a statement is charged before it runs. */

import type { Expression, Statement } from "../ir.ts";
import { ELEMENTS, LIBRARY, PRICE } from "../operators.ts";
import type { ExpressionEmitter } from "./expressions.ts";

export function priceOf(emit: ExpressionEmitter, { action, operands, results }: Statement): number {
  const sum = operands.reduce((total, operand) => total + emit.priceOf(operand), 0);
  switch (action.op) {
    case "load":
    case "store": {
      const wrapping = operands[4] && ELEMENTS[action.array].range ? emit.priceOfWrapping(operands[4]) : 0;
      return sum + PRICE[action.op] + wrapping + (emit.rangeOf(operands[3] as Expression) ? 0 : PRICE.index);
    }
    case "library":
      return sum + LIBRARY[action.name].price;
    case "jump":
      return sum + (action.label.isLoop ? PRICE.loop : PRICE.jump);
    case "set": {
      const value = operands[0] as Expression;
      const wrapping = results[0]?.shadow ? emit.priceOfWrapping(value) : 0;
      return sum + wrapping + (value.op === "get" && value.local.isVariable ? PRICE.part : 0);
    }
    case "input":
    case "return":
      return sum + PRICE.part * (operands.length + results.length);
    default:
      return sum + PRICE.call;
  }
}
