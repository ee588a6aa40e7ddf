/** Emits expressions, each in the representation that its user wants, and adds up their prices. */

import type { Expression } from "../ir.ts";
import { F64, I32, I64, OP, type ValueType } from "../opcodes.ts";
import { OPERATORS, type OperatorName, PRICE, type Range } from "../operators.ts";
import type { Body } from "./body.ts";
import { rangeOfExpression } from "./ranges.ts";

type Operation = Expression & { readonly op: OperatorName };

export class ExpressionEmitter {
  /** While this names a local, the subnormal numbers that slow arithmetic meets are counted in it. */
  audit: number | undefined = undefined;

  /** @param firstLocal The WebAssembly local that has the index 0 in the IR. */
  constructor(
    private readonly code: Body,
    private readonly firstLocal: number,
  ) {}

  readonly rangeOf = (expression: Expression): Range | undefined => {
    if (expression.op === "get") return expression.local.range;
    expression.range ??= rangeOfExpression(expression, this.rangeOf) ?? false;
    return expression.range || undefined;
  };

  /** The representation in which an operation takes its operands. */
  private modeOf(operation: Operation): ValueType {
    const { f64, isTest } = OPERATORS[operation.op];
    if (!f64) return "i32";
    return (isTest ? operation.operands.every(this.rangeOf) : this.rangeOf(operation)) ? "i64" : "f64";
  }

  priceOf(expression: Expression): number {
    if (!("operands" in expression)) return 0;
    const { price, f64 } = OPERATORS[expression.op];
    const isWrapping = !f64 && expression.op !== "!" && expression.op !== "fromWord";
    let sum = this.modeOf(expression) === "i64" && expression.op !== "*" ? 1 : price;
    for (const operand of expression.operands)
      sum += this.priceOf(operand) + (isWrapping ? this.priceOfWrapping(operand) : 0);
    return sum;
  }

  priceOfWrapping(expression: Expression): number {
    return this.rangeOf(expression) || (expression.op === "get" && expression.local.shadow) ? 0 : PRICE.wrap;
  }

  /** Whether a subnormal number could slow it. */
  readonly maySlow = (expression: Expression): boolean =>
    "operands" in expression &&
    ((OPERATORS[expression.op].slowAt !== undefined && this.modeOf(expression) === "f64") ||
      expression.operands.some(this.maySlow));

  as(type: ValueType, expression: Expression): Body {
    return type === "f64" ? this.f64(expression) : type === "i64" ? this.i64(expression) : this.i32(expression);
  }

  f64(expression: Expression): Body {
    const { code } = this;
    if (expression.op === "constant") return code.f64(expression.value);
    if (this.rangeOf(expression)) return this.i64(expression).op(F64.fromI64);
    if (expression.op === "get") return code.get(this.firstLocal + expression.local.index);
    const { f64 = [], slowAt } = OPERATORS[expression.op];
    for (const operand of expression.operands)
      if (slowAt === "operands") this.audited(operand);
      else this.f64(operand);
    code.ops(f64);
    return slowAt ? this.countIfSubnormal() : code;
  }

  /** Emits a double that some slow arithmetic is about to take. */
  audited(operand: Expression): Body {
    const isCounted = "operands" in operand && OPERATORS[operand.op].slowAt !== undefined;
    const isNormal = operand.op === "constant" && !(Math.abs(operand.value) < 2 ** -1022);
    this.f64(operand);
    return isCounted || isNormal || this.rangeOf(operand) ? this.code : this.countIfSubnormal();
  }

  /** Without its sign, and less 1, a subnormal number has no bits left in its exponent, and zero has them all. */
  countIfSubnormal(): Body {
    const { code, audit } = this;
    if (audit === undefined) return code;
    code.tee(code.float).get(code.float).op(F64.abs).op(I64.reinterpret).i64(1).op(I64.sub).i64(52).op(I64.shrU);
    return code.op(I64.eqz).get(audit).op(I32.add).set(audit);
  }

  /** The expression must have a range. */
  i64(expression: Expression): Body {
    const { code } = this;
    if (expression.op === "constant") return code.i64(expression.value);
    if (expression.op === "get") return code.get(this.firstLocal + expression.local.index);
    const { f64, i64, isUnsigned } = OPERATORS[expression.op];
    if (!f64) return this.i32(expression).op(isUnsigned ? I64.extendU : I64.extendS);
    for (const operand of expression.operands) this.i64(operand);
    if (i64) return code.ops(i64);
    const [a, b] = [code.integer, code.otherInteger];
    if (expression.op === "abs") code.set(a).get(a).i64(0).get(a).op(I64.sub);
    code.set(b).tee(a).get(b).get(a).get(b);
    return code.op(expression.op === "min" ? I64.ltS : I64.gtS).op(OP.select);
  }

  /** Emits a word, or a number wrapped to 32 bits, which is the language's ToInt32. */
  i32(expression: Expression): Body {
    const { code } = this;
    if (expression.op === "constant") return code.i32(expression.value);
    if (expression.op === "get") {
      const { kind, index } = expression.local.shadow ?? expression.local;
      if (kind === "word") return code.get(this.firstLocal + index);
    } else {
      const [operator, mode] = [OPERATORS[expression.op], this.modeOf(expression)];
      if (mode === "i32" || operator.isTest) {
        for (const operand of expression.operands) this.as(mode, operand);
        return code.ops(operator[mode] ?? []);
      }
    }
    if (this.rangeOf(expression)) return this.i64(expression).op(I32.wrap);
    this.f64(expression);
    return this.wrap();
  }

  /** Wraps the double on the stack to 32 bits. */
  wrap(): Body {
    const { code } = this;
    const { float } = code;
    code
      .tee(float)
      .op(F64.abs)
      .f64(2 ** 63)
      .op(F64.lt);
    const reduce = (): unknown =>
      code
        .get(float)
        .get(float)
        .f64(2 ** -32)
        .op(F64.mul)
        .op(F64.floor)
        .f64(2 ** 32)
        .op(F64.mul)
        .op(F64.sub)
        .op(I64.truncSat);
    return code.when(() => code.get(float).op(I64.trunc), reduce, "i64").op(I32.wrap);
  }
}
